-- Plays the scene `dogfight` for `thrustline load --script`: turns toward the nearest enemy, closes in and fires.

local GUN_SWING = math.rad(25) -- The rules allow 30 degrees.
local SPREAD = 0.15 -- rad, so that some shots miss.
local STANDOFF = 15 -- m

local function clamp(value)
    return math.max(-1, math.min(value, 1))
end

-- A craft is named after its seat. With no enemy in sight, the middle of the arena is the place to look.
local function find_target(client, craft)
    local target, least = nil, math.huge
    for _, body in ipairs(client:bodies()) do
        local x, z = body.position.x - craft.position.x, body.position.z - craft.position.z
        if body.name and body.name:sub(1, #client.seat) ~= client.seat and x * x + z * z < least then
            target, least = {x = x, z = z}, x * x + z * z
        end
    end
    return target or {x = -craft.position.x, z = -craft.position.z}, target ~= nil
end

function on.act(client)
    local craft = client:own()[1]
    if not craft then return end
    local offset, is_enemy = find_target(client, craft)
    local bearing = math.atan(offset.x, offset.z)
    local heading = 2 * math.atan(craft.rotation.y, craft.rotation.w)
    local off_nose = (bearing - heading + math.pi) % (2 * math.pi) - math.pi

    local distance = math.sqrt(offset.x ^ 2 + offset.z ^ 2)
    local thrust = clamp((distance - STANDOFF) / STANDOFF) * 0.5 + 0.2
    local turn = clamp(0.15 * off_nose - 0.06 * craft.angular_velocity.y)
    client:throttle(craft, {left = clamp(thrust - turn), right = clamp(thrust + turn)})

    if is_enemy and math.abs(off_nose) < GUN_SWING and client:player_property(client, "health") ~= 0 then
        local aim = bearing + (2 * math.random() - 1) * SPREAD
        client:send("fire", {direction = {math.sin(aim), 0, math.cos(aim)}})
    end
end
