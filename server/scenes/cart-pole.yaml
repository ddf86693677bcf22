# A pole stands on a cart, which runs on a rail between two stops. It stands until something disturbs it. Serve this
# scene and push the cart, and the pole falls the other way:
#
#   thrustline throttle cart drive=-0.5 --for 200ms
#
# To catch it, set the throttle each tick to 4 * lean + 0.8 * lean's rate + 0.1 * s + 0.23 * s's rate, within -1 to 1.
description: A pole to balance on a cart, which a reversible thruster drives

parameters:
  L: 1 # The pole's length.
  reach: 2.4 # From the middle of the rail to each stop.
  start: 0 # The pole's lean toward +x.

bodies:
  - name: cart
    mass: 1
    shapes:
      - box: {size: [0.5, 0.2, 0.3]}
    thrusters:
      - {name: drive, direction: [1, 0, 0], max_force: 10, min_throttle: -1}

  - name: pole
    mass: 0.1
    shapes:
      - box: {size: [0.04, L, 0.04]}

mechanisms:
  - name: cart-pole
    coordinates:
      - {name: s}
      - {name: lean, value: start}
    bodies:
      - {body: cart, position: [s, 0, 0]}
      - body: pole
        position: [s + L / 2 * sin(lean), L / 2 * cos(lean), 0]
        turns: [{axis: [0, 0, -1], angle: lean}]
    constraints:
      - {name: left, expression: reach + s, one_sided: true}
      - {name: right, expression: reach - s, one_sided: true}

keys:
  - {press: [a, left], label: left, thrusters: [{name: drive, throttle: -1}]}
  - {press: [d, right], label: right, thrusters: [{name: drive, throttle: 1}]}

view:
  eye: [0.8, 1, 5]
  target: [0, 0.2, 0]
  seat_camera: orbit
  rods: [{at_a: [-reach, 0, 0], at_b: [reach, 0, 0]}]
