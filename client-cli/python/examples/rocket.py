#!/usr/bin/env python3
"""Sets `lander` down on its pad, from wherever it is. Give the HOST:PORT of a server of `rocket`, or it starts its own.

The scene's timeline flies a fixed course. A client's commands act after a timeline's, so this one overrules it.
"""

import sys

import numpy as np

import thrustline

GRAVITY, DRY_MASS, MAX_FORCE = 1.62, 600, 3000
LEGS = 1.6  # m, from the body's origin down to its feet.
SWING = 0.14  # rad, just within the gimbal's cone.


def land(client: thrustline.Client) -> float:
    """Returns the speed at which it touched down."""
    lander, pad = client.body("lander"), client.body("pad")
    for _ in client.ticks(seconds=180):
        offset, velocity = lander.position - pad.position, lander.velocity
        height, miss = offset[1] - LEGS, np.hypot(offset[0], offset[2])
        if height < 0.05:
            lander.throttle(main=0)
            return float(np.linalg.norm(velocity))

        # It sinks more slowly as it nears the ground, and stays up while it is not over the pad.
        wanted_climb = np.clip(0.3 * (min(3 * miss, 15) - height), -8, 2) - 0.4
        wanted = np.clip(-0.05 * offset - 0.35 * velocity, -0.4, 0.4)
        wanted[1] = GRAVITY
        up = lander.to_world((0, 1, 0))
        mass = DRY_MASS + (lander.inspect().fuel or 0)
        lift = mass * (GRAVITY + wanted_climb - velocity[1]) / (MAX_FORCE * up[1])
        lander.throttle(main=np.clip(lift, 0.2, 1))  # With no thrust, it could not steer.

        # The engine is below the center of mass, so the nose turns away from the side that it pushes to.
        spin = lander.to_local(1.5 * np.cross(up, wanted / np.linalg.norm(wanted)) - 2 * lander.angular_velocity)
        spin *= SWING / max(SWING, float(np.linalg.norm(spin)))
        lander.gimbal(main=(spin[2], 1, -spin[0]))
    raise TimeoutError("it has not landed within three minutes")


def main() -> None:
    client = thrustline.connect(sys.argv[1]) if sys.argv[1:] else thrustline.serve("rocket", lockstep=1).connect()
    with client:
        speed = land(client)
        x, _, z = client.body("lander").position
        print(f"{client.time:.1f} s: touched down at {speed:.2f} m/s, {np.hypot(x, z):.2f} m from the pad's middle")


if __name__ == "__main__":
    main()
