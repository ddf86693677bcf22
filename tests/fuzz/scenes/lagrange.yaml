description: A mechanism, a vehicle and potentials
parameters: {R: 1}
bodies:
  - {name: land, motion: static, shapes: [{heightfield: {columns: 5, rows: 5, expression: sin(x) * z / 9}}]}
  - {name: car, position: [2, 0.5, 2], velocity: [1, 0, 0], shapes: [{box: {size: [0.5, 0.2, 0.5]}}]}
  - {name: bob, mass: 1, charge: 1, shapes: [{sphere: {radius: 0.1}}]}
potentials: [{expression: x * t / 9, couples: charge}, {point_mass: {body: car, gm: 0.1}}]
landscapes: [{ground: land, vehicles: [{body: car}]}]
mechanisms:
  - name: pendulum
    coordinates: [{name: a, value: 1}]
    bodies: [{body: bob, position: [R * sin(a), 3 - R * cos(a), 0]}]
    constraints: [{expression: a + 2, one_sided: true}]
