"""Spawning, changing, querying and following a world from the command line."""

import json

from harness import Case, craft, cube, rock, space

BALL = "shapes.0.sphere.radius=0.5"


class Edits(Case):
    def test_a_watcher_sees_a_body_come_change_and_go(self):
        self.serve(space(rock()))
        watcher = self.start(*self.command("watch", "--json"))
        lines = (json.loads(line)["bodies"] for line in watcher.stdout)
        next(lines)
        self.assertEqual(self.states("spawn", "name=ball", BALL)[0]["bodies"], [{"id": 2, "name": "ball"}])
        next(bodies for bodies in lines if len(bodies) == 2)
        self.assert_near(self.states("set", "ball", "position=1,2,3")[0]["bodies"][0]["position"], [1, 2, 3])
        next(bodies for bodies in lines if bodies[1]["position"] == [1, 2, 3])
        self.output(*self.command("remove", "ball"))
        next(bodies for bodies in lines if len(bodies) == 1)

    def test_a_file_or_a_template_takes_further_keys(self):
        self.serve(space(templates=[{"name": "pair", "bodies": [cube("a"), cube("b", position=[2, 0, 0])]}]))
        path = self.folder / "cube.json"
        path.write_text(json.dumps(cube("cube", position=[9, 9, 9])))
        self.assertEqual(self.output(*self.command("spawn", path, "name=box")), "id  body\n 1  box\n")
        self.assert_near(self.body("box")["position"], [9, 9, 9])
        made = self.states("spawn", "--template", "pair", "name=p")[0]["bodies"]
        self.assertEqual([body["name"] for body in made], ["p", "p.b"])

    def test_faults_name_their_key(self):
        self.serve(space(craft()))
        path = self.folder / "bad.yaml"
        path.write_text("shapes: [{sphere: {radius: 1}}]\nmass: -1\n")
        self.assert_refused(self.command("spawn", path), 1, "bad.yaml:2: mass")
        self.assert_refused(self.command("spawn", "mas=1"), 2, "mas", '"mass"')
        self.assert_refused(self.command("set", "craft", "thrusters.aft.max_force=1"), 1, "aft")
        self.assert_refused(self.command("remove", "nobody"), 1, "nobody")

    def test_a_gimbal_turns_the_thrust(self):
        thruster = {"name": "main", "direction": [0, 0, 1], "max_force": 1000, "gimbal": 1}
        self.serve(space(cube("craft", thrusters=[thruster])))
        line = self.states("gimbal", "craft", "main", 3, 0, 4, "--throttle", 1, "--for", "500ms")[0]
        self.assert_near(line["bodies"][0]["velocity"], [3, 0, 4])


class Queries(Case):
    def test_casts_and_overlaps_find_the_rock(self):
        self.serve(space(rock()))
        hit = self.states("raycast", 0, 0, 0, 1, 0, 0)[0]["hit"]
        self.assert_near([hit["distance"], *hit["normal"]], [49, -1, 0, 0])
        self.assertNotIn("hit", self.states("raycast", 0, 0, 0, 1, 0, 0, "--ignore", "rock")[0])
        self.assert_near([self.states("shapecast", 0, 0, 0, 1, 0, 0, "sphere.radius=2")[0]["hit"]["distance"]], [47])
        found = self.states("overlap", 48, 0, 0, "box.size=4,4,4")[0]["overlap"]
        self.assertEqual(found, {"count": 1, "bodies": [{"id": 1, "name": "rock"}]})

    def test_inspect_reads_fuel_and_rays(self):
        self.serve(space(rock(), cube("craft", fuel=5, rays=[{"name": "nose", "direction": [1, 0, 0], "length": 80}])))
        body = self.states("inspect", "craft")[0]["body"]
        self.assert_near([body["fuel"], body["rays"][0]["distance"]], [5, 49])

    def test_events_give_a_contact_and_its_impulse(self):
        self.serve(space(rock()))
        follower = self.start(*self.command("events", "ball"))
        follower.stdout.readline()  # The heading comes once it has joined.
        keys = "name=ball mass=2 position=48,0,0 velocity=3,0,0 report_contacts=true".split()
        self.output(*self.command("spawn", BALL, *keys))
        _, kind, a, b, impulse = follower.stdout.readline().split()
        self.assertEqual((kind, a, b), ("contact_begin", "rock", "ball"))
        self.assert_near([float(impulse)], [6], 0.3)
