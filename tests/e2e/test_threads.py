"""--threads reaches the physics, and all of a server's threads work side by side."""

import json
import os
import re
import struct
import unittest
from pathlib import Path

from harness import SERVER, SOURCE, cube, space
from test_web import WebCase


def wakings(process):
    """How often the threads other than the first have slept. A worker is woken only to take a part of a step."""
    others = [task for task in Path(f"/proc/{process.pid}/task").iterdir() if task.name != str(process.pid)]
    return sum(int(re.search(r"^voluntary_ctxt_switches:\s*(\d+)", (task / "status").read_text(), re.M)[1])
               for task in others)


class Threads(WebCase):
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "one core gets one thread")
    def test_a_second_thread_takes_part_in_the_steps(self):
        scene = space(*(cube(f"cube{i}", position=[3 * i, 0, 0], velocity=[0, 1, 0]) for i in range(2000)))
        server = self.start(SERVER, "serve", self.write(scene), "--listen", "127.0.0.1:0", "--threads", 2)
        self.assertIn("listening", server.stdout.readline())
        before = wakings(server)
        self.wait_until(lambda: wakings(server) > before + 30)
        self.stop(server)

    def test_rooms_load_step_and_are_written_side_by_side(self):
        self.serve(str(SOURCE / "server/scenes"), "--threads", 2, "--record", "runs/", "--checkpoints", "kept")
        scenes = "dogfight", "arena", "track", "hills", "double-pendulum", "landscape"
        creators = [self.start(*self.command("create", scene, "--room", scene)) for scene in scenes]
        self.assertEqual([creator.wait() for creator in creators], [0] * len(scenes))
        testers = [self.start(*self.command("load", "--json", "--quiet", "--room", room, "--clients", 3, "--for", "1h"))
                   for room in scenes[:3]]
        self.wait_until(lambda: "thrustline_players 12\n" in self.get("/metrics")[2].decode())
        page = self.socket()
        page.hello(room="hills")
        for room in scenes[3:]:
            self.output(*self.command("reset", room))
            self.output(*self.command("raycast", 0, 500, 0, 0, -1, 0, "--room", room))
            page.next("snapshot")
        for tester in testers:
            tester.terminate()
            self.assertEqual(json.loads(tester.communicate()[0])["clients"], 3)
        self.stop(self.server)
        recordings = list((self.folder / "runs").iterdir())
        self.assertEqual(len(recordings), len(scenes) + 3)
        for recording in recordings:
            self.output(SERVER, "replay", recording, "--threads", 2)

    def test_the_rooms_of_a_batch_run_their_rules_side_by_side(self):
        self.serve("dogfight", "--threads", 2)
        page = self.socket()
        page.hello(lobby=True)
        page.send(open_batch={"number": 1, "rooms": 32, "controls": [{"message": "fire"}], "bodies": ["red1"]})
        self.assertEqual(page.next("batch").layout.rooms, 32)
        for number in range(2, 6):
            page.send(step_batch={"number": number, "ticks": 30, "actions": struct.pack("<d", 1) * 32})
            state = page.next("batch")
            self.assertEqual((state.number, state.reason, len(state.values)), (number, "", 32 * 13 * 8))
