# A bob on a weightless arm, let go from the horizontal. The scene says only where the bob is for each angle, and the
# motion follows from that. So wide a swing takes 2.368 s, 18% longer than a small one. Try a small one:
#
#   thrustlined simulate pendulum --ticks 600 --csv --set start=0.1
description: A bob placed by one angle, which swings for ever

parameters:
  R: 1 # The arm's length.
  start: pi / 2 # From straight down.

bodies:
  - {name: bob, mass: 2, shapes: [{sphere: {radius: 0.1}}]}

mechanisms:
  - name: pendulum
    coordinates:
      - {name: theta, value: start}
    bodies:
      # Without `turns` the bob does not spin, so it swings as a point mass would.
      - {body: bob, position: [R * sin(theta), -R * cos(theta), 0]}

view:
  eye: [0.5, 0, 3]
  target: [0, -0.45, 0]
  rods: [{b: bob}]
