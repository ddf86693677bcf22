"""Aiming through a scene's potentials, and asking for its mechanisms and rides."""

import json
import math
import select

from harness import SERVER, Case, cube, rock, space

PLANET = {"point_mass": {"position": [0, 0, 0], "gm": 4000}}


class Aim(Case):
    def aim(self, *start, to, seconds):
        return self.states("aim", *start, "--to", *to, "--in", f"{seconds}s")[0]

    def fly(self, scene, body, seconds):
        """Where the body is after that time, in a simulation of the scene with the body added."""
        path = self.write({**scene, "rate": 60, "bodies": [body, *scene["bodies"]]})
        lines = self.output(SERVER, "simulate", path, "--ticks", 60 * seconds).splitlines()
        return json.loads(lines[-1])["bodies"][0]["position"]

    def test_in_plain_gravity_it_is_the_parabola(self):
        self.serve(space(rock(), gravity=[0, -10, 0]))
        flight = self.aim(0, 0, 0, to=[20, 0, -4], seconds=2)
        self.assert_near(flight["velocity"], [10, 10, -2], 1e-4)
        for point in flight["path"]:
            t = point["time"]
            self.assert_near(point["position"], [10 * t, 10 * t - 5 * t * t, -2 * t], 1e-4)
        self.assertEqual((flight["path"][0]["time"], flight["path"][-1]["time"]), (0, 2))
        table = self.output(*self.command("aim", 0, 0, 0, "--to", 20, 0, -4, "--in", "2s"))
        self.assertRegex(table, r"1\.000 +10\.000 +5\.000 +-2\.000")

    def test_a_body_launched_past_a_planet_arrives_within_a_centimeter(self):
        scene = space({**rock(), "position": [0, 0, 0]}, potentials=[PLANET])
        start, target = [-60, 10, 0], [50, 20, 5]
        self.serve(scene)
        flight = self.aim(*start, to=target, seconds=8)
        straight = [(b - a) / 8 for a, b in zip(start, target)]
        self.assertGreater(math.dist(flight["velocity"], straight), 1)
        arrival = self.fly(scene, cube("probe", position=start, velocity=flight["velocity"]), 8)
        self.assertLess(math.dist(arrival, target), 0.01)

    def test_a_carried_point_mass_is_where_its_body_is_now_and_ends_with_it(self):
        self.serve(space(rock(), potentials=[{"point_mass": {"body": "rock", "gm": 4000}}]))
        self.output(*self.command("set", "rock", "position=0,0,0"))
        velocity = self.aim(-60, 10, 0, to=[50, 20, 5], seconds=8)["velocity"]
        arrival = self.fly(space(potentials=[PLANET]), cube("probe", position=[-60, 10, 0], velocity=velocity), 8)
        self.assertLess(math.dist(arrival, [50, 20, 5]), 0.01)
        self.output(*self.command("remove", "rock"))
        self.assert_near(self.aim(0, 1, 0, to=[8, 1, 0], seconds=8)["velocity"], [1, 0, 0], 1e-5)

    def test_a_named_body_starts_at_its_center_of_mass_and_its_charge_counts(self):
        """The potential pulls 2 * 50 / 100 m/s^2 along -y. The body does not feel the point mass that it carries."""
        ion = cube("ion", charge=50, center_of_mass=[0.25, 0, 0], lock={"position": ["x", "y", "z"]},
                   rotation=[0, math.sqrt(0.5), 0, math.sqrt(0.5)])
        potentials = [{"expression": "E * y", "couples": "charge"}, {"point_mass": {"body": "ion", "gm": 100}}]
        self.serve(space(ion, parameters={"E": 2}, potentials=potentials))
        flight = self.aim("ion", to=[4, 0, -0.25], seconds=4)
        self.assert_near(flight["path"][0]["position"], [0, 0, -0.25], 1e-5)
        self.assert_near(flight["velocity"], [1, 2, 0], 1e-4)

    def test_it_says_why_there_is_no_flight(self):
        self.serve(space(rock(), potentials=[PLANET]))
        for words, status, culprit in [
            ("10 0 0 --to 1e7 0 0 --in 20ms", 1, "no path"),
            ("10 0 0 --to 20 0 0 --in 5h", 1, "100,000 ticks"),
            ("10 0 0 --to 1e300 0 0 --in 1s", 1, "out of range"),
            ("rokc --to 20 0 0 --in 1s", 1, '"rock"'),
            ("10 0 --to 20 0 0 --in 1s", 2, "X Y Z"),
            ("10 0 nan --to 20 0 0 --in 1s", 2, "nan"),
            ("10 0 0 --in 1s", 2, "--to"),
            ("10 0 0 --to 20 0 0", 2, "--in"),
        ]:
            with self.subTest(words):
                self.assert_refused(self.command("aim", *words.split()), status, culprit)


def sliders(*names):
    """Each is a cube of 100 kg that glides along x at 2 m/s."""
    mechanisms = [{"name": name, "coordinates": [{"name": "s", "rate": 2}],
                   "bodies": [{"body": f"car{i}", "position": ["s", "0", str(3 * i)]}]} for i, name in enumerate(names)]
    return space(*(cube(f"car{i}") for i in range(len(names))), rate=60, mechanisms=mechanisms)


class Mechanisms(Case):
    def names(self, *words):
        return [mechanism["name"] for mechanism in self.states("mechanisms", *words)[0]["mechanisms"]]

    def test_coordinates_rates_and_momenta_are_those_of_the_answers_tick(self):
        self.serve(sliders("near", "far"))
        line = self.states("mechanisms", "far")[0]
        (far,) = line["mechanisms"]
        (s,) = far["coordinates"]
        self.assertEqual((far["name"], s["name"], far["bodies"][0]["name"]), ("far", "s", "car1"))
        self.assert_near([s["value"], s["rate"], s["momentum"]], [2 * line["tick"] / 60, 2, 200], 1e-3)
        self.assertRegex(self.output(*self.command("mechanisms")), r"near +live +s +[\d.]+ +2\.0000 +200\.0000")

    def test_one_that_has_ended_is_not_listed(self):
        self.serve(sliders("near", "far"))
        self.assertEqual(self.names(), ["near", "far"])
        self.assert_refused(self.command("mechanisms", "naer"), 1, '"naer"', "near")
        self.output(*self.command("remove", "car0"))
        self.assertEqual(self.names(), ["far"])
        self.assert_refused(self.command("mechanisms", "near"), 1, '"near"')

    def test_a_long_list_comes_in_parts(self):
        names = [f"m{i:0200}" for i in range(1200)]
        self.serve(sliders(*names))
        first = self.names()
        self.assertLess(len(first), len(names))
        self.assertEqual(first + self.names("--skip", len(first)), names)

    def test_inspect_gives_a_bodys_mechanism(self):
        scene = sliders("near", "far")
        self.serve({**scene, "bodies": [*scene["bodies"], {**rock(), "position": [0, 50, 0]}]})
        far = self.states("inspect", "car1")[0]["mechanism"]
        self.assertEqual(far["name"], "far")
        self.assert_near([far["coordinates"][0]["momentum"]], [200])
        self.assertRegex(self.output(*self.command("inspect", "car1")), r"far +live +s +[\d.]+ +2\.0000 +200\.0000")
        self.assertNotIn("mechanism", self.states("inspect", "rock")[0])

    def test_a_singularity_event_names_its_mechanism(self):
        """The rail has no height past s = 1."""
        rail = {"name": "rail", "coordinates": [{"name": "s"}],
                "bodies": [{"body": "car", "position": ["s", "1e-9 * sqrt(1 - s)", "0"]}]}
        self.serve(space(cube("car"), rock(), mechanisms=[rail]))
        table = self.start(*self.command("events", "car"))
        table.stdout.readline()  # The heading comes once it has joined.
        lines = self.start(*self.command("events", "--json"))
        self.wait_until(lambda: self.has_joined(lines))
        self.output(*self.command("impulse", "car", 1000, 0, 0))
        self.assertEqual(table.stdout.readline().split()[1:], ["singularity", "car", "rail"])
        event = next(event for event in map(json.loads, lines.stdout) if event["kind"] == "singularity")
        self.assertEqual((event["a"], event["mechanism"]), ("car", "rail"))

    def has_joined(self, follower):
        """JSON has no heading, so this raises an event, and looks whether the follower has printed any."""
        sensor = {"motion": "kinematic", "position": [0, 50, 0], "shapes": [{"sphere": {"radius": 1}, "sensor": True}]}
        self.output(*self.command("spawn", json.dumps(sensor)))
        self.output(*self.command("spawn", json.dumps(cube("", position=[0, 50, 0]))))
        return select.select([follower.stdout], [], [], 0)[0]


class Landscapes(Case):
    def serve_sled(self, heightfield, **keys):
        ground = {"name": "ground", "motion": "static", "shapes": [{"heightfield": heightfield}]}
        self.serve({"gravity": [0, -10, 0], "bodies": [ground, cube("sled", position=[20, 0, 20], **keys)],
                    "landscapes": [{"ground": "ground", "vehicles": [{"body": "sled"}]}]})

    def test_inspect_gives_a_vehicles_ride(self):
        """The image is all white, so the ground is level and bears the weight."""
        (self.folder / "level.pgm").write_bytes(b"P5 40 40 255\n" + b"\xff" * 1600)
        self.serve_sled({"file": "level.pgm", "height_range": [0, 3]}, rotation=[0, math.sin(0.25), 0, math.cos(0.25)])
        self.assert_near(self.body("sled")["position"], [20, 3.5, 20])
        ride = self.states("inspect", "sled")[0]["body"]["ride"]
        self.assertTrue(ride["on_ground"])
        self.assert_near([ride["heading"], *ride["ground_force"]], [0.5, 0, 1000, 0])
        self.assertRegex(self.output(*self.command("inspect", "sled")), r"on the ground +0\.5000 +\S+ +1000\.00")
        self.assertNotIn("ride", self.states("inspect", "ground")[0]["body"])

    def test_a_vehicle_that_is_put_under_the_ground_rides_and_one_put_above_it_flies(self):
        self.serve_sled({"expression": "0", "columns": 40, "rows": 40})
        self.output(*self.command("set", "sled", "position=5,-9,7"))
        self.assert_near(self.body("sled")["position"], [5, 0.5, 7])
        self.output(*self.command("set", "sled", "position=5,9000,7"))
        self.assertFalse(self.states("inspect", "sled")[0]["body"]["ride"]["on_ground"])
        self.assert_refused(self.command("set", "sled", "motion=static"), 1, "sled", "landscape")
        self.output(*self.command("remove", "ground"))
        self.output(*self.command("set", "sled", "motion=static"))
