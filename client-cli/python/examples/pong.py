#!/usr/bin/env python3
"""Plays pong to the end. Give the HOST:PORT of a server of `pong`, or it starts its own against a simple rival."""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

import thrustline

TOP = 5.75  # m, as far as the ball's center gets from the middle.
FACE = 8.5  # m, from the middle to the ball's center as it meets a paddle.


def meeting_point(ball: thrustline.Body, side: float) -> float:
    """Where along y the ball will reach this side's paddle. Each bounce off a wall folds its straight path."""
    position, velocity = ball.position, ball.velocity
    if velocity[0] * side <= 0:
        return 0
    unfolded = position[1] + velocity[1] * max(0, (side * FACE - position[0]) / velocity[0])
    return float(abs((unfolded - TOP) % (4 * TOP) - 2 * TOP) - TOP)


def play(client: thrustline.Client) -> Any:
    """Returns the game's result."""
    (paddle,), ball = client.own_bodies(), client.body("ball")
    side = np.sign(paddle.position[0])
    for _ in client.ticks():
        if client.properties.get("phase") == "serve" and client.properties.get("server") == paddle.name:
            client.send("serve")
        # A ball that lands off the paddle's middle leaves steeply, which is hard to return.
        meeting = meeting_point(ball, side)
        miss = meeting - 0.8 * np.sign(meeting) - paddle.position[1]
        paddle.throttle(slide=np.clip(2 * miss - 0.1 * paddle.velocity[1], -1, 1))
    return client.ending.result if client.ending else None


def follow(client: thrustline.Client) -> None:
    """The rival, which only chases the ball. Two of the player above would hardly ever miss."""
    (paddle,), ball = client.own_bodies(), client.body("ball")
    for _ in client.ticks():
        paddle.throttle(slide=np.clip(ball.position[1] - paddle.position[1], -1, 1))


def main() -> None:
    if sys.argv[1:]:
        with thrustline.connect(sys.argv[1]) as client:
            print(play(client))
        return
    with ThreadPoolExecutor() as pool, thrustline.serve("pong", lockstep=2, seed=1, parameters={"points": 2}) as server:
        pool.submit(follow, server.connect(name="rival"))
        print(play(server.connect(name="bot")))


if __name__ == "__main__":
    main()
