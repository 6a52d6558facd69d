# HOST=crawler.uni.example PASSWORD=letters-and-digits docker compose -f deploy/compose.yaml up -d
# `docker compose logs site` shows the link for the first administrator.
name: issuecrawler

x-issuecrawler: &issuecrawler
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment:
    ISSUECRAWLER_URL: https://${HOST:?}
    ISSUECRAWLER_DATABASE_URL: postgresql://postgres:${PASSWORD:?}@postgres/postgres
    ISSUECRAWLER_REDIS_URL: redis://redis:6379/0
    ISSUECRAWLER_TRUSTED_PROXY: "*"  # only the proxy can reach the site
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  site: *issuecrawler
  worker:
    <<: *issuecrawler
    command: [worker]
    deploy: { replicas: 2 }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment: { POSTGRES_PASSWORD: "${PASSWORD:?}" }
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, -h, localhost, -U, postgres], interval: 2s, retries: 30 }
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
  proxy:  # which gets its own certificate
    image: caddy:2
    restart: unless-stopped
    command: [caddy, reverse-proxy, --from, "${HOST:?}", --to, "site:8000"]
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]

volumes: { data: {}, database: {}, certificates: {} }
