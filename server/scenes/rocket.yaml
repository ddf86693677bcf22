# A lander comes down toward its pad, drifting sideways. Its one engine sits below the center of mass, so swinging it
# turns the craft: the timeline leans it against the drift, stands it up again, and sets it down after 14 s. Serve this
# scene, let it land, and fly it on the fuel that is left:
#
#   thrustline throttle lander main=1 --for 3s
description: A lander with a gimballed engine, which burns fuel to set down on its pad

gravity: [0, -1.62, 0] # The Moon's.

bodies:
  - name: lander
    position: [-9.9, 68.1, 0]
    velocity: [1.99, -9.06, 0]
    mass: 600 # Dry. The fuel adds to the mass and the inertia until it is burnt.
    fuel: 200
    center_of_mass: [0, 0, 0]
    inertia: [900, 700, 900]
    report_contacts: true
    shapes:
      - hull:
          points: [[1, -0.8, 1], [1, -0.8, -1], [-1, -0.8, 1], [-1, -0.8, -1],
                   [0.5, 1.2, 0.5], [0.5, 1.2, -0.5], [-0.5, 1.2, 0.5], [-0.5, 1.2, -0.5]]
      - {sphere: {radius: 0.3}, position: [1.5, -1.3, 1.5]} # The feet.
      - {sphere: {radius: 0.3}, position: [1.5, -1.3, -1.5]}
      - {sphere: {radius: 0.3}, position: [-1.5, -1.3, 1.5]}
      - {sphere: {radius: 0.3}, position: [-1.5, -1.3, -1.5]}
    thrusters:
      - name: main
        position: [0, -1, 0]
        direction: [0, 1, 0]
        max_force: 3000
        gimbal: 0.15 # It swings by up to this angle.
        fuel_rate: 1 # kg/s at full throttle, so the exhaust leaves at 3,000 m/s.
    rays:
      - {name: altimeter, position: [0, -1, 0], direction: [0, -1, 0], length: 200}

  - name: pad
    motion: static
    shapes:
      - {box: {size: [8, 0.4, 8]}, position: [0, -0.2, 0]}

  - name: ground
    motion: static
    shapes:
      - {box: {size: [1000, 2, 1000]}, position: [0, -1.4, 0]}

timeline:
  - {tick: 0, throttle: {body: lander, thruster: main, value: 0.6}}
  # Nothing damps a turn here, so each second of swing one way is followed by a second the other way.
  - {tick: 60, gimbal: {body: lander, thruster: main, direction: [0.1, 1, 0]}}
  - {tick: 120, gimbal: {body: lander, thruster: main, direction: [-0.1, 1, 0]}}
  - {tick: 180, gimbal: {body: lander, thruster: main, direction: [0, 1, 0]}} # It leans by 0.15 rad.
  - {tick: 420, gimbal: {body: lander, thruster: main, direction: [-0.1, 1, 0]}}
  - {tick: 480, gimbal: {body: lander, thruster: main, direction: [0.1, 1, 0]}}
  - {tick: 540, gimbal: {body: lander, thruster: main, direction: [0, 1, 0]}} # It is upright, over the pad.
  - {tick: 840, throttle: {body: lander, thruster: main, value: 0}}

keys:
  - {press: [w, space], label: burn, thrusters: [{name: main, throttle: 1}]}
  - {press: [a, left], label: lean left, thrusters: [{name: main, swing: [0.1, 0, 0]}]}
  - {press: [d, right], label: lean right, thrusters: [{name: main, swing: [-0.1, 0, 0]}]}
  - {press: [up], label: lean away, thrusters: [{name: main, swing: [0, 0, 0.1]}]}
  - {press: [down], label: lean back, thrusters: [{name: main, swing: [0, 0, -0.1]}]}

view:
  follow: lander
  eye: [4, 6, 17]
  target: [0, -1, 0]
  colors:
    - {bodies: lander, color: "#e6e9ef"}
    - {bodies: pad, color: "#a8863a"}
  rods: # The legs.
    - {a: lander, at_a: [0.9, -0.5, 0.9], b: lander, at_b: [1.5, -1.3, 1.5]}
    - {a: lander, at_a: [0.9, -0.5, -0.9], b: lander, at_b: [1.5, -1.3, -1.5]}
    - {a: lander, at_a: [-0.9, -0.5, 0.9], b: lander, at_b: [-1.5, -1.3, 1.5]}
    - {a: lander, at_a: [-0.9, -0.5, -0.9], b: lander, at_b: [-1.5, -1.3, -1.5]}
