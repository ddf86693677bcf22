#!/usr/bin/env bash
# Runs a Python that has Gymnasium: the one that ./dev test installs, or else the PATH's. Exits with 77 if there is none.
set -euo pipefail
for python in "$(dirname "${BASH_SOURCE[0]}")/../../build-gymnasium/bin/python" python3; do
    if "$python" -c 'import cffi, gymnasium' 2>/dev/null; then
        exec "$python" "$@"
    fi
done
echo "No Python here has Gymnasium and cffi. With micromamba on the PATH, ./dev test installs one." >&2
exit 77
