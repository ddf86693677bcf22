#!/usr/bin/python3
"""Plays on one server for half an hour, over real sockets that lose packets, while hosts are cut off and crash.

The residents of one host play throughout, and one of them is replaced each second. On another, waves of visitors come,
meet a mishap each, and go. It prints what the server holds after each wave, and exits with 3 unless that stays flat.
It needs root, for the network namespaces.
"""

import argparse
import contextlib
import itertools
import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent / "bench"), str(HERE.parent / "e2e")]

from harness import SERVER, SOURCE  # noqa: E402
from hosts import network  # noqa: E402
from mishaps import MISHAPS, SURVIVABLE, Wave  # noqa: E402
from runs import judge  # noqa: E402
from served import HTTP_PORT, Site  # noqa: E402

LOSS_PERCENT = 5
RESIDENTS, VISITORS = 16, 6
WAVE_SECONDS, SETTLING_SECONDS = 20, 8
SCENES = [("arena", []), ("dogfight", []), ("track", ["--plain"]), ("hills", ["--radius", 40]), ("crane", [])]
PATIENCE = 120  # s


def report_of(tester):
    text, _ = tester.communicate(timeout=PATIENCE)
    return json.loads(text) if text else {"clients": 0}


def run_wave(site, host, mishap, scene, options):
    """Returns how many stayed to its end, of the visitors and a page. The room is left to end for being empty."""
    room = site.operate("create", scene).strip()
    tester = site.load(host, "--room", room, "--clients", VISITORS, "--for", f"{WAVE_SECONDS}s", *options)
    page = site.start(host, HERE / "page.py", site.host.address, HTTP_PORT, site.token("spectator", room),
                      WAVE_SECONDS)
    time.sleep(SETTLING_SECONDS)
    mishap(Wave(site, host, room, [tester, page]))
    return report_of(tester)["clients"] + (page.wait(PATIENCE) == 0)


def run_waves(site, host, seconds):
    """Returns the server's holdings after each, and how many were lost to a mishap that they should have survived."""
    start, holdings, lost = time.monotonic(), [], 0
    print("| Minute | Scene | Mishap | Stayed | Resident, MB | Descriptors | Threads |\n|---|---|---|---|---|---|---|")
    for mishap, (scene, options) in zip(itertools.cycle(MISHAPS), itertools.cycle(SCENES)):
        stayed = run_wave(site, host, mishap, scene, options)
        lost += VISITORS + 1 - stayed if mishap in SURVIVABLE else 0
        holdings.append(now := site.holdings())
        elapsed = time.monotonic() - start
        print(f"| {elapsed / 60:.1f} | {scene} | {mishap.__name__} | {stayed} | {now.megabytes:.1f} |",
              f"{now.descriptors} | {now.threads} |", flush=True)
        if elapsed >= seconds:
            return holdings, lost


def leftovers(site):
    """Waits for the server to let go of all who have gone, and returns how many rooms and connections remain."""
    for _ in range(PATIENCE // 2):
        metrics = site.metrics()
        count = metrics["rooms"] + metrics["players"] + metrics["pending_connections"]
        if count == 0:
            break
        time.sleep(2)
    time.sleep(SETTLING_SECONDS)  # The writers close their files on their own threads.
    return count


def growth(holdings, field):
    third = max(1, len(holdings) // 3)
    return [max(getattr(sample, field) for sample in part) for part in (holdings[:third], holdings[-third:])]


def count_bad_recordings(folder):
    files = list((folder / "recordings").iterdir())
    print(f"Replaying {len(files)} recordings.\n")
    return sum(subprocess.run([SERVER, "replay", file], stdout=subprocess.DEVNULL).returncode != 0 for file in files)


def soak(site, town, road, seconds):
    idle = site.holdings()
    residents = site.load(town, "--scene", "dogfight", "--rooms", RESIDENTS // 4, "--clients", RESIDENTS, "--churn", 1,
                          "--script", SOURCE / "client-cli/load/scripts/dogfight.lua", "--share-world",
                          "--input-rate", 20, "--for", f"{2 * seconds + PATIENCE}s")
    holdings, lost = run_waves(site, road, seconds)
    residents.send_signal(signal.SIGINT)
    report = report_of(residents)
    remaining, at_end = leftovers(site), site.holdings()
    site.server.terminate()
    hosts = site.host, town, road
    print(f"\nThe residents left and joined {report['leaves']} times, and finished {report['rooms']['finished']}",
          f"games. Loss took {sum(host.dropped('lost') for host in hosts)} packets, and partitions",
          f"{sum(host.dropped('cut_off') for host in hosts)}.", *report["notes"])
    memory, descriptors = growth(holdings, "megabytes"), growth(holdings, "descriptors")
    return [
        ("Residents that stayed", report["clients"], "==", RESIDENTS),
        ("Their undecodable or mismatched states", sum(map(report["failures"].get, ("undecodable", "mismatched"))),
         "==", 0),
        ("Visitors lost to a mishap that is survivable", lost, "==", 0),
        ("Peak memory in the last third, over the first", memory[1] / memory[0], "<=", 1.1),
        ("Peak descriptors in the last third, less the first", descriptors[1] - descriptors[0], "<=", 2),
        ("Descriptors at the end, less those at the start", at_end.descriptors - idle.descriptors, "==", 0),
        ("Rooms and connections at the end", remaining, "==", 0),
        ("The server's exit status", site.server.wait(PATIENCE), "==", 0),
        ("Recordings that do not replay", count_bad_recordings(site.folder), "==", 0),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the log and the recordings")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # So that the namespaces are removed.
    with network(["town", "road"], LOSS_PERCENT) as (center, town, road), contextlib.ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        return 0 if judge(soak(Site(stack, center, folder), town, road, 60 * options.minutes)) else 3


if __name__ == "__main__":
    sys.exit(main())
