#!/usr/bin/env python3
"""`speed.py [SCENE...]` prints a table of the mean step, in milliseconds. Run it after ./dev build."""

import sys

from runs import bench
from scenes import SCENES

WAYS = {"1 thread": (), "2 threads": ("--threads", 2), "Baseline SIMD": ("--simd", "baseline")}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SCENES):
        sys.exit(f"usage: speed.py [{'|'.join(SCENES)}]...")
    print("| Scene | |", " | ".join(WAYS), "|\n" + "|---" * (2 + len(WAYS)) + "|")
    for name in sys.argv[1:] or [name for name in SCENES if name != "sleepers"]:
        times = [f"{bench(name, *options)['step']['mean_ms']:.1f}" for options in WAYS.values()]
        print(f"| `{name}` | {SCENES[name].__doc__} |", " | ".join(times), "|", flush=True)
