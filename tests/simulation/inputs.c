/* An input acts at most once, in its order, as its own player's and in the room that it was meant for. Its client hears
 * of one outcome, and the true one. */
#include <inttypes.h>
#include <stdlib.h>

#include "simulation.h"

static const double mark_step = 0x1p-20;

uint32_t next_serial(const simulation *sim)
{
    return (uint32_t)sim->calls.count;
}

double mark_of(uint32_t serial)
{
    return serial * mark_step;
}

call *call_behind(const simulation *sim, const tl_room_input *input)
{
    const Tl__Command *command = input->command;
    switch (command->action_case) {
    case TL__COMMAND__ACTION_FORCE:
        return sim->calls.items[(size_t)(command->force->world[1] / mark_step)];
    case TL__COMMAND__ACTION_IMPULSE:
        return sim->calls.items[(size_t)(command->impulse->world[1] / mark_step)];
    case TL__COMMAND__ACTION_SPAWN:
        return sim->calls.items[(size_t)(command->spawn->instance->velocity[1] / mark_step)];
    case TL__COMMAND__ACTION_SEND:
        return sim->calls.items[strtoul(command->send->data->json + 1, NULL, 10)];
    default:
        return NULL;
    }
}

void track(simulation *sim, connection *caller, call_kind kind, tl_client_input number)
{
    if (!number)
        return;
    call *made = tl_pool_allocate(&sim->pool, 1, sizeof *made);
    *made = (call){caller, run_shown_by(caller), caller->client->player, number, .kind = kind};
    list_add(&sim->calls, made);
    tl_map_enter(&caller->calls, number)->pointer = made;
    caller->pending += kind != CALL_SETTING;
}

void check_inputs(simulation *sim, const run *in, const tl_room_turn *turn)
{
    const moment *before = in->moments.items[in->moments.count - 1];
    for (const tl_room_input *input = turn->inputs; input < turn->inputs + turn->count; input++) {
        call *made = call_behind(sim, input);
        if (!made)
            continue;
        connection *caller = made->connection;
        const char *name = caller->person->name;
        REQUIRE(sim, !made->has_acted, "input %" PRIu64 " of %s acts twice", made->number, name);
        REQUIRE(sim, made->run == in, "input %" PRIu64 " of %s acts in another room", made->number, name);
        REQUIRE(sim, made->player == input->player, "input %" PRIu64 " of %s acts as another's", made->number, name);
        REQUIRE(sim, made->number > caller->last_acted, "input %" PRIu64 " of %s is out of order", made->number, name);
        REQUIRE(sim, !made->has_ended, "input %" PRIu64 " of %s acts after its outcome", made->number, name);
        caller->last_acted = made->number;
        made->has_acted = true;
        made->tick = before->tick;
        sim->counts[ACTED_INPUTS]++;
    }
}

static void check_marked(simulation *sim, const call *made, const tl_client_event *event)
{
    const char *name = made->connection->person->name;
    bool is_applied = event->kind == TL_CLIENT_APPLIED;
    REQUIRE(sim, !is_applied || (made->has_acted && made->tick <= event->tick),
            "input %" PRIu64 " of %s had not acted by tick %" PRIu64 ", as it is told", made->number, name,
            event->tick);
    REQUIRE(sim, !is_applied || !made->is_trespass, "input %" PRIu64 " of %s has driven another's body", made->number,
            name);
    sim->counts[TRESPASSES] += made->is_trespass;
}

void check_outcome(simulation *sim, connection *caller, const tl_client_event *event)
{
    const char *name = caller->person->name;
    const tl_map_value *found = tl_map_find(&caller->calls, event->input);
    REQUIRE(sim, found, "%s hears of input %" PRIu64 ", which it never made", name, event->input);
    call *made = found->pointer;
    if (made->kind == CALL_SETTING || event->kind == TL_CLIENT_FINISHED)
        return;
    REQUIRE(sim, !made->has_ended, "input %" PRIu64 " of %s has a second outcome", made->number, name);
    made->has_ended = true;
    caller->pending--;
    if (made->kind == CALL_MARKED)
        check_marked(sim, made, event);
    if (made->kind == CALL_FETCH) {
        REQUIRE(sim, event->geometry, "%s cannot fetch the hill: %s", name, event->text);
        sim->counts[FETCHES]++;
    }
}
