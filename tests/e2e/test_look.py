"""thrustline state and watch."""

import contextlib
import fcntl
import os
import pty
import re
import signal
import struct
import subprocess
import termios

from harness import Case, craft, cube, rock, space

CURSOR_HOME = "\033[H"


class Look(Case):
    def test_state_is_the_whole_world_in_the_scenes_order(self):
        self.serve(space(rock(), craft(position=[1, 2, 3]), cube("直升机", position=[9, 0, 0])))
        [state] = self.states("state")
        self.assertEqual(list(state), ["tick", "time", "bodies", "players"])
        self.assertAlmostEqual(state["time"], state["tick"] / 60)
        self.assertEqual([body["name"] for body in state["bodies"]], ["rock", "craft", "直升机"])
        self.assert_near(state["bodies"][1]["position"], [1, 2, 3])

    def test_state_is_a_table_for_people(self):
        self.serve(space(rock(), craft(position=[1, 2, 3])))
        summary, *table = self.output(*self.command("state")).splitlines()
        self.assertRegex(summary, r"^tick \d+, [\d.]+ s, 2 bodies$")
        self.assertEqual(len({len(line) for line in table}), 1)
        self.assertEqual(table[2].split()[:3], ["rock", "static", "50.00"])
        self.assertEqual(table[3].split()[:5], ["craft", "awake", "1.00", "2.00", "3.00"])

    def test_names_choose_the_bodies(self):
        self.serve(space(rock(), craft()))
        self.assertEqual([body["name"] for body in self.states("state", "craft")[0]["bodies"]], ["craft"])
        for command in ("state", "watch"):
            self.assert_refused(self.command(command, "carft"), 1, '"carft"', '"craft"')

    def test_each_line_of_watch_is_the_world_at_its_tick(self):
        self.serve(space(craft(velocity=[3, 0, 0])))
        states = self.states("watch", "--for", "1s")
        ticks = [state["tick"] for state in states]
        self.assertGreater(len(ticks), 1)
        self.assertEqual(ticks, sorted(set(ticks)))
        for state in states:
            self.assert_near(state["bodies"][0]["position"], [3 * state["time"], 0, 0])

    def test_every_thins_the_lines(self):
        self.serve(space(craft(velocity=[3, 0, 0])))
        ticks = [state["tick"] for state in self.states("watch", "--for", "1s", "--every", "250ms")]
        periods = [(tick - ticks[0]) // 15 for tick in ticks]
        self.assertGreater(len(periods), 1)
        self.assertEqual(periods, sorted(set(periods)))

    def test_watch_into_a_pipe_is_one_plain_table(self):
        self.serve(space(craft()))
        watcher = self.start(*self.command("watch", "--every", "50ms"))
        lines = [watcher.stdout.readline() for _ in range(5)]
        self.assertEqual([line.split()[1] for line in lines], ["position", "body", "craft", "craft", "craft"])
        self.assertNotIn("\033", "".join(lines))

    def test_watch_redraws_within_the_terminal(self):
        self.serve(space(*[cube(f"crate{n}", position=[2 * n, 0, 0]) for n in range(30)]))
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 10, 60, 0, 0))
        watcher = self.start(*self.command("watch"), stdout=terminal, env={**os.environ, "TERM": "xterm"})
        os.close(terminal)
        drawn = b""
        while drawn.count(CURSOR_HOME.encode()) < 3:
            drawn += os.read(screen, 4096)
        watcher.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):  # How a terminal reports that its last writer has gone.
            while os.read(screen, 4096):
                pass
        self.assertEqual(watcher.wait(), 0)

        for frame in drawn.decode(errors="replace").split(CURSOR_HOME)[1:3]:
            lines = re.sub(r"\033\[[JK]", "", frame).split("\r\n")
            self.assertEqual(len(lines), 10)
            self.assertLess(max(map(len, lines)), 60)
            self.assertIn("6 of 30 bodies", lines[0])

    def test_watch_ends_quietly_when_its_reader_does(self):
        self.serve(space(craft(velocity=[3, 0, 0])))
        watcher = self.start(*self.command("watch", "--json"), stderr=subprocess.PIPE)
        self.assertTrue(watcher.stdout.readline())
        watcher.stdout.close()
        self.assertEqual((watcher.stderr.read(), watcher.wait()), ("", -signal.SIGPIPE))
