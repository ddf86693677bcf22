"""Runs `thrustlined bench` on the benchmarks' scenes."""

import json
import subprocess
import tempfile
from pathlib import Path

from scenes import SCENES

SERVER = Path(__file__).resolve().parents[2] / "build" / "bin" / "thrustlined"


def bench(name, *options, scale=1):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(SCENES[name](scale), file)
        file.flush()
        return json.loads(subprocess.check_output([SERVER, "bench", file.name, "--json", *map(str, options)]))
