"""Holds the server to docs/protocol.md, through a client that was written from that page alone."""

import json
import math
import random

from harness import SERVER, Case, craft, cube, rock, space
from stranger import SLOTS, Client, Dismissed, wire

POSITION_STEP, VELOCITY_STEP, ROTATION_STEP = 1 / 1024, 1 / 256, math.sqrt(0.5) / 2047  # The scenes' defaults.


def swarm():
    """300 tumbling bricks that fall too far apart to meet, on both sides of each axis."""
    dice = random.Random(6)

    def vector(size, count=3):
        return [dice.uniform(-size, size) for _ in range(count)]

    bricks = [{"name": f"brick{n}", "position": [n % 20 * 500 - 5000, dice.uniform(-50, 50), n // 20 * 500 - 4000],
               "rotation": vector(1, 4), "velocity": vector(3), "angular_velocity": vector(5),
               "shapes": [{"box": {"size": [1, 2, 3]}}]} for n in range(300)]
    return {"bodies": [*bricks, rock()]}


class Witness(Client):
    """Keeps every datagram that it takes and every world that it shows, and loses a share of the datagrams."""

    def __init__(self, address, loss=0, **hello):
        super().__init__(address, **hello)
        self.loss, self.dice = loss, random.Random(6)
        self.datagrams, self.worlds = [], {}

    def on_snapshot(self, snapshot):
        if self.dice.random() >= self.loss:
            self.datagrams.append(snapshot)
            super().on_snapshot(snapshot)
            if self.tick == snapshot.tick and not snapshot.lag:
                self.worlds[self.tick] = self.bodies


class Stranger(Case):
    def join(self, **options):
        client = Witness(self.address, **options)
        self.addCleanup(client.close)
        client.join()
        return client

    def act(self, client, *commands, then=1, **options):
        """Returns once the client shows the world at least `then` ticks after the commands' tick."""
        number = client.act(*commands, **options)
        client.run_until(lambda: client.receipt.action == number and client.tick >= client.receipt.tick + then)
        return number

    def letter(self, client, kind):
        client.run_until(lambda: client.mail[kind])
        return client.mail[kind].pop(0)

    def dismissal(self, **hello):
        with self.assertRaises(Dismissed) as caught:
            self.join(**hello)
        return caught.exception.args[0]

    def assert_mirrors(self, client):
        """The client's latest world is the simulated one, rounded to the nearest step."""
        tick = max(client.worlds)
        lines = self.output(SERVER, "simulate", self.folder / "scene.json", "--ticks", tick).splitlines()
        truth = {body["name"]: body for body in json.loads(lines[-1])["bodies"]}
        self.assertEqual(client.worlds[tick].keys(), truth.keys())
        for name, got in client.worlds[tick].items():
            want = truth[name]
            self.assertEqual((got.id, got.asleep, got.frozen), (want["id"], want["asleep"], want.get("frozen", False)))
            self.assert_near(got.position, want["position"], 0.501 * POSITION_STEP)
            self.assert_near(got.velocity, want["velocity"], 0.501 * VELOCITY_STEP)
            self.assert_near(got.angular_velocity, want["angular_velocity"], 0.501 * VELOCITY_STEP)
            # q and -q are one rotation. The omitted component, the largest, gathers the errors of the other three.
            sign = math.copysign(1, sum(a * b for a, b in zip(got.rotation, want["rotation"])))
            self.assert_near([sign * c for c in got.rotation], want["rotation"], 1.51 * ROTATION_STEP)

    def test_mirrors_a_moving_world_from_slices_in_several_parts(self):
        self.serve(swarm())
        client = self.join()

        def deltas():
            return [piece for datagram in client.datagrams for piece in datagram.slices if piece.baseline]

        # Deltas begin once the server has read an acknowledgment, which on a busy machine is many ticks later.
        client.run_until(lambda: any(piece.first > 0 for piece in deltas()))
        client.worlds.clear()
        client.run_until(lambda: len(client.worlds) >= 10)
        self.assert_mirrors(client)
        self.assertTrue(any(datagram.parts > 1 for datagram in client.datagrams))
        self.assertTrue(any(piece.end < SLOTS for piece in deltas()))

    def test_mirrors_it_through_loss(self):
        self.serve(swarm())
        client = self.join(loss=0.05)
        client.run_until(lambda: len(client.worlds) >= 10)
        self.assert_mirrors(client)

    def test_gets_whole_blocks_again_when_it_has_lost_its_baselines(self):
        self.serve(swarm())
        client = self.join()
        client.blocks.versions.clear()
        client.run_until(lambda: client.undecodable)
        client.worlds.clear()
        client.run_until(lambda: len(client.worlds) >= 3)
        self.assert_mirrors(client)

    def test_mirrors_sleeping_and_frozen_bodies(self):
        bounds = {"min": [-100] * 3, "max": [100] * 3}
        bodies = [cube("table", motion="static"), cube("idle", position=[0, 1, 0]),
                  cube("stray", position=[0, 99, 0], velocity=[0, 60, 0])]
        self.serve({"bodies": bodies, "bounds": bounds})
        client = self.join()
        client.run_until(lambda: client.bodies["idle"].asleep and client.bodies["stray"].frozen)
        self.assert_mirrors(client)

    def test_sees_a_spawn_and_a_removal(self):
        self.serve(space(rock()))
        client = self.join()
        number = self.act(client, {"spawn": {"body": cube("crate", position=[1, -2, 3])}}, enclosed=True)
        spawned = self.letter(client, "spawned")
        self.assertEqual((spawned.action, spawned.first_id, spawned.count), (number, 2, 1))
        client.run_until(lambda: "crate" in client.bodies)
        self.assertEqual((client.bodies["crate"].id, client.bodies["crate"].position), (2, [1, -2, 3]))
        self.assertEqual(client.descriptions[2].shapes[0].box.size, [1, 1, 1])
        self.act(client, {"remove": {"body": "crate"}})
        self.assertEqual(list(client.bodies), ["rock"])
        client.run_until(lambda: 2 not in client.descriptions)

    def test_throttles_accelerate_from_the_tick_on_the_receipt(self):
        self.serve(space(craft()))
        client = self.join()
        throttles = [{"throttle": {"body": "craft", "thruster": name, "value": 0.6}} for name in ("left", "right")]
        self.act(client, *throttles, then=12)
        seconds = (client.tick - client.receipt.tick) / client.welcome.rate
        self.assert_near(client.bodies["craft"].velocity, [0, 0, 2 * 0.6 * 500 / 100 * seconds], VELOCITY_STEP)
        self.assert_near(client.bodies["craft"].angular_velocity, [0, 0, 0], VELOCITY_STEP)

    def test_a_force_acts_once_for_its_ticks(self):
        self.serve(space(cube("crate")))
        client = self.join()
        self.act(client, {"force": {"body": "crate", "world": [-3000, 0, 0], "ticks": 6}}, then=12)
        self.assert_near(client.bodies["crate"].velocity, [-3000 / 100 * 6 / 60, 0, 0], VELOCITY_STEP)

    def test_a_refusal_names_the_action_the_key_and_the_cause(self):
        self.serve(space(craft()))
        client = self.join()
        number = self.act(client, {"throttle": {"body": "craft", "thruster": "aft", "value": 1}})
        refusal = self.letter(client, "refusal")
        self.assertEqual((refusal.action, refusal.key, client.receipt.outcomes), (number, "throttle.thruster", 1))
        self.assertIn('"aft"', refusal.reason)

    def test_bodies_enter_and_leave_its_interest(self):
        places = {"west": -5000, "east": 5000}
        towns = {town: {f"{town}{n}": [x + n % 8 * 2, 0, n // 8 * 2] for n in range(64)} for town, x in places.items()}
        self.serve(space(*(cube(name, position=at) for town in towns.values() for name, at in town.items())))
        client = self.join(interest={"radius": 50, "center": [places["west"], 0, 0]})
        self.assertEqual(client.bodies.keys(), towns["west"].keys())
        for town in ("east", "west"):
            client.send(interest={"radius": 50, "center": [places[town], 0, 0]})
            client.run_until(lambda: client.bodies.keys() == towns[town].keys())
            self.assertEqual({name: body.position for name, body in client.bodies.items()}, towns[town])
            self.assertEqual({body.name for body in client.descriptions.values()}, set(towns[town]))

    def test_an_absurd_radius_is_rejected_or_in_a_hello_dismissed(self):
        self.serve(space(rock()))
        client = self.join()
        client.send(interest={"radius": 1e300})
        self.assertEqual(self.letter(client, "rejection").key, "radius")
        self.assertIn("radius", self.dismissal(interest={"radius": 1e300}).reason)

    def test_a_probe_gets_a_status(self):
        self.serve(space(rock()))
        client = self.join()
        client.send(probe={})
        status = self.letter(client, "status")
        self.assertEqual((status.players, status.max_players), (1, 1100))
        self.assertGreater(status.ticks, 0)
        self.assertEqual(sum(status.tick_times), status.ticks)

    def test_a_status_leaves_out_the_memory_of_whatever_launched_the_server(self):
        ballast = b"x" * (128 << 20)
        self.serve(space(rock()))
        client = self.join()
        client.send(probe={})
        self.assertTrue(0 < self.letter(client, "status").memory_bytes < len(ballast))

    def test_is_told_when_the_server_is_full(self):
        self.serve(space(rock()), "--max-players", 1)
        self.join()
        self.assertEqual(self.dismissal().cause, wire.Dismissal.FULL)

    def test_is_told_when_it_is_too_new(self):
        self.serve(space(rock()))
        self.assertEqual(self.dismissal(min_version=1000, max_version=1000).cause, wire.Dismissal.CLIENT_TOO_NEW)
