"""`thrustline load` with tokens, rooms, seats and scripts."""

import json
import signal
import subprocess

from harness import SERVER, SOURCE, Case, craft, run, space

DOGFIGHT = SOURCE / "client-cli/load/scripts/dogfight.lua"

# It gives each player a new craft every 20 ticks.
RESPAWNS = """
function on.start() state.players, state.ticks = {}, 0 end
function on.join(player) table.insert(state.players, {name = player.name}) end
function on.tick()
    state.ticks = state.ticks + 1
    if state.ticks % 20 ~= 0 then return end
    for index, player in ipairs(state.players) do
        local old = player.craft and room.body(player.craft)
        if old and old.velocity.z > 0 and player.craft then
            state.flown = (state.flown or 0) + 1
            if state.flown == 10 then room.finish {} end
        end
        if old then room.remove {body = player.craft} end
        player.craft = "craft" .. state.ticks .. "_" .. index
        room.spawn {instance = {template = "craft", name = player.craft, position = {10 * index, 0, 0}}}
        room.give {body = player.craft, player = player.name}
    end
end
"""


def game(rules, **keys):
    return space(templates=[{"name": "craft", "bodies": [craft()]}], seats=[{"name": "pilot", "count": 2}],
                 rules={"source": rules}, **keys)


def ending_after(ticks, statement):
    return game(f"function on.join() state.left = {ticks} end\n"
                "function on.tick() state.left = state.left and state.left - 1\n"
                f"if state.left == 0 then {statement} end end")


class Games(Case):
    def setUp(self):
        super().setUp()
        self.key = self.folder / "key"
        self.output(SERVER, "keygen", self.key)

    def token(self, *options):
        return self.output(SERVER, "token", "--key", self.key, "--player", "ada", *options).strip()

    def load(self, *words, status=0):
        done = run(*self.command("load", "--json", "--quiet", *words))
        self.assertEqual(done.returncode, status, done.stderr)
        self.said = done.stderr
        return json.loads(done.stdout)

    def assert_clean(self, report, clients):
        self.assertEqual((report["clients"], report["failures"]["total"]), (clients, 0), report["notes"])

    def script(self, text):
        (self.folder / "bots.lua").write_text(text, encoding="utf-8")
        return self.folder / "bots.lua"

    def rooms(self, *words):
        return self.output(*self.command("--token", self.token("--role", "operator", "--room", "*"), "rooms", *words))


class Tokens(Games):
    def test_a_key_signs_for_each_client_and_one_token_is_shared_by_twins(self):
        self.serve(space(craft()), "--key", self.key)
        for credentials in ("--key", self.key), ("--token", self.token()):
            report = self.load(*credentials, "--clients", 5, "--for", "500ms", "--churn", 4)
            self.assert_clean(report, 5)
            self.assertEqual(report["flying_clients"], 1)
            self.assertGreater(report["input_latency_ms"]["count"], 0)

    def test_spectators_only_watch(self):
        self.serve(space(craft()), "--key", self.key)
        report = self.load("--token", self.token("--role", "spectator"), "--clients", 3, "--for", "500ms")
        self.assert_clean(report, 3)
        self.assertEqual(report["flying_clients"], 0)

    def test_what_the_credentials_lack_is_named(self):
        self.serve("dogfight", "--key", self.key)
        self.output(SERVER, "keygen", self.folder / "other")
        load = self.command("load", "--quiet", "--clients", 2, "--for", "100ms")
        self.assert_refused(load, 1, "token")
        self.assert_refused((*load, "--key", self.folder / "other"), 1, "key")
        self.assert_refused((*load, "--key", self.folder / "none"), 1, "none")
        self.assert_refused((*load, "--token", self.token(), "--rooms", 1), 1, "cannot create rooms")
        report = self.load("--token", self.token(), "--clients", 2, "--for", "100ms", status=1)
        self.assertEqual(report["failures"]["dismissed"], 2)
        self.assert_clean(self.load("--token", self.token("--role", "operator"), "--clients", 2, "--for", "100ms"), 2)


class Rooms(Games):
    def test_scripted_clients_play_dogfight_to_its_end_and_again(self):
        self.serve(str(SOURCE / "server/scenes"), "--key", self.key)
        report = self.load("--key", self.key, "--rooms", 10, "--scene", "dogfight", "--set", "score_limit=1", "--set",
                           "damage=100", "--clients", 40, "--for", "3s", "--script", DOGFIGHT, "--decode", 1)
        self.assert_clean(report, 40)
        self.assertEqual((report["flying_clients"], report["rooms"]["count"], report["rooms"]["lost"]), (40, 10, 0))
        self.assertGreater(report["rooms"]["finished"], 0)
        self.assertGreater(report["compared_states"], 0)
        self.assertLess(report["ticks_per_second"], 2 * 60)
        self.assertNotIn("dogfight", self.rooms())

    def test_ctrl_c_closes_the_rooms(self):
        self.serve(str(SOURCE / "server/scenes"), "--key", self.key)
        tester = self.start(*self.command("load", "--key", self.key, "--rooms", 4, "--scene", "dogfight", "--clients",
                                          8, "--for", "1h"), stderr=subprocess.PIPE)
        tester.stderr.readline()
        self.assertIn("dogfight", self.rooms())
        tester.send_signal(signal.SIGINT)
        self.assertIn("interrupted", tester.communicate()[0])
        self.assertNotIn("dogfight", self.rooms())

    def test_thin_clients_fly_each_body_that_they_are_given(self):
        self.serve(game(RESPAWNS))
        report = self.load("--clients", 2, "--for", "50s", "--decode", 0, "--action-rate", 20)
        self.assert_clean(report, 2)
        self.assertIn("came to its end", " ".join(report["notes"]))

    def test_a_room_that_fails_is_lost_with_its_reason(self):
        self.serve(ending_after(20, "error('out of cheese')"))
        report = self.load("--rooms", 2, "--clients", 4, "--for", "50s", status=1)
        self.assertEqual((report["clients"], report["rooms"]["lost"], report["failures"]["dismissed"]), (0, 2, 4))
        self.assertIn("out of cheese", self.said)
        self.load("--clients", 2, "--for", "50s", status=1)
        self.assertIn("out of cheese", self.said)

    def test_too_few_seats_and_bad_wishes_are_named(self):
        self.serve("dogfight")
        self.assertIn("8 seats", " ".join(self.load("--clients", 9, "--for", "100ms")["notes"]))
        load = self.command("load", "--quiet", "--clients", 2, "--for", "100ms")
        self.assert_refused((*load, "--rooms", 2, "--scene", "chess"), 1, "chess")
        self.assert_refused((*load, "--rooms", 2, "--set", "colour=1"), 1, "colour")
        self.assert_refused((*load, "--room", "attic"), 1, "attic")
        self.assert_refused((*load, "--rooms", 3), 2, "--clients")
        self.assert_refused((*load, "--scene", "pong"), 2, "--rooms")


class Scripts(Games):
    def test_a_script_reads_its_world_and_talks_with_the_rules(self):
        self.serve(game("""
            function on.start() room.property {name = "goal", value = {3, "é"}} end
            function on.message(player, name, data) room.tell {name = "echo", data = data} end""",
                        parameters={"a": 1}))
        script = self.script("""\ufeff
            function on.join(client) client:send("call", {goal = client:room_property("goal"), yes = true}) end\r
            function on.message(client, name, data)
                print(client.index, client.seat, #client:players(), name, data.goal[1], data.goal[2], data.yes)
            end""")
        self.assert_clean(self.load("--clients", 1, "--for", "1s", "--script", script), 1)
        self.assertEqual(self.said, "1\tpilot\t1\techo\t3\té\ttrue\n")

    def test_thin_clients_read_a_shared_world_as_themselves(self):
        self.serve("dogfight")
        script = self.script("""
            function on.act(client)
                local craft = client:own()[1]
                if craft and not client.said then print(craft.name) client:send("fire") end
                client.said = craft
            end
            function on.message(client, name, data)
                if name == "shot" and data.by == client.name then print("shot") end
            end""")
        report = self.load("--clients", 4, "--for", "1s", "--script", script, "--share-world", "--decode", 0)
        self.assert_clean(report, 4)
        self.assertEqual(report["decoding_clients"], 1)
        self.assertEqual(sorted(self.said.split()), ["blue1", "blue2", "red1", "red2", *["shot"] * 4])

    def test_a_script_pushes_the_body_that_it_was_given(self):
        self.serve(space(craft()))
        script = self.script("""function on.join(client)
            client:impulse(client:own()[1], {world = {100, 0, 0}})
            client:force("craft", {["local"] = {x = 0, y = 2000, z = 0}, ticks = 6})
        end""")
        self.assert_clean(self.load("--clients", 1, "--for", "1s", "--script", script), 1)
        self.assert_near(self.body("craft")["velocity"], [100 / 100, 2000 * 6 / 60 / 100, 0])

    def test_an_error_names_its_file_and_line(self):
        self.serve(space(craft()))
        for line, cause in (("local x = = 1", "unexpected symbol"),
                            ("function on.atc() end", "no hook on.atc"),
                            ("function on.act(client) error({}) end", "table"),
                            ("function on.act(client) while true do end end", "instructions"),
                            ("function on.act(client) client.own() end", "colon"),
                            ("function on.act(client) client:throttle('craft', {aft = 1}) end", "aft"),
                            ("function on.act(client) client:force('craft', {world = {1}}) end", "vector"),
                            ("function on.act(client) client.me = client client:send('x', client) end", "deep")):
            done = run(*self.command("load", "--quiet", "--clients", 1, "--for", "50s", "--script",
                                     self.script("-- first\n" + line)))
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, f"bots.lua:2: .*{cause}")
        load = self.command("load", "--clients", 1, "--for", "1s", "--script")
        self.assert_refused((*load, self.script("")), 1, "bots.lua", "no hook")
        self.assert_refused((*load, self.folder / "none.lua"), 1, "none.lua")
