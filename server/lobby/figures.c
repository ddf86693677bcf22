#include "lobby/figures.h"

#include "internal.h"

tl_lobby_figures tl_lobby_measure(const tl_lobby *lobby)
{
    const tl_lobby_options *options = &lobby->options;
    const tl_hall *main_hall = lobby->main_order ? tl_hall_named(lobby, TL_MAIN_ROOM) : NULL;
    size_t rooms = tl_lobby_room_count(lobby), idle_rooms = main_hall && main_hall->state.clients == 0;
    return (tl_lobby_figures){
        .ticks = &lobby->ticks,
        .counts = &lobby->counts,
        .strangers = lobby->stranger_count,
        .players = lobby->admitted_count,
        .max_players = options->max_players,
        .rooms = rooms,
        .max_rooms = options->max_rooms,
        .is_full = lobby->admitted_count >= options->max_players || (!lobby->main_order && rooms >= options->max_rooms),
        .is_occupied = rooms > idle_rooms,
        .is_draining = tl_lobby_is_draining(lobby),
    };
}

const Tl__RoomState *tl_lobby_room_at(const tl_lobby *lobby, size_t index)
{
    return index < lobby->hall_count ? &lobby->halls[index]->state : NULL;
}
