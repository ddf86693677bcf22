# One pendulum hangs from another. The motion is chaotic: start it a thousandth of a radian away, and within 20 s the
# two runs have nothing in common but their energy, which both keep.
#
#   thrustlined simulate double-pendulum --ticks 1200 --csv --set start=2.001
description: Two bobs placed by two angles, in chaotic motion that keeps its energy

parameters:
  R1: 1 # The arms' lengths.
  R2: 1
  start: 2 # Of both arms, from straight down.

bodies:
  - &bob {name: upper, mass: 1, shapes: [{sphere: {radius: 0.1}}]}
  - {<<: *bob, name: lower}

mechanisms:
  - name: pendulum
    coordinates:
      - {name: a, value: start}
      - {name: b, value: start}
    bodies:
      - {body: upper, position: [R1 * sin(a), -R1 * cos(a), 0]}
      - {body: lower, position: [R1 * sin(a) + R2 * sin(b), -R1 * cos(a) - R2 * cos(b), 0]}

view:
  eye: [0.8, 0.3, 6]
  target: [0, -0.4, 0]
  rods: [{b: upper}, {a: upper, b: lower}]
