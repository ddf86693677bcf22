#!/usr/bin/env python3
"""`refit.py fit` rewrites the packed encoding's tables. `refit.py measure` tries them on scenes that it left out."""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scenes import SCENES, about, ball, box, capsule, floor, grid, pit, rock  # noqa: E402

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = ROOT / "build" / "tests" / "bin" / "packing"
TICKS = 720


def scatter(chance, size):
    return [chance.uniform(-size, size) for _ in range(3)]


def debris(seed, count, friction, restitution):
    """Mixed pieces on a floor, each of which is thrown now and then"""
    chance = random.Random(seed)
    places, width = grid(count, 2.5)
    bodies, timeline = [], []
    for n, (x, z) in enumerate(places):
        side = chance.uniform(0.3, 1)
        shape = chance.choice([box(side, side, side), box(1, 0.3, 0.6), box(0.5, side, 0.7), box(side, 0.5, side),
                               rock(chance, 0.5), chance.choice([ball(0.3), capsule(0.2, 0.5)])])
        bodies.append({"name": f"piece{n}", "position": [x, 0.55, z], "mass": 5,
                       "shapes": [{**shape, "friction": friction, "restitution": restitution}]})
        for tick in chance.sample(range(TICKS), chance.choice([0, 1, 1, 2, 3])):
            x, _, z = scatter(chance, chance.choice([3, 12]))
            timeline.append({"tick": tick, "impulse": {"body": f"piece{n}", "world": [x, chance.uniform(0, 40), z],
                                                       "at_local": scatter(chance, 0.05)}})
    walls = [{**wall, "shapes": [{**wall["shapes"][0], "friction": friction}]} for wall in pit(width + 6)]
    return {"bodies": walls + bodies, "timeline": sorted(timeline, key=lambda command: command["tick"])}


def rink(seed, count):
    """Crates that slide, spin and knock each other on ice"""
    chance = random.Random(seed)
    places, width = grid(count, 3)
    crates = [{"position": [x, 0.4, z], "velocity": [chance.gauss(0, 1.2), 0, chance.gauss(0, 1.2)],
               "rotation": about(chance.choice([[1, 0, 0], [0, 1, 0], [0, 0, 1]]), chance.randrange(4) * math.pi / 2),
               "angular_velocity": [0, chance.gauss(0, 2), 0],
               "shapes": [box(0.8, 0.8, 0.8, friction=chance.uniform(0.005, 0.06))]} for x, z in places]
    ice = floor(width + 100)
    ice["shapes"][0]["friction"] = 0.02
    return {"bodies": [ice, *crates]}


def squadron(seed, count, gravity):
    """Craft with two thrusters, whose pilots change the throttles every second or so"""
    chance = random.Random(seed)
    bodies, timeline = [], []
    for n, (x, z) in enumerate(grid(count, 25)[0]):
        force, drag = chance.uniform(300, 1500), chance.uniform(10, 60)
        thrusters = [{"name": name, "position": [side, 0, -1], "direction": [0, 0, 1], "max_force": force, "drag": drag}
                     for name, side in (("left", 0.5), ("right", -0.5))]
        tilt = chance.choice([[0, 1, 0], [0.6, 0.8, 0]])
        bodies.append({"name": f"craft{n}", "position": [x, chance.uniform(0, 100), z], "mass": 100,
                       "rotation": about(tilt, chance.uniform(0, 6)), "angular_damping": chance.uniform(0.5, 2),
                       "shapes": [box(2, 0.6, 3)], "thrusters": thrusters})
        for tick in range(chance.randrange(30), TICKS, chance.randrange(20, 120)):
            level = chance.uniform(0.2, 0.8)
            timeline += [{"tick": tick, "throttle": {"body": f"craft{n}", "thruster": name,
                                                     "value": level + chance.uniform(-0.15, 0.15)}}
                         for name in ("left", "right")]
    return {"gravity": [0, -gravity, 0], "bodies": bodies,
            "timeline": sorted(timeline, key=lambda command: command["tick"])}


def fitted():
    scales = {"stacks": 0.01, "heap": 0.015, "mixer": 0.02, "rally": 0.06, "rubble": 0.04, "ropes": 0.01,
              "flock": 0.006, "pendulums": 0.01}
    return {**{name: SCENES[name](scale) for name, scale in scales.items()},
            "gravel": debris(1, 250, 0.6, 0.2), "sleet": debris(2, 300, 0.08, 0), "rubber": debris(3, 50, 0.3, 0.6),
            "glaze": debris(9, 200, 0.02, 0.1), "planks": debris(10, 200, 0.25, 0),
            "rink": rink(4, 150), "space": squadron(5, 120, 0), "moon": squadron(6, 50, 1.6)}


def held_out():
    scenes = {"craft": squadron(7, 256, 0), "debris": debris(8, 256, 0.2, 0.1), "rocks": SCENES["rocks"](0.08)}
    return {**scenes, **{f"{name}-poses": {**scene, "replication": {"velocity_step": 0}}
                         for name, scene in scenes.items()}}


def run(arguments, scenes, shipped=()):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name + ".json") for name in scenes]
        for path, scene in zip(paths, scenes.values()):
            path.write_text(json.dumps(scene))
        return subprocess.check_output([PROGRAM, *arguments, *paths, *shipped], text=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["fit"]:
        tables = run(["fit"], fitted(), ["arena", "cliff", "crane", "helicopter", "orbit", "rocket", "track"])
        (ROOT / "proto" / "wire" / "packed" / "tables.inc").write_text(tables)
    elif sys.argv[1:2] == ["measure"] and len(sys.argv) in (2, 4):
        print(run(["measure", *(sys.argv[2:] or ["6", "64"])], held_out()), end="")
    else:
        sys.exit("usage: refit.py fit | measure [AGE BLOCK_SIZE]")
