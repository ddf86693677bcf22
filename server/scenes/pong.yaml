# A game for two, whose rules are in pong.lua. Each player slides a paddle, and the first to `points` wins:
#
#   thrustline throttle west slide=1 --for 1s
#
# Until both have come, the ball rallies by itself. Without friction and with a restitution of 1, a bounce reverses only
# the velocity across the surface, so the ball keeps its speed and its angle. Watch it:
#
#   thrustlined simulate pong --ticks 600 --csv
description: A game for two paddles and a ball, which leaves each wall at the angle it came

parameters:
  points: 5 # To win.
  serve_time: 2 # s, after which a serve plays itself.
  speed: 9 # m/s, of a serve.

rules: {file: pong.lua}

seats:
  - {name: west, body: west}
  - {name: east, body: east}

# A player has only its thruster.
limits: {force: 0, impulse: 0}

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

  # The strip behind each paddle.
  - name: goals
    motion: static
    shapes:
      - {box: {size: [0.5, 12, 1]}, position: [-9.8, 0, 0], sensor: true}
      - {box: {size: [0.5, 12, 1]}, position: [9.8, 0, 0], sensor: true}

keys:
  - {press: [w, up], label: up, thrusters: [{name: slide, throttle: 1}]}
  - {press: [s, down], label: down, thrusters: [{name: slide, throttle: -1}]}
  - {press: [space], label: serve, send: serve}

view:
  eye: [0, -2, 32]
  seat_camera: orbit
  colors:
    - {bodies: west, color: "#f2555a"}
    - {bodies: east, color: "#4c9ffe"}
    - {bodies: ball, color: "#ffffff"}
    - {bodies: court, color: "#66779a"}
