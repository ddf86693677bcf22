"""--threads reaches the physics."""

import os
import re
import unittest
from pathlib import Path

from harness import SERVER, Case, cube, space


def wakings(process):
    """How often the threads other than the first have slept. A worker is woken only to take a part of a step."""
    others = [task for task in Path(f"/proc/{process.pid}/task").iterdir() if task.name != str(process.pid)]
    return sum(int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", (task / "status").read_text(), re.M)[1])
               for task in others)


class Threads(Case):
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "one core gets one thread")
    def test_a_second_thread_takes_part_in_the_steps(self):
        scene = space(*(cube(f"cube{i}", position=[3 * i, 0, 0], velocity=[0, 1, 0]) for i in range(2000)))
        server = self.start(SERVER, "serve", self.write(scene), "--listen", "127.0.0.1:0", "--threads", 2)
        self.assertIn("listening", server.stdout.readline())
        before = wakings(server)
        self.wait_until(lambda: wakings(server) > before + 30)
        self.stop(server)
