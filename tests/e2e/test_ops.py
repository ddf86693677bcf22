"""What an operator sees: metrics, health, logs, settings from the environment, and Agones."""

import fcntl
import json
import os
import shutil
import subprocess
from datetime import datetime
from http.client import HTTPConnection

from harness import PATIENCE, SERVER, SOURCE, Case, craft, run, space
from sidecar import Sidecar

PROMTOOL = shutil.which("promtool") or shutil.which(SOURCE / "build/tools/promtool")
SEATED = space(craft(), seats=[{"name": "pilot", "body": "craft"}])


class Operated(Case):
    def operate(self, scene, *options, stderr=subprocess.PIPE, **variables):
        scene = self.write(scene) if isinstance(scene, dict) else scene
        variables = {**os.environ, "THRUSTLINE_LISTEN": "127.0.0.1:0", "THRUSTLINE_HTTP": "127.0.0.1:0", **variables}
        self.server = self.start(SERVER, "serve", scene, *options, env=variables, stderr=stderr)
        self.addCleanup(self.stop, self.server)
        self.address = self.server.stdout.readline().split()[-1]
        self.http = self.server.stdout.readline().split("/")[2]

    def shelf(self, **scenes):
        for name, scene in scenes.items():
            (self.folder / f"{name}.json").write_text(json.dumps(scene))
        return self.folder

    def get(self, path):
        connection = HTTPConnection(self.http, timeout=PATIENCE)
        connection.request("GET", path)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    def metrics(self):
        samples = [line.rsplit(" ", 1) for line in self.get("/metrics")[1].splitlines() if not line.startswith("#")]
        return {name.removeprefix("thrustline_"): float(value) for name, value in samples}

    def await_metric(self, name, value):
        self.wait_until(lambda: self.metrics()[name] == value)

    def join(self, *options):
        client = self.start(*self.command("play", "--json", *options), stderr=subprocess.DEVNULL)
        self.assertTrue(client.stdout.readline())
        return client

    def ask(self, *words):
        return run(*self.command(*words)).returncode


class Metrics(Operated):
    def test_they_count_ticks_players_and_bytes(self):
        self.operate(SEATED)
        self.join("--name", "ann")
        now = self.metrics()
        self.assertEqual([now[name] for name in ("rooms", "players", "max_players")], [1, 1, 1100])
        self.assertGreater(now['sent_bytes_total{transport="udp"}'], 0)
        self.assertGreater(now['received_bytes_total{transport="udp"}'], 0)

        buckets = [(float(name.split('"')[1]), count) for name, count in now.items() if "_bucket" in name]
        self.assertEqual(buckets[-1], (float("inf"), now["tick_duration_seconds_count"]))
        self.assertGreater(buckets[-1][1], 0)
        steps = [(low, high, more - fewer) for (low, fewer), (high, more) in zip([(0, 0), *buckets], buckets)]
        self.assertTrue(all(low < high and count >= 0 for low, high, count in steps))
        total = now["tick_duration_seconds_sum"]
        self.assertLessEqual(sum(low * count for low, _, count in steps), total)
        self.assertGreaterEqual(sum(high * count for _, high, count in steps if count), total)

    def test_refusals_and_endings_are_counted_by_cause(self):
        self.operate(self.shelf(duel=SEATED))
        self.ask("create", "duel", "--room", "a")
        self.join("--room", "a", "--name", "ann", "--role", "player")
        for words in (["--room", "b", "state"], ["--room", "a", "--role", "player", "play"], ["create", "chess"],
                      ["--room", "a", "throttle", "craft", "left=1"]):
            self.assertEqual(self.ask(*words), 1)
        self.wait_until(lambda: self.metrics()['refused_commands_total{cause="ownership"}'] > 0)
        self.await_metric("players", 1)
        self.ask("close", "a")
        risen = {name: count for name, count in self.metrics().items() if "cause" in name and count}
        del risen['refused_commands_total{cause="ownership"}']
        self.assertEqual(risen, {'refused_connections_total{cause="no_such_room"}': 1,
                                 'refused_connections_total{cause="full"}': 1,
                                 'dismissed_connections_total{cause="room_ended"}': 1,
                                 'ended_rooms_total{cause="closed"}': 1})
        self.assertEqual(self.metrics()["refused_requests_total"], 1)

    def test_checkpoints_and_failed_writes_are_counted(self):
        kept = self.folder / "kept"
        self.operate(SEATED, "--checkpoints", kept)
        self.wait_until(lambda: self.metrics()["checkpoints_total"] > 0)
        self.assertEqual(self.metrics()["failed_writes_total"], 0)
        kept.rename(self.folder / "moved")
        self.wait_until(lambda: self.metrics()["failed_writes_total"] > 0)

    def test_promtool_accepts_them_whatever_a_scene_is_called(self):
        name = 'é"} 1 \\n'
        self.operate(self.shelf(**{name: SEATED}))
        for _ in range(2):
            self.assertEqual(self.ask("create", name), 0)
        self.assertEqual(self.metrics()['scene_rooms{scene="é\\"} 1 \\\\n"}'], 2)
        if not PROMTOOL:
            self.skipTest("there is no promtool")
        self.output(PROMTOOL, "check", "metrics", stdin=None, input=self.get("/metrics")[1])


class Health(Operated):
    def test_a_full_server_is_healthy_but_not_ready(self):
        self.operate(SEATED, "--max-players", 1, "--max-rooms", 1)
        self.assertEqual(self.get("/readyz"), (200, "ok\n"))
        self.join()
        self.assertEqual([self.get("/healthz"), self.get("/readyz")], [(200, "ok\n"), (503, "full\n")])
        self.output(SERVER, "health", env={**os.environ, "THRUSTLINE_HTTP": self.http})
        self.assert_refused([SERVER, "health", "--ready", "--http", self.http], 1, self.http, "full")

    def test_a_folder_with_no_space_for_a_room_is_not_ready(self):
        self.operate(self.shelf(duel=SEATED), "--max-rooms", 1)
        self.ask("create", "duel", "--room", "a")
        self.assertEqual(self.get("/readyz")[0], 503)
        self.ask("close", "a")
        self.assertEqual(self.get("/readyz")[0], 200)

    def test_an_absent_server_is_not_healthy(self):
        place = f"127.0.0.1:{self.enterContext(Sidecar()).server_port}"
        self.assert_refused([SERVER, "health", "--http", place], 1, place, "refused")


class Logs(Operated):
    def test_a_json_line_has_time_level_and_room(self):
        scene = space(craft(), rules={"source": 'function on.tick() print("a\\n\\27[2J\\"b") error("boom") end'})
        self.operate(self.shelf(loud=scene), THRUSTLINE_LOG_FORMAT="json")
        self.ask("create", "loud", "--room", 'x" y')
        lines = [json.loads(self.server.stderr.readline()) for _ in range(2)]
        self.assertEqual([(line["level"], line["room"]) for line in lines], [("info", 'x" y'), ("error", 'x" y')])
        self.assertRegex(lines[0]["message"], r'^a[ -~]+"b$')
        self.assertIn("boom", lines[1]["message"])
        self.assertEqual(datetime.fromisoformat(lines[0]["time"]).utcoffset().total_seconds(), 0)

    def test_a_log_that_nobody_reads_holds_up_neither_rooms_nor_the_end(self):
        unread, log = os.pipe()
        self.addCleanup(os.close, unread)
        fcntl.fcntl(log, fcntl.F_SETPIPE_SZ, 4096)
        scene = space(craft(), rules={"source": 'function on.tick() for i = 1, 10 do print(("x"):rep(1000)) end end'})
        self.operate(scene, stderr=log)
        os.close(log)
        self.wait_until(lambda: self.metrics()["tick_duration_seconds_count"] > 30)
        self.stop(self.server)


class Environment(Operated):
    def test_a_flag_wins_and_numbered_variables_repeat_one(self):
        scene = space(craft(position=["a", "b", 0]), parameters={"a": 0, "b": 0})
        self.operate(scene, "--max-players", 5, THRUSTLINE_MAX_PLAYERS="6", THRUSTLINE_MAX_ROOMS="7\r",
                     THRUSTLINE_SET="a=max(1, 2)", THRUSTLINE_SET_2="b=3")
        self.assertEqual([self.metrics()[name] for name in ("max_players", "max_rooms")], [5, 7])
        self.assert_near(self.body("craft")["position"], [2, 3, 0])

    def test_other_commands_have_variables_of_their_own(self):
        variables = {**os.environ, "THRUSTLINE_SIMULATE_TICKS": "3", "THRUSTLINE_THREADS": "only for serve"}
        lines = self.output(SERVER, "simulate", "helicopter", env=variables).splitlines()
        self.assertEqual(json.loads(lines[-1])["tick"], 3)

    def test_a_key_file_has_a_variable_apart_from_the_key(self):
        key = self.folder / "game.key"
        self.output(SERVER, "keygen", key)
        self.operate(SEATED, THRUSTLINE_KEY_FILE=str(key))
        self.assertEqual(self.ask("state"), 1)
        self.await_metric('refused_connections_total{cause="no_token"}', 1)

    def test_a_bad_variable_is_named(self):
        for setting in "MAX_ROOMS=many", "OPEN=perhaps", "LOG_FORMAT=xml", "KEY_FILE=":
            name, value = f"THRUSTLINE_{setting}".split("=")
            self.assert_refused(["env", f"{name}={value}", SERVER, "serve", "pong", "--listen", "127.0.0.1:0"], 2,
                                name, value)


class Agones(Operated):
    def test_it_hears_of_a_servers_whole_life_though_it_starts_late(self):
        sidecar = self.enterContext(Sidecar("rooms", "players"))
        self.operate(self.shelf(duel=SEATED), "--agones", "--max-rooms", 9, "--max-players", 20,
                     "--empty-for", "1500ms", AGONES_SDK_HTTP_PORT=str(sidecar.server_port))
        self.assertIn("warning Agones", self.server.stderr.readline())
        sidecar.start(self)
        self.wait_until(lambda: sidecar.states == ["Ready"])
        self.assertEqual(sidecar.counters, {"rooms": (0, 9), "players": (0, 20)})

        self.ask("create", "duel", "--room", "a", "--empty-for", "1h")
        self.join("--room", "a")
        self.wait_until(lambda: sidecar.counters == {"rooms": (1, 9), "players": (1, 20)})
        self.ask("close", "a")
        self.wait_until(lambda: len(sidecar.states) == 3)
        self.stop(self.server)
        self.assertEqual(sidecar.states, ["Ready", "Allocated", "Ready", "Shutdown"])
        self.assertEqual(sidecar.counters, {"rooms": (0, 9), "players": (0, 20)})
        self.assertGreaterEqual(sidecar.pings, 3)

    def allocated_server(self):
        sidecar = self.enterContext(Sidecar("rooms", "players"))
        sidecar.start(self)
        self.operate(self.shelf(duel=SEATED), "--empty-for", "1500ms", AGONES_SDK_HTTP_PORT=str(sidecar.server_port))
        self.wait_until(lambda: sidecar.states == ["Ready"])
        sidecar.allocate()
        return sidecar

    def test_an_allocation_that_nobody_uses_is_given_back(self):
        sidecar = self.allocated_server()
        self.wait_until(lambda: sidecar.states == ["Ready", "Allocated", "Ready"])

    def test_allocations_keep_an_empty_server_from_going_back_to_ready(self):
        sidecar = self.allocated_server()
        for pings in range(sidecar.pings + 1, sidecar.pings + 6):
            self.wait_until(lambda due=pings: sidecar.allocate() or sidecar.pings >= due)
        self.assertEqual(sidecar.states, ["Ready", "Allocated"])

    def test_a_draining_server_is_not_ready_and_has_no_space_to_allocate(self):
        sidecar = self.enterContext(Sidecar("rooms", "players"))
        sidecar.start(self)
        self.operate(SEATED, "--drain-for", "1h", AGONES_SDK_HTTP_PORT=str(sidecar.server_port))
        self.join()
        self.server.terminate()
        self.wait_until(lambda: sidecar.counters == {"rooms": (1, 1), "players": (1, 1)})
        self.assertEqual([self.get("/healthz"), self.get("/readyz")], [(200, "ok\n"), (503, "draining\n")])
        self.assertEqual(self.metrics()["draining"], 1)
        self.assertNotIn("Shutdown", sidecar.states)
        self.stop(self.server)
        self.assertEqual(sidecar.states[-1], "Shutdown")

    def test_a_fleet_without_counters_gets_a_warning_and_a_ready_server(self):
        sidecar = self.enterContext(Sidecar())
        sidecar.start(self)
        self.operate(SEATED, "--log-level", "warning", AGONES_SDK_HTTP_PORT=str(sidecar.server_port))
        self.assertIn('"rooms"', self.server.stderr.readline())
        self.wait_until(lambda: sidecar.states == ["Ready"])

    def test_a_sidecar_that_never_answers_holds_up_nothing(self):
        sidecar = self.enterContext(Sidecar())
        sidecar.server_activate()
        self.operate(SEATED, "--log-level", "warning", AGONES_SDK_HTTP_PORT=str(sidecar.server_port))
        self.assertEqual(self.ask("state"), 0)
        self.assertIn("in time", self.server.stderr.readline())
