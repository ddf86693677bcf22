# Without friction and with a restitution of 1, a bounce reverses only the velocity across the surface. The ball keeps
# its speed and its angle for as long as it meets things that stand still. Watch it, or move a paddle:
#
#   thrustlined simulate pong --ticks 600 --csv
#   thrustline throttle west slide=1 --for 1s
description: A ball in a walled court, with two paddles. It leaves each wall at the angle it came

gravity: [0, 0, 0]

bodies:
  # It is aimed to rally: from one paddle, off a side wall, to the other.
  - name: ball
    position: [-4.25, 2.875, 0]
    velocity: [7.31, 4.945, 0]
    mass: 1
    lock: {position: [z], rotation: [x, y, z]} # The game stays in the plane z = 0.
    shapes:
      - sphere: {radius: 0.25}
        friction: 0 # A pair uses the geometric mean of the frictions,
        restitution: 1 # and the larger of the restitutions.

  # 20 m by 12 m inside.
  - name: court
    motion: static
    shapes:
      - {box: {size: [22, 1, 2]}, position: [0, 6.5, 0]}
      - {box: {size: [22, 1, 2]}, position: [0, -6.5, 0]}
      - {box: {size: [1, 12, 2]}, position: [-10.5, 0, 0]}
      - {box: {size: [1, 12, 2]}, position: [10.5, 0, 0]}

  # A paddle can only slide along y, at up to max_force / drag = 10 m/s.
  - &paddle
    name: west
    position: [-9, 0, 0]
    mass: 20
    lock: {position: [x, z], rotation: [x, y, z]}
    shapes:
      - box: {size: [0.5, 2.5, 1]}
    thrusters:
      - {name: slide, direction: [0, 1, 0], max_force: 2000, drag: 200, min_throttle: -1}

  - <<: *paddle
    name: east
    position: [9, 0, 0]
