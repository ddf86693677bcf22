/* Nobody drives a body that another owns or holds, and a player keeps its place for as long as its connection lasts. */
#include <stdio.h>
#include <string.h>

#include "server/lobby/internal.h"
#include "server/model/internal.h"
#include "server/net/session.h"
#include "server/room/internal.h"
#include "simulation.h"

static bool moves_no_rights(const Tl__Command *command)
{
    Tl__Command__ActionCase kind = command->action_case;
    return kind == TL__COMMAND__ACTION_FORCE || kind == TL__COMMAND__ACTION_IMPULSE ||
           kind == TL__COMMAND__ACTION_THROTTLE || kind == TL__COMMAND__ACTION_SEND;
}

/* Up to the first command that could move a right, each body is still its last keeper's. The client must then be told
 * of a refusal. */
static void note_trespasses(const simulation *sim, const run *in, const tl_room_turn *turn)
{
    for (const tl_room_input *input = turn->inputs;
         input < turn->inputs + turn->count && moves_no_rights(input->command); input++) {
        call *made = call_behind(sim, input);
        uint32_t body = tl_room_driven_body(in->room, input->command);
        const tl_map_value *keeper = made && body ? tl_map_find(&in->keepers, body) : NULL;
        if (keeper && keeper->number && keeper->number != input->player)
            made->is_trespass = true;
    }
}

static float throttle_of(const tl_room *room, uint32_t id)
{
    float throttle = 0;
    if (tl_room_body_description(room, id)->n_thrusters > 0)
        tl_body_get_throttle(tl_model_world(room->model), tl_body_with_id(room->model, id)->handle, 0, &throttle);
    return throttle;
}

static void check_throttle(simulation *sim, const run *in, uint32_t id, const tl_player *holder)
{
    float throttle = throttle_of(in->room, id);
    if (throttle == 0)
        return;
    REQUIRE(sim, holder, "body %u of room %s has a throttle, and nobody holds it", id, in->name);
    for (const person *who = sim->people; who < sim->people + sim->person_count; who++) {
        if (strcmp(who->name, holder->name) != 0)
            continue;
        REQUIRE(sim, throttle == signature_of(who), "body %u of %s has another's throttle", id, holder->name);
        sim->counts[THROTTLES]++;
    }
}

static void check_body(simulation *sim, run *in, uint32_t id)
{
    const tl_player *owner = tl_room_body_owner(in->room, id);
    tl_player_id holder_id = tl_room_body_holder(in->room, id);
    const tl_player *holder = holder_id ? tl_room_player(in->room, holder_id) : NULL;
    REQUIRE(sim, !holder_id || (holder && !holder->away), "body %u of room %s is held by nobody who is there", id,
            in->name);
    if (holder) {
        bool is_free = !owner && (tl_room_scene(in->room)->n_seats == 0 || holder->role == TL__ROLE__OPERATOR);
        REQUIRE(sim, holder->role != TL__ROLE__SPECTATOR && (owner == holder || is_free),
                "%s holds body %u, and has no right to", holder->name, id);
    }
    check_throttle(sim, in, id, holder);
    if (owner || holder || tl_map_find(&in->keepers, id))
        tl_map_enter(&in->keepers, id)->number = owner ? owner->id : holder_id;
}

/* A player who returns is first dropped, whatever became of its last connection. */
static void check_goodbyes(const simulation *sim, const run *in, const tl_room_turn *turn)
{
    for (const tl_room_input *input = turn->inputs; input < turn->inputs + turn->count; input++) {
        const tl_map_value *found = tl_map_find(&in->connections, input->player);
        const connection *last = found ? found->pointer : NULL;
        bool returns = input + 1 < turn->inputs + turn->count && input[1].player == input->player;
        if (last && input->command->action_case == TL__COMMAND__ACTION_DROP && !returns)
            REQUIRE(sim, !last->has_heard_goodbye, "a seat waits for %s, who has said goodbye", last->person->name);
    }
}

void check_ownership(simulation *sim, run *in, const tl_room_turn *turn)
{
    check_goodbyes(sim, in, turn);
    note_trespasses(sim, in, turn);
    for (uint32_t id = 0; (id = tl_room_next_body_id(in->room, id));)
        check_body(sim, in, id);
}

void check_seat(simulation *sim, connection *seated)
{
    const tl_session *session = seated->guest->session;
    const tl_player *player = session && session->state == TL_SESSION_PLAYING ? session->self : NULL;
    if (!player || (!player->seat && !seated->seat))
        return;
    if (!seated->seat) {
        seated->seat = tl_pool_keep(&sim->pool, player->seat->name);
        seated->seat_number = player->seat_number;
    }
    REQUIRE(sim,
            player->seat && strcmp(player->seat->name, seated->seat) == 0 && player->seat_number == seated->seat_number,
            "%s is no longer %s%u", player->name, seated->seat, seated->seat_number);
}
