#!/usr/bin/env python3
"""Flies the scene `fleet` on this machine, and then runs a bare ENet loop that sends the same bytes.

Prints each target beside its figure, and exits with 3 if one is missed. Other options go to `thrustline load`. Run it
after ./dev build, with nothing else running.
"""

import argparse
import json
import subprocess
import sys

from runs import SERVER, judge

CLIENT = SERVER.with_name("thrustline")
FLOOR = SERVER.parents[1] / "tests" / "bin" / "fleet_floor"


def fly(options, others):
    command = [SERVER, "serve", "fleet", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            return json.loads(subprocess.check_output([
                CLIENT, "--server", address, "load", "--json", "--clients", str(options.clients), "--for", options.time,
                "--radius", str(options.radius), "--input-rate", str(options.input_rate), *others]))
        finally:
            server.terminate()


def floor(options, report):
    workload = (options.clients, max(1, min(report["seconds"], 30)), report["received_bytes_per_second"],
                report["sent_bytes_per_second"], options.input_rate)
    return json.loads(subprocess.check_output([FLOOR, *map(str, workload)]))


def targets(options, report, bare):
    server, nan = report["server"], float("nan")
    return [
        ("Flying clients", report["flying_clients"], "==", options.clients),
        ("Failures", report["failures"]["total"], "==", 0),
        ("Ticks a second", report["ticks_per_second"], ">=", 59.5),
        ("Snapshots a second", report["snapshots_per_second"], ">=", 59),
        ("kbit/s for each client", report["received_bytes_per_second"] * 8 / 1000, "<=", 256),
        ("Ticks on time, %", 100 * server["on_time_share"], ">=", 99),
        ("Server memory for each client, KB", server.get("memory_bytes_per_client", nan) / 1000, "<", 100),
        ("Oldest of the 32 nearest bodies at p99, ms", report.get("nearest_age_ms", {}).get("p99", nan), "<", 100),
        ("Near bodies missing", report.get("nearest_missing", nan), "==", 0),
        ("CPU, over the bare loop's", server["cpu_us_per_client_tick"] / bare["cpu_us_per_client_tick"], "<=", 1.5),
    ]


def print_beside(report, bare):
    print("\n| For each client | Thrustline | Bare ENet loop |\n|---|---|---|")
    ours = {**report, **report["server"]}
    for label, key in (("Server CPU a tick, µs", "cpu_us_per_client_tick"), ("Ticks a second", "ticks_per_second"),
                       ("Bytes a second to it", "received_bytes_per_second"),
                       ("Bytes a second from it", "sent_bytes_per_second")):
        print(f"| {label} | {ours[key]:.1f} | {bare[key]:.1f} |")
    print("\n| ms | p50 | p99 | Most |\n|---|---|---|---|")
    for key in ("tick_ms", "input_latency_ms", "snapshot_age_ms", "nearest_age_ms", "join_ms"):
        if key in ours:
            print(f"| `{key}` |", " | ".join(f"{ours[key][part]:.1f}" for part in ("p50", "p99", "max")), "|")
    print(f"\nThe server took {ours['cpu_share']:.0%} of a core, and the tester {report['tester']['cpu_share']:.0%}.",
          *report["notes"], sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--for", dest="time", default="5m", help="default: %(default)s")
    parser.add_argument("--clients", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--radius", type=float, default=150, help="default: %(default)s m, which holds about 44 craft")
    parser.add_argument("--input-rate", type=float, default=30, help="default: %(default)s")
    options, others = parser.parse_known_args()
    report = fly(options, others)
    bare = floor(options, report)

    met = judge(targets(options, report, bare))
    print_beside(report, bare)
    return 0 if met else 3


if __name__ == "__main__":
    sys.exit(main())
