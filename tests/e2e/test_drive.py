"""thrustline throttle, force and impulse. Expected values are Newton's, for the cube of 100 kg."""

import math
import signal
import subprocess

from harness import Case, craft, rock, run, space

FACING_X = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]  # A quarter turn about y: the body's z is the world's x.


class Drive(Case):
    def drive(self, words):
        """The body, as the command prints it at its end."""
        return self.states(*words.split())[-1]["bodies"][0]

    def start_pilot(self):
        pilot = self.start(*self.command("throttle", "craft", "left=0.1", "right=0.1", "--for", "1m", "--every", "1m"))
        self.assertTrue(pilot.stdout.readline())
        return pilot

    def test_equal_thrust_flies_straight_for_exactly_its_time(self):
        self.serve(space(craft()))
        for body in (self.drive("throttle craft left=1 right=1 --for 200ms"), self.body("craft")):
            self.assert_near(body["velocity"], [0, 0, 2])
            self.assert_near(body["angular_velocity"], [0, 0, 0])

    def test_more_thrust_on_the_right_turns_left(self):
        self.serve(space(craft()))
        self.assert_near(self.drive("throttle craft right=1 --for 100ms")["angular_velocity"], [0, 1.5, 0])

    def test_time_is_counted_in_the_scenes_ticks(self):
        self.serve(space(craft(), rate=20))
        self.assert_near(self.drive("force craft -1000 0 0 --for 200ms")["velocity"], [-2, 0, 0])
        self.assert_near(self.drive("force craft 1000 0 0 --for 1ms")["velocity"], [-1.5, 0, 0])

    def test_a_push_is_in_the_worlds_frame(self):
        self.serve(space(craft(position=[10, 0, 0], rotation=FACING_X)))
        body = self.drive("impulse craft 0 0 50 --at 9.5 0 0")
        self.assert_near(body["velocity"], [0, 0, 0.5])
        self.assert_near(body["angular_velocity"], [0, 1.5, 0])

    def test_a_local_push_is_in_the_bodys_frame(self):
        self.serve(space(craft(position=[10, 0, 0], rotation=FACING_X)))
        body = self.drive("impulse craft 0 0 50 --at -0.5 0 0 --local")
        self.assert_near(body["velocity"], [0.5, 0, 0])
        self.assert_near(body["angular_velocity"], [0, 1.5, 0])

    def test_the_last_line_shows_the_effect_even_when_snapshots_are_rare(self):
        self.serve(space(craft(), replication={"rate": 4}))
        self.assert_near(self.drive("force craft 0 1000 0 --for 100ms")["velocity"], [0, 1, 0])

    def test_a_wrong_command_is_refused_by_name_and_changes_nothing(self):
        self.serve(space(craft(), rock()))
        for words, *culprits in [
            ("throttle ghost left=1", "ghost"),
            ("throttle craft left=1 aft=1", "craft", "aft"),
            ("throttle craft right=1 left=7", "left", "7"),
            ("throttle craft left=-1", "left", "-1"),
            ("force rock 1 0 0", "rock", "static"),
            ("force craft 1e38 0 0", "force"),
            ("impulse rock 1 0 0", "rock", "static"),
            ("impulse craft 1 0 0 --at 0 1e9 0", "craft"),
        ]:
            with self.subTest(words):
                self.assert_refused(self.command(*words.split()), 1, *culprits)
        self.assertEqual(self.body("craft")["velocity"], [0, 0, 0])

    def test_a_refusal_is_harmless_to_a_terminal(self):
        self.serve(space(craft()))
        self.assert_refused(self.command("throttle", "craft", "\033[2J\n=1"), 1, "?[2J?")

    def test_a_held_body_is_free_once_its_pilot_is_interrupted(self):
        self.serve(space(craft()))
        for stop in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(stop.name):
                pilot = self.start_pilot()
                self.assert_refused(self.command("impulse", "craft", 0, 100, 0), 1, "craft")
                pilot.send_signal(stop)
                self.assertEqual(pilot.wait(), -stop)
                self.assert_near(self.drive("impulse craft 0 0 0")["velocity"][:2], [0, 0])

    def test_a_killed_pilots_throttles_are_released(self):
        self.serve(space(craft()))
        self.start_pilot().kill()
        self.wait_until(lambda: run(*self.command("impulse", "craft", 0, 0, 0)).returncode == 0)
        states = self.states("watch", "--for", "300ms")
        self.assertGreater(states[0]["bodies"][0]["velocity"][2], 0)
        self.assertEqual(states[-1]["bodies"][0]["velocity"], states[0]["bodies"][0]["velocity"])

    def test_a_force_that_the_server_cut_short_is_a_failure(self):
        self.serve(space(craft()))
        pilot = self.start(*self.command("force", "craft", 1, 0, 0, "--for", "1m", "--every", "1m"),
                           stderr=subprocess.PIPE)
        self.assertTrue(pilot.stdout.readline())
        pilot.send_signal(signal.SIGSTOP)
        stopped_at = self.states("state")[0]["time"]
        self.wait_until(lambda: self.states("state")[0]["time"] > stopped_at + 2)
        pilot.send_signal(signal.SIGCONT)
        self.assertIn("ended the force early", pilot.communicate()[1])
        self.assertEqual(pilot.returncode, 1)
