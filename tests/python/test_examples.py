import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import helicopter
import pong
import rocket
from common import PATIENCE, Case

SOURCE = Path(__file__).resolve().parents[2]


class Examples(Case):
    def output(self, *arguments):
        return subprocess.check_output([sys.executable, *arguments], text=True, timeout=PATIENCE, cwd=self.folder)

    def test_the_helicopter_reaches_each_waypoint(self):
        client = self.play("helicopter")
        for waypoint in [*helicopter.COURSE, (0, 5, -8), (-300, 5, 0)]:
            helicopter.fly_to(client, waypoint)
            self.assertLess(np.linalg.norm(client.body("heli").position - waypoint), 2)

    def test_the_rocket_lands_softly_from_where_its_timeline_would_miss(self):
        client = self.play("rocket")
        lander = client.body("lander")
        lander.set(position=(30, 80, -25), velocity=(2, -6, 1))
        client.settle()
        self.assertLess(rocket.land(client), 1)
        client.step(180)
        self.assert_near(lander.position[[0, 2]], [0, 0], 2)
        self.assert_near([lander.position[1], *lander.velocity], [1.6, 0, 0, 0], 0.05)
        self.assert_near(lander.to_world((0, 1, 0)), [0, 1, 0], 0.01)

    def test_the_pong_player_beats_one_that_follows_the_ball(self):
        self.serve("pong", lockstep=2, step_timeout=PATIENCE, seed=1, parameters={"points": 3})
        bot, rival = self.connect(name="bot"), self.connect(name="rival")
        with ThreadPoolExecutor() as pool:
            followed = pool.submit(pong.follow, rival)
            result = pong.play(bot)
            followed.result()
        self.assertEqual((result["winner"], sorted(result["score"].values())), ("bot", [0, 3]))

    def test_each_runs_as_a_program(self):
        for module, words in (helicopter, "reached (0, 5, 0)"), (rocket, "touched down"), (pong, "winner"):
            self.assertIn(words, self.output(module.__file__))

    def test_the_bot_of_the_readme_balances_the_pole(self):
        (code,) = re.findall(r"```python\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)
        self.assertLessEqual(len(code.splitlines()), 10)
        self.assertRegex(self.output("-c", code), r"^The pole stands after 10 s, at -?0\.00\d rad")
