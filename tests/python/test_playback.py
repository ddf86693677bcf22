import subprocess
import time

import thrustline
from common import PATIENCE, Case


class Playback(Case):
    def test_a_client_steers_a_recording(self):
        file = self.folder / "run.tlrec"
        with thrustline.serve("pendulum", lockstep=1, record=file) as server, server.connect() as player:
            path = [player.world().positions.tolist() for _ in player.ticks(30)]

        command = [thrustline.server.PROGRAM, "replay", file, "--http", "127.0.0.1:0"]
        replay = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(replay.terminate)
        viewer = self.enterContext(thrustline.connect(replay.stdout.readline().split()[-1], timeout=PATIENCE))
        viewer.pause_room()
        room = viewer.set_room_speed(2)
        self.assertEqual((room.speed, room.first_tick, room.last_tick), (2, 0, 30))
        self.assertRaisesRegex(thrustline.Refused, "from 0 to 30", viewer.seek_room, 31)
        viewer.seek_room(17)
        deadline = time.monotonic() + PATIENCE
        while viewer.tick != 17 and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(viewer.world().positions.tolist(), path[17])
