# A playground for many clients. Each can take one of craft1 to craft16, and push crates about:
#
#   thrustline throttle craft5 left=1 right=1 --for 3s
#
# Left alone, the first four craft charge the crates for two seconds. Then everything comes to rest and falls asleep.
description: Sixteen craft and sixty crates in a walled yard

bodies:
  # 60 m square, with its floor at y = 0.
  - name: yard
    motion: static
    shapes:
      - {box: {size: [64, 2, 64]}, position: [0, -1, 0]}
      - {box: {size: [64, 8, 2]}, position: [0, 4, -31]}
      - {box: {size: [64, 8, 2]}, position: [0, 4, 31]}
      - {box: {size: [2, 8, 60]}, position: [-31, 4, 0]}
      - {box: {size: [2, 8, 60]}, position: [31, 4, 0]}

  # The craft stand around the edge and face inward. The first is described in full, and `<<` copies it.
  - &craft
    name: craft1
    position: [-6, 0.3, -24]
    mass: 200
    lock: {rotation: [x, z]} # It turns, but never tips over.
    shapes:
      - box: {size: [2, 0.6, 3]}
        friction: 0.02
        restitution: 0.2
    thrusters:
      - &thruster {name: left, position: [1, 0, 0], direction: [0, 0, 1], max_force: 1500, drag: 100, min_throttle: -1}
      - {<<: *thruster, name: right, position: [-1, 0, 0]}
  - {<<: *craft, name: craft2, position: [-24, 0.3, 6], rotation: [0, 1, 0, 1]}
  - {<<: *craft, name: craft3, position: [6, 0.3, 24], rotation: [0, 1, 0, 0]}
  - {<<: *craft, name: craft4, position: [24, 0.3, -6], rotation: [0, -1, 0, 1]}
  - {<<: *craft, name: craft5, position: [6, 0.3, -24]}
  - {<<: *craft, name: craft6, position: [-24, 0.3, -6], rotation: [0, 1, 0, 1]}
  - {<<: *craft, name: craft7, position: [-6, 0.3, 24], rotation: [0, 1, 0, 0]}
  - {<<: *craft, name: craft8, position: [24, 0.3, 6], rotation: [0, -1, 0, 1]}
  - {<<: *craft, name: craft9, position: [-16, 0.3, -24]}
  - {<<: *craft, name: craft10, position: [-24, 0.3, 16], rotation: [0, 1, 0, 1]}
  - {<<: *craft, name: craft11, position: [16, 0.3, 24], rotation: [0, 1, 0, 0]}
  - {<<: *craft, name: craft12, position: [24, 0.3, -16], rotation: [0, -1, 0, 1]}
  - {<<: *craft, name: craft13, position: [16, 0.3, -24]}
  - {<<: *craft, name: craft14, position: [-24, 0.3, -16], rotation: [0, 1, 0, 1]}
  - {<<: *craft, name: craft15, position: [-16, 0.3, 24], rotation: [0, 1, 0, 0]}
  - {<<: *craft, name: craft16, position: [24, 0.3, 16], rotation: [0, -1, 0, 1]}

  # Four walls of crates, five wide at the bottom and one at the top.
  - &crate
    name: crate1
    position: [-8.25, 0.5, -10]
    mass: 10
    shapes:
      - box: {size: [1, 1, 1]}
  - {<<: *crate, name: crate2, position: [-7.125, 0.5, -10]}
  - {<<: *crate, name: crate3, position: [-6, 0.5, -10]}
  - {<<: *crate, name: crate4, position: [-4.875, 0.5, -10]}
  - {<<: *crate, name: crate5, position: [-3.75, 0.5, -10]}
  - {<<: *crate, name: crate6, position: [-7.6875, 1.5, -10]}
  - {<<: *crate, name: crate7, position: [-6.5625, 1.5, -10]}
  - {<<: *crate, name: crate8, position: [-5.4375, 1.5, -10]}
  - {<<: *crate, name: crate9, position: [-4.3125, 1.5, -10]}
  - {<<: *crate, name: crate10, position: [-7.125, 2.5, -10]}
  - {<<: *crate, name: crate11, position: [-6, 2.5, -10]}
  - {<<: *crate, name: crate12, position: [-4.875, 2.5, -10]}
  - {<<: *crate, name: crate13, position: [-6.5625, 3.5, -10]}
  - {<<: *crate, name: crate14, position: [-5.4375, 3.5, -10]}
  - {<<: *crate, name: crate15, position: [-6, 4.5, -10]}
  - {<<: *crate, name: crate16, position: [-10, 0.5, 8.25]}
  - {<<: *crate, name: crate17, position: [-10, 0.5, 7.125]}
  - {<<: *crate, name: crate18, position: [-10, 0.5, 6]}
  - {<<: *crate, name: crate19, position: [-10, 0.5, 4.875]}
  - {<<: *crate, name: crate20, position: [-10, 0.5, 3.75]}
  - {<<: *crate, name: crate21, position: [-10, 1.5, 7.6875]}
  - {<<: *crate, name: crate22, position: [-10, 1.5, 6.5625]}
  - {<<: *crate, name: crate23, position: [-10, 1.5, 5.4375]}
  - {<<: *crate, name: crate24, position: [-10, 1.5, 4.3125]}
  - {<<: *crate, name: crate25, position: [-10, 2.5, 7.125]}
  - {<<: *crate, name: crate26, position: [-10, 2.5, 6]}
  - {<<: *crate, name: crate27, position: [-10, 2.5, 4.875]}
  - {<<: *crate, name: crate28, position: [-10, 3.5, 6.5625]}
  - {<<: *crate, name: crate29, position: [-10, 3.5, 5.4375]}
  - {<<: *crate, name: crate30, position: [-10, 4.5, 6]}
  - {<<: *crate, name: crate31, position: [8.25, 0.5, 10]}
  - {<<: *crate, name: crate32, position: [7.125, 0.5, 10]}
  - {<<: *crate, name: crate33, position: [6, 0.5, 10]}
  - {<<: *crate, name: crate34, position: [4.875, 0.5, 10]}
  - {<<: *crate, name: crate35, position: [3.75, 0.5, 10]}
  - {<<: *crate, name: crate36, position: [7.6875, 1.5, 10]}
  - {<<: *crate, name: crate37, position: [6.5625, 1.5, 10]}
  - {<<: *crate, name: crate38, position: [5.4375, 1.5, 10]}
  - {<<: *crate, name: crate39, position: [4.3125, 1.5, 10]}
  - {<<: *crate, name: crate40, position: [7.125, 2.5, 10]}
  - {<<: *crate, name: crate41, position: [6, 2.5, 10]}
  - {<<: *crate, name: crate42, position: [4.875, 2.5, 10]}
  - {<<: *crate, name: crate43, position: [6.5625, 3.5, 10]}
  - {<<: *crate, name: crate44, position: [5.4375, 3.5, 10]}
  - {<<: *crate, name: crate45, position: [6, 4.5, 10]}
  - {<<: *crate, name: crate46, position: [10, 0.5, -8.25]}
  - {<<: *crate, name: crate47, position: [10, 0.5, -7.125]}
  - {<<: *crate, name: crate48, position: [10, 0.5, -6]}
  - {<<: *crate, name: crate49, position: [10, 0.5, -4.875]}
  - {<<: *crate, name: crate50, position: [10, 0.5, -3.75]}
  - {<<: *crate, name: crate51, position: [10, 1.5, -7.6875]}
  - {<<: *crate, name: crate52, position: [10, 1.5, -6.5625]}
  - {<<: *crate, name: crate53, position: [10, 1.5, -5.4375]}
  - {<<: *crate, name: crate54, position: [10, 1.5, -4.3125]}
  - {<<: *crate, name: crate55, position: [10, 2.5, -7.125]}
  - {<<: *crate, name: crate56, position: [10, 2.5, -6]}
  - {<<: *crate, name: crate57, position: [10, 2.5, -4.875]}
  - {<<: *crate, name: crate58, position: [10, 3.5, -6.5625]}
  - {<<: *crate, name: crate59, position: [10, 3.5, -5.4375]}
  - {<<: *crate, name: crate60, position: [10, 4.5, -6]}

timeline:
  - {tick: 0, throttle: {body: craft1, thruster: left, value: 1}}
  - {tick: 0, throttle: {body: craft1, thruster: right, value: 1}}
  - {tick: 0, throttle: {body: craft2, thruster: left, value: 1}}
  - {tick: 0, throttle: {body: craft2, thruster: right, value: 1}}
  - {tick: 0, throttle: {body: craft3, thruster: left, value: 1}}
  - {tick: 0, throttle: {body: craft3, thruster: right, value: 1}}
  - {tick: 0, throttle: {body: craft4, thruster: left, value: 1}}
  - {tick: 0, throttle: {body: craft4, thruster: right, value: 1}}
  - {tick: 120, throttle: {body: craft1, thruster: left, value: 0}}
  - {tick: 120, throttle: {body: craft1, thruster: right, value: 0}}
  - {tick: 120, throttle: {body: craft2, thruster: left, value: 0}}
  - {tick: 120, throttle: {body: craft2, thruster: right, value: 0}}
  - {tick: 120, throttle: {body: craft3, thruster: left, value: 0}}
  - {tick: 120, throttle: {body: craft3, thruster: right, value: 0}}
  - {tick: 120, throttle: {body: craft4, thruster: left, value: 0}}
  - {tick: 120, throttle: {body: craft4, thruster: right, value: 0}}

keys:
  - {press: [w, up], label: ahead, thrusters: [{name: left, throttle: 1}, {name: right, throttle: 1}]}
  - {press: [s, down], label: back, thrusters: [{name: left, throttle: -1}, {name: right, throttle: -1}]}
  - {press: [a, left], label: turn left, thrusters: [{name: left, throttle: -0.2}, {name: right, throttle: 0.2}]}
  - {press: [d, right], label: turn right, thrusters: [{name: left, throttle: 0.2}, {name: right, throttle: -0.2}]}

view:
  eye: [-30, 30, -38]
  target: [0, -3, -3]
  seat_camera: chase
  colors:
    - {bodies: "crate*", color: "#c9a26b"}
