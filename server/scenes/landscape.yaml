# A sled rides a smooth ground, tilts with its slope, and is steered by its two thrusters. Over a crest that it takes
# too fast, the ground would have to pull, so it takes off, flies and lands again. The barrel collides with the ground
# as with any heightfield.
#
#   thrustline throttle sled left=1 right=1 --for 10s --every 500ms
description: A sled that rides dunes, jumps off their crests and lands again

parameters: {rise: 1.5}

bodies:
  - name: dunes
    motion: static
    shapes:
      - heightfield: {expression: "-rise * cos(z / 8) * cos(x / 20)", columns: 201, rows: 201, spacing: 2}
        position: [-200, 0, -200]
        friction: 0.1

  # It starts on the ground under its position. Its top speed is max_force / drag = 25 m/s.
  - name: sled
    mass: 100
    angular_damping: 1
    shapes:
      - box: {size: [1.6, 0.4, 2.4]}
        friction: 0.1
    thrusters:
      - {name: left, position: [0.8, 0, 0], direction: [0, 0, 1], max_force: 400, drag: 16}
      - {name: right, position: [-0.8, 0, 0], direction: [0, 0, 1], max_force: 400, drag: 16}

  - name: barrel
    position: [12, 2, 10]
    rotation: [0, 0, 1, 1]
    angular_damping: 0.5
    shapes:
      - capsule: {radius: 0.4, length: 0.6}

landscapes:
  - ground: dunes
    vehicles: [{body: sled}]

keys:
  - {press: [w, up], label: ahead, thrusters: [{name: left, throttle: 1}, {name: right, throttle: 1}]}
  - {press: [a, left], label: turn left, thrusters: [{name: left, throttle: -0.5}, {name: right, throttle: 0.5}]}
  - {press: [d, right], label: turn right, thrusters: [{name: left, throttle: 0.5}, {name: right, throttle: -0.5}]}

view:
  follow: sled
  eye: [-9, 7, -14]
  seat_camera: chase
  colors:
    - {bodies: dunes, color: "#8f7049"}
    - {bodies: sled, color: "#f2555a"}
