# Every key of a version 1 scene. Its parts lie far apart, and move in ways that physics foretells.
version: 1
description: Every key of version 1
user: {author: anyone, tags: [1, two]}
parameters: {g: 10, R: 2, k: 2 * R}
rate: 20
gravity: [0, -g, 0]
sleep: true
bounds: {min: [-1000, -1000, -1000], max: [1000, 1000, 1000]}
limits: {force: 1e5, impulse: 1e4, lever_arm: 10, duration: 60}
replication: {rate: 20, position_step: 0.001953125, rotation_bits: 10, velocity_step: 0.001, budget: 1e6}
layers: [ghosts]
groups: [secret]
history: 0.2
grace: 30
seed: 7
rules: {file: rules.lua, instructions: 500000, memory: 8}

bodies:
  - name: ground
    motion: static
    position: [0, -1, 0]
    shapes:
      - {box: {size: [20, 2, 20]}, friction: 0.5, restitution: 0}
      - {mesh: {vertices: [[0, 0, 0], [0, 0, 1], [1, 0, 0]], indices: [0, 1, 2]}, position: [20, 0, 0]}
      - {mesh: {file: wedge.obj, nodes: "wedge", scale: 2}, position: [25, 0, 0]}
      - {heightfield: {columns: 2, rows: 2, spacing: 1, heights: [0, 0, 0, 1]}, position: [30, 0, 0]}
      - {heightfield: {file: slope.pgm, height_range: [0, 3]}, position: [35, 0, 0]}
  - name: crate # It drops by 0.2 m.
    position: [0, 0.7, 0]
    report_contacts: true
    user: {color: brown}
    shapes: [{box: {size: [1, 1, 1]}, density: 20}]
  - &level # Level flight, up to max_force / drag = 5 m/s.
    name: craft
    position: [0, 10, 0]
    mass: 10
    lock: {position: [y], rotation: [x, y, z]}
    shapes: [{sphere: {radius: 0.5}}]
    thrusters: [{name: main, direction: [0, 0, 1], max_force: 500, drag: 100}]
  - <<: *level # The timeline pushes it along x, through the gate.
    name: puck
    position: [0, 20, 0]
    thrusters: []
  - {name: gate, motion: static, position: [2, 20, 0], shapes: [{box: {size: [0.5, 2, 2]}, sensor: true}]}
  - name: lift
    motion: kinematic
    position: [-40, 0, 0]
    rotation: [0, 1, 0, 1]
    velocity: [0, 0.5, 0]
    angular_velocity: [0, 0.1, 0]
    shapes: [{hull: {file: wedge.obj, nodes: "wedge", scale: 0.5}}]
  - name: rocket
    position: [100, 500, 0]
    mass: 50
    center_of_mass: [0, 0.1, 0]
    inertia: [10, 5, 10, 0, 0, 0]
    fuel: 20
    linear_damping: 0.01
    angular_damping: 0.5
    layers: [ghosts]
    mask: [default]
    shapes:
      - {capsule: {radius: 0.3, length: 2}, rotation: [0, 0, 0, 1]}
      - {hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}}
    thrusters:
      - {name: engine, position: [0, -1, 0], direction: [0, 1, 0], max_force: 1400, throttle: 0.5,
         min_throttle: -0.5, gimbal: 0.2, fuel_rate: 2}
    fins: [{name: tail, position: [0, -1, 0], rotation: [0, 0, 0, 1], drag: [5, 0, 5]}]
    rays: [{name: altimeter, position: [0, -1, 0], direction: [0, -1, 0], length: 4, stiffness: 100, damping: 10}]
  - {<<: *level, name: ion, position: [0, 30, 0], thrusters: [], charge: 10, group: secret}
  - &weight {name: bob, mass: 1, shapes: [{sphere: {radius: 0.1}}]}
  - {<<: *weight, name: lamp, position: [50, 4, 0]}
  - {<<: *weight, name: door, position: [52, 5, 0]}
  - {<<: *weight, name: piston, position: [54, 5, 0]}
  - {<<: *weight, name: knob, position: [54, 4, 0]}
  - {<<: *weight, name: plumb, position: [56, 3, 0]}
  - {<<: *weight, name: moon, position: [58, 5, 0], lock: {position: [x, y, z]}}
  - name: dunes
    motion: static
    position: [0, 0, 100]
    shapes: [{heightfield: {expression: "0.1 * cos(x / 4)", columns: 5, rows: 5, spacing: 2}}]
  - {name: sled, position: [4, 1, 104], mass: 5, shapes: [{box: {size: [1, 0.2, 1]}}]}

joints:
  - name: chain
    b: lamp
    break_force: 1000
    break_torque: 1000
    ball: {at: [50, 5, 0], axis: [0, 1, 0], cone: 1, limit: {min: -1, max: 1}, spring: {stiffness: 1, damping: 1}}
  - {name: pivot, b: door, hinge: {at: [52, 5, 0], axis: [0, 1, 0], limit: {min: 0, max: 2}, spring: {damping: 1}}}
  - name: rail
    b: piston
    slider: {at: [54, 5, 0], axis: [1, 0, 0], limit: {min: -1, max: 1}, spring: {stiffness: 5, rest: 0}}
  - {name: glue, a: piston, b: knob, weld: {at: [54, 4.5, 0]}}
  - {name: rope, b: plumb, distance: {at_a: [56, 5, 0], at_b: [56, 3, 0], limit: {max: 2}, spring: {damping: 1}}}

templates:
  - name: barbell
    bodies:
      - {name: left, mass: 1, lock: {position: [y]}, shapes: [{sphere: {radius: 0.2}}]}
      - {name: right, position: [1, 0, 0], mass: 1, lock: {position: [y]}, shapes: [{sphere: {radius: 0.2}}]}
    joints: [{name: bar, a: left, b: right, weld: {}}]
instances:
  - {template: barbell, name: row, position: [-100, 5, 0], rotation: [0, 0, 0, 1], velocity: [0, 0, 0.1],
     angular_velocity: [0, 0, 0], user: {kind: spare}, grid: {count: [1, 1, 2], spacing: [0, 0, 3]}}

potentials:
  - point_mass: {position: [0, -900, 0], gm: 1e-3}
  - point_mass: {body: moon, gm: 1e-6}
  - {expression: "-0.5 * z", couples: charge} # The ion gains 0.5 m/s each second.
mechanisms:
  - name: pendulum
    coordinates: [{name: theta, value: 0.3, rate: 0.1}]
    bodies:
      - body: bob
        position: ["70 + R * sin(theta)", "10 - R * cos(theta)", "0"]
        turns: [{axis: [0, 0, 1], angle: theta}]
    potential: 0.5 * k * theta^2
    constraints: [{name: stop, expression: theta + 1, one_sided: true}]
landscapes:
  - {ground: dunes, vehicles: [{body: sled, clearance: 0.2, stick: true}]}

seats:
  - {name: pilot, body: craft}
  - {name: crew, count: 3, template: barbell, position: [-200, 5, 0], rotation: [0, 0, 0, 1], spacing: [0, 0, 5],
     sees: [secret]}

keys:
  - {press: [w, up], label: Thrust, thrusters: [{name: main, throttle: 1, swing: [0, 0, 0]}]}
  - {press: [space], send: wave, data: {times: 1}, repeat: 0.5}
view:
  eye: [0, 20, 40]
  target: [0, 0, 0]
  follow: craft
  seat_camera: chase
  colors: [{bodies: "row*", color: "#f2555a"}]
  rods: [{a: ground, b: bob, at_a: [70, 11, 0], at_b: [0, 0, 0]}]
  beams: [shot]

timeline:
  - {tick: 0, impulse: {body: puck, world: [10, 0, 0], at_local: [0, 0, 0]}}
  - {tick: 0, force: {body: puck, local: [10, 0, 0], at_world: [0, 20, 0], ticks: 40}} # Past the save, at tick 30.
  - {tick: 0, player: ann, join: {role: player, seat: crew, seat_number: 1, claims: {rank: 3}}}
  - {tick: 0, player: bea, join: {seat: crew}}
  - {tick: 0, player: cal, join: {role: spectator}}
  - {tick: 0, player: dan, join: {role: spectator}}
  - {tick: 1, player: ann, take: {body: crew1}}
  - {tick: 1, player: ann, send: {name: wave, data: {times: 2}}, seen: 0.5}
  - {tick: 2, player: ann, release: {}}
  - {tick: 2, player: cal, leave: {}}
  - {tick: 2, kick: {player: dan, reason: idle}}
  - {tick: 2, throttle: {body: rocket, thruster: engine, value: 0.5}}
  - {tick: 2, gimbal: {body: rocket, thruster: engine, direction: [0, 1, 0]}}
  - {tick: 2, spawn: {body: {name: buoy, motion: static, position: [0, 0, -50], shapes: [{sphere: {radius: 1}}]}}}
  - {tick: 2, spawn: {instance: {template: barbell, name: extra, position: [-150, 5, 0]}}}
  - {tick: 2, spawn: {joint: {name: tether, b: extra, weld: {}}}}
  - {tick: 3, remove: {joint: tether}}
  - {tick: 3, remove: {instance: row2}}
  - {tick: 3, remove: {body: extra.right}}
  - {tick: 3, remove: {id: 19}}
  - {tick: 3, give: {body: extra, player: ann}}
  - {tick: 3, show: {player: bea, groups: [secret]}}
  - {tick: 3, tell: {name: hint, data: [1, 2], player: ann}}
  - {tick: 3, tell: {name: whisper, group: secret}}
  - {tick: 3, property: {name: health, value: 9, body: crate}}
  - {tick: 3, property: {name: motto, value: "é🚀", player: ann}}
  - {tick: 4, player: bea, drop: {outage: true}}
  - tick: 4
    set: {body: rocket, motion: dynamic, position: [100, 500, 0], rotation: [0, 0, 0, 1], velocity: [0, 0, 0],
          angular_velocity: [0, 0, 0], mass: 50, center_of_mass: [0, 0, 0], inertia: [10, 5, 10], fuel: 20,
          linear_damping: 0, angular_damping: 1, lock: {rotation: [y]}, charge: 0, friction: 0.2, restitution: 0.1,
          layers: [ghosts], mask: [], group: default, report_contacts: false, user: {stage: 2},
          thrusters: [{name: engine, max_force: 1500}], fins: [{name: tail, drag: [6, 0, 6]}],
          rays: [{name: altimeter, length: 5}]}
  - {tick: 6000, finish: {result: {winner: nobody}}}
