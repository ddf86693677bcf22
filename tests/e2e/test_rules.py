"""Rules in the real programs: the same in two processes and across a save, and as the docs show them."""

import json
import re
import shlex

from harness import SERVER, SOURCE, Case, cube, run, space

# It leans on all that stock Lua leaves to addresses, the clock or the C library.
RESTLESS = """
function on.start() state.bag = {} end
function on.tick()
    state.bag["k" .. math.random(40)] = math.random(3) > 1 and math.random(4) or nil
    state.bag[math.random(9)] = math.random(3) > 1 and 1 or nil
    local items, mix = {}, #state.bag + #tostring(state)
    for key, rank in pairs(state.bag) do items[#items + 1] = {key = tostring(key), rank = rank} end
    for i = 1, 200 do items[#items + 1] = {key = tostring(i), rank = i % 3} end
    table.sort(items, function(a, b) return a.rank < b.rank end)
    for _, item in ipairs(items) do mix = math.sin(mix) + item.key:byte(-1) ^ 0.3 end
    room.impulse {body = "crate", world = {mix, math.log(mix), 0}}
end
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (SOURCE / "docs" / page).read_text(), re.M | re.S)


class Rules(Case):
    def lines(self, *words):
        return self.output(SERVER, "simulate", *words, "--every", 20).splitlines()

    def test_two_processes_and_a_restored_one_agree(self):
        scene = self.write(space(cube("crate"), rules={"source": RESTLESS}))
        whole = self.lines(scene, "--ticks", 200)
        self.assertNotIn("ending", json.loads(whole[-1]))
        self.assertEqual(self.lines(scene, "--ticks", 200), whole)
        self.lines(scene, "--ticks", 100, "--save", self.folder / "half")
        self.assertEqual(self.lines(scene, "--ticks", 100, "--restore", self.folder / "half"), whole[5:])
        self.assertNotEqual(self.lines(scene, "--ticks", 200, "--seed", 2)[-1], whole[-1])

    def test_a_save_after_a_command_in_a_pause_says_why_it_is_not_exact(self):
        source = "function on.start() room.pause() room.set {body = 'crate', mass = 2} end"
        scene = self.write(space(cube("crate"), rules={"source": source}))
        self.lines(scene, "--ticks", 2, "--save", self.folder / "still")
        restored = run(SERVER, "simulate", scene, "--ticks", 1, "--restore", self.folder / "still")
        self.assertIn("in a pause", restored.stderr)

    def test_a_script_is_read_as_an_editor_saves_it(self):
        (self.folder / "game.lua").write_bytes(b"\xef\xbb\xbf-- A game.\r\n\r\nfunction on.tik() end\r\n")
        scene = self.write(space(rules={"file": "game.lua"}))
        self.assert_refused([SERVER, "check", scene], 1, "game.lua:3: ", '"tick"')

    def test_the_references_scripts_load(self):
        scripts = [block for block in blocks("rules.md", "lua") if "function on." in block]
        self.assertTrue(scripts)
        for script in scripts:
            self.output(SERVER, "check", self.write(space(rules={"source": script})))


class Tutorial(Case):
    def setUp(self):
        super().setUp()
        for block in blocks("tutorial.md", "(?:yaml|lua)"):
            with open(self.folder / block.split()[1], "a") as file:
                file.write(block)
        *self.offline, self.online = [[shlex.split(line)[1:] for line in block.splitlines()]
                                      for block in blocks("tutorial.md", "console")]

    def test_its_match_has_the_result_that_it_shows(self):
        for words in sum(self.offline, []):
            output = self.output(SERVER, *words[1:], cwd=self.folder)
        result = json.loads(output.splitlines()[-1])["ending"]["result"]
        self.assertEqual(result, json.loads(blocks("tutorial.md", "json")[0]))

    def test_its_player_collects_a_coin(self):
        serve, watch, drive = self.online
        self.serve(serve[2])
        spectator = self.start(*self.command(*watch[1:]))
        self.wait_until(lambda: "spectator" in self.output(*self.command("players")))
        self.output(*self.command(*drive[1:]))
        self.assertTrue(any("collected" in line and "ann" in line for line in spectator.stdout))
