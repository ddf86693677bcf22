/* What several clients send to a server, with and without its handshakes, as its rooms run. */
#include <stdio.h>
#include <stdlib.h>

#include "inputs.pb-c.h"
#include "proto/fields.h"
#include "stage.h"

enum { MOST_TICKS = 4, MOST_MOVES = 64, LONGEST_STALL = 100 };

static void dial(caller *client, const Fuzz__Dial *how)
{
    caller_connect(client);
    client->is_deaf = how->deaf;
    tl_claims claims = {.player = how->player, .room = how->room, .role = how->role, .expires = STAGE_DATE + 60};
    bool shakes_hands = client->stage->keys.count > 0 && how->handshake != FUZZ__DIAL__HANDSHAKE__NONE;
    char *token = shakes_hands ? tl_token_mint(client->stage->keys.keys, &claims, &(tl_error){0}) : NULL;
    if (token)
        (how->handshake == FUZZ__DIAL__HANDSHAKE__SEALED ? caller_seal : caller_show)(client, token);
    free(token);
}

static void enclose(const tl_link *link, const Tl__Action *action, tl_pool *pool)
{
    Tl__Enclosure enclosure = TL__ENCLOSURE__INIT;
    TL_GIVE(enclosure, action, action->number);
    TL_GIVE(enclosure, content, pack(action, pool));
    TL_SEND_TO_SERVER(link, ENCLOSURE, enclosure, &enclosure);
}

static void make_move(stage *server, const Fuzz__Move *move)
{
    caller *client = &server->callers[move->caller % CALLERS];
    bool is_outside = move->kind_case == FUZZ__MOVE__KIND_BYTES && move->bytes->outside;
    tl_link link = is_outside ? caller_outer_link(client) : caller_link(client);
    if (move->kind_case == FUZZ__MOVE__KIND_DIAL)
        dial(client, move->dial);
    else if (move->kind_case == FUZZ__MOVE__KIND_HANG_UP)
        caller_hang_up(client);
    else if (move->kind_case == FUZZ__MOVE__KIND_MESSAGE)
        tl_link_send(&link, TL_CHANNEL_CONTROL, &move->message->base);
    else if (move->kind_case == FUZZ__MOVE__KIND_INPUT)
        tl_link_send(&link, TL_CHANNEL_STATE, &move->input->base);
    else if (move->kind_case == FUZZ__MOVE__KIND_ENCLOSED)
        enclose(&link, move->enclosed, server->pool);
    else if (move->kind_case == FUZZ__MOVE__KIND_BYTES)
        link.send(link.peer, move->bytes->channel % TL_CHANNEL_COUNT, move->bytes->data.data, move->bytes->data.len);
    else if (move->kind_case == FUZZ__MOVE__KIND_STALL)
        server->now += move->stall % LONGEST_STALL;
    stage_run(server, move->ticks % (MOST_TICKS + 1));
}

static void try_conversation(void *message, tl_pool *pool)
{
    const Fuzz__Conversation *conversation = message;
    if (conversation->n_moves > MOST_MOVES || !is_modest(message))
        return;
    stage *server = stage_open(NULL, conversation->keyed, pool);
    if (conversation->main) {
        /* This order is the command line's, and no client's. */
        Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
        order.scene = conversation->main->scene;
        order.lockstep = conversation->main->lockstep ? tl_pool_message(pool, &tl__lockstep__descriptor) : NULL;
        stage_open_main(server, order);
    }
    for (size_t i = 0; i < conversation->n_moves; i++)
        make_move(server, conversation->moves[i]);
    stage_run(server, 2);
    stage_close(server);
}

static void sow(tl_pool *pool)
{
    const Fuzz__Conversations *all =
        from_yaml(&fuzz__conversations__descriptor, read_text(OWN_FOLDER "/conversations.yaml", pool), pool);
    for (size_t i = 0; i < all->n_conversations; i++)
        add_message_seed(all->conversations[i]);
}

const fuzz_target target = {.try_message = try_conversation, .schema = &fuzz__conversation__descriptor, .sow = sow};
