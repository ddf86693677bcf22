#!/usr/bin/env python3
"""Measures what ten times as much of each input costs, in CPU time and memory. `growth.py NAME...` picks inputs.

Exits with 3 if one costs more than 20 times as much. Run it after ./dev build. It needs GNU time.
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import INPUTS, balls, write_scene
from runs import SERVER

CLIENT = SERVER.with_name("thrustline")
MOST_GROWTH = 20
NOISE = 0.01, 1  # s and MB. A smaller cost counts as this much.


def start(*words, **options):
    """A child's peak memory starts at its parent's, so a small program stands between the server and Python."""
    command = ["time", "--format=%M", SERVER, *map(str, words)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def wait_for(process):
    """The CPU seconds and the peak megabytes of a run that succeeds."""
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(said)
    return usage.ru_utime + usage.ru_stime, int(said.split()[-1]) * 1024 / 1e6


def cost(*words):
    return min(wait_for(start(*words, stdout=subprocess.DEVNULL)) for _ in range(3))


def cost_of_serving(words, lines, *shell_options):
    """Of a server, while the client's shell runs the lines."""
    server = start("serve", *words, "--listen", "127.0.0.1:0", "--log-level", "error", stdout=subprocess.PIPE,
                   start_new_session=True)
    try:
        shell = [CLIENT, "--server", server.stdout.readline().split()[-1], "shell", *shell_options]
        subprocess.run(shell, input="\n".join(lines), text=True, stdout=subprocess.DEVNULL, check=True)
    finally:
        os.killpg(server.pid, signal.SIGINT)  # GNU time ignores it.
    return wait_for(server)


def loading(name):
    def measure(folder, count):
        scene, ticks = INPUTS[name][0](folder, count)
        return cost("simulate", scene, "--ticks", ticks, "--save", folder / "saved.room")
    return measure


def rooms(folder, count):
    """Rooms that are created, listed and closed"""
    write_scene(folder, {"bodies": balls(20)})
    lines = [*(f"create scene --room r{i} --lockstep 1" for i in range(count)), "rooms",
             *(f"close r{i}" for i in range(count))]
    return cost_of_serving((folder, "--max-rooms", 10000, "--empty-for", "1h"), lines, "--lobby")


def recording(folder, count):
    """Seconds of a room of 100 bodies, recorded"""
    scene = write_scene(folder, {"gravity": [0, 0, 0], "sleep": False, "bodies": balls(100)})
    return cost_of_serving((scene, "--lockstep", 1, "--record", folder / "game.tlrec"),
                           ["impulse ball0 0 1 0\nstep 60"] * count)


def replay(folder, count):
    """The same, replayed and verified"""
    recording(folder, count)
    return cost("replay", folder / "game.tlrec")


def seek(folder, count):
    """The same, from its last second"""
    recording(folder, count)
    return cost("replay", folder / "game.tlrec", "--from", 60 * (count - 1))


CASES = {name: (loading(name), write.__doc__, count) for name, (write, count) in INPUTS.items()}
CASES |= {case.__name__: (case, case.__doc__, count)
          for case, count in ((rooms, 300), (recording, 300), (replay, 300), (seek, 300))}


def in_new_folder(measure, count):
    with tempfile.TemporaryDirectory() as folder:
        return measure(Path(folder), count)


def main(names):
    if not CASES.keys() >= set(names):
        sys.exit(f"usage: growth.py [{'|'.join(CASES)}]...")
    idle = in_new_folder(loading("bodies"), 1)
    print(f"A scene of one body takes {idle[0]:.3f} s and {idle[1]:.0f} MB, which the figures leave out.\n")
    print("| Input | | Count | CPU, s | MB |\n|---|---|---|---|---|")
    is_met = True
    for name in names or CASES:
        measure, meaning, count = CASES[name]
        costs = [in_new_folder(measure, size) for size in (count, 10 * count)]
        seconds, megabytes = ([max(0, spent[i] - idle[i]) for spent in costs] for i in range(2))
        print(f"| `{name}` | {meaning} | {count:,} to {10 * count:,} | {seconds[0]:.2f} to {seconds[1]:.2f} "
              f"| {megabytes[0]:.0f} to {megabytes[1]:.0f} |", flush=True)
        for (less, more), noise in zip((seconds, megabytes), NOISE):
            is_met &= more <= MOST_GROWTH * max(less, noise)
    return 0 if is_met else 3


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
