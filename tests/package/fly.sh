#!/usr/bin/env bash
# Usage: fly.sh SCENE
# Serves a scene with `heli` in it, fetches the viewer and flies. It uses the programs on the PATH, and nothing that a
# minimal Debian lacks, so that no tool of its own can bring along a library that the package forgot.
set -euo pipefail
trap 'echo "fly.sh:$LINENO: failed: $BASH_COMMAND" >&2' ERR
((EUID != 0))

exec 3< <(exec thrustlined serve "$1" --listen 127.0.0.1:0 --http 127.0.0.1:0)
server=$!
trap 'kill "$server" 2>/dev/null || true' EXIT
read -r -t 60 -u 3 _ _ address
read -r -t 60 -u 3 _ _ viewer
http=${viewer#http://} http=${http%/}

fetch() {
    exec 4<>"/dev/tcp/${http/://}"
    printf 'GET /%s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n' "$1" "$http" >&4
    timeout 60 cat <&4
}
[[ $(fetch '') == 'HTTP/1.1 200'*'<canvas'* ]]
[[ $(fetch three.js) == 'HTTP/1.1 200'*WebGLRenderer* ]]
thrustlined health --ready --http "$http"

# Two thrusters of 600 N on 120 kg, for a second against their drag, give over 5 m/s along z.
line=$(thrustline --server "$address" throttle heli left=1 right=1 --for 1s --json)
[[ $line =~ \"velocity\":\ \[[^,]*,[^,]*,\ ([0-9]+) ]]
((BASH_REMATCH[1] >= 5))

kill "$server"
wait "$server"
echo "$(id -un) flew $(command -v thrustline)'s helicopter at over ${BASH_REMATCH[1]} m/s"
