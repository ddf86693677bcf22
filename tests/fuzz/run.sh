#!/usr/bin/env bash
# Usage: run.sh BUILD [SECONDS] [TARGET...]
#
# With SECONDS, each fuzzer explores for that long, and keeps its corpus for the next time. Without, each tries the same
# few mutants of its seeds, which is what CI does.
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

# Coverage differs from one process to the next, with Lua's hashes, and so would the inputs that it steers to. These
# mutants are made without running any, and without hints from comparisons, which hold addresses.
breed() {
    local seed seeds=("$folder"/seeds/*)
    for seed in "${seeds[@]}"; do
        mkdir -p "$folder/brief/${seed##*/}"
        "$program" --breed="$folder/brief/${seed##*/}" "${options[@]}" -seed_inputs="$seed" -seed=1 -reduce_inputs=0 \
            -runs=$((BRIEF_RUNS / ${#seeds[@]})) -use_cmp=0 -use_memmem=0 -detect_leaks=0 || return
    done
}

run() {
    rm -rf "$folder/seeds" "$folder/brief"
    "$program" --sow="$folder" || return
    if [[ -n $seconds ]]; then
        "$program" "${options[@]}" -max_total_time="$seconds" "$folder/corpus" "$folder/seeds"
    else
        breed && "$program" "${options[@]}" -runs=0 "$folder/brief"
    fi
}

fuzz() {
    local program=$build/bin/fuzz_$1 folder=$build/fuzzing/$1
    # With this much code to cover, Clang 14's entropic schedule takes half of the time.
    local options=(-entropic=0 -dict="$folder/dictionary" -artifact_prefix="$folder/" -max_len=16384 -timeout=120)
    mkdir -p "$folder/corpus"
    if run >"$folder/log" 2>&1; then
        printf '%-17s %s\n' "$1" "$(grep -a DONE "$folder/log" | tail -n 1)"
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
