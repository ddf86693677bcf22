"""Whole games, with real clients, a key and a bad network; and rules that go wrong."""

import heapq
import json
import os
import random
import select
import time

from harness import BUILD, PATIENCE, SERVER, run, space
from test_rooms import Rooms, lines_until
from test_trust import Tap

BOT = BUILD / "tests/bin/bot"


class BadLink(Tap):
    """Each way it loses a tenth of the datagrams, repeats some, and reorders them."""

    def __init__(self, server, seed):
        super().__init__(server)
        self.dice, self.lost = random.Random(seed), 0

    def carry(self):
        client, waiting, deadline = None, [], time.monotonic() + PATIENCE
        while not self.done and time.monotonic() < deadline:
            while waiting and waiting[0][0] <= time.monotonic():
                self.socket.sendto(*heapq.heappop(waiting)[1:])
            if select.select([self.socket], [], [], 0.005)[0]:
                data, sender = self.socket.recvfrom(2048)
                client = client or sender
                copies = self.dice.choices([0, 1, 2], [10, 87, 3])[0]
                self.lost += copies == 0
                for _ in range(copies):
                    due = time.monotonic() + self.dice.uniform(0.01, 0.04)
                    heapq.heappush(waiting, (due, data, self.server if sender == client else client))


class Games(Rooms):
    def match(self, game, names, **parameters):
        """Returns the backend's result, and for each bot the messages that it got and what it knew at the end."""
        key = self.folder / "game.key"
        self.output(SERVER, "keygen", key)
        self.serve(game, "--key", key)

        def token(player, *options):
            return self.output(SERVER, "token", "--key", key, "--player", player, "--room", "match", *options).strip()

        backend = "--token", token("backend", "--role", "operator")
        self.ask("create", "--seed", 1, *backend, *(f"--set={n}={v}" for n, v in parameters.items()))
        links = [self.enterContext(BadLink(self.address, seed)) for seed in range(len(names))]
        bots = [self.start(BOT, game, link.address, len(names), env={**os.environ, "THRUSTLINE_TOKEN": token(name)})
                for name, link in zip(names, links)]
        logs = [[json.loads(line) for line in bot.stdout] for bot in bots]
        self.assertEqual([bot.wait() for bot in bots], [0] * len(bots))
        self.assertTrue(all(link.lost > 0 for link in links))

        ending = self.states("result", "--wait", *backend)[0]["ending"]
        self.assertEqual(ending["cause"], "finished")
        result = ending["result"]
        for *_, last in logs:
            self.assertEqual((last["result"], last["score"]), (result, result["score"]))
            self.assertGreater(last["top_speed"], 0)
        return result, {name: (log[:-1], log[-1]) for name, log in zip(names, logs)}

    def test_pong_is_played_to_a_winner(self):
        # A serve never plays itself, so the game goes on only as the clients' messages arrive.
        result, bots = self.match("pong", ["ann", "bob"], points=2, speed=14, serve_time=3600)
        self.assertFalse(result.get("forfeit"))
        self.assertEqual(bots[result["winner"]][1]["seat"], result["side"])
        self.assertEqual(result["score"][result["side"]], 2)
        for messages, _ in bots.values():
            sides = [message["data"]["side"] for message in messages if message["name"] == "point"]
            self.assertEqual({side: sides.count(side) for side in ("west", "east")}, result["score"])

    def test_dogfight_is_played_to_a_winning_team(self):
        # Three kills of two enemies take a respawn.
        result, bots = self.match("dogfight", ["ann", "bob", "cy", "di"], team_size=2, score_limit=3, damage=34,
                                  reload_time=0.2, respawn_time=0.5)
        self.assertEqual(result["score"][result["winner"]], 3)
        self.assertCountEqual([player["team"] for player in result["players"].values()], ["red", "blue"] * 2)
        for name, (messages, last) in bots.items():
            kills = [message["data"] for message in messages if message["name"] == "kill"]
            heard = {"team": last["seat"], "kills": sum(kill["by"] == name for kill in kills),
                     "deaths": sum(kill["victim"] == name for kill in kills)}
            self.assertEqual(heard, result["players"][name])
            self.assertLessEqual(heard.items(), last["properties"].items())
            self.assertEqual(len(kills), sum(result["score"].values()))


SCRIPT = """function on.message(player, name, data)
    if name == "spin" then while true do end end
    if name == "eat" then local all = {} for i = 1, math.huge do all[i] = string.rep("x", 10000) .. i end end
    if name == "slip" then return data.missing.field end
    print(name)
    room.tell {name = "echo", data = {player.name, name, data}}
end
"""


class Scripts(Rooms):
    def setUp(self):
        super().setUp()
        self.serve_folder(echo=space(rules={"file": "echo.lua", "memory": 1}), files={"echo.lua": SCRIPT})
        self.ask("create", "--room", "calm")

    def test_a_runaway_script_ends_only_its_own_room(self):
        bystander, _ = self.play("ann", "--room", "calm")
        for message, cause in [("spin", "instructions"), ("eat", "memory"), ("slip", "echo.lua:4")]:
            with self.subTest(message):
                self.ask("create", "--room", message)
                victim, _ = self.play("bob", "--room", message)
                run(*self.command("send", message, "{}", "--room", message, "--name", "cy"))
                ending = lines_until(victim, kind="ended")[-1]["ending"]
                self.assertEqual((victim.wait(), ending["cause"]), (1, "failed"))
                self.assertIn(cause, ending["reason"])
                self.assertEqual(self.states("result", message, "--wait")[0]["ending"], ending)
        self.ask("send", "ping", "1", "--room", "calm", "--name", "cy")
        self.assertEqual(lines_until(bystander, kind="message")[-1]["data"], ["cy", "ping", 1])

    def test_lines_of_standard_input_reach_the_rules(self):
        typed = self.folder / "typed.txt"
        typed.write_bytes("\ufeffone {at: [1, 2]}\r\n\r\nbad {at: [\r\n  two".encode())
        with typed.open() as lines:
            ann, _ = self.play("ann", "--room", "calm", "--stdin", stdin=lines)
        heard = [lines_until(ann, kind="message")[-1]["data"] for _ in range(2)]
        self.assertEqual(heard, [["ann", "one", {"at": [1, 2]}], ["ann", "two"]])
        self.assertIn("bad", ann.stderr.readline())

    def test_events_show_players_messages_and_the_log(self):
        events = self.start(*self.command("events", "--room", "calm"))
        events.stdout.readline()
        self.ask("send", "ping", "--room", "calm", "--name", "cy")
        rows = sorted(events.stdout.readline().split(maxsplit=2)[1:] for _ in range(4))
        self.assertEqual(rows, [["log", "ping\n"], ["message", 'echo ["cy","ping"]\n'], ["player_joined", "cy\n"],
                                ["player_left", "cy\n"]])
