# From the top of the checkout:
#   docker build -f docker/Dockerfile -t thrustline .
#   docker run --rm -p 127.0.0.1:7777:7777/udp -p 127.0.0.1:8080:8080 thrustline
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
RUN ./dev build && cmake --install build --component programs --strip --prefix /opt/thrustline

FROM ${BASE}
# /var/lib/thrustline is for recordings and checkpoints. A volume that is mounted there takes on its owner.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libenet7 libprotobuf-c1 libuv1 libxxhash0 libyaml-0-2 \
        libassimp5 libedit2 libjansson4 liblua5.4-0 libqhull-r8.0 libsleef3 libsodium23 libstb0 libzstd1 \
        libwebsockets17 libwebsockets-evlib-uv \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin thrustline \
    && install --directory --owner 10001 /var/lib/thrustline
COPY --from=build /opt/thrustline /usr/local
# A number, so that an orchestrator can tell that it is not root.
USER 10001
# A container's loopback cannot be reached from outside. The address given to `docker run -p` decides who can join.
ENV THRUSTLINE_LISTEN=0.0.0.0:7777 THRUSTLINE_HTTP=0.0.0.0:8080
EXPOSE 7777/udp 8080/tcp
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s CMD ["thrustlined", "health"]
ENTRYPOINT ["thrustlined"]
CMD ["serve", "helicopter", "--open"]
