#!/usr/bin/env python3
"""The benchmarks' scenes. `scenes.py NAME [SCALE]` prints one as JSON, with SCALE times its usual bodies."""

import json
import math
import random
import sys


def box(x, y, z, **keys):
    return {"box": {"size": [x, y, z]}, **keys}


def ball(radius, **keys):
    return {"sphere": {"radius": radius}, **keys}


def capsule(radius, length, **keys):
    return {"capsule": {"radius": radius, "length": length}, **keys}


def about(axis, angle):
    return [part * math.sin(angle / 2) for part in axis] + [math.cos(angle / 2)]


def fixed(position, shape):
    return {"motion": "static", "position": position, "shapes": [shape]}


def floor(width):
    return fixed([0, -1, 0], box(width, 2, width))


def pit(width):
    edge = width / 2 + 1
    return [floor(width + 4), *(fixed([x, 25, 0], box(2, 50, width + 4)) for x in (-edge, edge)),
            *(fixed([0, 25, z], box(width + 4, 50, 2)) for z in (-edge, edge))]


def grid(count, spacing):
    """Places (x, z) on a square around the origin, and the square's width."""
    side = math.ceil(math.sqrt(count))
    places = [(spacing * (n % side - (side - 1) / 2), spacing * (n // side - (side - 1) / 2)) for n in range(count)]
    return places, side * spacing


def poured(count, layers, shapes):
    """Bodies that fall into a pit in layers, and the pit's width."""
    chance = random.Random(1)
    places, width = grid(round(count / layers), 1.4)
    return [{"position": [x + chance.uniform(-0.1, 0.1), 1.5 + 1.4 * layer, z + chance.uniform(-0.1, 0.1)],
             "rotation": about([0.6, 0, 0.8], chance.uniform(0, 6)), "shapes": [chance.choice(shapes)]}
            for layer in range(layers) for x, z in places], width


def rock(chance, radius):
    directions = [[chance.gauss(0, 1) for _ in range(3)] for _ in range(chance.randint(10, 24))]
    return {"hull": {"points": [[round(radius * part / math.hypot(*way), 3) for part in way] for way in directions]}}


PIECES = [ball(0.45), capsule(0.25, 0.6), box(0.7, 0.6, 0.7)]


def stacks(scale):
    """4,950 crates at rest, in walls that narrow to the top"""
    places, width = grid(round(110 * scale), 12)
    crates = [{"position": [x + 1.1 * (i + row / 2 - 4), row + 0.5, z], "shapes": [box(1, 1, 1)]}
              for x, z in places for row in range(9) for i in range(9 - row)]
    return {"sleep": False, "bodies": [floor(width), *crates]}


def heap(scale):
    """5,000 balls, capsules and boxes poured into a pit"""
    bodies, width = poured(5000 * scale, 16, PIECES)
    return {"sleep": False, "bodies": pit(width) + bodies}


def mixer(scale):
    """3,000 of them, which a paddle never lets settle"""
    bodies, width = poured(3000 * scale, 10, PIECES)
    paddle = {"motion": "kinematic", "position": [0, 0.45, 0], "angular_velocity": [0, 10 / width, 0],
              "shapes": [box(width - 2, 0.8, 0.6), box(0.6, 0.8, width - 2)]}
    return {"bodies": [*pit(width), paddle, *bodies]}


def rocks(scale):
    """3,000 hulls of 10 to 24 corners poured into a pit"""
    chance = random.Random(2)
    bodies, width = poured(3000 * scale, 12, [rock(chance, 0.58) for _ in range(16)])
    return {"sleep": False, "bodies": pit(width) + bodies}


def hills(width, spacing):
    side = math.ceil(width / spacing) + 1
    heights = [round(1.5 * math.sin(0.11 * spacing * i) * math.cos(0.09 * spacing * j) +
                     0.2 * math.sin(0.7 * spacing * (i + j)), 3) for j in range(side) for i in range(side)]
    return fixed([-width / 2, 0, -width / 2],
                 {"heightfield": {"columns": side, "rows": side, "spacing": spacing, "heights": heights}})


def rally(scale):
    """1,000 sleds of four shapes each, driven in circles over a heightfield"""
    chance = random.Random(3)
    places, width = grid(round(1000 * scale), 8)
    runners = [capsule(0.15, 2, position=[x, -0.4, 0], rotation=about([1, 0, 0], math.pi / 2), friction=0.1)
               for x in (-0.8, 0.8)]
    shapes = [box(1.6, 0.4, 2.4), ball(0.4, position=[0, 0.4, 0.3]), *runners]
    sleds = [{"position": [x, 3, z], "rotation": about([0, 1, 0], chance.uniform(0, 6)), "mass": 200, "shapes": shapes,
              "angular_damping": 1,
              "thrusters": [{"name": name, "position": [side, -0.2, -1.2], "direction": [0, 0, 1], "max_force": 700,
                             "drag": 40, "throttle": chance.uniform(0.6, 1)}
                            for name, side in (("left", 0.6), ("right", -0.6))]} for x, z in places]
    return {"bodies": [hills(width + 200, 2), *sleds]}


def rubble(scale):
    """2,000 rocks and boxes that tumble down onto a heightfield"""
    chance = random.Random(4)
    shapes = [rock(chance, 0.7) for _ in range(12)] + [box(1, 0.6, 0.8)] * 4
    places, width = grid(round(1000 * scale), 2.5)
    return {"sleep": False, "bodies": [hills(width + 40, 1), *(
        {"position": [x, y, z], "velocity": [chance.uniform(-3, 3), 0, chance.uniform(-3, 3)],
         "shapes": [chance.choice(shapes)]} for y in (4, 8) for x, z in places)]}


def ropes(scale):
    """200 swinging ropes of 24 links"""
    places, width = grid(round(200 * scale), 21)
    bodies, joints = [floor(width)], []
    for rope, (x, z) in enumerate(places):
        for i in range(24):
            name = f"rope{rope}-{i}"
            bodies.append({"name": name, "position": [x + 0.4 * i + 0.2, 12, z],
                           "velocity": [0, 0, i * (rope % 7) / 40],
                           "rotation": about([0, 0, 1], math.pi / 2), "shapes": [capsule(0.08, 0.24)]})
            above = {"a": f"rope{rope}-{i - 1}"} if i else {}
            joints.append({**above, "b": name, "ball": {"at": [x + 0.4 * i, 12, z]}})
    return {"sleep": False, "bodies": bodies, "joints": joints}


def flock(scale):
    """10,000 craft under thrust in open space"""
    chance = random.Random(5)
    places, _ = grid(round(500 * scale), 30)
    return {"gravity": [0, 0, 0], "bodies": [
        {"position": [x, 30 * level, z], "rotation": about([0.6, 0.8, 0], chance.uniform(0, 6)), "mass": 1000,
         "velocity": [round(chance.uniform(-20, 20), 2) for _ in range(3)], "shapes": [box(2, 1, 3)],
         "thrusters": [{"name": "main", "position": [round(chance.uniform(-0.03, 0.03), 3), 0, -1.5],
                        "direction": [0, 0, 1], "max_force": 4000, "throttle": 1}]}
        for level in range(20) for x, z in places]}


def sleepers(scale):
    """1,000 pieces in a mixer, beside 100,000 crates that fall asleep"""
    scene = mixer(1 / 3)
    places, width = grid(round(100000 * scale), 2)
    scene["bodies"] += [fixed([width / 2 + 30, -1, 0], box(width + 2, 2, width + 2)),
                        *({"position": [x + width / 2 + 30, 0.5, z], "shapes": [box(1, 1, 1)]} for x, z in places)]
    return scene


def dust(scale):
    """10,000 free bodies in gravity"""
    return {"bodies": [{"position": [x, 0, z], "shapes": [ball(0.1)]} for x, z in grid(round(10000 * scale), 4)[0]]}


def field(scale):
    """The same in the potential of an expression"""
    return {**dust(scale), "gravity": [0, 0, 0], "potentials": [{"expression": "9.81 * y + 0.001 * sin(x) * cos(z)"}]}


def pendulums(scale):
    """1,000 double pendulums, as mechanisms"""
    bodies, mechanisms = [], []
    for n, (x, z) in enumerate(grid(round(1000 * scale), 5)[0]):
        bodies += [{"name": f"{part}{n}", "shapes": [ball(0.1)]} for part in ("upper", "lower")]
        mechanisms.append({
            "coordinates": [{"name": "a", "value": 1.6 + n % 1000 / 2000}, {"name": "b", "value": 2}],
            "bodies": [{"body": f"upper{n}", "position": [f"{x} + sin(a)", "-cos(a)", str(z)]},
                       {"body": f"lower{n}", "position": [f"{x} + sin(a) + sin(b)", "-cos(a) - cos(b)", str(z)]}]})
    return {"bodies": bodies, "mechanisms": mechanisms}


SCENES = {scene.__name__: scene
          for scene in (stacks, heap, mixer, rocks, rally, rubble, ropes, flock, sleepers, dust, field, pendulums)}

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in SCENES:
        sys.exit(f"usage: scenes.py {'|'.join(SCENES)} [SCALE]")
    json.dump(SCENES[sys.argv[1]](float(sys.argv[2]) if len(sys.argv) == 3 else 1), sys.stdout)
