"""Each release's client is understood by today's server, and its server by today's client."""

import sys

import conversation
from harness import Case
from releases import RELEASES

FEATURES = {"real-time": {"events", "packed", "properties"}, "lockstep": {"events", "lockstep", "properties"}}


def is_goodbye(packet):
    return packet.sender == "client" and packet.channel == 0 and packet.message().HasField("goodbye")


def last_of_each_kind(packets):
    messages = [packet.message() for packet in packets if packet.channel != conversation.UNSEQUENCED]
    return {kind: getattr(message, kind) for message in messages if (kind := message.WhichOneof("kind"))}


class Conversations(Case):
    def play_client(self, name, *options):
        for release in RELEASES:
            packets = conversation.read(release / f"{name}.conversation")
            self.serve(str(release / "scene.yaml"), *options)
            with conversation.Actor(packets[:list(map(is_goodbye, packets)).index(True)], self.address) as client:
                self.wait_until(lambda: not client.script and client.progress >= client.cue)
                self.wait_until(lambda: self.body("craft")["velocity"][2] > 4.99)
                self.assert_near(self.body("flag")["position"], [9, 9, 9])
                self.assertEqual(self.states("state")[0]["properties"]["waves"], 12)
            self.check_answers(last_of_each_kind(client.heard), FEATURES[name])

    def check_answers(self, heard, features):
        self.assertEqual({"refusal", "rejection", "dismissal"} & set(heard), set())
        self.assertEqual((heard["welcome"].version, heard["welcome"].name), (1, "pia"))
        self.assertLessEqual(features, set(heard["welcome"].features))
        self.assertEqual(heard["reply"].answer.hit.body, "ground")
        self.assertAlmostEqual(heard["reply"].answer.hit.distance, 3, delta=1e-4)
        self.assertEqual(heard["response"].rooms[0].name, "main")
        self.assertEqual(heard["spawned"].count, 1)
        self.assertGreater(heard["geometry"].size, 0)

    def play_server(self, name):
        """The release's own program checks what it sees, here through today's package and library."""
        for release in RELEASES:
            with conversation.Actor(conversation.read(release / f"{name}.conversation")) as server:
                self.output(sys.executable, "-B", release / "pilot.py", server.end.address)
            self.assertEqual(last_of_each_kind(server.heard)["hello"].min_version, 1)

    def test_an_old_client_flies_in_real_time(self):
        self.play_client("real-time")

    def test_an_old_client_flies_in_lockstep(self):
        self.play_client("lockstep", "--lockstep", 1)

    def test_an_old_server_is_followed_in_real_time(self):
        self.play_server("real-time")

    def test_an_old_server_is_followed_in_lockstep(self):
        self.play_server("lockstep")
