"""Holds the product to the table in docs/limits.md, from which every figure here is read."""

import json
import math
import os
import re
import resource
import struct
import unittest
import zlib

import recording
from harness import CLIENT, FLAGS, SERVER, SOURCE, Case, cube, run, space

ROWS = re.findall(r"^\| (.*?) \| (?:About )?([\d,]*\d)", (SOURCE / "docs/limits.md").read_text(), re.M)
LIMITS = {name: int(figure.replace(",", "")) for name, figure in ROWS}
KIB, MIB = 1 << 10, 1 << 20
CPU_SECONDS, MEMORY = 10, 768 * MIB

BALL = {"sphere": {"radius": 1}}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if "-fsanitize" not in FLAGS:  # The sanitizers reserve terabytes of addresses.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def nested(depth):
    return [nested(depth - 1)] if depth else 1


def named(count, **keys):
    return [{"name": f"n{i}", **keys} for i in range(count)]


def scenery(*shapes):
    return space(*({"motion": "static", "shapes": [shape]} for shape in shapes))


def copies(count, *bodies, joints=()):
    return space(templates=[{"name": "t", "bodies": bodies, "joints": joints}],
                 instances=[{"template": "t", "grid": {"count": [count, 1, 1], "spacing": [3, 0, 0]}}])


def mechanism(count=1, **keys):
    placed = [{"body": f"b{i}", "position": ["n0", str(3 * i), "0"]} for i in range(count)]
    return space(*(cube(f"b{i}") for i in range(count)),
                 mechanisms=[{"coordinates": named(1), "bodies": placed, **keys}])


def game(statement, *bodies, **keys):
    return space(*bodies, rules={"source": f"function on.start() {statement} end", **keys})


def pyramid(corners):
    base = [[9 * math.cos(2 * math.pi * i / (corners - 1)), 0, 9 * math.sin(2 * math.pi * i / (corners - 1))]
            for i in range(corners - 1)]
    return scenery({"hull": {"points": [[0, 9, 0], *base]}})


# Each gives a scene with so much of what the row limits.
SCENES = {
    "Nesting of lists and mappings": lambda n: space(user=nested(n - 1)),
    "A name": lambda n: space(cube("n" * n)),
    "Parameters": lambda n: space(parameters={f"p{i}": i for i in range(n)}),
    "Layers": lambda n: space(layers=[f"n{i}" for i in range(n)]),
    "Visibility groups": lambda n: space(groups=[f"n{i}" for i in range(n)]),
    "Seats": lambda n: space(seats=named(n)),
    "The viewer's keys": lambda n: space(keys=[{"press": ["a"], "send": "fire"}] * n),
    "A body's shapes": lambda n: space(cube("a", shapes=[BALL] * n)),
    "A body's thrusters": lambda n: space(cube("a", thrusters=named(n, direction=[0, 1, 0], max_force=1))),
    "Running forces on a body":
        lambda n: game(f"for i = 1, {n} do room.force {{body = 'a', world = {{0, 1, 0}}}} end", cube("a")),
    "A hull's corners": pyramid,
    "An expression": lambda n: space(potentials=[{"expression": "x".rjust(n)}]),
    "Nesting of an expression": lambda n: space(rate="(" * n + "60" + ")" * n),
    "Potentials": lambda n: space(potentials=[{"expression": "x"}] * n),
    "A mechanism's coordinates": lambda n: mechanism(n, coordinates=named(n), bodies=[
        {"body": f"b{i}", "position": [f"n{i}", str(3 * i), "0"]} for i in range(n)]),
    "A mechanism's constraints": lambda n: mechanism(constraints=named(n, expression="n0 + 9", one_sided=True)),
    "A mechanism's bodies": mechanism,
    "Turns of a mechanism's body":
        lambda n: mechanism(bodies=[{"body": "b0", "turns": [{"axis": [0, 1, 0], "angle": "n0"}] * n}]),
    "Properties of a room, a player or a body":
        lambda n: game(f"for i = 1, {n} do room.property {{name = 'n' .. i, value = i}} end"),
    "A property": lambda n: game(f"room.property {{name = 'a', value = ('x'):rep({n - 2})}}"),
    "A message's data, or a result": lambda n: game(f"room.tell {{name = 'a', data = ('x'):rep({n - 2})}}"),
    "Nesting of data, results and properties":
        lambda n: game(f"local data = 1 for i = 1, {n} do data = {{data}} end room.tell {{name = 'a', data = data}}"),
}

# Here the limit itself is too dear to reach, or has no sharp edge. Each gives a scene that is past it.
LARGE_SCENES = {
    "A scene's `view`": lambda n: space(view={"colors": [{"bodies": "n" * 255, "color": "#000000"}] * (4 * n - 4)}),
    "Bodies": lambda n: copies(n // 2 + 1, cube("a"), cube("b")),
    "Joints": lambda n: copies(n // 100 + 1, cube("a"), joints=[{"b": "a", "weld": {}}] * 100),
    "All bodies together": lambda n: copies(n * 16, cube("a", shapes=[BALL] * 256, user="x" * 1000)),
    "A heightfield's samples":
        lambda n: scenery({"heightfield": {"expression": "x", "columns": n // 2 + 1, "rows": 2}}),
    "Terms of a mechanism or a potential": lambda _: mechanism(coordinates=named(32), bodies=[
        {"body": "b0", "position": ["*".join(f"sin(n{i % 32}+n{i * 7 % 31}*{i})" for i in range(800)), "0", "0"]}]),
    "Nesting of a script's blocks and expressions": lambda n: game("do " * n + "end " * n),
    "All of a room's properties": lambda n: game(
        f"for i = 1, {n} do room.property {{name = 'a', body = 'n' .. i - 1, value = ('x'):rep(1024)}} end",
        *named(n, motion="static"), instructions=10**7),
    "Messages told in a tick":
        lambda n: game(f"for i = 1, {n} do room.tell {{name = 'a', data = ('x'):rep(1024)}} end", instructions=10**7),
}


class Capped(Case):
    def assert_accepted(self, *command, **options):
        self.output(*command, preexec_fn=cap, **options)

    def assert_past(self, row, *command, **options):
        """The refusal names the row's figure, and comes within the caps."""
        done = run(*command, preexec_fn=cap, **options)
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertRegex(re.sub(r"(?<=\d),(?=\d)", "", done.stderr), rf"[ (]{LIMITS[row]}(?!\d)")
        return done.stderr

    def assert_edge(self, row, command_for):
        with self.subTest(row=row):
            self.assert_accepted(*command_for(LIMITS[row]))
            self.assert_past(row, *command_for(LIMITS[row] + 1))

    def check(self, scene):
        return SERVER, "check", self.write(scene)

    def save(self, name, data):
        (self.folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return self.folder / name

    def one_byte_past(self, row, name):
        """It takes no room on the disk."""
        os.truncate(self.save(name, ""), LIMITS[row] * MIB + 1)
        return self.folder / name


class Scenes(Capped):
    def test_the_limit_is_accepted_and_one_more_is_refused(self):
        for row, scene_with in SCENES.items():
            self.assert_edge(row, lambda count: self.check(scene_with(count)))

    def test_too_much_is_refused_before_it_is_built(self):
        for row, scene_past in LARGE_SCENES.items():
            with self.subTest(row=row):
                self.assert_past(row, *self.check(scene_past(LIMITS[row])))

    def test_grids_are_counted_together(self):
        scene = copies(LIMITS["Bodies"] // 2, cube("a"))
        scene["instances"] *= 3
        self.assertIn("instances[2].grid:", self.assert_past("Bodies", *self.check(scene)))

    def test_aliases_cannot_multiply_without_end(self):
        lines = ["user:", "- &a0 x", *(f"- &a{i + 1} [*a{i}, *a{i}]" for i in range(40))]
        self.assert_past("What aliases stand for", SERVER, "check", self.save("laughs.yaml", "\n".join(lines)))

    def test_a_scripts_running_forces_count_toward_its_memory(self):
        def pushing(count):
            push = f"for i = 1, {count} do room.force {{body = 'n' .. i % 9, world = {{0, 1, 0}}, ticks = 9}} end"
            return self.check(game(push, *(cube(f"n{i}") for i in range(9)), memory=1, instructions=10**7))
        self.assert_accepted(*pushing(MIB // 128))
        self.assert_refused(pushing(MIB // 128 + 1), 1, "more than 1 MiB", "forces", "rules.memory")


class Files(Capped):
    def test_a_large_file_is_refused_unread(self):
        level, script = "A level, a buffer or an image", "A script's file"
        saved = "A save, a checkpoint or a recording's chunk"
        for row, name, command in (
                ("A scene or timeline file", "scene.yaml", lambda path: (SERVER, "check", path)),
                (level, "level.obj", lambda path: self.check(scenery({"mesh": {"file": path.name}}))),
                (script, "rules.lua", lambda path: self.check(space(rules={"file": path.name}))),
                (saved, "saved.room", lambda path: (SERVER, "simulate", "pendulum", "--ticks", 1, "--restore", path))):
            with self.subTest(row=row):
                self.assertIn(name, self.assert_past(row, *command(self.one_byte_past(row, name))))

    def test_an_endless_file_is_read_only_up_to_the_limit(self):
        self.assert_past("A scene or timeline file", SERVER, "check", "/dev/zero")
        self.assert_past("A key file", SERVER, "token", "--player", "ada", "--key", "/dev/zero")
        self.assert_past("A script's file", CLIENT, "load", "--clients", 1, "--for", "1s", "--script", "/dev/zero")

    def test_nothing_waits_for_a_fifo_that_it_was_not_given_by_name(self):
        os.mkfifo(self.folder / "pipe.obj")
        os.mkfifo(self.folder / "pipe.yaml")
        self.assert_refused(self.check(scenery({"mesh": {"file": "pipe.obj"}})), 1, "not a regular file")
        self.assert_refused(self.check(space(rules={"file": "pipe.obj"})), 1, "not a regular file")
        self.serve(str(self.folder))
        self.assert_refused(self.command("create", "pipe"), 1, 'no scene "pipe"')

    def test_a_save_that_would_unpack_to_too_much_is_refused_by_its_header(self):
        row = "A save, a checkpoint or a recording's chunk"
        frame = struct.pack("<IBQ", 0xfd2fb528, 0xe0, LIMITS[row] * MIB + 1)  # zstd's, with a size of 8 bytes.
        header = b"\x89TLSAVE\r\n\x1a\n\0" + struct.pack("<IQQ", 1, len(frame), recording.checksum(frame))
        self.assert_past(row, SERVER, "simulate", "pendulum", "--ticks", 1, "--restore", self.save("a", header + frame))


class Levels(Capped):
    def mesh(self, name, data):
        return self.check(scenery({"mesh": {"file": self.save(name, data).name}}))

    def gltf(self, depth=1, corners=3, meshes=1):
        """Its positions are zeros, but for the second and the third."""
        self.save("level.bin", struct.pack("<2I6f", 1, 2, 1, 0, 0, 0, 0, 1))
        sparse = {"count": 2, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 1}}
        return self.mesh("level.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
            "buffers": [{"uri": "level.bin", "byteLength": 32}],
            "nodes": [*({"children": [i]} for i in range(1, depth)), {"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}] * meshes,
            "accessors": [{"componentType": 5126, "type": "VEC3", "count": corners, "sparse": sparse}],
            "bufferViews": [{"buffer": 0, "byteLength": 8}, {"buffer": 0, "byteOffset": 8, "byteLength": 24}]}))

    def image(self, columns, rows, pixels=b""):
        chunks = b"IHDR" + struct.pack(">IIB4x", columns, rows, 8), b"IDAT" + zlib.compress(pixels), b"IEND"
        self.save("map.png", b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))
        return {"heightfield": {"file": "map.png"}}

    def test_a_gltf_is_measured_before_it_is_unpacked(self):
        self.assert_edge("Nesting of a glTF's nodes", self.gltf)
        self.assert_past("Triangles", *self.gltf(corners=3 * (LIMITS["Triangles"] // 100 + 1), meshes=100))

    def test_an_objs_face_is_measured_before_it_is_split(self):
        row = "Corners of an OBJ face"
        self.assert_past(row, *self.mesh("level.obj", "v 0 0 0\nf" + " 1" * (LIMITS[row] + 1)))

    def test_an_image_is_measured_by_its_header(self):
        row = "A heightfield's samples"
        for side in math.isqrt(LIMITS[row]) + 1, 1000000:
            self.assert_past(row, *self.check(scenery(self.image(side, side))))

    def test_shapes_share_their_geometry_but_each_counts(self):
        row, field = "A scene's geometry from files and expressions", self.image(512, 512, bytes(513 * 512))
        self.assert_accepted(*self.check(scenery(*[field] * (MEMORY // MIB))))
        self.assert_past(row, *self.check(scenery(*[field] * (LIMITS[row] + 1))))

    def test_shapes_that_differ_share_nothing(self):
        """A ray from 9 m above (1, 1) meets a slope that rises by 4 m from each sample to the next, or a triangle."""
        slope = {"columns": 2, "rows": 2, "heights": [0, 4, 0, 4]}
        vertices = [[0, y, 0] for y in (1, 5)] + [[0, y, 9] for y in (1, 5)] + [[9, y, 0] for y in (1, 5)]
        scene = scenery(*({"heightfield": {**slope, "spacing": spacing}} for spacing in (2, 4)),
                        *({"mesh": {"vertices": vertices, "indices": corners}} for corners in ([0, 2, 4], [1, 3, 5])))
        for i, body in enumerate(scene["bodies"]):
            body["position"] = [20 * i, 0, 0]
        scene["rules"] = {"source": """function on.start() for i = 1, 4 do
            state[i] = room.ray {origin = {20 * i - 19, 9, 1}, direction = {0, -1, 0}}.distance end
            room.finish {result = state} end"""}
        state = json.loads(self.output(SERVER, "simulate", self.write(scene), "--ticks", 1).splitlines()[-1])
        self.assert_near(state["ending"]["result"], [7, 8, 8, 4])


class Programs(Capped):
    def test_options(self):
        scene, key = self.write(space(parameters={"a": 1})), self.save("key", "0" * 64)
        self.assert_edge("Uses of `--set`", lambda n: (SERVER, "check", scene, *["--set=a=1"] * n))
        token = SERVER, "token", "--key", key, "--player", "ada"
        self.assert_edge("A token's life", lambda n: (*token, "--for", f"{n}h"))
        self.assert_past("A token", *token, "--claims", json.dumps({"a": "x" * LIMITS["A token"]}))
        serve, load = (SERVER, "serve", scene, "--listen", "127.0.0.1:0"), (CLIENT, "load", "--for", "1s", "--clients")
        for row, command_for in (("Open rooms", lambda n: (*serve, "--max-rooms", n)),
                                 ("Players", lambda n: (*serve, "--max-players", n)),
                                 ("A server's keys", lambda n: (*serve, *["--key", key] * n)),
                                 ("Origins", lambda n: (*serve, *["--origin=https://example.com"] * n)),
                                 ("A load test's clients", lambda n: (*load, n)),
                                 ("Uses of `--set`", lambda n: (*load, 1, "--rooms", 1, *["--set=a=1"] * n)),
                                 ("A load test's requirements", lambda n: (*load, 1, *["--require=clients>0"] * n))):
            with self.subTest(row=row):
                self.assert_past(row, *command_for(LIMITS[row] + 1))

    def test_requests(self):
        self.serve(space(cube("a")))
        self.assert_edge("A room's name", lambda n: self.command("create", "scene", "--room", "n" * n))
        self.assert_past("A query or a request", *self.command("create", "n" * LIMITS["A query or a request"]))
        body = self.save("body.json", json.dumps(cube("b", user="x" * LIMITS["An enclosure"])))
        self.assert_past("An enclosure", *self.command("spawn", body))


# The rows that no test above reaches: the constant behind each, and the row's unit.
CONSTANTS = {
    "A file, once it is read": ("TL_DOCUMENT_MAX_MIB", 1),
    "Running forces in a world": ("TL_MAX_FORCES", 1),
    "A body's near neighbors": ("TL_MAX_NEIGHBORS", 1),
    "A hull's points": ("TL_MAX_HULL_POINTS", 1),
    "Lines that rules print in a tick": ("MAX_LOGS_A_TICK", 1),
    "Lines that a room gives the server's log": ("log_lines_a_second", 1),
    "Ended rooms that are remembered": ("TL_MAX_RECORDS", 1),
    "A batch's controls": ("TL_MAX_CONTROLS", 1),
    "A batch's columns": ("MAX_COLUMNS", 1),
    "Numbers into a batch's step": ("MAX_ACTIONS", 1),
    "Numbers out of a batch's step": ("MAX_VALUES", 1),
    "Ticks of a batch's step": ("MAX_TICKS", 1),
    "Results and reasons in a batch's state": ("MAX_ENDING_TEXT", KIB),
    "What waits for the disk, of recordings": ("MOST_BACKLOG", MIB),
    "What waits to be logged": ("TL_LOG_BACKLOG", MIB),
    "Connections of one token's player": ("MAX_CONNECTIONS", 1),
    "Connections that have not been admitted": ("TL_MAX_STRANGERS", 1),
    "A datagram": ("TL_MAX_DATAGRAM", 1),
    "A snapshot": ("TL_FEED_PARTS", 1),
    "`Hello`, `Input`": ("TL_MAX_PAYLOAD", 1),
    "A client's inputs": ("max_inputs", 1),
    "Commands in an action": ("TL_MAX_COMMANDS_AN_ACTION", 1),
    "A player's waiting actions": ("TL_MAX_WAITING_ACTIONS", 1),
    "A player's commands in a tick": ("TL_MAX_COMMANDS_A_TICK", 1),
    "A player's messages in a tick": ("TL_MAX_MESSAGES_A_TICK", 1),
    "Throttles and gimbals that a player has set": ("TL_MAX_SETTINGS", 1),
    "A client's answers in a tick": ("TL_MAX_ANSWERS_A_TICK", 1),
    "Bodies that an overlap lists": ("TL_MAX_FOUND", 1),
    "A list of mechanisms, rooms or scenes": ("MAX_LISTED_BYTES", KIB),
    "Enclosures, questions or fetches under way": ("TL_WINDOW_COUNT", 1),
    "Events that a client has not confirmed": ("MAX_EVENT_BACKLOG", KIB),
    "Messages that a client has not confirmed": ("MAX_NOTICE_BACKLOG", MIB),
    "HTTP connections": ("TL_MAX_REQUESTS", 1),
    "An HTTP request's head": ("MAX_HEAD", KIB),
    "A WebSocket message": ("TL_MAX_MESSAGE", KIB),
    "What waits to be sent on one WebSocket": ("MAX_QUEUED", MIB),
    "Inputs under way, in the library": ("MAX_ENTRIES", 1),
    "Bodies that a client predicts": ("TL_MAX_OWN_BODIES", 1),
    "Ticks of a flight that is aimed": ("TL_MAX_AIM_STEPS", 1),
    "A line of a shell's script": ("MAX_LINE", MIB),
    "A line for `play --stdin`": ("MAX_LINE", KIB),
    "Unread events, in Python": ("MAX_EVENTS", 1),
    "Instructions in one call of a load script": ("MAX_INSTRUCTIONS", 1),
    "Datagrams that `--delay` holds back": ("MAX_HELD", 1),
}


class Table(unittest.TestCase):
    def test_the_other_rows_have_the_values_in_the_code(self):
        code = "".join(path.read_text() for folder in ("proto", "server", "client-cli")
                       for path in (SOURCE / folder).rglob("*") if path.suffix in (".c", ".h", ".py"))
        defined = {(name, int(figure) << int(shift or 0))
                   for name, figure, shift in re.findall(r"\b(\w+) (?:= )?(\d[\d_]*)(?: << (\d+))?", code)}
        for row, (name, unit) in CONSTANTS.items():
            with self.subTest(row=row):
                self.assertTrue((name, LIMITS[row] * unit) in defined)
