#!/usr/bin/env python3
"""Measures how the step, loading and memory grow with a scene, and what sleepers and an idle server cost."""

import subprocess
import sys
import time
from pathlib import Path

from runs import SERVER, bench


def best(name, scale, *options, runs=3):
    return min((bench(name, *options, scale=scale) for _ in range(runs)), key=lambda report: report["step"]["cpu_ms"])


def growth():
    print("| Scene | Bodies | Step | Loading | KB for each added body |\n|---|---|---|---|---|")
    for name in ("stacks", "ropes", "flock", "heap"):
        for scale in (0.1, 1):
            small, large = (best(name, size, "--ticks", 200, runs=3 if size < 10 else 1)
                            for size in (scale, 10 * scale))
            few, many = (report["workload"]["bodies"] for report in (small, large))
            each = (large["peak_memory_bytes"] - small["peak_memory_bytes"]) / (many - few) / 1024
            print(f"| `{name}` | {few:,} to {many:,} | {large['step']['cpu_ms'] / small['step']['cpu_ms']:.1f} times "
                  f"| {large['load_ms'] / small['load_ms']:.1f} times | {each:.1f} |", flush=True)


def sleepers():
    few, many = (best("sleepers", scale, "--warmup", 45, "--ticks", 300)["step"]["cpu_ms"] for scale in (0.001, 1))
    print(f"A step takes {few:.2f} ms beside 100 sleepers, and {many:.2f} ms beside 100,000.", flush=True)


def usage(pid):
    """The CPU time (ns) of all of a process's threads, and how often they have been scheduled."""
    rows = [path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return sum(int(row[0]) for row in rows), sum(int(row[2]) for row in rows)


def idle(seconds=2):
    command = [SERVER, "serve", "pendulum", "--threads", "2", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            if not server.stdout.readline():
                sys.exit("the server did not start")
            before = usage(server.pid)
            time.sleep(seconds)
            spent, wakes = ((now - then) / seconds for now, then in zip(usage(server.pid), before))
        finally:
            server.terminate()
    print(f"Serving `pendulum` takes {spent / 1e7:.2f}% of a core, and {wakes:.0f} wake-ups a second.", flush=True)


if __name__ == "__main__":
    idle()
    sleepers()
    growth()
