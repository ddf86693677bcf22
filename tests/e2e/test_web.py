"""HTTP and WebSocket, as docs/protocol.md has them, and what the server does with bad ones."""

import contextlib
import http.client
import socket

from harness import PATIENCE, SERVER, Case, craft, cube, space
from stranger import wire
from websocket import TEXT, WebSocket


class WebCase(Case):
    def serve(self, scene, *options):
        super().serve(scene, "--http", "127.0.0.1:0", *options)
        self.read_viewer_address()

    def read_viewer_address(self):
        line = self.server.stdout.readline()
        self.assertRegex(line, r"^viewer at http://127\.0\.0\.1:[1-9]\d*/\n$")
        self.url = line.split()[-1]
        self.host = self.url.split("/")[2]
        self.port = int(self.host.split(":")[1])

    def serve_with_key(self, scene):
        self.output(SERVER, "keygen", self.folder / "key")
        self.serve(scene, "--key", "key")

    def token(self, *options):
        return self.output(SERVER, "token", "--key", self.folder / "key", "--player", "ada", *options).strip()

    def dial(self):
        return self.enterContext(socket.create_connection(("127.0.0.1", self.port), PATIENCE))

    def socket(self, **options):
        opened = WebSocket(self.dial(), **{"host": self.host, **options})
        self.addCleanup(opened.stream.close)
        return opened

    def join(self, **hello):
        client = self.socket()
        client.hello(**hello)
        client.next("welcome")
        return client

    def get(self, path, method="GET", **headers):
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=PATIENCE)) as connection:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()


class Pages(WebCase):
    def test_the_page_and_its_scripts_are_served_whole(self):
        self.serve(space())
        status, headers, body = self.get("/?x=1")
        self.assertEqual((status, headers.get_content_type()), (200, "text/html"))
        self.assertIn(b"<canvas", body)
        library = (SERVER.parent / "../share/thrustline/viewer/three.js").read_bytes()
        self.assertEqual(self.get("/three.js")[2], library)
        self.assertEqual(self.get("/three.js", "HEAD")[1]["Content-Length"], str(len(library)))

    def test_nothing_else_is(self):
        self.serve(space())
        for path in ("/nothing", "/../scenes/pong.yaml", "/%2e%2e/scenes/pong.lua", "/socket"):
            self.assertIn(self.get(path)[0], (403, 404), path)
        self.assertEqual(self.get("/", "POST")[0], 405)

    def test_bad_options_are_refused(self):
        self.serve(space())
        serve = SERVER, "serve", "pong", "--listen", "127.0.0.1:0"
        self.assert_refused((*serve, "--http", self.host), 1, self.host, "in use")
        self.assert_refused((*serve, "--http", "0.0.0.0:0"), 2, "--open")
        self.assert_refused((*serve, "--http", "127.0.0.1:0", "--origin", "game.example"), 2, "game.example")
        self.assert_refused((*serve, "--origin", "https://game.example"), 2, "--http")


class Origins(WebCase):
    def test_only_the_servers_own_and_those_allowed_get_in(self):
        self.serve(space(), "--origin", "https://Game.example:443/")
        for origin, status in ((f"http://{self.host}", 101), ("https://game.example", 101), ("null", 403),
                               ("http://game.example", 403), ("https://game.example.evil.example", 403),
                               ("http://127.0.0.1:1", 403), ("http://" + "x" * 1000, 403)):
            self.assertEqual(self.socket(Origin=origin).status, status, origin)
        self.assertEqual(self.get("/thrustline.js", Origin="https://evil.example")[0], 403)
        self.assertEqual(self.get("/world.js", Origin="https://game.example")[1]["Access-Control-Allow-Origin"], "*")

    def test_a_name_that_was_pointed_at_the_server_passes_only_with_a_key(self):
        rebound = {"host": "evil.example:80", "Origin": "http://evil.example:80"}
        self.serve(space())
        self.assertEqual(self.socket(**rebound).status, 403)
        self.assertEqual(self.socket(host="localhost:80", Origin="http://localhost:80").status, 101)
        self.serve_with_key(space())
        self.assertEqual(self.socket(**rebound).status, 101)


class Sessions(WebCase):
    def test_a_socket_drives_the_world_that_udp_sees(self):
        self.serve(space(cube("box")))
        client = self.join()
        push = {"number": 1, "commands": [{"impulse": {"body": "box", "world": [200, 0, 0]}}]}
        action = wire.Input(actions=[{**push, "tick": client.next("snapshot").tick}]).SerializeToString()
        client.send_frame(b"\1" + action[:5], is_last=False)
        client.send_frame(action[5:], kind=0)
        while client.next("snapshot").receipt.action != 1:
            pass
        self.assert_near(self.body("box")["velocity"], [2, 0, 0])

    def test_a_stopping_server_says_so(self):
        self.serve(space())
        client = self.join()
        self.server.terminate()
        self.assertEqual(client.next("dismissal").cause, wire.Dismissal.SHUTDOWN)
        self.assertEqual(self.server.wait(), 0)

    def with_token(self, token, **hello):
        client = self.socket()
        client.show(token)
        client.hello(**hello)
        return client

    def test_tokens_give_names_and_roles(self):
        self.serve_with_key(space())
        token = self.token()
        welcome = self.with_token(token, name="bob").next("welcome")
        self.assertEqual((welcome.name, welcome.role), ("ada", 1))
        stranger = self.socket()
        stranger.hello()
        forged = self.token("--role", "operator").rpartition(".")[0] + "." + token.rpartition(".")[2]
        for client, cause in ((stranger, "NO_TOKEN"), (self.with_token(forged), "BAD_TOKEN"),
                              (self.with_token(token, role=2), "NOT_ALLOWED")):
            self.assertEqual(wire.Dismissal.Cause.Name(client.next("dismissal").cause), cause)
            self.assertEqual(client.close_code(), 1000)

    def test_a_slow_reader_loses_snapshots_and_then_catches_up(self):
        bodies = [cube(f"b{i}", position=[3 * i, 0, 0], velocity=[0, 1, 0]) for i in range(600)]
        self.serve(space(*bodies))
        client = self.join()
        last = client.next("snapshot").tick
        self.wait_until(lambda: self.states("state", "b0")[0]["tick"] > last + 150)
        while (tick := client.next("snapshot").tick) < last + 10:
            last = tick
            self.assertLess(tick, 1200, "no snapshot was dropped")


class BadInput(WebCase):
    def test_bad_frames_are_ignored_or_end_only_their_own_socket(self):
        self.serve(space())
        bystander, texter, hoarder = self.join(), self.join(), self.join()
        for nonsense in (b"", b"\x09abc", b"\0\xff\xff", b"\1\xff", b"\4"):
            bystander.send_frame(nonsense)
        texter.send_frame(b"hello", TEXT)
        hoarder.send_frame(bytes(8192), size=1 << 30)
        self.assertEqual((texter.close_code(), hoarder.close_code()), (1003, 1009))
        bystander.send(probe={})
        bystander.next("status")
        self.assertEqual(self.socket(path="/other").status, 404)

    def test_the_game_and_the_page_go_on_beside_bad_requests(self):
        self.serve(space())
        player = self.join()
        requests = (b"", b"GET / HTTP/1.1\r\nHo", b"GET /three.js HTTP/1.1\r\n\r\n" * 3, bytes(range(256)),
                    b"GET /" + b"a" * 40000, b"GET / HTTP/1.1\r\n" + b"Cookie: a\r\n" * 4000,
                    b"POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\nabc",
                    b"GET / HTTP/1.1\r\nContent-Length: 5\r\n\r\nab", b"CONNECT a:1 HTTP/1.1\r\n\r\n",
                    b"GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n",
                    b"GET /socket HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
        oldest = self.dial()
        for request in [*requests * 3, *[b"GET"] * 300]:
            with contextlib.suppress(ConnectionError):
                self.dial().sendall(request)
        self.assertEqual(self.get("/")[0], 200)
        self.assertEqual(oldest.recv(1), b"")
        player.send(probe={})
        ticks = player.next("status").ticks
        while player.next("snapshot").tick < ticks + 5:
            pass


class Pictures(WebCase):
    def test_the_workings_tell_of_thrust_forces_joints_and_energy(self):
        hinge = {"b": "door", "hinge": {"at": [10, 1, 0], "axis": [0, 0, 1]}}
        timeline = [{"tick": 0, "throttle": {"body": "craft", "thruster": "left", "value": 0.5}},
                    {"tick": 0, "force": {"body": "craft", "world": [0, 300, 0], "ticks": 100000}}]
        self.serve(space(craft(), cube("door", position=[10, 0, 0]), joints=[hinge], timeline=timeline))
        workings = self.join().ask(workings={}).workings
        (force, thrust), (link,) = workings.arrows, workings.links
        self.assert_near([*force.vector, force.level, force.local], [0, 300, 0, 3, False])
        self.assert_near([*thrust.at, *thrust.vector, thrust.level, thrust.local], [0.5, 0, 0, 0, 0, 250, 0.5, True])
        self.assertEqual((link.kind, link.a, link.b), ("hinge", 0, 2))
        self.assert_near([*link.at_a, *link.at_b, *link.axis], [10, 1, 0, 0, 1, 0, 0, 0, 1])
        self.assertGreater(workings.energy.kinetic, 0)

    def test_they_tell_nothing_of_hidden_bodies(self):
        timeline = [{"tick": 0, "throttle": {"body": "craft", "thruster": "left", "value": 1}},
                    {"tick": 0, "force": {"body": "craft", "world": [1, 0, 0], "ticks": 100000}}]
        self.serve(space(craft(group="red"), cube("load", position=[0, -3, 0]), groups=["red"], timeline=timeline,
                         joints=[{"a": "craft", "b": "load", "weld": {}}]))
        self.assertEqual(self.join(role=0).ask(workings={}).workings.ListFields(), [])
        self.assertEqual(len(self.join(role=2).ask(workings={}).workings.ListFields()), 3)

    def test_mistakes_in_keys_and_views_are_named(self):
        for keys, culprits in (({"keys": [{"press": ["W"], "send": "go"}]}, ("keys[0].press", "a to z")),
                               ({"keys": [{"press": ["w"]}]}, ("keys[0]", "thrusters")),
                               ({"keys": [{"press": ["w"], "thrusters": [{"name": "lef"}]}]}, ('"lef"', '"left"')),
                               ({"view": {"colors": [{"bodies": "*", "color": "red"}]}}, ("view.colors[0].color",)),
                               ({"view": {"eye": [1, 2]}}, ("view.eye",))):
            self.assert_refused((SERVER, "check", self.write(space(craft(), **keys))), 1, *culprits)
