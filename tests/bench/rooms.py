#!/usr/bin/env python3
"""Plays 200 encrypted rooms of `dogfight` on this machine, and then creates and closes 10,000 on a fresh server.

Prints each target beside its figure, and exits with 3 if one is missed. Other options go to the first part's
`thrustline load`. Run it after ./dev build, with nothing else running.
"""

import argparse
import contextlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from runs import SERVER, judge

CLIENT = SERVER.with_name("thrustline")
SOURCE = Path(__file__).resolve().parents[2]
SCRIPT = SOURCE / "client-cli/load/scripts/dogfight.lua"
BATCH = 100  # Rooms that are open at a time, in the second part.


@contextlib.contextmanager
def serve(*options):
    """Gives the server's process id, and a function that runs the tester against it."""
    with tempfile.TemporaryDirectory() as folder:
        key = Path(folder) / "key"
        subprocess.run([SERVER, "keygen", key], check=True)
        command = [SERVER, "serve", SOURCE / "server/scenes", "--key", key, "--listen", "127.0.0.1:0", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                address = server.stdout.readline().split()[-1]
                load = [CLIENT, "--server", address, "load", "--json", "--key", key, "--scene", "dogfight"]
                yield server.pid, lambda *words: json.loads(subprocess.check_output([*load, *map(str, words)]))
            finally:
                server.terminate()


def play(options, others):
    clients = options.rooms * options.players
    with serve() as (_, load):
        report = load("--rooms", options.rooms, "--clients", clients, "--for", options.time, "--script", SCRIPT,
                      "--share-world", "--input-rate", 20, *others)
    server, tester = report["server"], report["tester"]
    print(f"The server took {server['cpu_share']:.0%} of a core and {server['memory_bytes'] / 1e6:.0f} MB, and the",
          f"tester {tester['cpu_share']:.0%} of a core. {report['rooms']['finished']} games came to their end.")
    for label, times in ("A room's tick", server["tick_ms"]), ("Input latency", report["input_latency_ms"]):
        print(f"{label}: p50 {times['p50']:.2f} ms, p99 {times['p99']:.2f} ms.")
    print(*report["notes"], "", sep="\n")
    return [
        ("Flying clients", report["flying_clients"], "==", clients),
        ("Failures", report["failures"]["total"], "==", 0),
        ("Ticks a second", report["ticks_per_second"], ">=", 59.5),
        ("Ticks on time, %", 100 * server["on_time_share"], ">=", 99),
    ]


def resident_megabytes(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) * 1024 / 1e6


def turn_over(options):
    """A player joins each room before it is closed. The first fifth warms the server up."""
    batches, sizes, failures = max(5, options.turnover // BATCH), [], 0
    print("| Rooms closed | Resident, MB |\n|---|---|")
    with serve() as (server, load):
        for batch in range(1, batches + 1):
            report = load("--rooms", BATCH, "--clients", BATCH, "--ramp", 0, "--for", "50ms", "--quiet")
            failures += report["failures"]["total"]
            sizes.append(resident_megabytes(server))
            if batch == 1 or batch % max(1, batches // 10) == 0:
                print(f"| {batch * BATCH} | {sizes[-1]:.1f} |", flush=True)
    print()
    fifth = batches // 5
    warm, last = max(sizes[:fifth]), max(sizes[-fifth:])
    return [("Failures while rooms came and went", failures, "==", 0),
            ("Resident memory in the last fifth, over the first", last / warm, "<=", 1.05)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--for", dest="time", default="1m", help="default: %(default)s")
    parser.add_argument("--rooms", type=int, default=200, help="to play in, or 0 for none; default: %(default)s")
    parser.add_argument("--players", type=int, default=4, help="in each; default: %(default)s")
    parser.add_argument("--turnover", type=int, default=10000,
                        help="rooms to create and close, or 0 for none; default: %(default)s")
    options, others = parser.parse_known_args()
    targets = (play(options, others) if options.rooms else []) + (turn_over(options) if options.turnover else [])
    return 0 if judge(targets) else 3


if __name__ == "__main__":
    sys.exit(main())
