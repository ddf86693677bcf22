"""A program of this release, which flies scene.yaml at the address that it is given, and checks what it sees."""

import sys

import thrustline
from numpy.testing import assert_allclose, assert_equal

with thrustline.connect(sys.argv[1], name="pia", seat="pilot", world_events=True, connect_timeout=60,
                        timeout=60) as client:
    craft, ground = client.own_bodies()[0], client.body("ground")
    assert_equal((client.rate, client.player.seat, craft.id, craft.thrusters), (20, "pilot", 3, ["main"]))
    assert_equal([shape.kind for shape in ground.shapes], ["box", "mesh", "mesh", "heightfield", "heightfield"])
    assert_allclose(ground.position, [0, -1, 0], atol=0.002)
    assert_equal(client.geometry(ground.shapes[3]).heights, [[0, 0], [0, 1]])
    assert_equal(client.room().name, "main")
    hit = client.ray((5, 3, 5), (0, -1, 0))
    assert_equal(hit.body, "ground")
    assert_allclose([hit.distance, *hit.normal], [3, 0, 1, 0], atol=1e-4)

    client.send("wave", {"times": 10})
    client.spawn({"name": "flag", "motion": "static", "position": [9, 9, 9], "shapes": [{"sphere": {"radius": 1}}]})
    craft.throttle(main=1)
    if client.lockstep:  # In real time, these would be refused if they were played again too late.
        craft.force((20, 0, 0), ticks=2)
        craft.impulse((1, 0, 0))
    while craft.velocity[2] < 4.99:
        client.step(5 if client.lockstep else 1)

    assert_allclose(craft.velocity, [0, 0, 5], atol=0.011)
    assert_allclose(client.body("flag").position, [9, 9, 9], atol=0.002)
    assert_allclose(client.body("lift").velocity, [0, 0.5, 0], atol=0.002)
    assert_equal(client.properties["waves"], 12)
    assert_equal(client.body("crate").properties, {"health": 9})
    assert {"by": "pia"} in [event.data for event in client.events() if event.name == "waved"]
