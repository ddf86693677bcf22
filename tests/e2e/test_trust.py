"""Holds both programs to docs/trust.md."""

import base64
import hmac
import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from unittest import mock

from harness import CLIENT, SERVER, SOURCE, Case, craft, cube, run, space
from sealed import WINDOW, SealedClient
from stranger import RELIABLE, UNSEQUENCED, Client, Dismissed, wire

EXAMPLE = re.search(r"```python\n(.*?)```", (SOURCE / "docs/trust.md").read_text(), re.S)[1]
THROTTLE = {"throttle": {"body": "craft", "thruster": "left", "value": 1}}


def mint(key_file, **claims):
    page = {"__name__": "page"}
    exec(EXAMPLE, page)
    return page["mint"](key_file.read_text().strip(), **{"sub": "ada", "exp": time.time() + 600, **claims})


def claims_of(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))


class Tap:
    """Carries the latest client's datagrams to a server and back, and keeps them."""

    def __init__(self, server):
        host, port = server.split(":")
        self.server = host, int(port)
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.address = "%s:%d" % self.socket.getsockname()
        self.captured, self.done = b"", False
        self.thread = threading.Thread(target=self.carry)

    def carry(self):
        client = None
        while not self.done:
            if select.select([self.socket], [], [], 0.02)[0]:
                data, sender = self.socket.recvfrom(2048)
                client = client if sender == self.server else sender
                self.captured += data
                self.socket.sendto(data, self.server if sender == client else client)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.done = True
        self.thread.join()
        self.socket.close()


class Keyed(Case):
    def setUp(self):
        super().setUp()
        self.key = self.keygen("game.key")

    def keygen(self, name):
        self.assertEqual(self.output(SERVER, "keygen", self.folder / name), "")
        return self.folder / name

    def token(self, *options, key=None):
        return self.output(SERVER, "token", "--key", key or self.key, "--player", "ada", *options).strip()

    def connect(self, client):
        self.addCleanup(client.close)
        return client

    def join(self, token, **hello):
        client = self.connect(SealedClient(self.address, token, **hello))
        client.join()
        return client

    def assert_dismissed(self, client, cause, words):
        with self.assertRaises(Dismissed) as caught:
            client.run_until(lambda: False)
        dismissal = caught.exception.args[0]
        self.assertEqual(wire.Dismissal.Cause.Name(dismissal.cause), cause)
        self.assertIn(words, dismissal.reason)


class Minting(Keyed):
    def test_a_token_is_a_players_for_the_main_room_and_a_minute(self):
        before = time.time()
        claims = claims_of(self.token())
        self.assertTrue(before + 59 <= claims.pop("exp") <= time.time() + 60)
        self.assertEqual(claims, {"sub": "ada", "room": "main", "role": "player"})

    def test_a_token_carries_its_options_and_the_signature_that_the_page_gives(self):
        token = self.token("--room", "é", "--role", "operator", "--seat", "left", "--claims", '{"rank": [7]}')
        self.assertEqual({**claims_of(token), "exp": 0},
                         {"sub": "ada", "room": "é", "role": "operator", "seat": "left", "claims": {"rank": [7]},
                          "exp": 0})
        text, _, signature = token.rpartition(".")
        self.assertEqual(base64.urlsafe_b64decode(signature + "="),
                         hmac.digest(self.key.read_bytes().strip(), text.encode(), "sha256"))

    def test_bad_usage_names_its_cause(self):
        token = SERVER, "token", "--key", self.key, "--player"
        self.assert_refused((SERVER, "token", "--key", self.key), 2, "--player")
        self.assert_refused((SERVER, "token", "--player", "ada"), 2, "--key")
        self.assert_refused((*token, ""), 2, "player")
        self.assert_refused((*token, "ada", "--role", "admin"), 2, "admin", "operator")
        self.assert_refused((*token, "ada", "--for", "25h"), 2, "24h")
        self.assert_refused((*token, "ada", "--claims", "[1]"), 2, "JSON object")
        self.assert_refused((SERVER, "keygen", self.key), 1, "game.key", "exists")

    def test_no_complaint_about_a_key_quotes_it(self):
        secret = self.key.read_text().strip()
        (self.folder / "long.key").write_text(secret + "0")
        for command in ("token", "--player", "ada"), ("serve", "pong", "--listen", "127.0.0.1:0"):
            for done in (run(SERVER, *command, "--key", self.folder / "long.key"),
                         run(SERVER, *command, "--key", secret),
                         run(SERVER, *command, env={**os.environ, "THRUSTLINE_KEY": secret + "x"})):
                self.assertEqual(done.returncode, 1)
                self.assertNotIn(secret[:16], done.stdout + done.stderr)


class Served(Keyed):
    def setUp(self):
        super().setUp()
        self.serve(space(craft(), cube("treasure", position=[9, 0, 0])), "--key", self.key)

    def assert_turned_away(self, token, cause, words, **hello):
        self.assert_dismissed(self.connect(SealedClient(self.address, token, **hello)), cause, words)
        room = ("--room", hello["room"]) if hello else ()
        self.assert_refused(self.command("--token", token, *room, "state"), 1, words)

    def test_the_pages_example_mints_a_token_that_works_again_and_again(self):
        token = self.output(sys.executable, "-c", EXAMPLE, self.key, "ada").strip()
        for _ in range(2):
            self.assertEqual(len(self.states("--token", token, "state")[0]["bodies"]), 2)

    def test_a_client_written_from_the_page_plays(self):
        client = self.join(self.token(), name="somebody else")
        self.assertEqual((client.welcome.name, client.welcome.room), ("ada", "main"))
        client.act(THROTTLE)
        client.run_until(lambda: client.bodies["craft"].velocity[2] > 0.5)

    def test_a_client_without_a_token_is_told_so(self):
        self.assert_dismissed(self.connect(Client(self.address)), "NO_TOKEN", "token")
        self.assert_refused(self.command("state"), 1, "token")

    def test_a_token_holds_only_between_its_dates(self):
        self.assert_turned_away(mint(self.key, exp=time.time() - 1), "EXPIRED_TOKEN", "expired")
        self.assert_turned_away(mint(self.key, nbf=time.time() + 300), "BAD_TOKEN", "not valid")
        self.assert_turned_away(mint(self.key, exp=time.time() * 1000), "BAD_TOKEN", "24 hours")

    def test_an_altered_or_foreign_token_gets_nothing(self):
        header, payload, signature = mint(self.key).split(".")
        promoted = mint(self.key, role="operator").split(".")[1]
        flipped = ("B" if signature[0] == "A" else "A") + signature[1:]
        for token in f"{header}.{promoted}.{signature}", f"{header}.{payload}.{flipped}", mint(self.keygen("other")):
            self.assert_turned_away(token, "BAD_TOKEN", "altered")

    def test_a_token_for_another_room_gets_nothing(self):
        self.assert_turned_away(mint(self.key, room="attic"), "NOT_ALLOWED", "attic", room="main")

    def test_a_captured_handshake_gets_nothing(self):
        captured = []
        honest = self.connect(SealedClient(self.address, self.token()))
        transmit = honest.transmit_as_is
        honest.transmit_as_is = lambda *packet: (captured.append(packet), transmit(*packet))
        honest.join()

        parrot = self.connect(Client(self.address))
        parrot.on_connect = lambda: [parrot.transmit(*packet) for packet in captured]
        self.assert_dismissed(parrot, "BAD_TOKEN", "another connection")
        self.assertEqual((parrot.welcome, list(parrot.mail)), (None, ["offer"]))
        tick = honest.tick
        honest.run_until(lambda: honest.tick > tick + 10)

    def test_a_replayed_stale_altered_or_unsealed_datagram_does_nothing(self):
        client = self.join(self.token())
        action = {"number": 1, "tick": client.tick, "commands": [THROTTLE]}
        data = wire.Input(epoch=client.welcome.epoch, actions=[action]).SerializeToString()
        counters = client.sending.next

        def assert_ignored(datagram):
            client.transmit_as_is(UNSEQUENCED, datagram)
            tick = client.tick
            client.run_until(lambda: client.tick > tick + 20)
            self.assertEqual(client.receipt.action, 0)

        # An action acts once however often it comes, so the counter that is used again brings a new one.
        client.send_input()
        counters[UNSEQUENCED] -= 1
        assert_ignored(client.sending.seal(UNSEQUENCED, data))
        stale = client.sending.seal(UNSEQUENCED, data)
        counters[UNSEQUENCED] += WINDOW
        client.send_input()
        assert_ignored(stale)
        sound = client.sending.seal(UNSEQUENCED, data)
        assert_ignored(sound[:-1] + bytes([sound[-1] ^ 1]))
        assert_ignored(data)
        client.transmit_as_is(UNSEQUENCED, sound)
        client.run_until(lambda: client.receipt.action == 1)

    def test_an_altered_reliable_message_ends_the_connection_with_the_reason(self):
        client = self.join(self.token())
        sound = client.sending.seal(RELIABLE, wire.ClientMessage(probe={}).SerializeToString())
        client.transmit_as_is(RELIABLE, bytes([sound[0] ^ 1]) + sound[1:])
        self.assert_dismissed(client, "OTHER", "altered")
        self.assertEqual(client.mail["status"], [])

    def test_captured_datagrams_show_no_name_and_no_part_of_the_token(self):
        def capture(*options):
            with Tap(self.address) as tap:
                self.output(CLIENT, "--server", tap.address, *options, "force", "treasure", 1, 0, 0, "--for", "100ms")
            return tap.captured

        token = mint(self.key, sub="lovelace")
        captured = capture("--token", token)
        for secret in "treasure", "lovelace", *token.split("."):
            self.assertNotIn(secret.encode(), captured)
        self.assertNotIn(base64.urlsafe_b64decode(token.split(".")[2] + "="), captured)
        self.serve(space(cube("treasure")))
        self.assertIn(b"treasure", capture())


class Rotation(Keyed):
    def start(self, *command, **options):
        return super().start(*command, stderr=subprocess.PIPE, **options)

    def admits(self, key):
        return run(*self.command("--token", mint(key, sub="guest"), "state")).returncode == 0

    def test_a_key_is_retired_while_its_client_plays_on_and_no_output_shows_either(self):
        old, new = self.keygen("old"), self.keygen("new")
        shutil.copy(old, self.key)
        self.serve(space(craft()), "--key", new, "--key", self.key)
        self.assertTrue(self.admits(old) and self.admits(new))
        veteran = self.join(mint(old))

        shutil.copy(new, self.key)
        self.server.send_signal(signal.SIGHUP)
        self.wait_until(lambda: not self.admits(old))
        self.assertTrue(self.admits(new))
        number = veteran.act(THROTTLE)
        veteran.run_until(lambda: veteran.receipt.action == number)

        self.key.write_text(old.read_text()[:-2])
        self.server.send_signal(signal.SIGHUP)
        said = ""
        while "is not a key" not in said:
            said += self.server.stderr.readline() or self.fail(said)
        self.assertTrue(self.admits(new))

        self.stop(self.server)
        said += self.server.stdout.read() + self.server.stderr.read()
        for key in old, new:
            self.assertNotIn(key.read_text()[:16], said)

    def test_keys_come_from_the_environment(self):
        old, other = self.keygen("old"), self.keygen("other")
        with mock.patch.dict(os.environ, THRUSTLINE_KEY=self.key.read_text(), THRUSTLINE_OLD_KEY=old.read_text()):
            self.serve(space(craft()))
            token = self.output(SERVER, "token", "--player", "ada").strip()
        self.join(token)
        self.assertEqual([self.admits(key) for key in (self.key, old, other)], [True, True, False])

    def test_a_client_with_a_token_never_plays_unsealed(self):
        self.serve(space(craft()))
        self.assert_refused(self.command("--token", self.token(), "state"), 1, "key")
