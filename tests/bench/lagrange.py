#!/usr/bin/env python3
"""Times potentials and mechanisms beside plain scenes, on one thread. Run it from the top, after ./dev build."""

import json
import resource
import subprocess
import tempfile

TICKS, RUNS = 600, 3


def ball(name, **keys):
    return {"name": name, "shapes": [{"sphere": {"radius": 0.1}}], **keys}


def dust(**keys):
    """10,000 free bodies that do not meet."""
    return {"bodies": [ball(f"speck{n}", position=[4 * (n % 100), 0, 4 * (n // 100)]) for n in range(10000)], **keys}


def double_pendulums():
    bodies, mechanisms = [], []
    for n in range(1000):
        x, z = 5 * (n % 40), str(2 * (n // 40))
        bodies += [ball(f"upper{n}"), ball(f"lower{n}")]
        mechanisms.append({
            "coordinates": [{"name": "a", "value": 1.6 + n / 2000}, {"name": "b", "value": 2}],
            "bodies": [{"body": f"upper{n}", "position": [f"{x} + sin(a)", "-cos(a)", z]},
                       {"body": f"lower{n}", "position": [f"{x} + sin(a) + sin(b)", "-cos(a) - cos(b)", z]}]})
    return {"bodies": bodies, "mechanisms": mechanisms}


def pyramids():
    """5,005 resting cubes, in 91 pyramids of ten rows."""
    ground = {"motion": "static", "position": [0, -2, 0], "shapes": [{"box": {"size": [400, 4, 400]}}]}
    cubes = [{"position": [14 * (n % 7) + 1.125 * (i + row / 2), row + 0.5, 4 * (n // 7)],
              "shapes": [{"box": {"size": [1, 1, 1]}}]}
             for n in range(91) for row in range(10) for i in range(10 - row)]
    return {"sleep": False, "bodies": [ground, *cubes]}


def cpu_seconds(path, ticks):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(["build/bin/thrustlined", "simulate", path, "--ticks", str(ticks), "--every", str(ticks),
                    "--threads", "1"], stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def step_milliseconds(scene):
    """The best run, less the best time to load and print."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        short, long = (min(cpu_seconds(file.name, ticks) for _ in range(RUNS)) for ticks in (1, TICKS))
    return 1000 * (long - short) / (TICKS - 1)


if __name__ == "__main__":
    ripples = [{"expression": "9.81 * y + 0.001 * sin(x) * cos(z)"}]
    for title, scene in (("10,000 free bodies in gravity", dust()),
                         ("The same in an expression", dust(gravity=[0, 0, 0], potentials=ripples)),
                         ("1,000 double pendulums", double_pendulums()),
                         ("5,005 cubes in pyramids", pyramids())):
        print(f"{title:32} {step_milliseconds(scene):6.2f} ms a step", flush=True)
