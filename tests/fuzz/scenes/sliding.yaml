description: Without velocities, the packed encoding predicts from three versions, and measures how bodies brake
replication: {velocity_step: 0}
bodies:
  - {motion: static, position: [0, -1, 0], shapes: [{box: {size: [40, 1, 40]}}]}
  - {position: [0, 9, 0], angular_velocity: [1, 2, 3], shapes: [{box: {size: [1, 2, 3]}}]}
templates: [{name: puck, bodies: [{shapes: [{box: {size: [1, 1, 1]}}]}]}]
instances: [{template: puck, velocity: [0, 0, 6], grid: {count: [3, 1, 1], spacing: [2, 0, 0]}}]
