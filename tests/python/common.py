"""Scenes and servers for the tests of the Python package."""

import json
import tempfile
import unittest
from pathlib import Path

import numpy as np

import thrustline

PATIENCE = 60  # Seconds. Only a failing test waits this long.

# 100 kg and 1 m a side, so its moment of inertia is 100 / 6 about any axis.
CRAFT = {"name": "craft", "mass": 100, "shapes": [{"box": {"size": [1, 1, 1]}}],
         "thrusters": [{"name": "main", "direction": [0, 0, 1], "max_force": 500, "gimbal": 1, "min_throttle": -1}]}
ROCK = {"name": "rock", "motion": "static", "position": [50, 0, 0], "shapes": [{"sphere": {"radius": 1}}]}
SPACE = {"gravity": [0, 0, 0], "bodies": [CRAFT, ROCK]}


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def serve(self, scene=SPACE, **options):
        self.server = self.enterContext(thrustline.serve(scene, **options))
        return self.server

    def connect(self, **options):
        return self.enterContext(self.server.connect(**{"timeout": PATIENCE, **options}))

    def play(self, scene=SPACE, lockstep=1, **options):
        self.serve(scene, lockstep=lockstep)
        return self.connect(**options)

    def with_rules(self, source, scene=SPACE):
        (self.folder / "rules.lua").write_text(source)
        path = self.folder / "game.json"
        path.write_text(json.dumps({**scene, "rules": {"file": "rules.lua"}}))
        return path

    def assert_near(self, got, want, tolerance=1e-4):
        np.testing.assert_allclose(got, want, rtol=0, atol=tolerance, equal_nan=False)


def balance(seen):
    """The cart-pole's feedback law, as its scene gives it, for rows of s, its rate, the lean and its rate."""
    return (seen @ [0.1, 0.23, 4, 0.8])[..., None]
