"""thrustline shell, from a script and on a terminal, and the completion of both programs in bash."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios

from harness import BUILD, PATIENCE, Case, craft, cube, run, space

WORLD = space(craft(), cube("old crate", position=[9, 0, 0]))


class Script(Case):
    def setUp(self):
        super().setUp()
        self.serve(WORLD)

    def script(self, text, *options):
        return run(*self.command("shell", *options), input=text, stdin=None)

    def lines(self, text, *options):
        done = self.script(text, *options)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_each_command_sees_its_own_input_through(self):
        lines = self.lines("impulse craft 0 0 100 --json\nthrottle craft left=1 right=1 --for 100ms --json\n"
                           "set craft velocity=0,0,0 --json\nforce craft 0 0 1000 --for 200ms --json\n")
        self.assert_near([line["bodies"][0]["velocity"][2] for line in lines], [1, 2, 0, 2])

    def test_a_script_as_windows_saves_it_with_quotes_comments_and_no_last_newline(self):
        lines = self.lines("\ufeff# A comment\r\n\r\nstate 'old crate' --json # here\r\nstate old\\ crate --json")
        self.assertEqual([line["bodies"][0]["name"] for line in lines], ["old crate"] * 2)

    def test_a_script_stops_at_its_first_failure_and_names_the_line(self):
        for line, status, culprit in (("state crafty", 1, '"craft"'), ("stat", 2, '"state"'), ("state 'a", 1, "quote"),
                                      ("step", 1, "lockstep"), ("spawn -", 1, "standard input"), ("load", 2, "load"),
                                      ("state --room other", 1, "its room"), ("state --radius 1", 1, "whole world")):
            done = self.script(f"sleep 1ms\n{line}\nstate\n")
            self.assertEqual((done.returncode, done.stdout), (status, ""), line)
            self.assertIn(culprit, done.stderr)
            self.assertIn("line 2", done.stderr)

    def test_the_command_after_a_reset_sees_the_new_world(self):
        lines = self.lines("impulse craft 0 0 100 --json\nreset\nstate craft --json\nquit\nnonsense\n")
        self.assert_near([line["bodies"][0]["velocity"][2] for line in lines], [1, 0])

    def test_a_shell_in_the_lobby_makes_a_lockstep_room_in_which_inputs_wait_for_step(self):
        room, = self.lines("create --room gym --lockstep 1 --step-timeout 2s --json\n", "--lobby")
        self.assertTrue(room["lockstep"])
        self.assertRegex(self.output(*self.command("rooms")), r"gym .* lockstep\n")
        before, stepped, after = self.lines("throttle craft left=1 right=1 --for 500ms\nstate craft --json\n"
                                            "step 60 --json\nstate craft --json\n", "--room", "gym")
        self.assertEqual(before["bodies"][0]["velocity"], [0, 0, 0])
        self.assertEqual(stepped["tick"], before["tick"] + 60)
        self.assert_near(after["bodies"][0]["velocity"], [0, 0, 5], 1e-4)
        self.assert_refused(self.command("create", "--step-timeout", "1s"), 2, "--lockstep")

    def test_the_seat_is_kept_between_commands_until_the_room_ends(self):
        self.serve("pong")
        first, second, _ = self.lines("players --json\nsleep 50ms\nplayers --json\nfinish --json\n# Done\n")
        self.assertTrue(first["players"][0]["seat"])
        self.assertEqual(first["players"], second["players"])

    def test_a_command_after_the_end_of_the_room_fails(self):
        done = self.script("close\nsleep 1m\nstate\n")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("room main", done.stderr)

    def test_ctrl_c_ends_a_script(self):
        shell = self.start(*self.command("shell"), stdin=subprocess.PIPE)
        print("state --json", file=shell.stdin, flush=True)
        shell.stdout.readline()
        shell.send_signal(signal.SIGINT)
        self.assertEqual(shell.wait(), -signal.SIGINT)


class Terminal(Case):
    def setUp(self):
        super().setUp()
        self.serve(WORLD)
        self.open()

    def open(self):
        self.terminal, inner = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        self.shell = self.start("setsid", "--ctty", *self.command("shell", "--name", "ada"), stdin=inner, stdout=inner,
                                stderr=inner, env={**os.environ, "HOME": str(self.folder), "TERM": "xterm"})
        os.close(inner)
        self.unread = b""
        self.expect("main> ")
        self.await_editor()

    def await_editor(self):
        """Until then, the terminal itself would echo the keys, and take Ctrl-D."""
        self.wait_until(lambda: not termios.tcgetattr(self.terminal)[3] & termios.ICANON)

    def expect(self, pattern):
        while not (found := re.search(pattern.encode(), self.unread, re.S)):
            self.assertTrue(select.select([self.terminal], [], [], PATIENCE)[0], self.unread)
            self.unread += os.read(self.terminal, 4096)
        self.unread = self.unread[found.end():]

    def type(self, keys, pattern=""):
        os.write(self.terminal, keys.encode())
        self.expect(pattern)
        if pattern.endswith("> "):
            self.await_editor()

    def test_tab_completes_commands_options_bodies_and_thrusters(self):
        self.type("thr\tcr\t\t", "left=  right=")
        self.type("r\t0.5 --fo\t50ms --js\t\n", '"name": "craft".*main> ')
        self.type("state o\t--json\n", '"name": "old crate".*main> ')
        self.type("state 'old c\t--json\n", '"name": "old crate".*main> ')

    def test_history_is_kept_for_the_next_shell(self):
        self.type("state craft --json\n", '"bodies".*main> ')
        self.type("\x04")
        self.assertEqual(self.shell.wait(), 0)
        self.open()
        self.type("\x1b[A\n", '"name": "craft"')

    def test_a_history_that_is_no_regular_file_is_left_alone(self):
        self.type("\x04")
        self.assertEqual(self.shell.wait(), 0)
        history = self.folder / ".thrustline_history"
        os.mkfifo(history)
        history.chmod(0o666)
        self.open()
        self.type("state craft --json\n", '"bodies".*main> ')
        self.assertEqual(history.stat().st_mode & 0o777, 0o666)

    def test_the_body_stays_held_while_the_prompt_waits(self):
        self.type("impulse craft 0 0 1\n", r"\n.*main> ")
        self.output(*self.command("watch", "--for", "1300ms"))  # The server lets go after a second's silence.
        self.assert_refused(self.command("impulse", "craft", 0, 0, 1), 1, "ada")
        self.type("release\n", r"\n.*main> ")
        self.output(*self.command("impulse", "craft", 0, 0, 1))

    def test_ctrl_c_ends_a_line_or_a_command_but_not_the_shell(self):
        self.type("nonsense", "nonsense")
        self.type("\x03", "main> ")
        self.type("force craft 0 0 1000 --for 1h --every 50ms --json\n", '"bodies"')
        self.type("\x03", "main> ")
        self.wait_until(lambda: self.body("craft")["velocity"] == self.body("craft")["velocity"])
        self.type("events\n", "details")
        self.type("\x03", "main> ")
        self.type("wrong\n", "unknown command.*main> ")
        self.assert_refused(self.command("impulse", "craft", 0, 0, 1), 1, "ada")
        self.type("quit\n")
        self.assertEqual(self.shell.wait(), 0)

    def test_the_shell_prints_the_result_when_its_room_finishes(self):
        self.output(*self.command("finish", "{winner: ada}"))
        self.expect("winner")
        self.assertEqual(self.shell.wait(), 0)

    def test_the_shell_ends_and_restores_the_terminal_when_the_server_goes(self):
        self.stop(self.server)
        self.expect(re.escape(self.address))
        self.assertEqual(self.shell.wait(), 1)
        self.assertTrue(termios.tcgetattr(self.terminal)[3] & termios.ICANON)


class Bash(Case):
    def setUp(self):
        super().setUp()
        self.output("cmake", "--install", BUILD, "--component", "programs", "--prefix", self.folder / "usr")

    def complete(self, line):
        program = line.split()[0]
        script = ('source "usr/share/bash-completion/completions/$1"; COMP_LINE=$2 COMP_POINT=${#2}; '
                  'read -ra rule < <(complete -p "$1"); "${rule[-2]}" "$1"; echo "${COMPREPLY[@]}"')
        return self.output("bash", "-c", script, "bash", program, line, cwd=self.folder,
                           env={**os.environ, "PATH": f"{self.folder}/usr/bin:{os.environ['PATH']}"}).split()

    def test_every_command_offers_the_options_of_its_help(self):
        for program in "thrustline", "thrustlined":
            commands = self.complete(f"{program} ")
            self.assertEqual(commands, re.findall(r"^  (\w+)", self.output(BUILD / "bin" / program, "--help"), re.M))
            for command in commands:
                listed = re.findall(r"^  (--\S+)", self.output(BUILD / "bin" / program, command, "--help"), re.M)
                self.assertEqual(self.complete(f"{program} {command} --"), listed)

    def test_values_are_passed_over_or_completed(self):
        (self.folder / "helium.yaml").touch()
        self.assertEqual(self.complete("thrustline --server 127.0.0.1:1 --room state thr"), ["throttle"])
        self.assertEqual(self.complete("thrustline state --role sp"), ["spectator"])
        self.assertEqual(self.complete("thrustline --server "), [])
        self.assertEqual(self.complete("thrustlined serve heli"), ["helicopter", "helium.yaml"])
