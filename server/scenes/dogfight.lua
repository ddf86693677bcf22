-- The rules of dogfight.yaml.
--
-- Players send:      fire, perhaps with {direction: [x, y, z]} in the world's frame
-- They are told:     shot {by, from, to, hit}, kill {by, victim}
-- Room properties:   score {red, blue}, ends_at (s)
-- Player properties: team, health, kills, deaths
-- Result:            {winner ("red", "blue" or "draw"), score, players: {NAME: {team, kills, deaths}}}

local settings = room.parameters
local FULL_HEALTH = 100
local RANGE = 100 -- m
local AIM = math.cos(math.rad(30)) -- The gun swings this far from the nose.
local EXPOSURE = 1 -- s for which a shot gives a hidden craft away.
local NOSE = vec(0, 0, 1)
local FIRE = {direction = "direction?"}

local function publish(pilot, key, value)
    pilot[key] = value
    room.property {player = pilot.name, name = key, value = value}
end

-- Most ticks have nothing to do, so on.tick looks at the timers only when one is due.
local function timer(seconds)
    local due = room.time() + seconds
    state.next_due = math.min(state.next_due, due)
    return due
end

-- An operator may have removed the craft.
local function change_craft(pilot, keys)
    keys.body = pilot.craft
    if room.body(pilot.craft) then room.set(keys) end
end

-- The other team is sent nothing of a craft in its team's group, and cannot hit it.
local function update_cover(pilot)
    local hidden = pilot.health == 0 or (pilot.in_cloud and not pilot.exposed_until)
    local group = hidden and pilot.team or "default"
    if group ~= pilot.group then
        pilot.group = group
        change_craft(pilot, {group = group})
    end
end

local function respawn(pilot)
    pilot.respawn_at = nil
    change_craft(pilot, {
        position = pilot.home.position,
        rotation = pilot.home.rotation,
        velocity = vec(),
        angular_velocity = vec(),
        layers = {"default"},
    })
    publish(pilot, "health", FULL_HEALTH)
    update_cover(pilot)
end

local function finish()
    local score, players = state.score, {}
    for _, pilot in ipairs(state.pilots) do
        players[pilot.name] = {team = pilot.team, kills = pilot.kills, deaths = pilot.deaths}
    end
    local winner = score.red == score.blue and "draw" or score.red > score.blue and "red" or "blue"
    state.over = true
    room.finish {result = {winner = winner, score = score, players = players}}
end

-- A wreck is on a layer that shots ignore.
local function destroy(victim, shooter)
    victim.respawn_at = timer(settings.respawn_time)
    change_craft(victim, {layers = {"wreck"}})
    update_cover(victim)
    publish(victim, "deaths", victim.deaths + 1)
    publish(shooter, "kills", shooter.kills + 1)
    state.score[shooter.team] = state.score[shooter.team] + 1
    room.property {name = "score", value = state.score}
    room.tell {name = "kill", data = {by = shooter.name, victim = victim.name}}
    if state.score[shooter.team] >= settings.score_limit then finish() end
end

local function find_pilot(key, value)
    for index, pilot in ipairs(state.pilots) do
        if pilot[key] == value then return pilot, index end
    end
end

-- Centimeters are enough to draw a shot, and keep the message short.
local function rounded(point)
    return {math.floor(point.x * 100 + 0.5) / 100, 0, math.floor(point.z * 100 + 0.5) / 100}
end

local function fire(pilot, direction)
    pilot.loaded_at = room.time() + settings.reload_time
    local craft = room.body(pilot.craft)
    if not craft then return end
    local nose = craft.rotation * NOSE
    direction = direction or nose
    if direction:dot(nose) < AIM then return end
    pilot.exposed_until = timer(EXPOSURE)
    update_cover(pilot)

    -- The others are where this player saw them, however late its message comes.
    local hit = room.ray {
        origin = craft.position,
        direction = direction,
        distance = RANGE,
        ignore = craft,
        mask = {"default"},
        seen_by = pilot.name,
    }
    local victim = hit and hit.body and find_pilot("craft", hit.body)
    if victim and (victim.team == pilot.team or victim.health == 0) then victim = nil end
    local reach = hit and hit.point or craft.position + direction * RANGE
    room.tell {
        name = "shot",
        data = {by = pilot.name, from = rounded(craft.position), to = rounded(reach), hit = victim and victim.name},
    }
    if victim then
        publish(victim, "health", math.max(victim.health - settings.damage, 0))
        if victim.health == 0 then destroy(victim, pilot) end
    end
end

function on.start()
    state.pilots = {}
    state.next_due = math.huge
    state.score = {red = 0, blue = 0}
    room.property {name = "score", value = state.score}
end

function on.join(player)
    local craft = room.body(player.body)
    if not player.seat or not craft then return end
    local pilot = {
        name = player.name,
        craft = craft.name,
        home = {position = craft.position, rotation = craft.rotation},
        group = "default",
        loaded_at = 0,
    }
    table.insert(state.pilots, pilot)
    publish(pilot, "team", player.seat)
    publish(pilot, "health", FULL_HEALTH)
    publish(pilot, "kills", 0)
    publish(pilot, "deaths", 0)
    if not state.ends_at then
        state.ends_at = timer(settings.time_limit)
        room.property {name = "ends_at", value = state.ends_at}
    end
end

function on.leave(player)
    local pilot, index = find_pilot("name", player.name)
    if pilot then table.remove(state.pilots, index) end
end

function on.message(player, name, data)
    local pilot = name == "fire" and not state.over and find_pilot("name", player.name)
    local shot = pilot and pilot.health > 0 and room.time() >= pilot.loaded_at and checked(data, FIRE)
    if shot then fire(pilot, shot.direction) end
end

function on.sensor(event)
    local pilot = event.a == "cloud" and find_pilot("craft", event.b)
    if pilot then
        pilot.in_cloud = event.kind == "sensor_enter"
        update_cover(pilot)
    end
end

function on.tick()
    local now = room.time()
    if now < state.next_due or state.over then return end
    state.next_due = state.ends_at
    for _, pilot in ipairs(state.pilots) do
        if pilot.respawn_at and now >= pilot.respawn_at then respawn(pilot) end
        if pilot.exposed_until and now >= pilot.exposed_until then
            pilot.exposed_until = nil
            update_cover(pilot)
        end
        state.next_due = math.min(state.next_due, pilot.respawn_at or math.huge, pilot.exposed_until or math.huge)
    end
    if now >= state.ends_at then finish() end
end
