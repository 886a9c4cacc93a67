# Quartel, PostgreSQL and HTTPS on a Linux server. See docs/hosting.md.

# With a name of its own, the project finds its volumes from a new release's folder too.
name: quartel

x-always: &always
  restart: unless-stopped
  logging:
    driver: local # Docker's default never deletes old lines.

services:
  # It and Quartel use the machine's own network. Behind a published port, Docker may give every
  # visitor the same address, and they would share one throttle.
  caddy:
    <<: *always
    image: caddy:2
    pull_policy: always
    network_mode: host
    environment:
      QUARTEL_DOMAIN: ${QUARTEL_DOMAIN:?write QUARTEL_DOMAIN=quartel.example.org in a file named .env}
    volumes:
      - ./config/Caddyfile:/etc/caddy/Caddyfile:ro,z
      - certificates:/data
    depends_on:
      quartel:
        condition: service_healthy

  quartel:
    <<: *always
    build:
      context: .
      pull: true
    pull_policy: build
    command: [quartel, serve, --host, 127.0.0.1, --port, "8417"]
    init: true
    network_mode: host
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      QUARTEL_URL: https://${QUARTEL_DOMAIN:-}
      QUARTEL_COMMAND: docker compose exec quartel quartel
      DATABASE_URL: postgres://quartel@/quartel?host=/var/run/postgresql
    volumes:
      - data:/data
      - socket:/var/run/postgresql
    depends_on:
      postgres:
        condition: service_healthy

  # It has no network, and so needs no password. Only Quartel is given its socket.
  postgres:
    <<: *always
    image: postgres:17 # Another major version cannot read this one's files.
    pull_policy: always
    command: [postgres, -c, listen_addresses=127.0.0.1]
    network_mode: none
    environment:
      POSTGRES_USER: quartel
      POSTGRES_DB: quartel
      POSTGRES_HOST_AUTH_METHOD: trust
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --no-locale
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Not by the socket, where a temporary server answers while the database is first made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=quartel]
      interval: 10s
      start_period: 5m

volumes:
  certificates:
  data:
  database:
  socket:
