description: Seats, groups, and rules that keep each kind of value
parameters: {speed: 2}
seed: 1
groups: [red]
history: 0.1
bodies:
  - {name: floor, motion: static, position: [0, -1, 0], shapes: [{box: {size: [20, 1, 20]}}]}
  - {name: secret, group: red, position: [5, 3, 0], shapes: [{sphere: {radius: 0.5}}]}
templates:
  - name: ship
    bodies:
      - mass: 1
        report_contacts: true
        shapes: [{sphere: {radius: 0.5}}]
        thrusters: [{name: main, direction: [0, 1, 0], max_force: 20, gimbal: 0.5}]
seats: [{name: red, count: 3, template: ship, spacing: [2, 0, 0], sees: [red]}]
keys: [{press: [up], thrusters: [{name: main, throttle: 1}]}, {press: [space], send: fire, data: {power: 1}}]
view: {follow: floor, colors: [{bodies: "red*", color: "#ff0000"}]}
timeline:
  - {tick: 0, player: bot, join: {}}
  - {tick: 1, player: bot, send: {name: fire, data: {power: 0.5, aim: [0, 1, 0]}}}
  - {tick: 2, player: bot, drop: {}}
rules:
  instructions: 20000
  source: |
    local Score = {}
    Score.__index = Score
    function on.start() state.all = {1, 2.5, true, "text", vec(1, 2, 3), quat(), list(), Score, state} end
    function on.join(player) state[player.name] = setmetatable({shots = 0}, Score) end
    function on.contact(event) room.property {name = "last", value = event.kind} end
    function on.tick() state.luck = math.random() end
    function on.message(player, name, data)
        local shot = checked(data, {power = {0, 1}, aim = "direction?", taunt = "string?"})
        room.property {name = "fired", player = player, value = shot ~= nil}
        pcall(room.tell, {name = name, data = data})
    end
