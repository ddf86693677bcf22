#!/usr/bin/env bash
# Usage: portable_client.sh BUILD
# Compiles the client library's sources, and those of proto/ that the linker put into it, twice: for Windows, and as
# strict C17, in which glibc hides what is POSIX's or its own. It links and runs nothing.
set -euo pipefail

readonly build=$1 headers=$1/portable-headers

# The cross compiler must see the libraries' headers, but not glibc's beside them.
mkdir -p "$headers"
for name in enet protobuf-c sodium sodium.h xxhash.h yaml.h; do
    ln -sfn "/usr/include/$name" "$headers/$name"
done

declare -A folders=([proto]=proto [reader]=proto/reader [trust]=proto/trust [wire]=proto/wire)
sources=(client-cli/lib/*.c)
while read -r layer file; do
    for source in "${folders[$layer]}"/{,packed/}"$file"; do
        if [[ -f $source ]]; then sources+=("$source"); fi
    done
done < <(sed -nE 's/^[^ ]*libtl_(proto|reader|trust|wire)\.a\((.*\.c)\.o\).*/\1 \2/p' \
    "$build/client-cli/lib/package/client.map" | sort -u)
[[ ${sources[*]} == *proto/wire/udp.c* ]]

options=(-std=c17 -fsyntax-only -Wall -Wextra -Werror '-DTL_VERSION=""' -isystem "$headers"
    -isystem "$build/proto/generated")
for folder in "${folders[@]}" client-cli/lib server/model server/physics; do
    options+=(-I "$folder/include")
done
gcc "${options[@]}" "${sources[@]}"
# MinGW has a standard printf in this mode, but checks our own format attributes against msvcrt.dll's.
x86_64-w64-mingw32-gcc "${options[@]}" -Wno-format "${sources[@]}"
