#!/usr/bin/env bash
# Usage: contents.sh DEB
# Checks what the package holds, without installing it.
set -euo pipefail
trap 'echo "contents.sh:$LINENO: failed: $BASH_COMMAND" >&2' ERR
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
deb=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
dpkg-deb --raw-extract "$deb" .

ls usr/share/{bash-completion/completions/thrustline{,d},doc/thrustline/{copyright,LICENSE.{lua,three}.txt}} \
    usr/share/thrustline/viewer/{index.html,schema.js,three.js} usr/include/thrustline/{client,physics}.h >/dev/null
[[ $(find usr/lib -name 'libthrustline*.so.1' | wc -l) == 2 ]]
[[ -z $(find . -mindepth 1 ! -type l \( -perm /go=w -o ! -perm -go=r \)) ]]
[[ $(find etc -type f -printf '/%p\n') == "$(<DEBIAN/conffiles)" ]]
[[ $(dpkg-deb --field "$deb" Depends) == *libwebsockets-evlib-uv*libenet7* ]]
[[ $(usr/bin/thrustlined --version) == "thrustlined $(dpkg-deb --field "$deb" Version)" ]]

for scene in "$root"/server/scenes/*.yaml; do
    usr/bin/thrustlined simulate "$(basename "$scene" .yaml)" --ticks 1 >/dev/null
done

# Each man page formats without a warning, and has every option of every command.
for program in thrustline thrustlined; do
    [[ -z $(zcat "usr/share/man/man1/$program.1.gz" | groff -man -ww -z 2>&1) ]]
    page=$(zcat "usr/share/man/man1/$program.1.gz" | groff -man -Tascii -P-cbou)
    for command in $("usr/bin/$program" __complete ''); do
        grep --quiet "^   $command\b" <<<"$page"
        for option in $("usr/bin/$program" __complete "$command" --); do
            [[ $page == *"$option"* ]]
        done
    done
done

# The unit is sound, and its settings keep the server on loopback.
[[ -z $(systemd-analyze verify --man=no lib/systemd/system/thrustlined.service 2>&1) ]]
[[ $(grep -cE '^THRUSTLINE_(LISTEN|HTTP)=127\.0\.0\.1:' etc/default/thrustlined) == 2 ]]
echo "the package's contents are as they should be"
