# A moon on a circle and a probe on an ellipse. The orbits have the same long axis, so by Kepler's third law both close
# after the same 20 s. The probe swings from 25 m out to 75 m. Serve this scene, and change its orbit:
#
#   thrustline throttle probe main=1 --for 1s
description: A moon and a probe on closed orbits around a point mass

parameters:
  a: 50 # Half the long axis.
  e: 0.5 # The probe's eccentricity.
  period: 20
  gm: 4 * pi^2 * a^3 / period^2

gravity: [0, 0, 0]

potentials:
  - point_mass: {position: [0, 0, 0], gm: gm}

bodies:
  - name: moon
    position: [a, 0, 0]
    velocity: [0, sqrt(gm / a), 0]
    shapes:
      - sphere: {radius: 2}

  - name: probe
    position: [a * (1 - e), 0, 0] # Its closest approach.
    velocity: [0, sqrt(gm / a * (1 + e) / (1 - e)), 0]
    mass: 100
    shapes:
      - box: {size: [1, 1, 1]}
    thrusters:
      - {name: main, direction: [0, 1, 0], max_force: 100, min_throttle: -1}

  - name: planet # Something to hit. The pull comes from the potential alone.
    motion: static
    shapes:
      - sphere: {radius: 10}

keys:
  - {press: [w, up], label: thrust, thrusters: [{name: main, throttle: 1}]}
  - {press: [s, down], label: reverse, thrusters: [{name: main, throttle: -1}]}

view:
  eye: [-12, -30, 175]
  target: [-12, 0, 0]
  seat_camera: orbit
  colors:
    - {bodies: planet, color: "#3f7fd6"}
    - {bodies: moon, color: "#d5d9e0"}
    - {bodies: probe, color: "#f5c451"}
