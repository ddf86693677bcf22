from math import inf, nan

import thrustline
from common import Case
from thrustline import BadInput, Disconnected, NotFound, Refused, ServerError


class BadInputs(Case):
    def test_each_is_named_and_changes_nothing(self):
        client = self.play()
        craft = client.body("craft")
        for kind, cause, call in [
            (NotFound, "did you mean 'craft'", lambda: client.body("crafy")),
            (NotFound, "99", lambda: client.body(99)),
            (NotFound, "''", lambda: client.body("")),
            (NotFound, "stone", lambda: client.world().index("stone")),
            (BadInput, "NUL", lambda: client.body("craft\0")),
            (BadInput, "Unicode", lambda: client.body("\ud800")),
            (BadInput, "None", lambda: client.body(None)),
            (BadInput, "mian", lambda: craft.throttle(mian=1)),
            (BadInput, "main.*nan", lambda: craft.throttle(main=nan)),
            (BadInput, "from -1 to 1", lambda: craft.throttle(main=2)),
            (BadInput, "number", lambda: craft.throttle(main="1")),
            (BadInput, "by its name", lambda: craft.throttle(1)),
            (BadInput, "main", lambda: craft.throttle()),
            (BadInput, "ticks", lambda: craft.throttle(main=1, ticks=-1)),
            (BadInput, "swings", lambda: craft.gimbal(main=(1, 0, 0))),
            (BadInput, r"\(3,\), not \(2,\)", lambda: craft.force((1, 2))),
            (BadInput, "shape", lambda: craft.force([[1], 2, 3])),
            (BadInput, r"force\[1\].*inf", lambda: craft.force((0, inf, 0))),
            (BadInput, "real numbers", lambda: craft.impulse((1j, 0, 0))),
            (BadInput, "not both", lambda: craft.force((1, 0, 0), at=(0, 0, 0), at_local=(0, 0, 0))),
            (BadInput, "NaN", lambda: craft.set(velocity=(nan, 0, 0))),
            (BadInput, "mas", lambda: client.spawn({"mas": 1})),
            (BadInput, "set", lambda: client.send("go", {1, 2})),
            (BadInput, "ticks", lambda: client.step(0)),
            (BadInput, "ticks", lambda: client.step(1.5)),
            (BadInput, "seconds", lambda: client.ticks(seconds=nan)),
            (BadInput, "origin", lambda: client.ray(None, (1, 0, 0))),
            (BadInput, "Filter", lambda: client.ray((0, 0, 0), (1, 0, 0), only="craft")),
            (BadInput, "shapes", lambda: client.geometry("craft")),
            (BadInput, "groups", lambda: client.show("ann", None)),
            (BadInput, "Unicode", lambda: thrustline.serve("\ud800")),
            (BadInput, "lockstep", lambda: thrustline.serve("pong", lockstep=[])),
            (BadInput, "radius", lambda: client.set_interest(radius=-1)),
            (thrustline.Error, "direction", lambda: client.ray((0, 0, 0), (0, 0, 0))),
            (thrustline.Error, "swing", lambda: client.mechanism("swing")),
            (BadInput, ".", lambda: client.aim((0, 0, 0), (1, 0, 0), -1)),
            (Refused, "nowhere", lambda: client.room("nowhere")),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(kind, cause):
                call()
        client.step()
        self.assertEqual((client.tick, craft.velocity.tolist()), (1, [0, 0, 0]))

    def test_the_step_that_learns_of_a_refusal_raises_it_once(self):
        for lockstep in 0, 1:
            client = self.play(lockstep=lockstep)
            client.body("craft").force((1e12, 0, 0))
            self.assertRaisesRegex(Refused, "force", client.settle)
            client.step()

    def test_a_removed_body(self):
        client = self.play()
        rock = client.body("rock")
        rock.remove()
        client.settle()
        self.assertFalse(rock.exists)
        self.assertRaisesRegex(NotFound, "rock", lambda: rock.position)

    def test_a_closed_client(self):
        client = self.play()
        craft = client.body("craft")
        client.close()
        for call in client.step, client.world, craft.take, craft.inspect, lambda: craft.thrusters:
            self.assertRaisesRegex(Disconnected, "closed", call)

    def test_a_server_that_cannot_start(self):
        self.assertRaisesRegex(ServerError, "helicoptr", thrustline.serve, "helicoptr")
        self.assertRaisesRegex(ServerError, "gravty", thrustline.serve, {"gravty": [0, 0, 0]})
        self.assertRaisesRegex(ServerError, "length", thrustline.serve, "cart-pole", parameters={"length": 1})
        self.assertRaisesRegex(BadInput, "nan", thrustline.serve, "cart-pole", parameters={"L": nan})

    def test_a_connection_that_cannot_be_made(self):
        self.assertRaisesRegex(Disconnected, "127.0.0.1:port", thrustline.connect, "127.0.0.1:port")
        self.assertRaisesRegex(Disconnected, "attic", self.serve().connect, room="attic")
        self.assertRaisesRegex(BadInput, "operator", self.server.connect, role="operater")

    def test_a_batch(self):
        address = self.serve(lockstep=1).address
        self.assertRaisesRegex(Refused, "mian", thrustline.Batch, address,
                               controls=[thrustline.Control("craft", "mian")])
        batch = self.enterContext(thrustline.Batch(address, rooms=2))
        self.assertRaisesRegex(BadInput, r"\(2, 1\), not \(2,\)", batch.step, [0, 0])
        self.assertRaisesRegex(BadInput, r"actions\[1, 0\].*nan", batch.step, [[0], [nan]])
        self.assertRaisesRegex(BadInput, "no room 2", batch.reset, [thrustline.Reset(2, 0)])
        batch.reset([thrustline.Reset(0, 0, {"size": 1})])
        self.assertIn("size", batch.endings[0].reason)
        batch.reset([thrustline.Reset(0, 0)])
        self.assert_near(batch.step([[1], [0]], 60)[:, batch.columns.index("craft.velocity.z")], [5, 0])
