description: Each kind of shape, joint and edit
history: 0.1
layers: [ghost]
bounds: {min: [-50, -50, -50], max: [50, 50, 50]}
limits: {force: 1e4}
bodies:
  - name: ground
    motion: static
    shapes:
      - {position: [-4, 0, -4], heightfield: {columns: 3, rows: 3, spacing: 4, heights: [0, 0, 0, 0, 0.1, 0, 0, 0, 0]}}
      - {position: [6, 0, 0], mesh: {vertices: [[0, 0, 0], [0, 0, 3], [3, 0, 0]], indices: [0, 1, 2]}}
      - {sensor: true, box: {size: [2, 2, 2]}}
  - name: craft
    position: [0, 0.55, 0]
    fuel: 1
    report_contacts: true
    shapes: [{box: {size: [1, 1, 1]}}]
    thrusters: [{name: main, direction: [0, 1, 0], max_force: 10, gimbal: 0.5, fuel_rate: 0.1}]
    fins: [{name: tail, drag: [1, 0, 0]}]
    rays: [{name: down, direction: [0, -1, 0], length: 1, stiffness: 10}]
  - {name: a, position: [0, 1.5, 0], shapes: [{capsule: {radius: 0.5, length: 0.1}}], lock: {rotation: [x]}}
  - {name: b, position: [6.5, 0, 0.5], shapes: [{hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}}]}
  - {name: c, motion: kinematic, velocity: [1, 0, 0], layers: [ghost], mask: [], shapes: [{sphere: {radius: 1}}]}
joints:
  - {name: neck, a: craft, b: a, ball: {at: [0, 1, 0], axis: [0, 1, 0], cone: 1}}
  - {b: b, break_force: 1, distance: {at_a: [6, 3, 0], at_b: [6.5, 0, 0.5], spring: {stiffness: 5, rest: 1}}}
templates:
  - name: pair
    bodies:
      - {name: p, shapes: [{sphere: {radius: 0.2}}]}
      - {name: q, position: [1, 0, 0], shapes: [{sphere: {radius: 0.2}}]}
    joints: [{name: rail, a: p, b: q, slider: {axis: [1, 0, 0], limit: {min: -1, max: 1}}}]
instances: [{template: pair, name: row, position: [0, 9, 0], grid: {count: [1, 2, 1], spacing: [0, 1, 0]}}]
timeline:
  - {tick: 0, player: ann, join: {claims: {level: 3}}}
  - {tick: 0, player: ann, throttle: {body: craft, thruster: main, value: 1}}
  - {tick: 0, player: ann, gimbal: {body: craft, thruster: main, direction: [0.1, 1, 0]}}
  - {tick: 0, force: {body: a, local: [1, 0, 0], at_local: [0, 1, 0], ticks: 50}}
  - {tick: 1, spawn: {body: {name: new, position: [0, 20, 0], user: [1], shapes: [{sphere: {radius: 1}}]}}}
  - {tick: 1, spawn: {joint: {name: pin, b: new, hinge: {at: [0, 21, 0], axis: [0, 0, 1]}}}}
  - {tick: 1, spawn: {joint: {a: a, b: c, weld: {}}}}
  - {tick: 1, set: {body: craft, mass: 2, friction: 1, thrusters: [{name: main, max_force: 5}]}}
  - {tick: 2, property: {name: color, body: craft, value: red}}
  - {tick: 2, remove: {instance: row1}}
  - {tick: 9, impulse: {body: b, world: [0, 1, 0]}}
