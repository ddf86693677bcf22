import math

import numpy as np

import thrustline
from common import CRAFT, ROCK, SPACE, Case


class Driving(Case):
    def test_a_throttle_accelerates_by_force_over_mass(self):
        client = self.play()
        craft = client.body("craft")
        craft.throttle(main=0.5)
        self.assertEqual(list(client.ticks(seconds=1, every=25)), [0, 25, 50])
        self.assertEqual((client.tick, client.time, client.lockstep), (60, 1, True))
        self.assert_near(craft.velocity, [0, 0, 2.5])

    def test_a_timed_throttle_gives_the_same_speed_in_real_time_and_in_lockstep(self):
        for lockstep in 0, 1:
            with self.subTest(lockstep=lockstep):
                client = self.play(lockstep=lockstep)
                craft = client.body("craft")
                craft.throttle({"main": 1}, ticks=12)
                client.settle()
                ticks = list(client.ticks(15))
                self.assertEqual(ticks, sorted(set(ticks)))
                self.assert_near(craft.velocity, [0, 0, 1], 0.01)

    def test_a_gimbal_turns_the_force(self):
        client = self.play()
        craft = client.body("craft")
        craft.gimbal(main=(3, 0, 4))
        craft.throttle(main=1)
        client.step(60)
        self.assert_near(craft.velocity, [3, 0, 4])

    def test_a_push_off_center_spins(self):
        client = self.play()
        craft = client.body("craft")
        craft.impulse((0, 0, 100), at_local=(0.5, 0, 0))
        craft.force(np.array([0, 600, 0]), ticks=10)
        client.step(20)
        self.assert_near(craft.velocity, [0, 1, 1])
        self.assert_near(craft.angular_velocity, [0, -3, 0])
        self.assert_near(craft.to_world((0, 0, 1)), [-math.sin(1), 0, math.cos(1)], 1e-3)
        self.assert_near(craft.to_local(craft.to_world((1, 2, 3))), [1, 2, 3])

    def test_a_body_outlives_a_reset(self):
        for lockstep in 0, 1:
            with self.subTest(lockstep=lockstep):
                client = self.play(lockstep=lockstep)
                craft = client.body("craft")
                craft.impulse((100, 0, 0))
                client.settle()
                self.assert_near(craft.velocity, [1, 0, 0], 0.01)
                craft.throttle(main=1)  # It lapses, and raises nothing.
                client.reset(seed=7)
                client.step()
                self.assert_near(craft.velocity, [0, 0, 0])
                self.assertEqual(client.room().seed, 7)


class Reading(Case):
    def test_the_world_as_arrays_follows_spawns_and_removals(self):
        client = self.play()
        before = client.world()
        client.spawn({**CRAFT, "name": "bölt", "position": np.array([0, 9, 0]), "velocity": [1, 2, 3]})
        client.body("rock").remove()
        client.settle()
        world = client.world()
        self.assertEqual((before.names, world.names), (("craft", "rock"), ("craft", "bölt")))
        self.assert_near(before.positions, [[0, 0, 0], [50, 0, 0]])
        self.assert_near(world.velocities, [[0, 0, 0], [1, 2, 3]])
        self.assert_near(world.rotations, [[0, 0, 0, 1]] * 2)
        self.assertEqual([body.id for body in client.bodies()], world.ids.tolist())
        self.assertEqual([event.first_id for event in client.events() if event.kind == "spawned"],
                         [world.ids[world.index("bölt")]])

    def test_an_empty_world(self):
        self.assertEqual(self.play({"gravity": [0, 0, 0]}).world().positions.shape, (0, 3))

    def test_queries(self):
        client = self.play()
        past_craft = thrustline.Filter(ignore="craft")
        hit = client.ray((-5, 0, 0), (2, 0, 0), only=past_craft)
        self.assertEqual(hit.body, "rock")
        self.assert_near([hit.distance, *hit.point, *hit.normal], [54, 49, 0, 0, -1, 0, 0])
        self.assertIsNone(client.ray((0, 5, 0), (0, 1, 0)))
        self.assert_near(client.cast({"sphere": {"radius": 2}}, (10, 0, 0), (1, 0, 0)).distance, 37, 0.02)
        self.assertEqual(list(client.overlap("{sphere: {radius: 60}}", (0, 0, 0)).values()), ["craft", "rock"])

    def test_the_outline_and_the_workings(self):
        client = self.play({**SPACE, "description": "Deep space"})
        self.assertEqual(client.outline()["description"], "Deep space")
        client.body("craft").throttle(main=0.5)
        client.step(60)
        workings = client.workings()
        self.assert_near([arrow["vector"] for arrow in workings["arrows"]], [[0, 0, 250]])
        self.assert_near(workings["energy"]["kinetic"], 100 * 2.5**2 / 2, 0.01)

    def test_inspection_shapes_and_geometry(self):
        client = self.play("rocket")
        lander = client.body("lander")
        self.assertEqual((lander.inspect().fuel, lander.thrusters), (200, ["main"]))
        self.assert_near(lander.inspect().rays["altimeter"].distance, 67.5)
        self.assertEqual([shape.kind for shape in lander.shapes], ["hull"] + ["sphere"] * 4)
        self.assertEqual(client.geometry(lander.shapes[0]).points.shape, (8, 3))

    def test_a_mechanism_starts_where_a_parameter_says(self):
        self.serve("cart-pole", lockstep=1, parameters={"start": "pi / 30"})
        self.assert_near(self.connect().mechanism("cart-pole").coordinates["lean"].value, math.pi / 30)

    def test_aim_gives_the_parabola(self):
        flight = self.play({**SPACE, "gravity": [0, -10, 0]}).aim((0, 0, 0), (20, 0, 0), 2)
        self.assert_near(flight.velocity, [10, 10, 0], 1e-3)
        self.assert_near(flight.path[[0, 60, -1]], [[0, 0, 0], [10, 5, 0], [20, 0, 0]], 1e-3)

    def test_aim_knows_the_potentials(self):
        client = self.play("orbit")
        probe = client.body("probe")
        start, velocity = probe.position, probe.velocity
        client.step(30)
        self.assert_near(client.aim(start, probe.position, 0.5, body="probe").velocity, velocity, 0.02)

    def test_contacts_are_events(self):
        client = self.play({**SPACE, "bodies": [{**CRAFT, "velocity": [50, 0, 0], "report_contacts": True}, ROCK]},
                           world_events=True)
        client.step(90)
        contact = next(event for event in client.events() if event.kind == "contact_begin")
        self.assertEqual({contact.a, contact.b}, {"craft", "rock"})
        self.assertEqual(client.events(), [])

    def test_statistics_count_bytes(self):
        client = self.play()
        before = client.statistics()
        client.step()
        self.assertGreater(client.statistics().bytes_in, before.bytes_in)


class Games(Case):
    def test_messages_properties_and_the_result(self):
        client = self.play(self.with_rules("""
            function on.message(player, name, data)
                if name == "end" then return room.finish {result = {by = player.name}} end
                room.property {name = "sum", value = data[1] + data[2]}
                room.tell {name = "echo", data = data}
            end"""), name="ann")
        client.send("add", np.array([2, 3]))
        client.set_property("color", "red", body="craft")
        client.settle()
        self.assertEqual((client.properties, client.body("craft").properties), ({"sum": 5}, {"color": "red"}))
        self.assertIn(("message", "echo", [2, 3]), [(event.kind, event.name, event.data) for event in client.events()])
        client.send("end")
        self.assertLess(len(list(client.ticks(100))), 5)
        self.assertEqual((client.ending.cause, client.ending.result), ("finished", {"by": "ann"}))
        self.assertRaises(thrustline.RoomEnded, client.step)

    def test_rules_that_fail_do_not_end_a_loop_quietly(self):
        client = self.play(self.with_rules('function on.message() error("broken") end'))
        client.send("go")
        with self.assertRaisesRegex(thrustline.RoomEnded, "broken"):
            list(client.ticks(100))

    def test_rooms_and_seats(self):
        lobby = self.enterContext(self.serve(thrustline.SCENES).lobby())
        self.assertIn("pong", lobby.scenes())
        self.assertTrue(lobby.create_room("pong", name="final", parameters={"points": 1}, lockstep=1).lockstep)
        client = self.connect(room="final", name="ann", seat="east")
        self.assertEqual([(each.name, each.seat) for each in client.players()], [("ann", "east")])
        self.assertEqual([body.name for body in client.own_bodies()], ["east"])
        self.assertEqual([(room.name, room.seated) for room in lobby.rooms()], [("final", 1)])
        lobby.close_room("final")
        self.assertRaises(thrustline.RoomEnded, client.step)
        self.assertEqual(lobby.room("final").ending.cause, "closed")

    def test_tokens(self):
        key = self.folder / "key"
        thrustline.make_key(key)
        self.serve("pong", key=key)
        with self.assertRaises(thrustline.Disconnected) as caught:
            self.connect()
        self.assertEqual(caught.exception.cause, "no_token")
        player = self.connect(token=thrustline.make_token(key, "ann", seat="east", claims={"rank": 1})).player
        self.assertEqual((player.name, player.role, player.seat), ("ann", "player", "east"))
