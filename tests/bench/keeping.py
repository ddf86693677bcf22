#!/usr/bin/env python3
"""What recordings, checkpoints and metrics together add to a server's CPU time, in encrypted rooms of `dogfight`.

A plain server and one with all three play the same games at the same time, so that both meet the same machine. The
metrics are fetched once a second. Exits with 3 if the target is missed. Run it after ./dev build.
"""

import argparse
import socket
import statistics
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rooms import SCRIPT, serve
from runs import judge


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def cpu_seconds(process):
    """Of the threads that tick, send and answer, and of those that write to the disk."""
    spent = [0, 0]
    for thread in Path(f"/proc/{process}/task").iterdir():
        spent[(thread / "comm").read_text() == "scribe\n"] += int((thread / "schedstat").read_text().split()[0]) / 1e9
    return spent


def play_round(options, folder):
    """Returns the CPU seconds of the plain server, and the two kinds of the other's."""
    http = free_address()
    keeping = "--record", f"{folder}/games/", "--checkpoints", f"{folder}/checkpoints", "--http", http
    words = ("--rooms", options.rooms, "--clients", 4 * options.rooms, "--for", f"{options.seconds + 4}s", "--quiet",
             "--script", SCRIPT, "--share-world", "--input-rate", 20)
    with serve() as plain, serve(*keeping) as kept, ThreadPoolExecutor() as pool:
        reports = [pool.submit(load, *words) for _, load in (plain, kept)]
        time.sleep(3)
        before = [cpu_seconds(plain[0])[0], *cpu_seconds(kept[0])]
        for _ in range(options.seconds):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{http}/metrics").read()
            time.sleep(1)
        after = [cpu_seconds(plain[0])[0], *cpu_seconds(kept[0])]
        assert all(report.result()["failures"]["total"] == 0 for report in reports)
    return [end - start for start, end in zip(before, after)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=60, help="on each server; default: %(default)s")
    parser.add_argument("--seconds", type=int, default=20, help="of a round; default: %(default)s")
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    options = parser.parse_args()
    added = []
    print("| Plain, CPU s | Added to the ticks | Added by the writers | Recorded, bytes a room and second |")
    print("|---|---|---|---|")
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory() as folder:
            plain, kept, writing = play_round(options, folder)
            recorded = sum(path.stat().st_size for path in Path(folder, "games").iterdir())
        added.append(100 * (kept / plain - 1))
        rate = recorded / options.rooms / (options.seconds + 4)
        print(f"| {plain:.2f} | {added[-1]:.1f}% | {writing / plain:.1%} | {rate:.0f} |")
    print()
    return 0 if judge([("CPU time added to the ticks, median, %", statistics.median(added), "<=", 5)]) else 3


if __name__ == "__main__":
    sys.exit(main())
