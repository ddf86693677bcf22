"""`serve --record` and `replay`."""

import csv
import json
import os
import pty
import random

import recording
import stranger
from harness import SERVER, SOURCE, cube, run, space
from test_games import BOT, BadLink
from test_rooms import Rooms

RATE, TICKS = 10, 250  # A keyframe is due every 100.
COUNTER = "function on.tick() state.n = (state.n or 0) + 1 if state.n == %d then room.finish {} end end"


class Recorded(Rooms):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "game.tlrec"

    def replay(self, *options):
        return [json.loads(line) for line in self.output(SERVER, "replay", self.file, *options).splitlines()]

    def record_drift(self, **keys):
        """A probe that is struck to 1 m/s at tick 0, so it is at tick / RATE. Lockstep spares the wait."""
        self.serve(space(cube("probe"), rate=RATE, **keys), "--record", self.file, "--lockstep", 1)
        client = stranger.Client(self.address, features=["lockstep"])
        self.addCleanup(client.close)
        client.run_until(lambda: client.welcome)
        action = client.act({"impulse": {"body": "probe", "world": [100, 0, 0]}})
        step = stranger.wire.Input(epoch=client.welcome.epoch, actions=client.actions)
        for number in range(1, TICKS // 50 + 1):
            step.step.number, step.step.ticks, step.step.action = number, 50, action
            client.transmit(stranger.UNSEQUENCED, step.SerializeToString())
            try:
                client.run_until(lambda: any(state.step == number for state in client.mail["exact"]))
            except stranger.Dismissed:
                break
        self.stop(self.server)


class Replays(Recorded):
    def test_the_progress_bar_starts_with_a_finite_estimate(self):
        self.record_drift()
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.assertEqual(self.start(SERVER, "replay", self.file, "--to", 2, stderr=terminal).wait(), 0)
        self.assertRegex(os.read(screen, 4096).decode(), r"^\r\[[# ]+\]  50%  tick 1 of 2, \d+ s left")

    def test_a_dogfight_with_joins_leaves_and_loss_replays_to_the_same_hashes(self):
        self.serve("dogfight", "--record", self.file, "--set=team_size=4", "--set=score_limit=1000", "--set=damage=50")
        links = [self.enterContext(BadLink(self.address, seed)) for seed in range(2)]
        bots = [self.start(BOT, "dogfight", link.address, 2) for link in links]
        self.ask("load", "--clients", 4, "--for", "3s", "--churn", 3, "--loss", "5%", "--quiet",
                 "--script", SOURCE / "client-cli/load/scripts/dogfight.lua")
        self.ask("pause")
        paused_at = self.states("rooms")[0]["tick"]
        self.wait_until(lambda: self.states("rooms")[0]["tick"] > paused_at + 2)
        self.ask("resume")
        self.ask("finish")
        for bot in bots:
            bot.communicate()
        self.stop(self.server)

        chunks = recording.read(self.file)
        commands = {each.command.WhichOneof("action") for chunk in chunks if chunk.kind == recording.TURNS
                    for turn in chunk.message.turns for each in turn.inputs}
        self.assertLessEqual({"join", "leave", "throttle", "pause", "finish"}, commands)
        self.assertTrue(all(link.lost > 0 for link in links))
        stored = {chunk.tick: f"{chunk.message.hash:016x}" for chunk in chunks if chunk.kind >= recording.KEYFRAME}
        for options in [], ["--threads", 2, "--simd", "baseline"]:
            played = {state["tick"]: state["hash"] for state in self.replay("--every", 1, *options)}
            self.assertEqual(list(played), list(range(max(stored) + 1)))
            self.assertLessEqual(stored.items(), played.items())

    def test_it_prints_what_simulate_does_and_needs_no_other_file(self):
        for name in "levels", "hills.yaml":
            run("cp", "-r", SOURCE / "server/scenes" / name, self.folder)
        self.serve("./hills.yaml", "--record", self.file)
        self.wait_until(lambda: self.states("rooms")[0]["tick"] > 20)
        self.stop(self.server)
        run("rm", "-r", self.folder / "levels", self.folder / "hills.yaml")
        self.assertEqual(self.output(SERVER, "replay", self.file, "--every", 5, "--to", 20),
                         self.output(SERVER, "simulate", "hills", "--every", 5, "--ticks", 20))

    def test_any_span_as_states_or_a_table(self):
        self.record_drift()
        self.assertEqual([state["tick"] for state in self.replay()], [0, TICKS])
        span = self.replay("--from", 195, "--to", 222, "--every", 10)
        self.assertEqual([state["tick"] for state in span], [195, 200, 210, 220, 222])
        self.assert_near([state["bodies"][0]["position"][0] for state in span], [19.5, 20, 21, 22, 22.2], 1e-4)
        rows = list(csv.DictReader(self.output(SERVER, "replay", self.file, "--csv", "--from", 248).splitlines()))
        self.assertEqual([(row["tick"], row["name"]) for row in rows], [(str(n), "probe") for n in (248, 249, 250)])
        self.assert_refused([SERVER, "replay", self.file, "--from", 251], 1, "none of those ticks")
        self.assert_refused([SERVER, "replay", self.file, "--from", 2, "--to", 1], 2, "--from")
        self.assert_refused([SERVER, "replay", self.file, "--run", 2], 1, "no run 2")

    def test_the_first_tick_that_differs_is_named(self):
        self.record_drift()
        chunks = recording.read(self.file)
        steps = [turn for chunk in chunks if chunk.kind == recording.TURNS
                 for turn in chunk.message.turns if not getattr(turn, "pass")]
        push = steps[136].inputs.add(player=0).command.impulse
        push.body, push.world[:] = "probe", [0, 1e-3, 0]
        recording.write(self.file, chunks)
        done = run(SERVER, "replay", self.file)
        self.assertEqual(done.returncode, 1)
        self.assertIn("differs from its replay at tick 137,", done.stderr)

    def test_a_wrong_hash_fails_it(self):
        self.record_drift()
        chunks = recording.read(self.file)
        chunks[-1].message.hash ^= 1
        recording.write(self.file, chunks)
        done = run(SERVER, "replay", self.file)
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"at tick {TICKS}, in its hash", done.stderr)

    def test_another_revision_plays_from_its_stored_states(self):
        """Here the other physics made more of the impulse, which the commands alone could not tell."""
        self.record_drift()
        chunks = recording.read(self.file)
        chunks[0].message.revision = 1
        for chunk in chunks:
            for turn in chunk.message.turns if chunk.kind == recording.TURNS else []:
                for each in turn.inputs:
                    if each.command.HasField("impulse"):
                        each.command.impulse.world[0] = 50
            if chunk.kind == recording.KEYFRAME:
                section = (1).to_bytes(4, "little") + chunk.message.room.physics[12:]
                chunk.message.room.physics = recording.checksum(section).to_bytes(8, "little") + section
        recording.write(self.file, chunks)
        done = run(SERVER, "replay", self.file, "--every", 10)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("another revision", done.stderr)
        places = [json.loads(line)["bodies"][0]["position"][0] for line in done.stdout.splitlines()]
        self.assert_near([places[1], places[-1]], [0.5, TICKS / RATE], 1e-4)

    def test_a_cut_file_plays_up_to_the_cut_and_a_damaged_one_says_so(self):
        self.record_drift()
        whole, dice = self.file.read_bytes(), random.Random(9)
        self.file.write_bytes(whole[:-1])
        done = run(SERVER, "replay", self.file)
        self.assertEqual((done.returncode, json.loads(done.stdout.splitlines()[-1])["tick"]), (0, TICKS))
        self.assertIn("cut short", done.stderr)
        for at in dice.sample(range(len(whole)), 20):
            with self.subTest(at=at):
                self.file.write_bytes(whole[:at])
                done = run(SERVER, "replay", self.file)
                if done.returncode == 0:
                    last = json.loads(done.stdout.splitlines()[-1])
                    self.assert_near(last["bodies"][0]["position"], [last["tick"] / RATE, 0, 0], 1e-4)
                else:
                    self.assertRegex(done.stderr, "ends before its first state|is empty|not a Thrustline recording")
                self.file.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1:])
                done = run(SERVER, "replay", self.file)
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, "damaged|too new|not a Thrustline recording")

    def test_zeros_are_a_cut_at_the_end_and_damage_before_it(self):
        self.record_drift()
        whole = self.file.read_bytes()
        self.file.write_bytes(whole + bytes(10000))
        done = run(SERVER, "replay", self.file)
        self.assertEqual(done.returncode, 0)
        self.assertIn(f"cut short at byte {len(whole)}", done.stderr)
        holed = whole + bytes(10000) + whole[len(recording.START):]
        self.file.write_bytes(holed)
        done = run(SERVER, "replay", self.file)
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"damaged at byte {len(whole)}", done.stderr)
        self.assert_refused([SERVER, "serve", "pong", "--listen", "127.0.0.1:0", "--record", self.file], 1, "damaged")
        self.assertEqual(self.file.read_bytes(), holed)

    def test_a_file_is_added_to_and_never_overwritten(self):
        for _ in range(2):
            self.serve(space(cube("probe")), "--record", self.file)
            self.assert_refused([SERVER, "serve", "pong", "--listen", "127.0.0.1:0", "--record", self.file], 1,
                                "another")
            self.ask("reset")
            self.stop(self.server)
        self.assertEqual(len(self.output(SERVER, "replay", self.file, "--list").splitlines()), 4)
        self.assertEqual(self.replay("--run", 4)[0]["tick"], 0)
        scene = self.folder / "scene.json"
        before = scene.read_bytes()
        self.assert_refused([SERVER, "serve", scene, "--record", scene], 1, "not a Thrustline recording")
        self.assertEqual(scene.read_bytes(), before)

    def test_a_folder_gets_a_file_for_each_room(self):
        self.serve_folder("--record", f"{self.folder}/games/", drift=space(cube("probe")))
        for name in "one", "../two":
            self.ask("create", "--room", name)
        self.stop(self.server)
        files = sorted((self.folder / "games").iterdir())
        self.assertEqual([os.path.basename(file).split("Z-")[1] for file in files], ["one.tlrec", "___two.tlrec"])
        self.assertIn("room ../two, scene drift", self.output(SERVER, "replay", files[1], "--list"))
        self.assert_refused([SERVER, "serve", self.folder / "scenes", "--record", self.file], 2, "folder")


class Playback(Recorded):
    def watch(self):
        self.server = self.start(SERVER, "replay", self.file, "--http", "127.0.0.1:0")
        self.addCleanup(self.stop, self.server)
        self.address = self.server.stdout.readline().split()[-1]
        self.viewer = stranger.Client(self.address, features=["lockstep"])
        self.addCleanup(self.viewer.close)
        self.viewer.run_until(lambda: self.viewer.mail["exact"])

    def request(self, **kind):
        self.viewer.send(request=kind)
        self.viewer.run_until(lambda: self.viewer.mail["response"])
        return self.viewer.mail["response"].pop()

    def probe_at(self, tick):
        self.viewer.run_until(lambda: self.viewer.mail["exact"][-1].tick == tick)
        return [state.states[0] for state in self.viewer.mail["exact"] if state.states][-1]

    def test_it_pauses_speeds_up_and_seeks(self):
        self.record_drift()
        self.watch()
        room = self.request(pause={}).rooms[0]
        self.assertEqual((room.playback.first_tick, room.playback.last_tick, room.playback.speed), (0, TICKS, 1))
        for tick in 230, 17, 240:
            self.request(play={"tick": tick})
            self.assertAlmostEqual(self.probe_at(tick), tick / RATE, 4)
            self.assertTrue(self.request(rooms={}).rooms[0].paused)
        self.request(play={"speed": 16})
        self.request(resume={})
        self.assertAlmostEqual(self.probe_at(TICKS), TICKS / RATE, 4)
        self.wait_until(lambda: self.request(rooms={}).rooms[0].paused)
        self.assertIn("from 0 to 250", self.request(play={"tick": 251}).reason)
        self.assertIn("speed", self.request(play={"speed": float("nan")}).reason)

    def test_a_viewer_changes_nothing(self):
        self.record_drift()
        self.watch()
        self.assert_refused(self.command("remove", "probe"), 1, "recording")

    def test_the_end_of_a_game_can_be_seen_and_left_again(self):
        self.record_drift(rules={"source": COUNTER % 120})
        self.watch()
        last = self.request(pause={}).rooms[0].playback.last_tick
        for tick in last, 5:
            self.request(play={"tick": tick})
            self.assertAlmostEqual(self.probe_at(tick), tick / RATE, 4)
