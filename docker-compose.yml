# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
# docker compose up
#
# Any ROLLBOOK_ setting below can go in .env too. With no operator's token there, one is made and printed.

services:
  rollbook:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      ROLLBOOK_DATABASE_URL: postgresql://rollbook@postgres/rollbook
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose one and put it in .env}
      ROLLBOOK_OPERATOR_TOKEN: ${ROLLBOOK_OPERATOR_TOKEN:-}
      ROLLBOOK_CORS_ORIGINS: ${ROLLBOOK_CORS_ORIGINS:-}
      ROLLBOOK_RATE_LIMIT: ${ROLLBOOK_RATE_LIMIT:-}
      ROLLBOOK_IMPORT_LIMIT: ${ROLLBOOK_IMPORT_LIMIT:-}
      ROLLBOOK_WEBHOOK_ALLOW: ${ROLLBOOK_WEBHOOK_ALLOW:-}
      ROLLBOOK_POOL_SIZE: ${ROLLBOOK_POOL_SIZE:-}
      ROLLBOOK_TRUSTED_PROXIES: ${ROLLBOOK_TRUSTED_PROXIES:-}
      ROLLBOOK_LOG_LEVEL: ${ROLLBOOK_LOG_LEVEL:-}
    ports:
      # For this machine only. Tokens travel in headers, so let others in through a proxy with TLS.
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # The health check is the image's own.

  # docker compose --profile telegram up, with ROLLBOOK_TOKEN, TELEGRAM_TOKEN and TELEGRAM_CHAT in .env
  telegram: &bot
    profiles: [telegram]
    build: .
    command: [bot, telegram, "--chat=${TELEGRAM_CHAT:-}"]
    environment:
      ROLLBOOK_URL: http://rollbook:8000
      ROLLBOOK_TOKEN: ${ROLLBOOK_TOKEN:-}
      TELEGRAM_TOKEN: ${TELEGRAM_TOKEN:-}
    init: true
    restart: unless-stopped
    depends_on:
      rollbook:
        condition: service_healthy
    healthcheck:
      disable: true
    volumes:
      - bots:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # docker compose --profile discord up, with ROLLBOOK_TOKEN, DISCORD_TOKEN and DISCORD_CHANNEL in .env
  discord:
    <<: *bot
    profiles: [discord]
    command: [bot, discord, "--channel=${DISCORD_CHANNEL:-}"]
    environment:
      ROLLBOOK_URL: http://rollbook:8000
      ROLLBOOK_TOKEN: ${ROLLBOOK_TOKEN:-}
      DISCORD_TOKEN: ${DISCORD_TOKEN:-}

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    # A failed statement and its details may quote a seed or a sealed entry.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: rollbook
      POSTGRES_DB: rollbook
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets the database up on first start answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rollbook]
      interval: 5s
      timeout: 5s
      retries: 12

volumes:
  bots:
  data:
  postgres:
