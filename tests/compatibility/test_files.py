"""What each release stored still opens whole. All of it holds under any revision of the physics."""

import json
import shutil
import subprocess

from harness import SERVER, Case, run
from releases import RELEASES

# Another revision may give these other values. They must still be there.
LOOSE = {"hash", "energy", "asleep", "impulse", "force", "torque", "constraint_force", "multiplier", "ride"}


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def named(line, name):
    return next(body for body in line["bodies"] if body["name"] == name)


class Files(Case):
    def assert_holds(self, today, frozen, tolerance, path="state"):
        """Today's value has all that the frozen one has, and its objects may have more."""
        if isinstance(frozen, dict):
            self.assertEqual(set(frozen) - set(today), set(), path)
            for key in set(frozen) - LOOSE - {"events"}:
                self.assert_holds(today[key], frozen[key], tolerance, f"{path}.{key}")
        elif isinstance(frozen, list):
            self.assertEqual(len(today), len(frozen), path)
            for index, pair in enumerate(zip(today, frozen)):
                self.assert_holds(*pair, tolerance, f"{path}[{index}]")
        elif isinstance(frozen, (bool, str)):
            self.assertEqual(today, frozen, path)
        else:
            self.assertAlmostEqual(today, frozen, delta=tolerance, msg=path)

    def assert_events_hold(self, today, frozen):
        """Whatever their ticks, which another revision may move by one."""
        def events_in(lines):
            return [{key: value for key, value in event.items() if key not in ("tick", "impulse")}
                    for line in lines for event in line["events"]]

        self.assertTrue(events_in(frozen))
        for event in events_in(frozen):
            self.assertTrue(any(event.items() <= each.items() for each in events_in(today)), event)

    def assert_third_second(self, line):
        """The puck of 10 kg had 10 N s, and then 10 N for 2 s. The ion has had 0.5 m/s^2."""
        self.assertEqual((line["tick"], line["properties"]["ticks"]), (60, 60))
        self.assert_near(named(line, "puck")["position"], [7, 20, 0])
        self.assert_near(named(line, "puck")["velocity"], [3, 0, 0])
        self.assert_near(named(line, "ion")["position"], [0, 30, 2.25])
        self.assertAlmostEqual(named(line, "rocket")["fuel"], 20 - 0.5 * 2 * 2.8, delta=0.01)

    def test_a_scene_means_the_same(self):
        for release in RELEASES:
            frozen = lines_of((release / "scene.jsonl").read_text())
            today = lines_of(self.output(SERVER, "simulate", release / "scene.yaml", "--ticks", 60, "--every", 30))
            self.assert_holds(today[0], frozen[0], 1e-5)
            self.assert_holds(today, frozen, 0.05)
            self.assert_events_hold(today, frozen)
            self.assert_third_second(today[-1])

    def test_a_save_goes_on(self):
        for release in RELEASES:
            frozen = lines_of((release / "scene.jsonl").read_text())[1:]
            today = lines_of(self.output(SERVER, "simulate", release / "scene.yaml", "--ticks", 30,
                                         "--restore", release / "tick-30.room"))
            self.assert_holds(today[0], frozen[0], 1e-4)
            self.assert_holds(today, frozen, 0.05)
            self.assert_third_second(today[-1])

    def test_a_recording_plays(self):
        for release in RELEASES:
            done = run(SERVER, "replay", release / "match.tlrec", "--every", 1000)
            self.assertEqual(done.returncode, 0, f"{done.stderr}Other hashes need a higher TL_REVISION.")
            today, frozen = lines_of(done.stdout), lines_of((release / "match.jsonl").read_text())
            self.assert_holds(today, frozen, 0.05)
            self.assert_events_hold(today, frozen)
            self.assert_near(named(today[-1], "craft")["velocity"], [0, 0, 5], 0.02)

    def test_a_checkpoint_resumes(self):
        """It was written as the recording ended. Its room is in lockstep, and so waits at that tick."""
        for release in RELEASES:
            frozen = lines_of((release / "match.jsonl").read_text())[-1]
            folder = shutil.copytree(release / "checkpoints", self.folder / release.name)
            self.serve(str(self.write({}).parent), "--checkpoints", folder)
            today = self.states("state")[0]
            self.assertEqual((today["tick"], today["properties"]), (frozen["tick"], frozen["properties"]))
            self.assertEqual([player["name"] for player in today["players"]], ["ann", "bea"])
            motion = "id", "name", "position", "rotation", "velocity", "angular_velocity"
            self.assert_holds(today["bodies"], [{key: body[key] for key in motion} for body in frozen["bodies"]], 1e-4)

    def test_files_of_a_later_format_are_refused_and_left_alone(self):
        release = shutil.copytree(RELEASES[-1], self.folder / "later")
        save, record = release / "tick-30.room", release / "match.tlrec"
        checkpoint = next((release / "checkpoints").glob("*.room"))
        later = {path: path.read_bytes()[:12] + b"\x63\0\0\0" + path.read_bytes()[16:]
                 for path in (save, record, checkpoint)}
        for path, data in later.items():
            path.write_bytes(data)
        scene, words = release / "scene.yaml", "too new: it has format 99"
        self.assert_refused([SERVER, "simulate", scene, "--ticks", 1, "--restore", save], 1, words)
        self.assert_refused([SERVER, "replay", record], 1, words)
        self.assert_refused([SERVER, "serve", scene, "--listen", "127.0.0.1:0", "--record", record], 1, words)
        server = self.start(SERVER, "serve", release, "--listen", "127.0.0.1:0", "--checkpoints", checkpoint.parent,
                            stderr=subprocess.PIPE)
        server.stdout.readline()
        self.stop(server)
        self.assertRegex(server.stderr.read(), f"{checkpoint.name}.*{words}")
        self.assertEqual({path: path.read_bytes() for path in later}, later)
