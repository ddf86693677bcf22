#!/usr/bin/env python3
"""Flies `heli` through a course of waypoints. Give the HOST:PORT of a server of `helicopter`, or it starts its own."""

import math
import sys

import numpy as np

import thrustline

COURSE = [(0, 5, 40), (40, 5, 60), (60, 5, 0), (0, 5, 0)]
REACH = 2  # m, within which a waypoint counts.


def fly_to(client: thrustline.Client, waypoint: tuple[float, float, float]) -> None:
    heli = client.body("heli")
    for _ in client.ticks(seconds=60):
        offset = waypoint - heli.position
        if np.linalg.norm(offset) < REACH:
            return
        # It can push only along its nose. So it points that where it needs a push, which also cancels a slide.
        wanted_velocity = offset * min(0.5, 12 / float(np.linalg.norm(offset)))
        left, _, ahead = heli.to_local(wanted_velocity - 0.5 * heli.velocity)
        turn = np.clip(2 * math.atan2(left, ahead) - 0.5 * heli.angular_velocity[1], -1, 1)
        thrust = np.clip(0.15 * ahead, abs(turn) - 1, 1 - abs(turn))
        heli.throttle(left=np.clip(thrust - turn, -1, 1), right=np.clip(thrust + turn, -1, 1))
    raise TimeoutError(f"{waypoint} was not reached within a minute")


def main() -> None:
    client = thrustline.connect(sys.argv[1]) if sys.argv[1:] else thrustline.serve("helicopter", lockstep=1).connect()
    with client:
        for waypoint in COURSE:
            fly_to(client, waypoint)
            print(f"{client.time:5.1f} s: reached {waypoint}")


if __name__ == "__main__":
    main()
