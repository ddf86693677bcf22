"""--set, on each command that opens a scene."""

import json

from harness import SERVER, Case, cube, space

SCENE = space(cube("crate", position=["side", "height", 0]), parameters={"side": 1, "R": 1, "height": "2 * R"})


class Parameters(Case):
    def test_overrides_reach_what_depends_on_them(self):
        line = self.output(SERVER, "simulate", self.write(SCENE), "--ticks", 0, "--set", "R=3/2", "--set=side=-4")
        self.assertEqual(json.loads(line)["bodies"][0]["position"], [-4, 3, 0])

    def test_each_command_refuses_a_bad_override(self):
        for words in ["check"], ["simulate", "--ticks", 1], ["serve", "--listen", "127.0.0.1:0"]:
            command = [SERVER, *words, self.write(SCENE), "--set"]
            self.assert_refused([*command, "r=2"], 1, '"r"', "side, R, height")
            self.assert_refused([*command, "R=1/0"], 1, "parameters.R", "finite")
            for malformed in "R", "R=", "=2":
                self.assert_refused([*command, malformed], 2, "NAME=VALUE")

    def test_a_save_needs_the_values_that_it_was_made_with(self):
        command = [SERVER, "simulate", self.write(SCENE), "--ticks", 1]
        save = self.folder / "room.save"
        self.output(*command, "--set", "R=2", "--save", save)
        self.output(*command, "--set", "R=2", "--restore", save)
        self.assert_refused([*command, "--restore", save], 1, "different scene")
