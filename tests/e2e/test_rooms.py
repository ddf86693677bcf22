"""Rooms, seats and games, through the command-line client."""

import json
import os
import signal
import subprocess
from unittest import mock

from harness import SERVER, Case, craft, cube, rock, run, space

DUEL = space(craft(), cube("puck", position=[10, 0, 0]), cube("mine", position=[0, 0, 20], group="secret"), rock(),
             seats=[{"name": "pilot", "body": "craft"}, {"name": "keeper", "body": "puck"}], groups=["secret"],
             grace=300)
DRIFT = space(cube("probe", velocity=["speed", 0, 0]), parameters={"speed": 1}, history=2)


def lines_until(process, **fields):
    """What a `play --json` prints, up to the first line with those fields."""
    lines = []
    while not lines or not fields.items() <= lines[-1].items():
        lines.append(json.loads(process.stdout.readline()))
    return lines


class Rooms(Case):
    def ask(self, *words):
        return self.output(*self.command(*words))

    def play(self, name, *options, **keys):
        """A seated client, and its first line."""
        process = self.start(*self.command("play", "--json", "--name", name, "--role", "player", *options),
                             stderr=subprocess.PIPE, **keys)
        return process, lines_until(process, kind="joined")[-1]["state"]

    def players(self, *options):
        return {player["name"]: player for player in self.states("players", *options)[0]["players"]}

    def serve_folder(self, *options, files={}, **scenes):
        folder = self.folder / "scenes"
        folder.mkdir()
        for name, text in {**files, **{f"{name}.json": json.dumps(scene) for name, scene in scenes.items()}}.items():
            (folder / name).write_text(text)
        self.serve(str(folder), *options)


class Backend(Rooms):
    def test_rooms_are_created_with_parameters_listed_and_closed(self):
        self.serve_folder(drift=DRIFT, duel=DUEL)
        self.assertEqual(self.ask("scenes").split(), ["drift", "duel"])
        self.assertEqual(self.states("rooms"), [])
        fast = self.ask("create", "drift", "--set", "speed=2*3", "--seed", 0).strip()
        self.assertEqual(self.states("create", "duel", "--room", "den", "--seed", 9)[0]["name"], "den")
        self.assert_near(self.states("state", "--room", fast)[0]["bodies"][0]["velocity"], [6, 0, 0])
        self.play("ann", "--room", "den")

        self.assertEqual({room["name"]: (room["scene"], room["seed"], room["seated"], room["seats"])
                          for room in self.states("rooms")}, {fast: ("drift", 0, 0, 0), "den": ("duel", 9, 1, 2)})
        self.assertRegex(self.ask("rooms"), r"\nden +duel .* 1/2 +running\n")

        self.assertEqual(self.ask("close", fast), "")
        self.assertRegex(self.ask("result", fast, "--wait"), r"^closed at tick \d+")
        self.assertEqual([room["name"] for room in self.states("rooms")], ["den"])
        self.assertEqual([room["name"] for room in self.states("rooms", "--ended")], [fast])

    def test_a_request_that_cannot_be_met_names_the_cause(self):
        self.serve_folder(drift=DRIFT, duel=DUEL)
        self.ask("create", "duel", "--room", "den")
        for words, *culprits in [("create duel --room den", "den"), ("create deul", "deul"), ("create", "scene"),
                                 ("create drift --set sped=1", "sped"), ("create drift --set speed=1+", "1+"),
                                 ("pause nook", "nook"), ("result nook", "nook"), ("state --room nook", "nook"),
                                 ("result den", "den", "--wait"), ("result den --for 200ms", "den"),
                                 ("rooms --role player", "operator"), ("close den --role spectator", "operator")]:
            with self.subTest(words):
                self.assert_refused(self.command(*words.split()), 1, *culprits)
        self.assertEqual([room["name"] for room in self.states("rooms")], ["den"])

    def test_a_scene_name_cannot_leave_the_folder(self):
        outside = self.write(DRIFT)
        self.serve_folder(duel=DUEL)
        for name in ("../scene", "../scene.json", "..", "..\\scene", outside, outside.with_suffix(""), "pong"):
            with self.subTest(name):
                self.assert_refused(self.command("create", name), 1, "scene")
        self.assertEqual(self.states("rooms"), [])

    def test_an_empty_room_ends(self):
        self.serve_folder(drift=DRIFT)
        room = self.ask("create", "--empty-for", "200ms").strip()
        self.assertEqual(self.states("result", room, "--wait")[0]["ending"]["cause"], "empty")

    def test_a_result_reaches_the_players_and_the_backend(self):
        self.serve_folder(duel=DUEL)
        self.ask("create", "--room", "den")
        ann, _ = self.play("ann", "--room", "den")
        watcher = self.start(*self.command("watch", "--json", "--room", "den"), stderr=subprocess.PIPE)
        watcher.stdout.readline()
        backend = self.start(*self.command("result", "den", "--wait", "--json"))
        self.ask("finish", "{winner: ann, score: [3, 1]}", "--room", "den")

        ending = lines_until(ann, kind="ended")[-1]["ending"]
        self.assertEqual((ending["cause"], ending["result"]), ("finished", {"winner": "ann", "score": [3, 1]}))
        self.assertEqual(json.loads(backend.stdout.read())["ending"], ending)
        self.assertIn("den", watcher.communicate()[1])
        self.assertEqual([process.wait() for process in (ann, watcher, backend)], [0, 0, 0])
        self.assert_refused(self.command("state", "--room", "den"), 1, "den")

    def test_in_a_pause_ticks_go_on_and_time_stands_still(self):
        self.serve(DRIFT)
        self.assertTrue(self.states("pause")[0]["paused"])
        first, *_, last = self.states("watch", "--for", "300ms")
        self.assertGreater(last["tick"], first["tick"])
        self.assertEqual({**last, "tick": 0}, {**first, "tick": 0, "paused": True})
        self.assertIn("paused", self.ask("state"))
        self.ask("resume")
        later = self.states("watch", "--for", "200ms")[-1]
        self.assertNotIn("paused", later)
        self.assertGreater(later["time"], last["time"])
        self.assertAlmostEqual(later["bodies"][0]["position"][0], later["time"], delta=0.003)

    def test_a_reset_keeps_the_players_and_ends_a_command_under_way(self):
        self.serve(DUEL)
        bob, before = self.play("bob", "--seat", "keeper")
        self.ask("property", "round", "2")
        driver = self.start(*self.command("throttle", "craft", "left=1", "--for", "1h", "--every", "100ms"),
                            stderr=subprocess.PIPE)
        driver.stdout.readline()
        self.ask("reset")
        lines_until(bob, kind="reset")
        after = lines_until(bob, kind="joined")[-1]["state"]
        self.assertEqual((after["seat"], after["bodies"]), ("keeper", before["bodies"]))
        self.assertIn("started over", driver.communicate()[1])
        self.assertEqual(driver.returncode, 1)
        self.assertEqual(self.ask("property", "round"), "null\n")
        self.assert_near(self.body("craft")["velocity"], [0, 0, 0])


class Seats(Rooms):
    def test_players_fill_the_seats_and_visitors_take_none(self):
        self.serve(DUEL)
        self.ask("throttle", "craft", "left=1", "--for", "100ms")
        _, ann = self.play("ann")
        self.play("bob")
        self.assertEqual((ann["seat"], ann["bodies"]), ("pilot", [self.body("craft")["id"]]))
        self.assertEqual([(player["name"], player["seat"]) for player in self.states("state")[0]["players"]],
                         [("ann", "pilot"), ("bob", "keeper")])
        self.assertRegex(self.ask("state"), r"\n +\d+ +bob +player +keeper +here\n")
        self.assert_refused(self.command("play", "--name", "cy", "--role", "player"), 1, "full")
        self.assert_refused(self.command("throttle", "craft", "left=1"), 1, "craft", "ann")

    def test_a_killed_clients_player_returns_to_its_seat(self):
        self.serve(DUEL)
        first, before = self.play("bob", "--seat", "keeper")
        self.ask("property", "score", "3", "--player", "bob")
        self.ask("property", "round", "2")
        first.kill()
        first.wait()
        second, after = self.play("bob")
        self.assertEqual(after, {**before, "id": after["id"], "properties": {"score": 3}})
        self.assertEqual(lines_until(second, kind="properties")[-1]["properties"], {"round": 2})
        self.assertEqual(list(self.players()), ["bob"])

    def test_a_second_connection_replaces_the_first_and_a_goodbye_frees_the_seat(self):
        self.serve(DUEL)
        first, _ = self.play("ann")
        self.ask("state", "--name", "ann", "--role", "player")
        self.assertIsNone(first.poll())
        second, _ = self.play("ann")
        self.assertIn("again", first.communicate()[1])
        self.assertEqual(first.returncode, 1)
        second.send_signal(signal.SIGINT)
        self.assertEqual(second.wait(), 0)
        self.wait_until(lambda: not self.players())

    def test_an_operator_gives_shows_and_kicks(self):
        self.serve(DUEL)
        ann, state = self.play("ann")
        self.ask("give", "puck", "ann")
        own = lines_until(ann, kind="player")[-1]["state"]["bodies"]
        self.assertEqual(own, state["bodies"] + [self.body("puck")["id"]])

        ray = "raycast", 0, 0, 10, 0, 0, 1
        self.assertNotIn("hit", self.states(*ray, "--role", "spectator")[0])
        self.assertNotIn("hit", self.states(*ray, "--seen-by", "ann")[0])
        self.ask("show", "ann", "secret")
        self.assertEqual(self.states(*ray, "--seen-by", "ann")[0]["hit"]["body"], "mine")

        self.assert_refused(self.command("kick", "ann", "--role", "player"), 1, "operator")
        self.assert_refused(self.command("kick", "anne"), 1, "anne")
        self.ask("kick", "ann", "too slow")
        self.assertIn("too slow", ann.communicate()[1])
        self.assertEqual((ann.returncode, self.players()), (1, {}))

    def test_a_query_looks_back_to_a_tick(self):
        self.serve(DRIFT)
        tick = self.states("watch", "--for", "100ms")[-1]["tick"] - 1.5
        hit = self.states("raycast", -10, 0, 0, 1, 0, 0, "--tick", tick)[0]["hit"]
        self.assert_near(hit["point"], [tick / 60 - 0.5, 0, 0], 1e-4)


class News(Rooms):
    def test_properties_reach_those_who_are_there_and_those_who_come(self):
        self.serve(DUEL)
        ann, _ = self.play("ann")
        self.ask("property", "map", "{name: sea, size: 2}")
        self.ask("property", "score", "-1.5", "--player", "ann")
        self.ask("property", "health", "9", "--body", "puck")
        changes = lines_until(ann, name="health")
        self.assertEqual([(line.get("player"), line.get("body"), line["name"], line["value"]) for line in changes],
                         [(None, None, "map", {"name": "sea", "size": 2}), ("ann", None, "score", -1.5),
                          (None, "puck", "health", 9)])
        state = self.states("state", "puck")[0]
        self.assertEqual([holder["properties"] for holder in (state, state["players"][0], state["bodies"][0])],
                         [{"map": {"name": "sea", "size": 2}}, {"score": -1.5}, {"health": 9}])
        self.assertRegex(self.ask("state"), r'\npuck +\{"health": 9\}\n')
        self.assertEqual(self.ask("watch", "--for", "300ms", "--every", "50ms").count('"health"'), 1)
        self.assertEqual(self.ask("property", "score", "--player", "ann"), "-1.5\n")

        self.ask("property", "map", "null")
        self.assertIsNone(lines_until(ann, name="map")[-1]["value"])
        self.assertNotIn("properties", self.states("state")[0])

    def test_a_message_reaches_only_those_whom_it_names(self):
        self.serve(DUEL)
        (ann, _), (bob, _) = self.play("ann"), self.play("bob")
        self.ask("tell", "hint", "[1, left]", "--player", "bob")
        self.ask("tell", "go")
        heard = [[(line["name"], line["data"]) for line in lines_until(client, name="go") if line["kind"] == "message"]
                 for client in (ann, bob)]
        self.assertEqual(heard, [[("go", None)], [("hint", [1, "left"]), ("go", None)]])

    def test_users_text_stays_text_in_a_terminal(self):
        self.serve(DUEL)
        ann = self.start(*self.command("play", "--name", "ann"))
        ann.stdout.readline()
        wild = json.dumps("\x1b[2J\u009b\u202e\n")
        self.ask("property", "motto", wild, "--player", "ann")
        self.ask("tell", "say", wild)
        shown = self.ask("state") + self.ask("players") + self.ask("property", "motto", "--player", "ann")
        self.ask("finish", wild)
        shown += ann.stdout.read()
        self.assertEqual(shown.count("[2J"), 6)
        self.assertTrue(shown.replace("\n", "").isprintable(), shown)


class Tokens(Rooms):
    def setUp(self):
        super().setUp()
        self.key = self.folder / "game.key"
        self.output(SERVER, "keygen", self.key)

    def token(self, player, *options):
        return self.output(SERVER, "token", "--key", self.key, "--player", player, "--for", "10m", *options).strip()

    def test_a_players_token_plays_and_an_operators_visits(self):
        self.serve(DUEL, "--key", self.key)
        thrust = "throttle", "craft", "left=1", "--for", "100ms", "--token"
        self.assertEqual([player["name"] for player in self.states(*thrust, self.token("ann"))[0]["players"]], ["ann"])
        self.assert_refused(self.command(*thrust, self.token("bob", "--seat", "keeper")), 1, "craft", "not yours")
        self.assert_refused(self.command(*thrust, self.token("cy", "--role", "spectator")), 1, "spectator")
        self.assertEqual(self.states(*thrust, self.token("boss", "--role", "operator"))[0]["players"], [])

    def test_a_token_comes_from_the_environment_as_a_file_held_it(self):
        self.serve_folder("--key", self.key, duel=DUEL)
        backend = self.token("backend", "--role", "operator", "--room", "*")
        with mock.patch.dict(os.environ, THRUSTLINE_TOKEN=f"\ufeff{backend}\r\n"):
            self.ask("create", "--room", "den")
            self.ask("create", "--room", "nook")
            self.assertEqual(self.players("--token", self.token("ann", "--room", "den")), {})
        warden = self.token("warden", "--role", "operator", "--room", "den")
        self.assertEqual([room["name"] for room in self.states("rooms", "--token", warden)], ["den"])
        self.assertEqual(self.states("pause", "--token", warden)[0]["name"], "den")
        self.assert_refused(self.command("close", "nook", "--token", warden), 1, "token")

    def test_a_refusal_says_why_and_never_quotes_the_token(self):
        self.serve(DUEL, "--key", self.key)
        token = self.token("ann")
        signature = token.split(".")[2]
        forged = self.token("bob").rsplit(".", 1)[0] + "." + signature
        for words, status, cause in [(["state"], 1, "token"), (["state", "--token", forged], 1, "token"),
                                     (["state", "--token", token[:-3]], 1, "token"),
                                     (["state", "--token", token, "--room", "den"], 1, "room"),
                                     (["state", "--token", token, "--role", "operator"], 1, "operator"),
                                     (["state", "--token", ""], 2, "empty"), ([token, "state"], 2, "a token"),
                                     (["state", token, "--token", token], 1, "a token")]:
            with self.subTest(words):
                done = run(*self.command(*words))
                self.assertEqual(done.returncode, status, done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertNotIn(signature[:16], done.stdout + done.stderr)

    def test_a_token_for_a_server_without_a_key_gets_a_reason(self):
        self.serve(DUEL)
        self.assert_refused(self.command("state", "--token", self.token("ann")), 1, "key")
