# Upload network.csv, save it as GEXF, and search the Archive.
set -e
AUTH="Authorization: Bearer $TOKEN"

ID=$(curl -fsS -H "$AUTH" -F file=@network.csv "$SITE/api/networks" | grep -o '"id": [0-9]*' | cut -c7-)
curl -fsS -H "$AUTH" -o network.gexf "$SITE/api/networks/$ID/export/gexf?authority=1"
curl -fsS -G --data-urlencode "urls=https://www.b.org/" "$SITE/api/archive"
