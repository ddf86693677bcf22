# The car slides at 20 m/s, and tips over the edge at x = 0 after 2 s. Once its tail is clear, it keeps that speed along
# x while gravity pulls it down, so it falls on a parabola. It lands 45 m below, about 3 s later. Plot y against x:
#
#   thrustlined simulate cliff --ticks 480 --csv
description: A car slides off a cliff, and falls on a parabola

bodies:
  - name: car
    position: [-40, 0.5, 0]
    velocity: [20, 0, 0]
    mass: 1200
    shapes:
      - box: {size: [4, 1, 1.8]}

  # Its top is the plane y = 0, and it is icy: a pair with one frictionless side has no friction.
  - name: cliff
    motion: static
    position: [-25, -22.5, 0]
    shapes:
      - box: {size: [50, 45, 20]}
        friction: 0

  - name: beach
    motion: static
    position: [100, -47, 0]
    shapes:
      - box: {size: [300, 4, 200]}

view:
  eye: [45, 20, 145]
  target: [8, -20, 0]
  colors:
    - {bodies: car, color: "#f2555a"}
    - {bodies: beach, color: "#6b6350"}
