"""A server that is killed, stopped or out of disk."""

import os
import random
import resource
import subprocess
import time

from harness import PATIENCE, SERVER, cube, run, space
from test_rooms import DRIFT, DUEL, Rooms

ROCKS = space(*(cube(f"rock{n}", position=[2 * n, 0, 0], velocity=[0, 1, 0]) for n in range(300)))


class Restarts(Rooms):
    def setUp(self):
        super().setUp()
        self.store = self.folder / "checkpoints"
        self.serve_folder(drift=DRIFT, duel=DUEL, rocks=ROCKS)
        self.stop(self.server)

    def launch(self, *options, scene=None, **keys):
        self.log = self.folder / "log"
        with self.log.open("w") as log:
            self.server = self.start(SERVER, "serve", scene or self.folder / "scenes", "--listen", "127.0.0.1:0",
                                     "--checkpoints", self.store, *options, **{"stderr": log, **keys})
        self.address = self.server.stdout.readline().split()[-1]

    def crash(self):
        self.server.kill()
        self.server.wait()

    def rooms(self):
        return {room["name"]: room for room in self.states("rooms")}

    def checkpoints(self):
        return {path: path.read_bytes() for path in self.store.glob("*.room")}

    def test_after_a_kill_every_room_resumes_and_players_return_to_their_seats(self):
        self.launch()
        self.ask("create", "duel", "--room", "den")
        self.ask("create", "drift", "--room", "fast", "--set", "speed=3")
        self.ask("create", "drift", "--room", "gone")
        self.play("ann", "--room", "den", "--seat", "keeper")
        self.ask("property", "score", 7, "--room", "den")
        self.ask("pause", "fast")
        self.ask("close", "gone")
        self.wait_until(lambda: len(self.checkpoints()) == 2)
        before = self.checkpoints()
        self.wait_until(lambda: not before.items() & self.checkpoints().items())
        probe = self.states("state", "--room", "fast")[0]["bodies"][0]
        self.crash()

        self.launch()
        rooms = self.rooms()
        self.assertEqual({name: room["paused"] for name, room in rooms.items()}, {"den": False, "fast": True})
        self.assertGreater(rooms["den"]["tick"], 0)
        self.assertEqual(self.states("state", "--room", "fast")[0]["bodies"][0], probe)
        self.assertEqual(self.ask("property", "score", "--room", "den").strip(), "7")
        self.play("bob", "--room", "den")
        self.assertEqual(run(*self.command("play", "--room", "den", "--name", "cy", "--role", "player")).returncode, 1)
        self.play("ann", "--room", "den")
        self.assertEqual({name: player["seat"] for name, player in self.players("--room", "den").items()},
                         {"ann": "keeper", "bob": "pilot"})

    def test_fifty_kills_while_it_writes_lose_no_room(self):
        """A reset writes a room's scene and state anew, and removes the old ones. So does a stop, for every room."""
        dice, names, games = random.Random(50), [f"r{n}" for n in range(8)], self.folder / "games"
        self.launch()
        for name in names:
            self.ask("create", "rocks", "--room", name)
        self.stop(self.server)
        script = self.folder / "resets"
        script.write_text("".join(f"reset {name}\n" for name in names) * 50)
        for round in range(50):
            self.launch("--record", f"{games}/")
            self.assertEqual(list(self.rooms()), names, f"before kill {round}")
            files = set(self.store.iterdir())
            with script.open() as resets:
                shell = self.start(*self.command("shell", "--lobby"), stdin=resets, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
            self.wait_for_a_write(files)
            time.sleep(dice.choice([0, dice.uniform(0, 0.005), dice.uniform(0, 0.1)]))
            self.crash()
            shell.kill()
            self.assertNotIn("cannot", self.log.read_text())
        self.launch()
        self.assertEqual([len(self.states("state", "--room", name)[0]["bodies"]) for name in names], [300] * 8)
        self.stop(self.server)
        self.assertEqual(len(list(self.store.iterdir())), 2 * len(names))
        for file in dice.sample(sorted(games.iterdir()), 20):
            done = run(SERVER, "replay", file)
            self.assertTrue(done.returncode == 0 or "first state" in done.stderr or "empty" in done.stderr, done.stderr)

    def wait_for_a_write(self, files):
        """It does not sleep, since a file is under way for only a moment."""
        deadline = time.monotonic() + PATIENCE
        while set(self.store.iterdir()) <= files:
            self.assertLess(time.monotonic(), deadline)

    def test_sigterm_tells_the_clients_and_writes_a_last_checkpoint(self):
        scene = self.folder / "scenes/duel.json"
        self.launch(scene=scene)
        ann, _ = self.play("ann")
        self.ask("property", "score", 3)
        tick = self.rooms()["main"]["tick"]
        self.stop(self.server)
        self.assertIn("go on when it is back", ann.communicate()[1])
        self.launch(scene=scene)
        self.wait_until(lambda: "resumed" in self.log.read_text())
        self.assertGreaterEqual(int(self.log.read_text().split("at tick ")[1].split()[0]), tick)
        self.assertEqual(self.ask("property", "score").strip(), "3")
        self.assertEqual(list(self.players()), ["ann"])

    def test_a_drain_opens_no_room_and_ends_with_the_last_game(self):
        self.launch("--drain-for", "1h")
        self.ask("create", "duel", "--room", "den")
        ann, _ = self.play("ann", "--room", "den")
        self.server.terminate()
        self.wait_until(lambda: "draining" in self.log.read_text())
        self.assert_refused(self.command("create", "duel"), 1, "about to stop")
        self.assertIsNone(ann.poll())
        run(*self.command("finish", "--room", "den"))
        self.assertEqual((ann.wait(), self.server.wait(), self.checkpoints()), (0, 0, {}))

    def test_a_full_disk_is_reported_and_the_last_good_checkpoint_stays(self):
        scene, file = self.folder / "scenes/rocks.json", self.folder / "game.tlrec"
        self.launch("--record", file, scene=scene, stderr=subprocess.PIPE)
        self.wait_until(lambda: self.checkpoints() and run(SERVER, "replay", file).returncode == 0)
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (100, 100))
        good, said = self.checkpoints(), ""
        while "checkpoint" not in said or "recording" not in said:
            said += self.server.stderr.readline() or self.fail(said)
        self.assertEqual(said.count("File too large"), 2)
        self.assertEqual(self.checkpoints(), good)
        tick = self.rooms()["main"]["tick"]
        self.wait_until(lambda: self.rooms()["main"]["tick"] > tick)
        self.stop(self.server)
        self.output(SERVER, "replay", file)
        self.launch(scene=scene)
        self.wait_until(lambda: "resumed" in self.log.read_text())

    def test_a_room_in_lockstep_is_written_while_it_rests(self):
        scene = self.folder / "scenes/drift.json"
        self.launch("--lockstep", 1, scene=scene)
        self.wait_until(self.checkpoints)
        first = self.checkpoints()
        self.assert_refused(self.command("impulse", "probe", 1, 0, 0, "--name", "ann"), 1, "lockstep")
        self.ask("set", "probe", "position=1,2,3")
        self.wait_until(lambda: self.checkpoints() != first)
        self.crash()
        self.launch("--lockstep", 1, scene=scene)
        self.assertEqual(self.body("probe")["position"], [1, 2, 3])

    def limit_files(self, size):
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def read_log_until(self, text):
        while text not in (self.server.stderr.readline() or self.fail(f"the log never said: {text}")):
            pass

    def test_a_room_at_rest_is_written_once_the_disk_has_room_and_each_outage_is_told(self):
        self.launch(stderr=subprocess.PIPE)
        self.limit_files(10)
        self.ask("create", "drift", "--room", "brief")
        self.read_log_until("cannot write a checkpoint of room brief")
        self.ask("close", "brief")
        self.ask("create", "drift", "--room", "still", "--lockstep", 1)
        self.read_log_until("cannot write a checkpoint of room still")
        self.limit_files(resource.RLIM_INFINITY)
        self.read_log_until("written again")
        self.crash()
        self.launch()
        self.assertEqual(list(self.rooms()), ["still"])

    def test_more_rooms_than_the_soft_limit_on_files_are_kept_and_every_damaged_one_is_named(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        self.launch("--record", f"{self.folder}/games/",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, hard)))
        for _ in range(50):
            self.ask("create", "drift")
        self.stop(self.server)
        self.assertNotIn("open files", self.log.read_text())
        self.assertEqual((len(self.checkpoints()), len(list(self.folder.glob("games/*")))), (50, 50))
        for path in self.checkpoints():
            path.write_text("rubbish")
        self.launch()
        self.stop(self.server)
        self.assertEqual(self.log.read_text().count("cannot resume"), 50)

    def test_files_that_are_removed_under_it_are_written_anew(self):
        self.launch(stderr=subprocess.PIPE)
        self.ask("create", "drift", "--room", "den")
        self.wait_until(self.checkpoints)
        for path in self.store.iterdir():
            path.unlink()
        self.read_log_until("its .scene file")
        self.stop(self.server)
        self.launch()
        self.assertEqual(list(self.rooms()), ["den"])

    def test_a_reset_takes_a_resumed_main_room_to_the_scene_that_is_served_now(self):
        self.launch(scene=self.folder / "scenes/duel.json")
        self.stop(self.server)
        self.launch(scene=self.folder / "scenes/drift.json")
        self.assertEqual(self.rooms()["main"]["scene"], "duel")
        self.ask("reset")
        self.assertEqual(self.rooms()["main"]["scene"], "drift")

    def test_a_damaged_checkpoint_is_named_and_kept_and_the_others_resume(self):
        self.launch()
        for name in "first", "second":
            self.ask("create", "drift", "--room", name)
        self.assert_refused([SERVER, "serve", "pong", "--checkpoints", self.store], 1, "another server")
        self.stop(self.server)
        victim = min(self.checkpoints())
        victim.write_bytes(victim.read_bytes()[:-3])
        os.mkfifo(self.store / "0000000000000001.room")
        self.launch()
        self.assertEqual(list(self.rooms()), ["second"])
        self.stop(self.server)
        self.assertRegex(self.log.read_text(), f"cannot resume .*{victim.name}: is truncated")
        self.assertIn("0001.room: is not a regular file", self.log.read_text())
        self.assertTrue(victim.exists())
