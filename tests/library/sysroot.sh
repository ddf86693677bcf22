#!/usr/bin/env bash
# Usage: sysroot.sh FOLDER ARCHITECTURE PACKAGE...
# Unpacks Debian packages of another architecture, and all that they need, into FOLDER. It uses the system's package
# sources with an apt state of its own, so it needs no root and changes nothing outside FOLDER.
set -euo pipefail

folder=$(realpath --canonicalize-missing "$1")
readonly folder state=$folder/.apt stamp=$folder/.packages
[[ -f $stamp && $(<"$stamp") == "${*:2}" ]] && exit

rm -rf "$state"
mkdir -p "$state"/{lists,archives}/partial
touch "$state/status"
cat >"$state/config" <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "$2";
APT::Architectures { "$2"; };
APT::Sandbox::User "$(id -un)";
Dir::State "$state";
Dir::State::status "$state/status";
Dir::Cache "$state";
Debug::NoLocking "true";
END
# One unreachable third-party source fails the update, though the packages may still be had from the others.
apt-get -c "$state/config" update -qq || true
apt-get -c "$state/config" install -qq --download-only --no-install-recommends "${@:3}"
for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder"
done
rm -rf "$state"

# An absolute link would lead out of the folder.
find "$folder" -type l -lname '/*' -print0 | while read -r -d '' link; do
    ln --symbolic --relative --force --no-dereference "$folder$(readlink "$link")" "$link"
done
printf '%s\n' "${*:2}" >"$stamp"
