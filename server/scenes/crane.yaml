# Two cranes from one template, which has a joint of each kind. The timeline works the west one: it runs the trolley out
# to its stop, swings the jib to its own, and at 25 s overloads the shackle, which breaks. The east one is yours:
#
#   thrustline throttle east.trolley drive=1 --for 3s
#   thrustline throttle east.jib slew=-1 --for 5s
description: Two cranes with all five kinds of joint, limits, a spring and a link that breaks

templates:
  # An instance's first body takes its name, and the other bodies and the joints take names such as east.jib.
  - name: crane
    bodies:
      - name: mast
        motion: static
        shapes:
          - {box: {size: [1, 10, 1]}, position: [0, 5, 0]}
      - name: jib
        position: [0, 10.3, 0]
        mass: 600
        shapes:
          - {box: {size: [0.6, 0.6, 14]}, position: [0, 0, 3]}
        thrusters:
          - {name: slew, position: [0, 0, 10], direction: [1, 0, 0], max_force: 500, drag: 300, min_throttle: -1}
      - {name: counterweight, position: [0, 9.5, -3.5], mass: 1000, shapes: [box: {size: [1, 1, 1]}]}
      - name: trolley
        position: [0, 9.8, 4]
        mass: 100
        shapes:
          - box: {size: [0.8, 0.4, 1]}
        thrusters:
          - {name: drive, direction: [0, 0, 1], max_force: 600, min_throttle: -1}
      - {name: hook, position: [0, 4, 4], mass: 20, shapes: [sphere: {radius: 0.2}]}
      # Its damping stands in for the air, and for the hands that steady a load.
      - {name: load, position: [0, 3, 4], mass: 300, linear_damping: 0.5, angular_damping: 0.5,
         shapes: [box: {size: [1.2, 1.2, 1.2]}]}
    # Points and axes are in the template's frame.
    joints:
      - {name: pivot, a: mast, b: jib, hinge: {at: [0, 10, 0], axis: [0, 1, 0], limit: {min: -1, max: 1}}}
      - {name: bolts, a: jib, b: counterweight, weld: {at: [0, 10, -3.5]}}
      # Damping without stiffness is a brake: the trolley runs at 600 / 600 = 1 m/s at most.
      - name: rail
        a: jib
        b: trolley
        slider: {axis: [0, 0, 1], limit: {min: -2, max: 5}, spring: {damping: 600}}
      # The hook and the load stretch it by their weight over its stiffness, from 5.5 m to about the 5.6 m it starts at.
      - name: cable
        a: trolley
        b: hook
        distance: {at_a: [0, 9.6, 4], at_b: [0, 4, 4], spring: {stiffness: 31392, damping: 3000, rest: 5.5}}
      - {name: shackle, a: hook, b: load, ball: {at: [0, 3.8, 4], axis: [0, 1, 0], cone: 0.8}, break_force: 8000}

bodies:
  - name: ground
    motion: static
    shapes:
      - {box: {size: [100, 2, 100]}, position: [0, -1, 0]}

instances:
  - {template: crane, name: west, position: [-12, 0, 0]}
  - {template: crane, name: east, position: [12, 0, 0]}

timeline:
  - {tick: 60, throttle: {body: west.trolley, thruster: drive, value: 1}}
  - {tick: 300, throttle: {body: west.jib, thruster: slew, value: 1}}
  - {tick: 1500, set: {body: west.load, mass: 1000}}

keys:
  - {press: [w, up], label: trolley out, thrusters: [{name: drive, throttle: 1}]}
  - {press: [s, down], label: trolley in, thrusters: [{name: drive, throttle: -1}]}
  - {press: [a, left], label: slew left, thrusters: [{name: slew, throttle: 1}]}
  - {press: [d, right], label: slew right, thrusters: [{name: slew, throttle: -1}]}

view:
  eye: [-26, 18, 42]
  target: [-2, 5, 2]
  seat_camera: orbit
  colors:
    - {bodies: "*.jib", color: "#f5c451"}
    - {bodies: "*.load", color: "#f2555a"}
    - {bodies: "*.trolley", color: "#4c9ffe"}
    - {bodies: "*.*", color: "#aab4c3"}
