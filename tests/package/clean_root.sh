#!/usr/bin/env bash
# Usage: clean_root.sh TARBALL DEB|git
# Unpacks a minimal Debian, installs the package or builds this repository's HEAD from a git URL there, and flies as a
# user who is not root. It needs root. Its mounts and processes are in namespaces of their own, and end with it.
set -euo pipefail
trap 'echo "clean_root.sh:$LINENO: failed: $BASH_COMMAND" >&2' ERR
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT

# Runs the script on standard input in the root.
inside() {
    cat >"$root/tmp/script"
    unshare --pid --fork --kill-child --root="$root" --mount-proc env --ignore-environment HOME=/root LANG=C.UTF-8 \
        PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive ${http_proxy:+"http_proxy=$http_proxy"} \
        bash -euo pipefail /tmp/script </dev/null
}

try_package() {
    cp "$1" "$root/tmp/thrustline.deb"
    inside <<'END'
apt-get install -qq --no-install-recommends /tmp/thrustline.deb >/dev/null
runuser -u pilot -- /tmp/fly.sh helicopter
ldconfig -p | grep libthrustline.so.1 >/dev/null
# No systemd runs here. So the service's user starts it by hand, with its settings, on other ports.
(set -a && . /etc/default/thrustlined && runuser -u thrustline -- /tmp/fly.sh "$SCENE")
apt-get purge -qq thrustline >/dev/null
[[ ! -e /usr/bin/thrustlined && ! -e /etc/default/thrustlined ]]
END
}

try_git() {
    git -c safe.directory='*' clone --quiet --bare "$here/../.." "$root/srv/thrustline.git"
    inside <<'END'
apt-get install -qq --no-install-recommends git >/dev/null
git clone --quiet file:///srv/thrustline.git /tmp/checkout
cd /tmp/checkout
./dev build >/dev/null
cmake --install build >/dev/null
cd /
rm -rf /tmp/checkout
runuser -u pilot -- /tmp/fly.sh helicopter
END
}

tar --extract --file "$1" --directory "$root"
cp /etc/resolv.conf "$root/etc/"
cp "$here/fly.sh" "$root/tmp/"
inside <<<'useradd --create-home pilot; apt-get update -qq'
if [[ $2 == git ]]; then try_git; else try_package "$2"; fi
