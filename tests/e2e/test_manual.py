"""The manual's links lead somewhere, its options are the programs', and its examples run."""

import re
import shutil
import unittest

from harness import CLIENT, SERVER, SOURCE, Case, craft, cube, run

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)


def blocks(page, heading=None):
    """The language and text of each code block, in the page or in one of its sections."""
    text = (SOURCE / page).read_text()
    return FENCED.findall(text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", FENCED.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options_by_command(program):
    commands = re.findall(r"^  ([a-z]+)  ", run(program, "--help").stdout, re.M)
    return {command: set(re.findall(r"^  (--[a-z-]+)", run(program, command, "--help").stdout, re.M))
            for command in commands}


class Text(unittest.TestCase):
    def test_links_lead_to_a_file_and_a_heading(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCED.sub("", page.read_text())):
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_every_page_can_be_reached_from_the_readme(self):
        linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
        self.assertEqual({page.name for page in PAGES[1:]} - linked, set())

    def test_the_manual_has_the_programs_commands_and_options_and_no_others(self):
        manual = "\n".join(page.read_text() for page in PAGES)
        for program in SERVER, CLIENT:
            commands = options_by_command(program)
            self.assertGreater(len(commands), 5)
            for command, options in commands.items():
                with self.subTest(program=program.name, command=command):
                    uses = re.findall(rf"\b{program.name} {command}\b([^`\n$]*)", manual)
                    self.assertTrue(uses)
                    self.assertEqual(set(re.findall(r"--[a-z][a-z-]*", " ".join(uses))) - options, set())
                    self.assertEqual(options - set(re.findall(r"--[a-z][a-z-]*", manual)), set())


class Examples(Case):
    def run_examples(self, page, heading=None):
        """As they are written, but for a moment only, and against this test's server."""
        lines = [line.removeprefix("$ ") for _, text in blocks(page, heading) for line in text.splitlines()
                 if re.match(r"(\$ )?thrustlined? ", line)]
        self.assertTrue(lines)
        script = re.sub(r"--(for|every) \d+m?s", r"--\1 100ms", "\n".join(lines))
        server = f"--server {self.address}" if hasattr(self, "address") else ""
        programs = f'thrustline() {{ "{CLIENT}" {server} "$@"; }}\nthrustlined() {{ "{SERVER}" "$@"; }}\n'
        with self.subTest(page=page, heading=heading):
            self.output("bash", "-ec", programs + script, cwd=self.folder)

    def test_whole_scenes_pass_the_check(self):
        scenes = [(page.name, text) for page in PAGES for language, text in blocks(page)
                  if language == "yaml" and "shapes:" in text and re.search(r"^(bodies|templates):", text, re.M)
                  and "file:" not in text]
        self.assertGreater(len(scenes), 8)
        for page, text in scenes:
            with self.subTest(page=page, text=text[:60]):
                (self.folder / "scene.yaml").write_text(text)
                self.output(SERVER, "check", self.folder / "scene.yaml")

    def test_the_readme_flies_its_helicopter(self):
        (self.folder / "heli.yaml").write_text(blocks("README.md", "A scene and a flight")[0][1])
        self.serve("heli.yaml")
        self.run_examples("README.md", "A scene and a flight")

    def test_the_client_drives_changes_and_asks(self):
        shutil.copy(self.write(cube("drone", position=[0, 20, 0])), self.folder / "drone.yaml")
        self.serve({"bodies": [{**craft(), "name": "heli"}, cube("probe", position=[-60, 10, 0])],
                    "templates": [{"name": "crate", "bodies": [cube("box")]}]})
        for heading in "Driving", "Changing the world", "Queries", "Aiming":
            self.run_examples("docs/thrustline.md", heading)

    def test_the_sled_rides_and_the_moon_is_aimed(self):
        for scene, heading in ("landscape", "A landscape"), ("orbit", "Aiming"):
            self.serve(scene)
            self.run_examples("docs/lagrange.md", heading)

    def test_the_pendulum_swings_and_the_crane_is_saved(self):
        self.run_examples("docs/lagrange.md", "A pendulum")
        self.run_examples("docs/saves.md")
