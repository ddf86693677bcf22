# Two teams of craft shoot at each other, by the rules in dogfight.lua. A player who joins gets a craft named after its
# seat, such as red1, flies it with the thrusters `left` and `right`, and sends `fire`. Each craft starts with an enemy
# straight ahead. One that flies into the cloud is hidden from the other team.
description: Two teams of craft, with lag-compensated shots, respawns and a cloud to hide in

parameters:
  team_size: 4 # Up to 8.
  score_limit: 10 # Kills that win the match.
  time_limit: 300 # s from the first player's arrival.
  damage: 25 # Of a craft's 100 health.
  reload_time: 0.25 # s
  respawn_time: 3 # s
  snapshots: 20 # A second. Clients interpolate between them.

rules: {file: dogfight.lua}

gravity: [0, 0, 0]
history: 0.5 # A shot is judged against what its player saw, up to this long ago.
replication: {rate: snapshots}
groups: [red, blue] # Hidden craft are in their team's group.
layers: [wreck]
limits: {force: 0, impulse: 0} # A player has only its thrusters.

seats:
  - {name: red, count: team_size, template: craft, position: [0, 0, -25], spacing: [5, 0, 0], sees: [red]}
  - name: blue
    count: team_size
    template: craft
    position: [0, 0, 25]
    rotation: [0, 1, 0, 0]
    spacing: [5, 0, 0]
    sees: [blue]

templates:
  # It faces +z, and its top speed is max_force / drag = 20 m/s.
  - name: craft
    bodies:
      - name: hull
        mass: 120
        angular_damping: 1
        mask: [default] # It passes through wrecks.
        lock: {position: [y], rotation: [x, z]} # The fight stays in the plane y = 0.
        shapes:
          - {box: {size: [2, 1, 3]}, friction: 0.1, restitution: 0.3}
        thrusters:
          - &left {name: left, position: [1, 0, 0], direction: [0, 0, 1], max_force: 1200, drag: 60, min_throttle: -1}
          - {<<: *left, name: right, position: [-1, 0, 0]}

bodies:
  # 80 m square.
  - name: walls
    motion: static
    shapes:
      - {box: {size: [84, 4, 2]}, position: [0, 0, -41]}
      - {box: {size: [84, 4, 2]}, position: [0, 0, 41]}
      - {box: {size: [2, 4, 80]}, position: [-41, 0, 0]}
      - {box: {size: [2, 4, 80]}, position: [41, 0, 0]}

  - name: rocks
    motion: static
    shapes:
      - {sphere: {radius: 3}, position: [-8, 0, -12]}
      - {sphere: {radius: 3}, position: [-8, 0, 12]}

  - name: cloud
    motion: static
    position: [-22, 0, 0]
    shapes:
      - {sphere: {radius: 10}, sensor: true}

keys:
  - {press: [w, up], label: ahead, thrusters: [{name: left, throttle: 1}, {name: right, throttle: 1}]}
  - {press: [s, down], label: back, thrusters: [{name: left, throttle: -1}, {name: right, throttle: -1}]}
  - {press: [a, left], label: turn left, thrusters: [{name: left, throttle: -0.25}, {name: right, throttle: 0.25}]}
  - {press: [d, right], label: turn right, thrusters: [{name: left, throttle: 0.25}, {name: right, throttle: -0.25}]}
  - {press: [space], label: fire, send: fire, repeat: 0.05}

view:
  eye: [88, 92, 0]
  target: [6, 0, 0]
  seat_camera: chase
  beams: [shot]
  colors:
    - {bodies: "red*", color: "#f2555a"}
    - {bodies: "blue*", color: "#4c9ffe"}
    - {bodies: walls, color: "#66779a"}
    - {bodies: rocks, color: "#66779a"}
