"""What both programs say before they touch a scene or a socket."""

import re

from harness import CLIENT, SERVER, SOURCE, Case, run

COMMANDS = {SERVER: ["serve", "simulate", "replay", "check", "scenes"],
            CLIENT: ["state", "watch", "throttle", "force", "impulse", "mechanisms", "aim", "raycast", "play",
                     "players", "send", "tell", "property", "give", "show", "kick", "finish", "rooms", "scenes",
                     "create", "pause", "resume", "reset", "close", "result"]}


class Usage(Case):
    def test_both_programs_have_the_same_version(self):
        versions = {re.match(rf"{program.name} (\d+\.\d+\.\d+)", self.output(program, "--version"))[1]
                    for program in COMMANDS}
        self.assertEqual(len(versions), 1)

    def test_help_lists_every_command_and_the_manual_every_option(self):
        for program, commands in COMMANDS.items():
            overview = self.output(program, "--help")
            manual = (SOURCE / "docs" / f"{program.name}.md").read_text(encoding="utf-8")
            for command in commands:
                with self.subTest(command):
                    self.assertIn(command, overview)
                    text = self.output(program, command, "--help")
                    self.assertRegex(text, rf"{program.name} .*{command}")
                    self.assertEqual([name for name in re.findall(r"--[a-z-]+", text) if name not in manual], [])

    def test_a_missing_or_unknown_command_is_bad_usage(self):
        for program in COMMANDS:
            self.assert_refused([program], 2, "command")
            self.assert_refused([program, "fly"], 2, '"fly"')
            self.assert_refused([program, "--frobnicate"], 2, "--frobnicate")

    def test_the_client_names_the_word_at_fault(self):
        self.serve("helicopter")
        for words, *culprits in [
            ("wacth", '"watch"'),
            ("state --jsn", "--jsn", "--json"),
            ("state --server 127.0.0.1", "127.0.0.1", "HOST:PORT"),
            ("state --server 127.0.0.1:70000", "70000"),
            ("watch --for 5", '"5"'),
            ("watch --every 0s", "--every", "0s"),
            ("throttle heli", "THRUSTER=VALUE"),
            ("throttle heli left", '"left"'),
            ("throttle heli left=nan", "left", "nan"),
            ("throttle heli left=0,5", "left", "0,5"),
            ("throttle heli left=1 left=0", "left", "twice"),
            ("force heli 1 2", "X Y Z"),
            ("force heli 1 2 inf", "force", "inf"),
            ("force heli 1 2 3 4", '"4"'),
            ("force heli 1 2 3 --at 1 2", "--at"),
            ("impulse heli 1 2 3 --for 1s", "--for"),
            ("state --role admin", '"admin"', "operator"),
            ("raycast 0 0 0 1 0 0 --tick -1", "--tick", "-1"),
            ("raycast 0 0 0 1 0 0 --tick 5 --seen-by ann", "--tick", "--seen-by"),
            ("send fire {at:[1", "{at:[1", "YAML"),
            ("tell hello --player ann --group red", "--player", "--group"),
            ("property score 1 --player ann --body heli", "--player", "--body"),
            ("create --set points", '"points"', "NAME=VALUE"),
            ("close one --room two", '"one"', '"two"'),
        ]:
            with self.subTest(words):
                self.assert_refused(self.command(*words.split()), 2, *culprits)

    def test_output_that_cannot_be_written_is_a_failure(self):
        self.serve("helicopter")
        for command in ([SERVER, "simulate", "helicopter", "--ticks", 1], self.command("watch", "--json")):
            with self.subTest(command), open("/dev/full", "w") as full:
                done = run(*command, stdout=full)
                self.assertEqual(done.returncode, 1)
                self.assertIn("No space left", done.stderr)
