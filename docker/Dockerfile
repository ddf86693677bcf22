# From the top of the checkout:
#   docker build -f docker/Dockerfile -t thrustline .
#   docker run --rm -p 127.0.0.1:7777:7777/udp thrustline
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
RUN ./dev build && cmake --install build --component programs --strip --prefix /opt/thrustline

FROM ${BASE}
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libenet7 libprotobuf-c1 libuv1 libxxhash0 libyaml-0-2 \
        libassimp5 libedit2 libjansson4 liblua5.4-0 libqhull-r8.0 libsleef3 libsodium23 libstb0 libzstd1 \
        libwebsockets17 libwebsockets-evlib-uv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin thrustline
COPY --from=build /opt/thrustline /usr/local
# A number, so that an orchestrator can tell that it is not root.
USER 10001
EXPOSE 7777/udp
ENTRYPOINT ["thrustlined"]
# A container's loopback cannot be reached from outside. The address given to `docker run -p` decides who can join.
CMD ["serve", "helicopter", "--listen", "0.0.0.0:7777", "--open"]
