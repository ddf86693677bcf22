# A craft is steered by where its thrusters sit, never by a torque. Serve this scene, and fly it:
#
#   thrustline throttle heli left=1 right=1 --for 3s     # straight ahead
#   thrustline throttle heli left=0.5 right=1 --for 3s   # more on the right turns it left
description: A twin-thruster craft to fly. Equal thrust goes straight, unequal thrust turns

gravity: [0, 0, 0] # The rotor is taken to carry its weight.

bodies:
  # It faces +z with y up, so its left side is +x.
  - name: heli
    position: [0, 5, 0]
    mass: 120
    shapes:
      - box: {size: [2, 1, 3]}
    # Each pushes with throttle * max_force, less drag times the velocity of its own mounting point. So the top speed
    # is max_force / drag = 20 m/s, reached with a time constant of mass / (2 drag) = 2 s, and a spin dies away.
    thrusters:
      - name: left
        position: [1.5, 0, 0]
        direction: [0, 0, 1]
        max_force: 600
        drag: 30
        min_throttle: -1 # It can reverse, to brake or to turn on the spot.
      - name: right
        position: [-1.5, 0, 0]
        direction: [0, 0, 1]
        max_force: 600
        drag: 30
        min_throttle: -1

keys:
  - {press: [w, up], label: ahead, thrusters: [{name: left, throttle: 1}, {name: right, throttle: 1}]}
  - {press: [s, down], label: back, thrusters: [{name: left, throttle: -1}, {name: right, throttle: -1}]}
  - {press: [a, left], label: turn left, thrusters: [{name: left, throttle: -0.2}, {name: right, throttle: 0.2}]}
  - {press: [d, right], label: turn right, thrusters: [{name: left, throttle: 0.2}, {name: right, throttle: -0.2}]}

view: {follow: heli, eye: [7, 5, -10], seat_camera: chase}
