-- A game with no point but to keep its room changing. Any body may be gone or frozen, hence the pcalls.

local GROUPS = {"default", "red", "blue", "vault"}
local SIGHTS = {{"red"}, {"blue"}, {"red", "blue"}}

local function any(items)
    return #items > 0 and items[math.random(#items)] or nil
end

function on.start()
    state.shells = {}
    state.notes = 0
    state.contacts = 0
end

function on.join(player)
    room.property {player = player, name = "score", value = 0}
    room.tell {name = "joined", data = {who = player.name}}
end

function on.leave(player)
    room.tell {name = "left", data = {who = player.name}}
end

function on.message(_, name)
    state.notes = state.notes + 1
    room.property {name = "score", value = state.notes}
    if name ~= "fire" or #state.shells >= 8 then return end
    local from = vec(math.random(-20, 20), 3, math.random(-20, 20))
    local id = room.spawn {instance = {template = "crate", position = from, velocity = vec(9, 2, 0)}}
    table.insert(state.shells, {id = id, ends = room.time() + 1.5 * math.random()})
end

function on.contact()
    state.contacts = state.contacts + 1
end

local function stir()
    local body, player, way = room.body("craft" .. math.random(3)), any(room.players()), math.random(4)
    if not body or not player then return end
    if way == 1 then
        pcall(room.set, {body = body, group = any(GROUPS)})
    elseif way == 2 then
        room.show {player = player, groups = any(SIGHTS)}
    elseif way == 3 then
        room.give {body = body, player = player}
    else
        room.property {body = body, name = "score", value = state.contacts}
    end
end

function on.tick()
    if state.shells[1] and state.shells[1].ends <= room.time() then
        pcall(room.remove, {id = table.remove(state.shells, 1).id})
    end
    if math.random() < 2 / room.rate then stir() end
    if room.time() >= room.parameters.length then room.finish {result = {notes = state.notes}} end
end
