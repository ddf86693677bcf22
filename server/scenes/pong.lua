-- The rules of pong.yaml.
--
-- Players send:    serve
-- They are told:   point {side, score}
-- Room properties: phase ("waiting", "serve" or "rally"), server (a side), score {west, east}
-- Result:          {winner, side, score}, with forfeit = true if the other player left

local settings = room.parameters
local OTHER = {west = "east", east = "west"}
local FORWARD = {west = 1, east = -1} -- Along x, away from that side's goal.
local SPEED_UP = 1.05 -- At each return, so that every rally ends.
local TOP_SPEED = 25

local function enter(phase)
    state.phase = phase
    room.property {name = "phase", value = phase}
end

local function prepare_serve(side)
    state.server = side
    state.serve_at = room.time() + settings.serve_time
    room.set {body = "ball", position = vec(), velocity = vec(), report_contacts = true}
    room.property {name = "server", value = side}
    room.property {name = "score", value = state.score}
    enter("serve")
end

-- It goes wide of the middle, so the receiver has to move.
local function serve()
    local slope = (0.3 + 0.3 * math.random()) * (math.random(2) == 1 and 1 or -1)
    room.set {body = "ball", velocity = vec(FORWARD[state.server], slope, 0):unit() * settings.speed}
    enter("rally")
end

local function win(side, forfeit)
    state.phase = "over"
    room.finish {result = {winner = state.players[side], side = side, score = state.score, forfeit = forfeit}}
end

function on.start()
    state.players = {}
    state.score = {west = 0, east = 0}
    enter("waiting")
end

function on.join(player)
    if not player.seat then return end
    state.players[player.seat] = player.name
    if state.phase == "waiting" and state.players[OTHER[player.seat]] then
        prepare_serve("west")
    end
end

function on.leave(player)
    if not player.seat then return end
    state.players[player.seat] = nil
    if state.phase == "serve" or state.phase == "rally" then
        win(OTHER[player.seat], true)
    end
end

function on.message(player, name)
    if name == "serve" and state.phase == "serve" and player.seat == state.server then
        serve()
    end
end

function on.tick()
    if state.phase == "serve" and room.time() >= state.serve_at then
        serve()
    end
end

-- A return leaves more steeply the further from the paddle's middle it lands.
function on.contact(event)
    local side = event.a == "ball" and event.b or event.a
    if state.phase ~= "rally" or event.kind ~= "contact_begin" or not OTHER[side] then return end
    local ball, paddle = room.body("ball"), room.body(side)
    if not ball or not paddle then return end
    local offset = ball.position - paddle.position
    local way = offset.x > 0 and 1 or -1 -- A ball that is past the paddle's middle goes on into the goal.
    local speed = math.clamp(ball.velocity:length() * SPEED_UP, settings.speed, TOP_SPEED)
    room.set {body = "ball", velocity = vec(way, 0.6 * offset.y, 0):unit() * speed}
end

function on.sensor(event)
    local ball = state.phase == "rally" and event.kind == "sensor_enter" and event.b == "ball" and room.body("ball")
    if not ball then return end
    local side = ball.position.x > 0 and "west" or "east"
    state.score[side] = state.score[side] + 1
    room.tell {name = "point", data = {side = side, score = state.score}}
    if state.score[side] >= settings.points then
        room.property {name = "score", value = state.score}
        win(side)
    else
        prepare_serve(OTHER[state.server])
    end
end
