# Tether on one machine. docs/deploy.md says what to put in .env, and which Compose it needs.
name: tether

x-tether: &tether
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 75s # A worker lets its model calls end: TETHER_REQUEST_TIMEOUT_SECONDS.
  env_file:
    - { path: .env, required: false }
  environment: &environment
    TETHER_ADMIN_KEY: ${TETHER_ADMIN_KEY:?set it in .env, see docs/deploy.md}
    TETHER_ENCRYPTION_KEY: ${TETHER_ENCRYPTION_KEY:?set it in .env, see docs/deploy.md}
    TETHER_DATABASE_URL: postgresql://tether:${POSTGRES_TETHER_PASSWORD:?set it in .env, see docs/deploy.md}@postgres/tether
    TETHER_TEMPORAL_ADDRESS: temporal:7233
    TETHER_TEMPORAL_NAMESPACE: default
    # Every line of .env is passed. These may also come from the shell, to stay off the disk.
    OPENAI_API_KEY:
    TETHER_MODEL_API_KEY:
    TETHER_MODEL_BASE_URL:
    TETHER_MODEL_API:
    TETHER_MODEL:
    TETHER_DEEP_MODEL:
    TETHER_MODEL_PRICES:
    TETHER_FALLBACK_MODELS:
    TETHER_EMBEDDING_MODEL:
    TETHER_EMBEDDING_BASE_URL:
    TETHER_EMBEDDING_API_KEY:
    TETHER_SMTP_URL:
    TETHER_MAIL_FROM:
    TETHER_URL:
    # These are in .env too, and are not Tether's to know.
    POSTGRES_PASSWORD: ""
    POSTGRES_TEMPORAL_PASSWORD: ""
  depends_on:
    migrate: { condition: service_completed_successfully }
    temporal-namespace: { condition: service_completed_successfully }

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 60s

x-temporal-job: &temporal-job
  image: temporalio/admin-tools:1.31.0
  restart: on-failure:5
  entrypoint: [/bin/sh]
  volumes: ["./deploy/temporal:/deploy:ro"]

services:
  api:
    <<: *tether
    command: [api, --host, 0.0.0.0]
    ports: ["${API_BIND:-8080}:8080"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/readyz')"]

  worker:
    <<: *tether
    command: [worker]
    environment:
      <<: *environment
      TETHER_WORKER_METRICS_ADDRESS: 0.0.0.0:9100
    deploy:
      replicas: ${WORKERS:-2}
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9100/metrics')"]

  migrate:
    <<: *tether
    command: [migrate]
    restart: on-failure:5
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: pgvector/pgvector:0.8.4-pg18
    restart: unless-stopped
    # Terse, because an error's detail can quote a row, and so a message.
    command: [postgres, --max_connections=200, --log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, see docs/deploy.md}
      POSTGRES_TETHER_PASSWORD: ${POSTGRES_TETHER_PASSWORD:?set it in .env, see docs/deploy.md}
      POSTGRES_TEMPORAL_PASSWORD: ${POSTGRES_TEMPORAL_PASSWORD:?set it in .env, see docs/deploy.md}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql
      - ./deploy/postgres.sql:/docker-entrypoint-initdb.d/tether.sql:ro
    healthcheck:
      <<: *checks
      # Over TCP, which opens only after the first start has run postgres.sql.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tether]

  temporal-schema:
    <<: *temporal-job
    command: [/deploy/schema.sh]
    environment:
      SQL_PASSWORD: ${POSTGRES_TEMPORAL_PASSWORD:?}
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${POSTGRES_TEMPORAL_PASSWORD:?}
      BIND_ON_IP: 0.0.0.0
      NUM_HISTORY_SHARDS: "32" # Fixed for ever at the first start.
      DYNAMIC_CONFIG_FILE_PATH: /deploy/dynamic.yml
    volumes: ["./deploy/temporal:/deploy:ro"]
    healthcheck:
      <<: *checks
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    <<: *temporal-job
    command: [/deploy/namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports: ["127.0.0.1:8233:8080"]
    healthcheck:
      <<: *checks
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
    depends_on:
      temporal: { condition: service_healthy }

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/alerts.yml:/etc/prometheus/alerts.yml:ro
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]

volumes:
  postgres:
  prometheus:
