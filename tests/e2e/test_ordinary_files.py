"""Files as people save them give the same result as clean ones, or a message that names the cause."""

import codecs
import contextlib
import csv
import json
import os
import sys
import tempfile
import textwrap
import unicodedata
from unittest import mock

from harness import BUILD, CLIENT, FLAGS, SERVER, Case, cube, run, space

NAME = "Zoë 東京 🚀"

# Each turns clean text into a file's bytes.
UTF_8 = {
    "clean": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}
UTF_16 = {
    "PowerShell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}

SCENE = f"""# It drifts at 1.5 m/s.
gravity: [0, 0, 0]
bodies:
  - name: {NAME}
    mass: 100
    velocity: [1.5, 0, 0]
    shapes:
      - sphere: {{radius: 0.5}}
"""
RULES = f"""#!/usr/bin/lua
-- It strikes the body to 2.5 m/s along z.
function on.start()
    room.impulse {{body = "{NAME}", world = {{0, 0, tonumber("2.5") * 100}}}}
    room.property {{name = "speed", value = 2.5 .. [[
 m/s]]}}
end
"""


class Files(Case):
    def setUp(self):
        super().setUp()
        self.folder /= f"Données de {NAME}"
        self.folder.mkdir()

    def save(self, name, data):
        (self.folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return self.folder / name

    @contextlib.contextmanager
    def saved(self, name, text, way):
        with self.subTest(way=way):
            yield self.save(name, (UTF_8 | UTF_16)[way](text))

    def after_a_second(self, scene, *options, **keys):
        lines = self.output(SERVER, "simulate", scene, "--ticks", 60, *options, **keys).splitlines()
        return json.loads(lines[-1])["bodies"][0]

    def game(self):
        self.save("règles.lua", RULES)
        return self.save("scène.yaml", SCENE + "rules: {file: règles.lua}\n")


class Scenes(Files):
    def test_line_ends_and_encodings_change_nothing(self):
        for way in UTF_8 | UTF_16:
            with self.saved("scène.yaml", SCENE, way) as path:
                body = self.after_a_second(path)
                self.assertEqual(body["name"], NAME)
                self.assert_near(body["position"], [1.5, 0, 0], 1e-5)

    def test_a_mistake_keeps_its_line(self):
        for way in UTF_8 | UTF_16:
            with self.saved("scène.yaml", SCENE.replace("mass", "mas"), way) as path:
                self.assert_refused((SERVER, "check", path), 1, f"{NAME}/scène.yaml:5: bodies[0].mas:")
        path = self.save("scène.yaml", SCENE.encode("cp1252", "replace"))
        self.assert_refused((SERVER, "check", path), 1, "scène.yaml:4:", "UTF-8")

    def test_json_is_read_as_python_and_javascript_write_it(self):
        user = {"link": "a/b", "words": [NAME, "one \u2028 two \u2029 three\x85four"], "none": None}
        scene = space(cube(NAME, velocity=[1.5, 1e-7, -0.0], user=user), rate=60.0, user=1e21)
        javascript = json.dumps(scene, ensure_ascii=False, separators=(",", ":")).replace("e-07", "e-7")
        for text in (json.dumps(scene), json.dumps(scene, indent="\t", sort_keys=True), javascript,
                     json.dumps(scene).replace("/", "\\/")):
            with self.subTest(text=text):
                rules = '"rules": {"source": "function on.start() room.finish {result = room.body(1).user} end"},'
                path = self.save("scène.json", text.replace("{", "{" + rules, 1))
                state = json.loads(self.output(SERVER, "simulate", path, "--ticks", 1).split("\n")[-2])
                self.assertEqual((state["bodies"][0]["name"], state["bodies"][0]["velocity"][0]), (NAME, 1.5))
                self.assertEqual(state["ending"]["result"]["words"], user["words"])

    def test_numbers_may_be_spelled_in_any_decimal_way(self):
        spellings = "0.5", ".5", "+0.5", "00.50", "5e-1", "5E-01", "0.05e+1", "5.e-1", "'0.5'", "1/2"
        bodies = "".join(f"- {{mass: 1, inertia: [1, 1, 1], velocity: [{word}, 0, 0]}}\n" for word in spellings)
        state = self.output(SERVER, "simulate", self.save("scène.yaml", "bodies:\n" + bodies), "--ticks", 0)
        self.assertEqual([body["velocity"][0] for body in json.loads(state)["bodies"]], [0.5] * len(spellings))

    def test_other_spellings_are_named(self):
        for word, cause in (("1,5", "decimal point"), ("1_000", "nothing between"), ("1\u202f000", "nothing between"),
                            ("1.000.000", "one point"), ("\u22125", "minus"), ("0x10", "a finite number"),
                            ("NaN", "a finite number"), ("Infinity", "a finite number"), ("null", "no value")):
            with self.subTest(word=word):
                path = self.save("scène.yaml", SCENE.replace("100", word))
                self.assert_refused((SERVER, "check", path), 1, "scène.yaml:5: bodies[0].mass:", cause)
        path = self.save("scène.yaml", SCENE.replace("0.5", "0,5"))
        self.assert_refused((SERVER, "check", path), 1, "scène.yaml:8:", "decimal point")


class Levels(Files):
    def test_a_floor_bears_a_ball_however_it_was_saved(self):
        floor = f"o {NAME}\nv -9 2.5 -9\nv -9. 25e-1 +9\n  v 9 .25E+1 9\nv\t9 2.50 -9\nf 1 2 3 4\n"
        scene = self.save("scène.json", json.dumps({"bodies": [
            {"position": [0, 3.1, 0], "shapes": [{"sphere": {"radius": 0.5}}]},
            {"motion": "static", "shapes": [{"mesh": {"file": f"{NAME}.OBJ", "nodes": NAME}}]}]}))
        for way in UTF_8:
            with self.saved(f"{NAME}.OBJ", floor, way):
                self.assert_near(self.after_a_second(scene)["position"], [0, 3, 0])
        for way in UTF_16:
            with self.saved(f"{NAME}.OBJ", floor, way):
                self.assert_refused((SERVER, "check", scene), 1, f"{NAME}.OBJ", "UTF-8")
        self.save(f"{NAME}.OBJ", floor.replace("2.5 ", "2,5 "))
        self.assert_refused((SERVER, "check", scene), 1, 'line 2: "2,5" is not a finite number')


class Scripts(Files):
    def test_rules_act_alike_and_restore_the_same_save(self):
        scene, saved = self.game(), self.folder / f"{NAME}.room"
        self.after_a_second(scene, "--save", saved)
        for way in UTF_8:
            with self.saved("règles.lua", RULES, way):
                self.assert_near(self.after_a_second(scene)["position"], [1.5, 0, 2.5], 1e-5)
                self.assert_near(self.after_a_second(scene, "--restore", saved)["position"], [3, 0, 5], 1e-5)

    def test_what_lua_cannot_read_is_named(self):
        scene = self.game()
        for data, causes in ((UTF_16["PowerShell"](RULES), ("UTF-16", "save it as UTF-8")),
                             (UTF_8["CR"](RULES).replace("ë".encode(), b"\xeb"), ("line 4 is not UTF-8",)),
                             (RULES.replace("room.impulse ", "room.impulse\xa0"), ("règles.lua:4:", "no-break")),
                             (RULES.replace('"speed"', "“speed”"), ("règles.lua:5:", "curly quotes"))):
            with self.subTest(causes=causes):
                path = self.save("règles.lua", data)
                self.assert_refused((SERVER, "check", scene), 1, *causes)
                self.assert_refused((CLIENT, "load", "--clients", 1, "--for", "1s", "--script", path), 1, *causes)

    def test_a_load_script_keeps_its_lines(self):
        for way in UTF_8:
            with self.saved("vol.lua", f"#!/usr/bin/lua\n-- A comment\nerror('{NAME}')\n", way) as path:
                self.assert_refused((CLIENT, "load", "--clients", 1, "--for", "1s", "--script", path), 1,
                                    f"vol.lua:3: {NAME}")

    def test_a_shell_script_runs_every_line(self):
        self.serve(space(cube(NAME)))
        script = f"# A comment\n\nstate '{NAME}' --json\nstate nobody\n"
        for way in UTF_8:
            with self.saved("script.txt", script, way) as path:
                with path.open() as lines:
                    done = run(*self.command("shell"), stdin=lines)
                self.assertEqual(json.loads(done.stdout)["bodies"][0]["name"], NAME)
                self.assertIn("stopped at line 4", done.stderr)
        for words in ("shell",), ("play", "--stdin"):
            with self.subTest(words=words), self.save("script.txt", UTF_16["PowerShell"](script)).open() as lines:
                self.assertIn("UTF-16", run(*self.command(*words), stdin=lines).stderr)

    def test_messages_come_from_lines_with_any_end_and_from_pythons_json(self):
        self.serve(space(rules={"source": """function on.message(player, name, data)
            state[name] = data
            if name == "text" then room.finish {result = state} end end"""}))
        with self.save("lines.txt", f"list {json.dumps([NAME])}\rtext {json.dumps(NAME)}\r").open() as lines:
            said = self.output(*self.command("play", "--stdin", "--json"), stdin=lines)
        self.assertEqual(json.loads(said.splitlines()[-1])["ending"]["result"], {"list": [NAME], "text": NAME})


class Secrets(Files):
    def test_keys_and_tokens_are_read_from_any_text_file(self):
        key = "0123456789abcdef" * 4 + "\n"
        self.serve(space(), "--key", self.save("clé", key))
        for way in UTF_8 | UTF_16:
            with self.saved("copie", key, way) as path:
                token = self.output(SERVER, "token", "--key", path, "--player", NAME, "--role", "operator")
                self.assertEqual(len(self.states("--token", token, "rooms")), 1)
        from_file = "bash", "-c", 'exec 2>&1; exec "$0" --server "$1" --token "$(tr -d "\\0" < "$2")" rooms'
        for way in UTF_8:
            with self.saved("jeton", token, way) as path:
                self.assertIn("\nmain ", self.output(*from_file, CLIENT, self.address, path))
        for way in UTF_16:
            with self.saved("jeton", token, way) as path:
                self.assertIn("UTF-16", run(*from_file, CLIENT, self.address, path).stdout)


def columns_of(text):
    return sum(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in text)


class Names(Files):
    def test_a_room_keeps_its_name_through_a_checkpoint_and_a_recording(self):
        self.save(f"{NAME}.yaml", SCENE)
        room = "🚀" * 40 + NAME
        options = "--checkpoints", self.folder / "états", "--record", f"{self.folder}/vidéos/"
        self.serve(str(self.folder), *options)
        self.output(*self.command("create", NAME, "--room", room))
        self.stop(self.server)
        [recording] = (self.folder / "vidéos").iterdir()
        self.assertIn(room, self.output(SERVER, "replay", recording, "--list"))
        rows = csv.DictReader(self.output(SERVER, "replay", recording, "--csv").splitlines())
        self.assertEqual({(row["name"], row["vx"]) for row in rows}, {(NAME, "1.5")})

        self.serve(str(self.folder), *options)
        self.assertEqual([(listed["name"], listed["scene"]) for listed in self.states("rooms")], [(room, NAME)])

    def test_a_tables_columns_line_up_in_the_c_locale(self):
        self.serve(space(cube(NAME), cube("plain", position=[5, 0, 0]), sleep=False))
        rows = self.output(*self.command("state"), env={**os.environ, "LC_ALL": "C"}).splitlines()[-2:]
        self.assertIn(NAME, rows[0])
        self.assertEqual(*(columns_of(row[:row.index("awake")]) for row in rows))


class Locales(Files):
    HALVES = {"comma": "0,5", "C": "0.5"}

    @classmethod
    def setUpClass(cls):
        """C's own rules, but for German numbers, which compile much faster than all of de_DE."""
        cls.locales = cls.enterClassContext(tempfile.TemporaryDirectory())
        numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
        run("localedef", "--force", f"{cls.locales}/comma", input=numbers, stdin=None)

    @contextlib.contextmanager
    def locale(self, name):
        with self.subTest(locale=name), mock.patch.dict(os.environ, LOCPATH=self.locales, LC_ALL=name):
            self.assertEqual(self.output("bash", "-c", "printf %.1f 5e-1"), self.HALVES[name])
            yield

    def test_both_programs_and_lua_keep_the_point(self):
        scene = self.game()
        for name in self.HALVES:
            with self.locale(name):
                self.assert_near(self.after_a_second(scene)["position"], [1.5, 0, 2.5], 1e-5)
                table = self.output(SERVER, "simulate", scene, "--ticks", 0, "--csv")
                self.assertIn(f',"{NAME}",0,0,0,0,0,0,1,1.5,', table)
                self.serve(str(scene))
                self.assertIn('"2.5 m/s"', self.output(*self.command("property", "speed", "--json")))
                self.assertRegex(self.output(*self.command("set", NAME, "velocity=0.25,0,0")), r" 0\.25 ")

    def test_the_library_and_python_keep_the_point_in_a_host_that_calls_setlocale(self):
        host = self.save("host.py", textwrap.dedent(f"""
            import json, locale, thrustline
            locale.setlocale(locale.LC_ALL, "")
            name = {NAME!r}
            thrustline.make_key("key")
            token = "\\ufeff" + thrustline.make_token("key", name, role="operator", claims={{name: 0.5}}, seconds=90.5)
            scene = {{"gravity": [0, 0, 0], "parameters": {{"half": 0}}, "potentials": [{{"expression": "0.5 * y"}}]}}
            with thrustline.serve(scene, key="key", lockstep=1, parameters={{"half": 0.5}}) as server:
                client = server.connect(token=token)
                client.spawn({{"name": name, "mass": 2.5, "velocity": [1.25, 0, 0],
                              "shapes": [{{"sphere": {{"radius": 0.5}}}}]}})
                client.set_property("mixed", [0.75, name])
                client.step()
                body = client.body(name)
                print(json.dumps([locale.str(0.5), client.player.name, body.velocity[0], client.properties["mixed"]]))
            """))
        environment = {"PYTHONPATH": str(BUILD / "python"), "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        if "address" in FLAGS:
            environment |= {"LD_PRELOAD": self.output("cc", "-print-file-name=libasan.so").strip(),
                            "ASAN_OPTIONS": "detect_leaks=0"}
        for name in self.HALVES:
            with self.locale(name):
                with tempfile.TemporaryDirectory() as folder:
                    said = self.output(sys.executable, "-B", host, env={**os.environ, **environment}, cwd=folder)
                self.assertEqual(json.loads(said), [self.HALVES[name], NAME, 1.25, [0.75, NAME]])
