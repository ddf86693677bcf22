# A server, and a load test that flies against it for a minute. From the top of the checkout:
#   docker compose -f docker/compose.yaml up --build --exit-code-from load
# Meanwhile the viewer is at http://127.0.0.1:8080/, and the metrics are at /metrics.
name: thrustline

x-image: &image
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true
  cap_drop: [ALL]

services:
  server:
    <<: *image
    command: [serve, fleet]
    environment:
      # Without a key, whoever can reach it is an operator. So its ports are published on loopback only.
      THRUSTLINE_OPEN: "true"
      THRUSTLINE_LOG_FORMAT: json
    ports:
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:8080:8080

  load:
    <<: *image
    entrypoint: [thrustline, --server, "server:7777"]
    command: [load, --clients, "${CLIENTS:-200}", --for, "${DURATION:-1m}", --radius, "150"]
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy
