"""The installed tree, away from the checkout."""

import json

from harness import BUILD, SOURCE, Case


class Install(Case):
    def setUp(self):
        super().setUp()
        self.output("cmake", "--install", BUILD, "--prefix", self.folder / "first place")
        self.prefix = (self.folder / "first place").rename(self.folder / "moved since")
        self.scenes = self.prefix / "share/thrustline/scenes"

    def test_every_scene_is_installed_and_listed(self):
        listing = self.output(self.prefix / "bin/thrustlined", "scenes", cwd=self.folder)
        names = sorted(path.name for path in (SOURCE / "server/scenes").glob("*.yaml"))
        self.assertIn("helicopter.yaml", names)
        self.assertEqual(sorted(path.name for path in self.scenes.glob("*.yaml")), names)
        for name in names:
            self.assertIn(name.removesuffix(".yaml"), listing)

    def test_the_notice_of_the_lua_in_the_server_is_installed(self):
        self.assertIn("PUC-Rio", (self.prefix / "share/doc/thrustline/LICENSE.lua.txt").read_text(encoding="utf-8"))

    def test_scenes_come_from_the_installed_tree_even_through_a_link(self):
        (self.scenes / "helicopter.yaml").rename(self.scenes / "only-here.yaml")
        link = self.folder / "thrustlined"
        link.symlink_to(self.prefix / "bin/thrustlined")
        self.assertIn('"heli"', self.output(link, "simulate", "only-here", "--ticks", 1, cwd=self.folder))

    def test_the_installed_client_flies_on_the_installed_server(self):
        self.serve("helicopter", program=self.prefix / "bin/thrustlined")
        line = self.output(self.prefix / "bin/thrustline", "--server", self.address, "throttle", "heli", "left=1",
                           "right=1", "--for", "200ms", "--json", cwd=self.folder)
        self.assertGreater(json.loads(line)["bodies"][0]["velocity"][2], 0)
