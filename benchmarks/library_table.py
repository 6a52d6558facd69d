"""A national library's year of links.  Usage: python -m benchmarks.library_table [ROWS]

The default is 32 million rows, or 4 GB. One site in twenty is harvested twice.
"""

import sys
import tempfile
from pathlib import Path

from .commands import run

ROWS = int(sys.argv[1]) if sys.argv[1:] else 32_000_000
MAKE = f"""
COPY (SELECT 'http://www.instelling' || site || '.nl/nieuws/bericht-' || i // 50
    || '.html' AS "page URL",
    CASE WHEN dice < 45 THEN 'http://www.instelling' || site || '.nl/rubriek/' || hash(i, 2) % 300
         WHEN dice < 47 THEN 'javascript://Print this Event'
         WHEN dice < 50 THEN 'https://twitter.com/account' || skew % 50000
         ELSE ['http://', 'https://www.', 'http://www2.'][dice % 3 + 1] || 'website' || skew
              || '.nl/artikel/' || hash(i, 3) % 5000 END AS "URL found",
    CASE WHEN hash(i, 4) % 4 = 0 THEN 'embed' ELSE 'anchor' END AS "type",
    DATE '2010-01-01' + (site % 360)::INT + (i % 2)::INT AS "date", site AS "site id",
    site * 2 + (site % 20 = 0 AND i % 2000 > 1500)::INT AS "harvest id"
  FROM (SELECT i, i // 2000 AS site, (hash(i, 1) % 100)::INT AS dice,
        floor(pow(hash(i, 5) % 1000000 / 1000000, 5) * 500000)::INT AS skew FROM range({ROWS}) r(i))
) TO 'links.tsv' (DELIMITER '\t', QUOTE '')
"""

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    run(
        folder,
        MAKE,
        program=[sys.executable, "-c", "import duckdb, sys; duckdb.execute(sys.argv[1])"],
    )
    print(f"{ROWS:,} rows, {(folder / 'links.tsv').stat().st_size / 10**9:.1f} GB")
    first = run(folder, "links", "links.tsv", "-o", "edges.csv")
    (folder / "links.tsv").unlink()
    second = run(
        folder, "links", "--dataset", 1, "--level", "domain", "--least-weight", 2, "-o", "few.csv"
    )
for what, (seconds, megabytes) in {"import and cut": first, "another recipe": second}.items():
    print(f"{what}: {seconds:.1f} s, {megabytes:,} MB (goal 2,000)")
sys.exit(max(first[1], second[1]) > 2000)
