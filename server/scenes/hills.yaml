# Balls, logs and rocks start high on the sides of a valley. The round ones roll to its floor, and the rocks tumble until
# they find a face to lie on. Serve this scene, and push the big ball back uphill:
#
#   thrustline force boulder 2000 0 0 --for 3s
description: Balls, logs and rocks that roll down a heightfield from a 16-bit image

templates:
  # The angular damping stands in for rolling resistance.
  - name: ball
    bodies:
      - {name: ball, mass: 20, angular_damping: 1, shapes: [sphere: {radius: 0.5}]}
  - name: log
    bodies:
      - name: log
        mass: 100
        angular_damping: 1
        shapes:
          - {capsule: {radius: 0.4, length: 2}, rotation: [1, 0, 0, 1]} # It lies along z.
  - name: rock
    bodies:
      - name: rock
        shapes:
          - hull:
              points: [[0, 0.4, 0.6], [0, -0.35, 0.65], [0, 0.35, -0.6], [0, -0.4, -0.55], [0.4, 0.6, 0], [-0.35, 0.55, 0],
                       [0.35, -0.6, 0], [-0.4, -0.6, 0], [0.65, 0, 0.35], [0.6, 0, -0.4], [-0.6, 0, 0.4], [-0.65, 0, -0.35]]
            density: 2500

bodies:
  - name: hills
    motion: static
    shapes:
      # The image is 65 by 65, with its top left pixel at the shape's origin. This puts its center at the body's.
      - heightfield: {file: levels/hills.png, spacing: 1, height_range: [0, 16]}
        position: [-32, 0, -32]

  - {name: boulder, position: [-18, 7, 6], mass: 200, angular_damping: 1, shapes: [sphere: {radius: 1.2}]}

instances:
  - {template: ball, name: ball-1, position: [20, 9, 12]}
  - {template: ball, name: ball-2, position: [-14, 9, 20]}
  - {template: ball, name: ball-3, position: [4, 9, -24]}
  - {template: ball, name: ball-4, position: [-18, 9, -16]}
  - {template: log, name: log-1, position: [22, 8, -2]}
  - {template: log, name: log-2, position: [2, 8, 22], rotation: [0, 1, 0, 1]}
  - {template: rock, name: rock-1, position: [16, 10, -16], velocity: [-3, 0, 3], angular_velocity: [5, 0, 5]}
  - {template: rock, name: rock-2, position: [-22, 10, -6], velocity: [4, 0, 1], angular_velocity: [0, 0, -7]}

view: {eye: [30, 42, 52], target: [0, 0, 3]}
