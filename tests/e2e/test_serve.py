"""The server's start and end, and a client without one."""

import os
import signal
import socket
import subprocess

from harness import CLIENT, SERVER, Case, craft, space


class Serve(Case):
    def silent_address(self):
        """A port that is ours, and on which nothing ever answers."""
        holder = self.enterContext(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        holder.bind(("127.0.0.1", 0))
        return "{}:{}".format(*holder.getsockname())

    def test_a_signal_ends_the_server_cleanly_and_its_clients_are_told(self):
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(stop.name):
                self.serve(space(craft()))
                watcher = self.start(*self.command("watch", "--json"), stderr=subprocess.PIPE)
                self.assertTrue(watcher.stdout.readline())
                self.server.send_signal(stop)
                self.assertEqual(self.server.wait(), 0)
                self.assertIn(self.address, watcher.communicate()[1])
                self.assertEqual(watcher.returncode, 1)

    def test_a_second_signal_does_not_upset_the_farewell(self):
        server = self.start(SERVER, "serve", "helicopter", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
        self.address = server.stdout.readline().split()[-1]
        told, deaf = (self.start(*self.command("watch", "--json"), stderr=subprocess.PIPE) for _ in range(2))
        self.assertTrue(told.stdout.readline() and deaf.stdout.readline())
        deaf.send_signal(signal.SIGSTOP)  # The server waits for it to hang up.
        server.send_signal(signal.SIGINT)
        told.communicate()
        server.terminate()
        self.assertIn(server.wait(), (0, -signal.SIGTERM))  # The second, if it came when all was done.

    def test_a_recording_does_not_stand_in_for_a_closed_standard_output(self):
        recording = self.folder / "game.rec"
        server = self.start(SERVER, "serve", "helicopter", "--listen", "127.0.0.1:0", "--record", recording,
                            stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
        self.assertIn("ticks a second", server.stderr.readline())
        server.terminate()
        self.assertIn("cannot write the output", server.stderr.read())
        self.output(SERVER, "replay", recording)

    def test_the_server_names_its_simd_path(self):
        server = self.start(SERVER, "serve", "helicopter", "--listen", "127.0.0.1:0", "--simd", "baseline",
                            stderr=subprocess.PIPE)
        self.assertIn("baseline", server.stderr.readline())

    def test_a_busy_port_is_one_line(self):
        address = self.silent_address()
        self.assert_refused([SERVER, "serve", "helicopter", "--listen", address], 1, address, "in use")

    def test_an_absent_server_is_one_line(self):
        address = self.silent_address()
        self.assert_refused([CLIENT, "--server", address, "state"], 1, address)

    def test_listening_beyond_loopback_needs_open(self):
        # This address is reserved for documentation, so even a broken guard could not listen on it.
        self.assert_refused([SERVER, "serve", "helicopter", "--listen", "192.0.2.1:0"], 2, "192.0.2.1", "--open")

    def test_a_wrong_scene_is_named_by_file_and_line(self):
        scene = self.folder / "typo.yaml"
        scene.write_text("bodies:\n  - name: ball\n    mas: 1\n    shapes: [{sphere: {radius: 1}}]\n")
        for words in (["check"], ["simulate", "--ticks", 1], ["serve", "--listen", "127.0.0.1:0"]):
            with self.subTest(words[0]):
                self.assert_refused([SERVER, *words, scene], 1, f"{scene}:3:", "mas", '"mass"')
