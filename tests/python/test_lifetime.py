"""Servers and scripts that end, stall or are interrupted."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import thrustline
from common import PATIENCE, Case


def members(group):
    """The processes of a group that have not ended."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = path.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            found.append(path.parent.name)
    return found


class Lifetime(Case):
    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the condition never came true")
            time.sleep(0.02)

    def assert_interrupted(self, wait):
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            wait()

    def stall(self):
        os.killpg(self.server.process_group, signal.SIGSTOP)
        self.addCleanup(self.resume)

    def resume(self):
        os.killpg(self.server.process_group, signal.SIGCONT)

    def test_a_killed_script_leaves_no_server_and_no_file(self):
        code = "import thrustline; s = thrustline.serve('pong'); print(s.process_group, flush=True); input()"
        with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              env={**os.environ, "TMPDIR": str(self.folder)}) as script:
            group = int(script.stdout.readline())
            self.assertEqual(len(members(group)), 2)
            script.kill()
        self.wait_until(lambda: not members(group))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_server_lasts_as_long_as_its_client(self):
        server = thrustline.serve("helicopter", lockstep=1)
        group, client = server.process_group, server.connect()
        del server
        client.step()
        del client
        self.wait_until(lambda: not members(group))

    def test_a_forked_child_ends_neither_the_server_nor_the_connection(self):
        code = ("import os, sys, thrustline\n"
                "with thrustline.serve('pong', lockstep=1) as server, server.connect() as client:\n"
                "    os.wait() if os.fork() else sys.exit()\n"
                "    client.step(3); print(client.tick)")
        self.assertEqual(subprocess.check_output([sys.executable, "-c", code], timeout=PATIENCE), b"3\n")

    def test_a_server_that_shuts_down_says_so(self):
        client = self.play()
        self.server.close()
        with self.assertRaises(thrustline.Disconnected) as caught:
            client.step()
        self.assertEqual(caught.exception.cause, "shutdown")

    def test_a_server_that_vanishes_ends_the_wait(self):
        client = self.play()
        os.killpg(self.server.process_group, signal.SIGKILL)
        self.assertRaisesRegex(thrustline.Disconnected, self.server.address, client.step)

    def test_an_idle_script_stays_connected(self):
        client = self.play(lockstep=0)
        client.body("craft").throttle(main=1)
        self.wait_until(lambda: client.body("craft").velocity[2] > 1)

    def test_a_timeout_leaves_the_connection_usable(self):
        client = self.play(timeout=2)
        self.stall()
        self.assertRaises(thrustline.Timeout, client.room)
        self.resume()
        self.assertEqual(client.scenes(), ["scene"])

    def test_ctrl_c_interrupts_connecting(self):
        silent = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        silent.bind(("127.0.0.1", 0))
        self.assert_interrupted(lambda: thrustline.connect("%s:%d" % silent.getsockname(), connect_timeout=PATIENCE))

    def test_ctrl_c_interrupts_each_wait_and_the_script_can_go_on(self):
        client = self.play()
        batch = self.enterContext(thrustline.Batch(self.server.address))
        self.stall()
        for wait in client.step, client.rooms, client.body("craft").inspect, lambda: batch.step([[1]], 60):
            self.assert_interrupted(wait)
        self.resume()
        client.step()
        self.assertEqual(client.tick, 2)
        self.assert_near(batch.step([[1]], 60)[0, batch.columns.index("craft.velocity.z")], 10)
