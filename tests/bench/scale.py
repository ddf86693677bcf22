#!/usr/bin/env python3
"""`scale.py THRUSTLINED` measures how loading, memory and the step grow with a scene, and an idle server's cost."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scenes import SCENES


def write(folder, name, scale):
    path = Path(folder) / f"{name}-{scale}.json"
    path.write_text(json.dumps(SCENES[name](scale)))
    return path


def bench(program, scene, *options):
    return json.loads(subprocess.check_output([program, "bench", scene, "--json", *options]))


def growth(program, folder):
    print("scene     bodies        load ms      bytes for each added body")
    for name in ("stacks", "heap", "flock", "ropes"):
        small, large = (bench(program, write(folder, name, scale), "--ticks", "5") for scale in (1, 10))
        few, many = (report["workload"]["bodies"] for report in (small, large))
        each = (large["peak_memory_bytes"] - small["peak_memory_bytes"]) / (many - few)
        print(f"{name:8}{few:6} {many:6}  {small['load_ms']:5.0f} {large['load_ms']:6.0f}  {each:6.0f}", flush=True)


def sleepers(program, folder):
    few, many = (bench(program, write(folder, "sleepers", scale), "--warmup", "45", "--ticks", "200")["step"]["cpu_ms"]
                 for scale in (0.001, 1))
    print(f"a step takes {few:.3f} ms beside 100 sleepers, and {many:.3f} ms beside 100,000", flush=True)


def usage(pid):
    """The CPU time (ns) of all of a process's threads, and how often they have been scheduled."""
    rows = [path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return sum(int(row[0]) for row in rows), sum(int(row[2]) for row in rows)


def idle(program, seconds=2):
    command = [program, "serve", "pendulum", "--threads", "2", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            server.stdout.readline()
            before = usage(server.pid)
            time.sleep(seconds)
            spent, wakes = ((now - then) / seconds for now, then in zip(usage(server.pid), before))
        finally:
            server.terminate()
    print(f"serving `pendulum` takes {spent / 1e7:.2f}% of a core, and {wakes:.0f} wake-ups a second", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: scale.py THRUSTLINED")
    idle(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        growth(sys.argv[1], scratch)
        sleepers(sys.argv[1], scratch)
