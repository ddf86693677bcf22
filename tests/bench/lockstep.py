#!/usr/bin/env python3
"""Balances `cart-pole` from Python: in one lockstep room through the ordinary client, in one environment, and in 256.

Each action comes from the last observation, with noise that keeps the pole moving. Episodes last up to 500 steps, and
their resets are timed too. Prints each target beside its figure, and exits with 3 if one is missed. Run it after
./dev build, with nothing else running:

    tests/python/with-gymnasium.sh tests/bench/lockstep.py
"""

import argparse
import contextlib
import itertools
import math
import sys
import time

import numpy as np

from runs import SERVER, judge

sys.path.insert(0, str(SERVER.parents[1] / "python"))
import thrustline  # noqa: E402
from thrustline import gym  # noqa: E402

GAINS = np.array([[0.1], [0.23], [4], [0.8]])  # For s, its rate, the lean and its rate.


def noise(*shape):
    return np.random.default_rng(0).uniform(-0.3, 0.3, (1009, *shape))


def client_episodes():
    """Like the two below, it yields the steps that it has taken since it last did, and the episodes that have ended."""
    with thrustline.serve("cart-pole", lockstep=1, parameters={"start": 0.05}) as server, server.connect() as client:
        cart, pole = client.body("cart"), client.body("pole")
        jolts = itertools.cycle(noise().tolist())
        for seed in itertools.count():
            for _ in client.ticks(500):
                lean = -2 * math.asin(pole.rotation[2])
                push = 4 * lean - 0.8 * pole.angular_velocity[2] + 0.1 * cart.position[0] + 0.23 * cart.velocity[0]
                cart.throttle(drive=max(-1, min(1, push + next(jolts))))
            assert abs(lean) < 0.21, "the pole has fallen"
            client.reset(seed)
            yield 500, 1


def single_episodes():
    with gym.Env(thrustline.CART_POLE) as env:
        jolts = itertools.cycle(noise(1))
        for seed in itertools.count():
            seen, _ = env.reset(seed=seed)
            steps, terminated, truncated = 0, False, False
            while not (terminated or truncated):
                seen, _, terminated, truncated, _ = env.step(seen @ GAINS + next(jolts))
                steps += 1
            yield steps, 1


def vector_episodes(rooms, threads):
    with contextlib.closing(gym.VectorEnv(thrustline.CART_POLE, rooms, threads=threads)) as env:
        jolts = itertools.cycle(noise(rooms, 1))
        seen, _ = env.reset(seed=0)
        while True:
            steps = episodes = 0
            for _ in range(501):
                seen, rewards, terminated, truncated, _ = env.step(seen @ GAINS + next(jolts))
                steps += np.count_nonzero(rewards)  # A room that is being reset takes no step, and earns nothing.
                episodes += np.count_nonzero(terminated | truncated)
            yield steps, episodes


def measure(label, run, seconds):
    with contextlib.closing(run):
        next(run)  # It starts the server, and warms up.
        start, start_cpu = time.perf_counter(), time.process_time()
        steps = episodes = 0
        while (elapsed := time.perf_counter() - start) < seconds:
            more_steps, more_episodes = next(run)
            steps, episodes = steps + more_steps, episodes + more_episodes
        cpu = time.process_time() - start_cpu
    print(f"{label}: {steps:,} steps in {episodes:,} episodes. The client took {cpu / steps * 1e6:.2f} µs a step.")
    return steps / elapsed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=5, help="for each part; default: %(default)s")
    parser.add_argument("--rooms", type=int, default=256, help="default: %(default)s")
    parser.add_argument("--threads", type=int, default=2, help="the server's, for those rooms; default: %(default)s")
    options = parser.parse_args()
    one = measure("One room, through the client", client_episodes(), options.seconds)
    single = measure("One room, as an environment", single_episodes(), options.seconds)
    print(f"That environment made {single:,.0f} steps a second.")
    many = measure("As a vector environment", vector_episodes(options.rooms, options.threads), options.seconds)
    targets = [("One room: thousand steps a second", one / 1000, ">=", 10),
               (f"{options.rooms} rooms: thousand steps a second", many / 1000, ">=", 200)]
    print()
    return 0 if judge(targets) else 3


if __name__ == "__main__":
    sys.exit(main())
