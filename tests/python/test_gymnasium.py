import re
import warnings
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence

import thrustline
from common import Case, balance
from thrustline.gym import Env, VectorEnv

NAME = "thrustline/CartPole-v0"


class Gymnasium(Case):
    def closing(self, env):
        self.addCleanup(env.close)
        return env

    def test_the_cart_pole_passes_check_env_without_a_warning(self):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            check_env(self.closing(gymnasium.make(NAME)).unwrapped)

    def test_other_scenes_pass_check_env(self):
        for scene in "helicopter", "rocket", "pong", "dogfight", "orbit":
            with self.subTest(scene):
                check_env(self.closing(Env(scene, frame_skip=2)), skip_render_check=True)

    def test_a_balanced_episode_earns_500(self):
        env = self.closing(gymnasium.make(NAME))
        seen, _ = env.reset(seed=3, options={"parameters": {"start": 0.1}})
        self.assert_near(seen, [0, 0, 0.1, 0])
        total, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            seen, reward, terminated, truncated, _ = env.step(balance(seen))
            total += reward
        self.assertEqual((total, terminated), (500, False))

    def test_the_vector_environment_matches_gymnasiums_own(self):
        ours = self.closing(gymnasium.make_vec(NAME, 3))
        theirs = self.closing(gymnasium.make_vec(NAME, 3, vectorization_mode="sync"))
        self.assertIsInstance(ours, VectorEnv)
        self.assertEqual((ours.observation_space, ours.action_space), (theirs.observation_space, theirs.action_space))
        self.assertTrue(data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True))
        ends = 0
        for actions in np.random.default_rng(0).uniform(-1, 1, (200, 3, 1)):
            step = ours.step(actions)
            self.assertTrue(data_equivalence(step, theirs.step(actions), exact=True))
            ends += step[2].sum()
        self.assertGreater(ends, 3)

    def test_bad_input(self):
        env = self.closing(Env(thrustline.CART_POLE))
        self.assertRaisesRegex(thrustline.BadInput, "call reset", env.step, [0])
        self.assertRaisesRegex(thrustline.BadInput, "parameters", env.reset, options={"parameter": {}})
        env.reset()
        self.assertRaisesRegex(thrustline.BadInput, "nan", env.step, [np.nan])
        self.assertRaisesRegex(thrustline.BadInput, r"\(1,\), not \(2,\)", env.step, [0, 0])

    def test_the_examples_of_the_manual_run(self):
        manual = (Path(__file__).resolve().parents[2] / "docs/python.md").read_text()
        examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        self.assertTrue(examples)
        for code in examples:
            exec(code, {})
