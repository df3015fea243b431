# See docs/deployment.md. HUMORLAB_URL and POSTGRES_PASSWORD go in .env, beside this file.
name: humorlab

x-humorlab: &humorlab
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    HUMORLAB_URL: ${HUMORLAB_URL:?set it to the public address, such as https://jokes.example.org}
    HUMORLAB_LOG_LEVEL: info
    DATABASE_URL: postgresql://humorlab:${POSTGRES_PASSWORD:?}@database/humorlab
    CELERY_BROKER_URL: redis://broker/0
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started
  init: true
  stop_grace_period: 30s  # for the requests and the chunk in hand
  restart: unless-stopped

services:
  proxy:
    image: caddy:2
    environment:
      HUMORLAB_URL: ${HUMORLAB_URL:?}
      HUMORLAB_UPSTREAM: site:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    restart: unless-stopped

  site:
    <<: *humorlab
    volumes: ["site:/data/home", "files:/data/files"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]

  worker:
    <<: *humorlab
    command: humorlab worker
    volumes: ["training:/data/home", "files:/data/files"]

  # So that uploads and generation never wait behind training.
  quick-worker:
    <<: *humorlab
    command: humorlab worker --no-training
    volumes: ["files:/data/files"]

  database:
    image: postgres:15
    # Or its log would quote failed statements and rows, with raters' links and participant ids.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: humorlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a new one, from `openssl rand -hex 16`}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, humorlab]
      interval: 5s
    restart: unless-stopped

  # It keeps nothing: the database knows what work is waiting.
  broker:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  certificates:
  database:
  files:
  site:
  training:
