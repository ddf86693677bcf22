# Two hovercraft in a banked ring. Neither touches it: each rides on four rays that push like springs. The timeline
# opens red's throttles, and the bank and the keel steer it round, lap after lap. Blue waits in the infield for you:
#
#   thrustline throttle blue left=1 right=1 --for 3s     # straight ahead
#   thrustline throttle blue left=0.3 right=1 --for 3s   # more on the right turns it left
description: Hovercraft on spring rays, in a banked ring from a level file

templates:
  - name: hovercraft
    bodies:
      # It faces +z with y up, so its left side is +x.
      - name: hull
        mass: 200
        report_contacts: true
        shapes:
          - hull:
              points: [[1, -0.2, 1.2], [-1, -0.2, 1.2], [1, -0.2, -1.5], [-1, -0.2, -1.5], [0, 0, 2],
                       [0.7, 0.3, 0.8], [-0.7, 0.3, 0.8], [0.7, 0.3, -1.5], [-0.7, 0.3, -1.5]]
            friction: 0.1
        center_of_mass: [0, 0, 0]
        # Its weight presses them in by m g / (4 k) = 0.2 m, so it hovers with its origin 1 m up.
        rays:
          - &lift {name: front-left, position: [0.9, 0, 1.2], direction: [0, -1, 0], length: 1.2,
                   stiffness: 2452.5, damping: 300}
          - {<<: *lift, name: front-right, position: [-0.9, 0, 1.2]}
          - {<<: *lift, name: back-left, position: [0.9, 0, -1.2]}
          - {<<: *lift, name: back-right, position: [-0.9, 0, -1.2]}
        # The keel resists sliding sideways and nothing else. It lies aft, so it also turns the nose into the slide.
        fins:
          - {name: keel, position: [0, 0, -0.5], drag: [400, 0, 0]}
        # The top speed is max_force / drag = 12 m/s.
        thrusters:
          - &fan {name: left, position: [0.8, 0, -1.4], direction: [0, 0, 1], max_force: 360, drag: 30, min_throttle: -1}
          - {<<: *fan, name: right, position: [-0.8, 0, -1.4]}

bodies:
  - name: track
    motion: static
    shapes:
      # The file has the nodes infield, bank, wall and banner-deco. All but the last collide.
      - mesh: {file: levels/track.obj, nodes: "!*-deco"}

instances:
  - {template: hovercraft, name: red, position: [-22, 1, 0]}
  - {template: hovercraft, name: blue, position: [0, 1, -10]}

timeline:
  - {tick: 0, throttle: {body: red, thruster: left, value: 1}}
  - {tick: 0, throttle: {body: red, thruster: right, value: 1}}

keys:
  - {press: [w, up], label: ahead, thrusters: [{name: left, throttle: 1}, {name: right, throttle: 1}]}
  - {press: [s, down], label: back, thrusters: [{name: left, throttle: -1}, {name: right, throttle: -1}]}
  - {press: [a, left], label: turn left, thrusters: [{name: left, throttle: -0.5}, {name: right, throttle: 0.5}]}
  - {press: [d, right], label: turn right, thrusters: [{name: left, throttle: 0.5}, {name: right, throttle: -0.5}]}

view:
  eye: [-55, 48, 62]
  target: [0, -3, 0]
  seat_camera: chase
  colors:
    - {bodies: red, color: "#f2555a"}
    - {bodies: blue, color: "#4c9ffe"}
