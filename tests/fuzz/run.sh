#!/usr/bin/env bash
# Usage: run.sh BUILD [SECONDS] [TARGET...]
#
# With SECONDS, each fuzzer explores for that long, and keeps its corpus for the next time. Without, each makes the same
# few runs from its seeds alone, which is what CI does.
set -euo pipefail

readonly BRIEF_RUNS=3000

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "$1")
shift
seconds=
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
fi
mapfile -t known < <(sed -n 's/^tl_add_fuzzer(\([a-z_]*\).*/\1/p' "$here/CMakeLists.txt")
for target; do
    if [[ " ${known[*]} " != *" $target "* ]]; then
        echo "there is no fuzzer \"$target\"; there are ${known[*]}" >&2
        exit 2
    fi
done

export LSAN_OPTIONS=suppressions=$here/../leaks.supp:print_suppressions=0 UBSAN_OPTIONS=print_stacktrace=1
# Recordings and checkpoints go through files, and to sync those to a disk would take most of the time.
[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm

fuzz() {
    local program=$build/bin/fuzz_$1 folder=$build/fuzzing/$1
    local options=(-dict="$folder/dictionary" -artifact_prefix="$folder/" -max_len=16384 -timeout=120)
    rm -rf "$folder/seeds"
    mkdir -p "$folder/corpus"
    "$program" --sow="$folder" || return
    if [[ -n $seconds ]]; then
        options+=(-max_total_time="$seconds" "$folder/corpus")
    else
        # What a program compares holds addresses, which differ from run to run.
        options+=(-runs="$BRIEF_RUNS" -seed=1 -reload=0 -use_cmp=0 -use_memmem=0)
    fi
    if "$program" "${options[@]}" "$folder/seeds" >"$folder/log" 2>&1; then
        printf '%-17s %s\n' "$1" "$(grep DONE "$folder/log")"
    else
        grep -av '^#[0-9]' "$folder/log" >&2
        return 1
    fi
}

failed=()
for target in "${@:-${known[@]}}"; do
    fuzz "$target" || failed+=("$target")
done
if ((${#failed[@]} > 0)); then
    echo "these fuzzers found something: ${failed[*]}" >&2
    exit 1
fi
