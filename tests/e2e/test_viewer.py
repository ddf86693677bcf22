"""The viewer and its client, in headless Chromium."""

import test_web
from browser import Browser
from harness import SERVER, craft, cube, space

MARKUP = "<img src=x onerror=alert(1)>"
CONNECT = "const {connect} = await import('/thrustline.js');"


class Viewer(test_web.WebCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        errors = self.browser.errors()
        self.browser.call("/actions", "DELETE")
        self.browser.call("/url", url="about:blank")
        self.assertEqual(errors, [])

    def wait_for(self, expression):
        self.wait_until(lambda: self.browser.run(f"return Boolean({expression})"))

    def wait_for_text(self, selector, text):
        self.wait_until(lambda: text in self.browser.text(selector))

    def open(self, settings=""):
        self.browser.open(f"{self.url}#{settings}")
        self.wait_for("window.viewer?.room?.isSettled")

    def take_seat(self, label, key):
        self.wait_until(lambda: self.browser.press_button(label))
        self.wait_for_text("#keys", key)

    def drawn_at(self, name):
        return self.browser.run("""const {bodies, world} = viewer.room;
                                   return bodies.figures.get(world.named(arguments[0])).position.toArray()""", name)

    def test_a_player_takes_a_seat_and_flies_and_fires(self):
        self.serve("dogfight")
        self.open("name=ada")
        self.take_seat("Join red", "ahead")
        (player,) = self.states("state")[0]["players"]
        self.assertEqual((player["name"], player["seat"]), ("ada", "red"))
        self.assert_near(self.drawn_at("red1"), [0, 0, -25])
        self.browser.key("w", True)
        self.wait_until(lambda: self.body("red1")["position"][2] > -23)
        self.wait_until(lambda: self.drawn_at("red1")[2] > -23)
        self.wait_for("viewer.room.workings.answers.at(-1).workings.arrows.length === 2")
        self.browser.run("viewer.client.addEventListener('message', ({detail}) => window.heard = detail.name)")
        self.browser.key(" ", True)
        self.wait_for("window.heard === 'shot'")
        self.browser.key("w", False)
        self.wait_for("viewer.room.workings.answers.at(-1).workings.arrows.length === 0")
        self.wait_for_text("#game", "health 100")
        self.wait_for("[...document.querySelectorAll('output')].every(output => output.value)")

    def test_a_click_shows_a_body_and_names_stay_text(self):
        self.serve(space(cube(MARKUP, position=[7, 8, 9]), description=MARKUP))
        self.open()
        self.browser.click(450, 250)
        self.wait_for_text("#body", f"{MARKUP}position7.008.009.00")
        self.browser.run(CONNECT + """const name = arguments[0], value = {json: JSON.stringify(name)};
                                      const client = await connect(location.href, {name});
                                      viewer.lobby.order({create: {room: "<b>"}});
                                      client.act({property: {name, value}}, {tell: {name, data: value}});""", MARKUP)
        for selector in ("#log", "#description"):
            self.wait_for_text(selector, MARKUP)
        self.wait_until(lambda: self.browser.text("#game").count(MARKUP) == 3)
        self.assertEqual(self.browser.run("return document.images.length"), 1)

    def test_a_token_lets_a_player_fly_in_lockstep_by_the_digits(self):
        self.output(SERVER, "keygen", self.folder / "key")
        self.serve(space(craft()), "--key", "key", "--lockstep", "1")
        self.browser.open(self.url)
        self.wait_for_text("#notice", "only clients with a token")
        self.open(f"token={self.token('--for', '10m')}")
        self.assertNotIn("token", self.browser.run("return location.href"))
        self.take_seat("Fly craft", "1left")
        self.wait_for_text("#game", "ada")
        self.browser.key("1", True)
        self.wait_until(lambda: self.drawn_at("craft")[2] > 0.1)

    def test_a_recording_pauses_and_seeks(self):
        self.serve(space(cube("box", velocity=[6, 0, 0])), "--record", "game.tlrec")
        self.wait_until(lambda: self.states("state")[0]["tick"] > 70)
        self.stop(self.server)
        self.server = self.start(SERVER, "replay", self.folder / "game.tlrec", "--http", "127.0.0.1:0")
        self.addCleanup(self.stop, self.server)
        self.server.stdout.readline()
        self.read_viewer_address()
        self.open()
        self.wait_for_text("#pause", "Play")  # It has reached its end.
        self.browser.run("const bar = document.querySelector('#seek'); bar.value = 30; bar.onchange({target: bar})")
        self.wait_for("viewer.room.world.tick === 30 && viewer.room.isSettled")
        self.assert_near(self.drawn_at("box"), [3, 0, 0])
        self.assertTrue(self.browser.press_button("0.5×"))
        self.wait_for("viewer.lobby.current.playback.speed === 0.5")
        self.assertTrue(self.browser.press_button("Play"))
        self.wait_until(lambda: self.drawn_at("box")[0] > 4)

    def test_the_client_mirrors_a_world_through_spawns_and_removals(self):
        self.serve(space(*(cube(f"b{i}", position=[3 * i, -1e6, 0], rotation=[1, -2, 3, i]) for i in range(200))))
        self.open()
        self.browser.run(CONNECT + """
            window.client = await connect(location.href);
            const points = {xyz: Array.from({length: 300}, (_, i) => Math.sin(i * i))};  // Too many for one Input.
            client.act({spawn: {body: {name: "rock", position: [0, 9, 0], shapes: [{hull: {points}}]}}});
            client.act({remove: {body: "b7"}}, {set: {body: "b150", position: [1, 2, -3]}});""")
        self.wait_for("client.world.state(201) && !client.world.named('b7') && client.world.state(151).position[2] < 0")
        self.wait_for("client.world.isComplete && client.world.named('rock')")
        mirror = self.browser.run("""const {world} = client;
            return Object.fromEntries([...world.descriptions].map(([id, {body}]) => [body.name, world.state(id)]))""")
        bodies = self.states("state")[0]["bodies"]
        self.assertEqual(set(mirror), {body["name"] for body in bodies})
        for body in bodies:
            for key in ("position", "rotation"):
                self.assert_near(mirror[body["name"]][key], body[key], 1e-3)
        self.assertEqual(self.browser.run("""const [{hash}] = client.world.descriptions.get(201).geometries;
                                             return (await client.geometry(hash)).hull.points.xyz.length"""), 300)

    def test_the_client_steps_after_more_actions_than_one_input_holds(self):
        self.serve(space(cube("box", mass=1)), "--lockstep", "1")
        self.open()
        self.browser.run(CONNECT + "window.client = await connect(location.href);")
        self.wait_for("client.world.isComplete")
        self.browser.run("""for (let i = 0; i < 60; i++) client.act({impulse: {body: "box", world: [1, 0, 0]}});
                            await client.step();""")
        self.assert_near(self.browser.run("return client.world.state(1).velocity"), [60, 0, 0], 1e-3)
