# A craft for each of 1,000 players. Serve this scene, and fly them all:
#
#   thrustline load --clients 1000 --radius 150 --for 1m
description: A thousand craft in a wide, low sky, for load tests

parameters: {columns: 40, rows: 25, gap: 40, half_width: columns * gap / 2, half_depth: rows * gap / 2}

gravity: [0, 0, 0]
replication: {budget: 32000} # 256 kbit/s for each client.

# Nothing acts inside the arena. Past its edges a soft wall bends a craft's path back.
potentials:
  - expression: 0.1 * (max(abs(x) - half_width, 0)^2 + max(abs(y) - 10, 0)^2 + max(abs(z) - half_depth, 0)^2)

templates:
  - name: craft
    bodies:
      - mass: 200
        shapes:
          - {box: {size: [4, 1.5, 5]}, restitution: 0.5}
        # Its top speed is max_force / drag = 30 m/s. Unequal thrust turns it and pitches it. The drag acts behind the
        # center of mass, so the nose follows the path, and a craft that a wall turns back flies away from that wall.
        thrusters:
          - {name: left, position: [2, -0.4, -0.5], direction: [0, 0, 1], max_force: 900, drag: 30}
          - {name: right, position: [-2, -0.4, -0.5], direction: [0, 0, 1], max_force: 900, drag: 30}
          - {name: top, position: [0, 0.8, -0.5], direction: [0, 0, 1], max_force: 900, drag: 30}

instances: # craft1 to craft1000
  - template: craft
    name: craft
    position: [gap / 2 - half_width, 0, gap / 2 - half_depth]
    grid: {count: [columns, 1, rows], spacing: [gap, 0, gap]}

keys:
  - press: [w, up]
    label: ahead
    thrusters: [{name: left, throttle: 1}, {name: right, throttle: 1}, {name: top, throttle: 1}]
  - {press: [a, left], label: turn left, thrusters: [{name: left, throttle: -0.2}, {name: right, throttle: 0.2}]}
  - {press: [d, right], label: turn right, thrusters: [{name: left, throttle: 0.2}, {name: right, throttle: -0.2}]}

# It looks at the first rows, which a client within the budget gets first.
view: {eye: [-half_width - 40, 40, -half_depth - 50], target: [100 - half_width, 0, 60 - half_depth], seat_camera: chase}
