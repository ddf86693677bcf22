#!/usr/bin/env bash
# Usage: install.sh WHEEL
# Runs the README's bot outside the checkout, in two new virtual environments: one with the wheel, and one installed
# from this repository's HEAD by a git URL, which compiles everything afresh. Both use the system's cffi and NumPy.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
wheel=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
unset PYTHONPATH THRUSTLINE_BUILD

# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```python$/,/^```$/{/^```/!p}' "$root/README.md" >bot.py
(($(wc -l <bot.py) <= 10))

try() {
    /usr/bin/python3 -m venv --system-site-packages "$1"
    "$1/bin/pip" install --quiet --no-index "$2"
    "$1/bin/python" bot.py | tee output
    grep --quiet '^The pole stands after 10 s' output
    # Each shipped scene has come along, with the files that it names.
    for scene in "$root"/server/scenes/*.yaml; do
        basename "$scene" .yaml
    done | "$1/bin/python" -c 'import sys, thrustline; [thrustline.serve(name.strip()).close() for name in sys.stdin]'
}

try from-wheel "$wheel"
try from-git "git+file://$root#subdirectory=client-cli/python"
