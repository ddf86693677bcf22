"""Starts the real programs, on loopback. Tests wait for what they expect, and never for a fixed time."""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("THRUSTLINE_BUILD", SOURCE / "build"))
SERVER = BUILD / "bin/thrustlined"
CLIENT = BUILD / "bin/thrustline"
PATIENCE = 60  # Seconds. Only a failing test waits this long.
# A library that was built with sanitizers needs them in the program too.
FLAGS = re.search(r"^CMAKE_C_FLAGS:STRING=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)[1]


def cube(name, **keys):
    """100 kg and 1 m a side, so its moment of inertia is 100 / 6 about any axis."""
    return {"name": name, "mass": 100, "shapes": [{"box": {"size": [1, 1, 1]}}], **keys}


def craft(**keys):
    thrusters = [{"name": name, "position": [x, 0, 0], "direction": [0, 0, 1], "max_force": 500}
                 for name, x in (("left", 0.5), ("right", -0.5))]
    return cube("craft", thrusters=thrusters, **keys)


def rock():
    return {"name": "rock", "motion": "static", "position": [50, 0, 0], "shapes": [{"sphere": {"radius": 1}}]}


def space(*bodies, **keys):
    return {"gravity": [0, 0, 0], "bodies": list(bodies), **keys}


def run(*command, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([str(word) for word in command], encoding="utf-8", timeout=PATIENCE, **options)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *command, **options):
        """A process that is killed when the test ends or runs out of patience, so that no read can hang."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
        process = self.enterContext(subprocess.Popen([str(word) for word in command], encoding="utf-8", **options))
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        self.addCleanup(process.kill)
        return process

    def write(self, scene):
        path = self.folder / "scene.json"
        path.write_text(json.dumps(scene))
        return path

    def serve(self, scene, *options, program=SERVER):
        """Starts a server for the client's commands. It must still end cleanly when the test is over."""
        scene = scene if isinstance(scene, str) else self.write(scene)
        self.server = self.start(program, "serve", scene, "--listen", "127.0.0.1:0", *options, cwd=self.folder)
        self.addCleanup(self.stop, self.server)
        line = self.server.stdout.readline()
        self.assertRegex(line, r"^listening on 127\.0\.0\.1:[1-9]\d*\n$")
        self.address = line.split()[-1]

    def stop(self, server):
        server.terminate()
        self.assertEqual(server.wait(), 0)

    def command(self, *words):
        return CLIENT, "--server", self.address, *words

    def output(self, *command, **options):
        done = run(*command, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def states(self, *words):
        return [json.loads(line) for line in self.output(*self.command(*words, "--json")).splitlines()]

    def body(self, name):
        return self.states("state", name)[0]["bodies"][0]

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the condition never came true")
            time.sleep(0.02)

    def assert_near(self, got, want, tolerance=0.01):
        self.assertTrue(all(abs(a - b) <= tolerance for a, b in zip(got, want, strict=True)), f"{got} is not {want}")

    def assert_refused(self, command, status, *culprits):
        """The first line on standard error names each culprit, and a failure has no second one."""
        done = run(*command)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        lines = done.stderr.splitlines()
        self.assertEqual(len(lines), 1 if status == 1 else 2, done.stderr)
        for culprit in culprits:
            self.assertIn(culprit, lines[0])
