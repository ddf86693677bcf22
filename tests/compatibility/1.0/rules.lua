-- Uses every hook, and keeps each kind of value that a save can hold.
local Tally = {}
Tally.__index = Tally
function Tally:add(count) self.count = self.count + count end

local NAMES = {"zero", "one"}

function on.start()
    state.ticks = setmetatable({count = 0}, Tally)
    state.waves = 0
    state.kept = {flag = true, half = 0.5, names = NAMES, up = vec(0, 2, 0), turn = quat(), none = list()}
    state.kept.again = state.kept
end

function on.tick()
    state.ticks:add(1)
    local kept = state.kept.again
    room.property {name = "ticks", value = state.ticks.count}
    local up = kept.turn * kept.up
    room.property {name = "kept", value = list(kept.flag, kept.half, kept.names == NAMES, up.y, kept.none)}
    if state.ticks.count == 50 then room.property {name = "roll", value = math.random(1000000)} end
end

function on.join(player) room.property {player = player, name = "rank", value = player.claims.rank or 0} end
function on.leave(player) room.property {name = "left", value = player.name} end
function on.contact(event) room.property {name = "contact", value = event.kind} end
function on.sensor(event) room.property {name = "sensor", value = event.kind} end

function on.message(player, name, data)
    local wave = name == "wave" and checked(data, {times = "integer"})
    if not wave then return end
    state.waves = state.waves + wave.times
    room.property {name = "waves", value = state.waves}
    room.tell {name = "waved", data = {by = player.name}}
end
