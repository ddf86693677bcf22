/* What a joining player gets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/text.h"

enum { MAX_SEATS = 4000 };

/* A command that makes the copy for one of a seat's players. */
typedef struct seat_copy {
    char name[TL_MAX_NAME_BYTES + sizeof "4294967295"];
    double position[3];
    Tl__Instance instance;
    Tl__Spawn spawn;
    Tl__Command command;
} seat_copy;

static void plan_copy(const Tl__Seat *seat, uint32_t number, seat_copy *copy)
{
    *copy = (seat_copy){.instance = TL__INSTANCE__INIT, .spawn = TL__SPAWN__INIT, .command = TL__COMMAND__INIT};
    (void)snprintf(copy->name, sizeof copy->name, "%s%u", seat->name, number);
    for (size_t axis = 0; axis < 3; axis++)
        copy->position[axis] =
            (seat->n_position ? seat->position[axis] : 0) + (seat->n_spacing ? (number - 1) * seat->spacing[axis] : 0);
    copy->instance.template_ = seat->template_;
    copy->instance.name = copy->name;
    copy->instance.position = copy->position;
    copy->instance.n_position = 3;
    copy->instance.rotation = seat->rotation;
    copy->instance.n_rotation = seat->n_rotation;
    copy->spawn.kind_case = TL__SPAWN__KIND_INSTANCE;
    copy->spawn.instance = &copy->instance;
    copy->command.action_case = TL__COMMAND__ACTION_SPAWN;
    copy->command.spawn = &copy->spawn;
}

static bool read_sight(const Tl__Scene *scene, const Tl__Seat *seat, uint32_t *sight, tl_error *error)
{
    return !seat->sees || tl_check_groups(scene, "sees", seat->sees->items, seat->sees->n_items, sight, error);
}

/* Checking */

typedef struct seat_checks {
    tl_names by_name, by_body; /* The earlier seats, counted from 1. */
    tl_model *stage;           /* NULL until a seat has a template. */
} seat_checks;

static bool check_against_earlier(seat_checks *checks, const Tl__Seat *seat, uint32_t index, tl_error *error)
{
    uint32_t other = tl_names_put(&checks->by_name, seat->name, index + 1);
    if (other)
        return tl_fail_at(error, "name", "\"%s\" is already the name of seats[%u]", seat->name, other - 1);
    other = seat->gets_case == TL__SEAT__GETS_BODY ? tl_names_put(&checks->by_body, seat->body, index + 1) : 0;
    return !other || tl_fail_at(error, "body", "%s already belongs to seats[%u]", seat->body, other - 1);
}

/* The first and the last copy are made, on a model that is never stepped. */
static bool check_copies(tl_model *stage, const Tl__Seat *seat, tl_error *error)
{
    if (seat->n_position % 3 != 0 || seat->n_position > 3 || seat->n_spacing % 3 != 0 || seat->n_spacing > 3)
        return tl_fail(error, "its \"position\" and \"spacing\" each need three numbers");
    seat_copy first, last;
    plan_copy(seat, 1, &first);
    plan_copy(seat, seat->count, &last);
    if (tl_model_rehearse(stage, &first.command, error) &&
        (seat->count == 1 || tl_model_rehearse(stage, &last.command, error)))
        return true;
    const char *key = error->path + strlen("spawn.instance");
    key += *key == '.';
    memmove(error->path, key, strlen(key) + 1);
    return false;
}

static bool check_seat(const tl_room *room, uint32_t index, seat_checks *checks, tl_error *error)
{
    const Tl__Seat *seat = room->scene->seats[index];
    if (!tl_check_label(seat->name, error) || !check_against_earlier(checks, seat, index, error) ||
        !read_sight(room->scene, seat, &(uint32_t){0}, error))
        return false;
    if (seat->count < 1 || seat->count > MAX_SEATS)
        return tl_fail_at(error, "count", "it must be from 1 to %d, not %u", MAX_SEATS, seat->count);
    if (seat->gets_case == TL__SEAT__GETS_TEMPLATE) {
        checks->stage = checks->stage ? checks->stage : tl_model_create_alike(room->model, error);
        return checks->stage && check_copies(checks->stage, seat, error);
    }
    if (seat->n_position + seat->n_rotation + seat->n_spacing > 0)
        return tl_fail(error, "only a seat with a \"template\" has a position, a rotation or a spacing");
    if (seat->gets_case == TL__SEAT__GETS_BODY && seat->count > 1)
        return tl_fail_at(error, "count", "a body has one player; for more, give the seat a \"template\"");
    return seat->gets_case != TL__SEAT__GETS_BODY || tl_model_find_body(room->model, seat->body, &(uint32_t){0}, error);
}

bool tl_check_seats(const tl_room *room, tl_error *error)
{
    const Tl__Scene *scene = room->scene;
    if (scene->n_seats > MAX_SEATS)
        return tl_fail_at(error, "seats", "there are %zu; the most is %d", scene->n_seats, MAX_SEATS);
    seat_checks checks = {0};
    bool sound = true;
    for (uint32_t i = 0; sound && i < scene->n_seats; i++)
        sound = check_seat(room, i, &checks, error) || tl_fail_within(error, "seats[%u]", i);
    tl_model_destroy(checks.stage);
    tl_names_free(&checks.by_name);
    tl_names_free(&checks.by_body);
    return sound;
}

/* Choosing */

static uint32_t occupants_of(const tl_room *room, const Tl__Seat *seat)
{
    uint32_t count = 0;
    for (size_t i = 0; i < room->players.count; i++)
        count += room->players.members[i]->seat == seat;
    return count;
}

/* So teams fill evenly. NULL if all are full. */
static const Tl__Seat *emptiest_seat(const tl_room *room)
{
    tl_map occupants = {0}; /* By the seat's address. */
    for (size_t i = 0; i < room->players.count; i++)
        if (room->players.members[i]->seat)
            tl_map_enter(&occupants, (uintptr_t)room->players.members[i]->seat)->number++;
    const Tl__Seat *best = NULL;
    uint64_t fewest = UINT64_MAX;
    for (size_t i = 0; i < room->scene->n_seats && fewest > 0; i++) {
        const Tl__Seat *seat = room->scene->seats[i];
        uint64_t count = tl_map_enter(&occupants, (uintptr_t)seat)->number;
        if (count < seat->count && count < fewest) {
            best = seat;
            fewest = count;
        }
    }
    tl_map_free(&occupants);
    return best;
}

static const Tl__Seat *seat_named(const tl_room *room, const char *name, tl_error *error)
{
    tl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < room->scene->n_seats; i++) {
        const Tl__Seat *seat = room->scene->seats[i];
        if (strcmp(seat->name, name) != 0) {
            tl_suggestion_offer(&suggestion, seat->name);
        } else if (occupants_of(room, seat) < seat->count) {
            return seat;
        } else {
            tl_fail_at(error, "seats", "the seat %s is full", name);
            return NULL;
        }
    }
    tl_fail_at(error, "seat", "the scene has no seat \"%.255s\"%s", name, tl_suggestion_hint(&suggestion, "it has"));
    return NULL;
}

static uint32_t free_number(const tl_room *room, const Tl__Seat *seat, uint32_t wanted)
{
    bool taken[MAX_SEATS + 2] = {0};
    for (size_t i = 0; i < room->players.count; i++)
        if (room->players.members[i]->seat == seat)
            taken[room->players.members[i]->seat_number] = true;
    uint32_t number = wanted >= 1 && wanted <= seat->count && !taken[wanted] ? wanted : 1;
    while (taken[number])
        number++;
    return number;
}

/* Sitting down and getting up */

void tl_hand_over(tl_room *room, uint32_t body, tl_player *player)
{
    const tl_player *before = tl_players_owner(&room->players, body);
    if (before == player)
        return;
    tl_players_set_owner(&room->players, body, player);
    if (!player || tl_model_body_holder(room->model, body) != player->id)
        tl_model_release_body(room->model, body);
    if (before)
        tl_ledger_touch(&room->ledger, (tl_subject){.player = before->id}, 0);
    if (player)
        tl_ledger_touch(&room->ledger, (tl_subject){.player = player->id}, 0);
}

static bool furnish(tl_room *room, tl_player *player, tl_error *error)
{
    const Tl__Seat *seat = player->seat;
    uint32_t body = seat->gets_case == TL__SEAT__GETS_BODY ? tl_room_body_named(room, seat->body) : 0;
    if (body)
        tl_hand_over(room, body, player);
    if (seat->gets_case != TL__SEAT__GETS_TEMPLATE)
        return true;
    seat_copy copy;
    plan_copy(seat, player->seat_number, &copy);
    uint32_t id = tl_room_last_body_id(room);
    if (!tl_obey_in_world(room, 0, &copy.command, error))
        return false;
    while (id < tl_room_last_body_id(room))
        tl_hand_over(room, ++id, player);
    return true;
}

bool tl_take_seat(tl_room *room, tl_player *player, const Tl__Join *join, tl_error *error)
{
    const char *wanted = join->seat;
    if (player->visitor || player->role == TL__ROLE__SPECTATOR || (room->scene->n_seats == 0 && !wanted))
        return true;
    const Tl__Seat *seat = wanted ? seat_named(room, wanted, error) : emptiest_seat(room);
    if (!seat)
        return !wanted && (player->role == TL__ROLE__OPERATOR || tl_fail_at(error, "seats", "the room is full"));
    player->seat_number = free_number(room, seat, join->seat_number);
    player->seat = seat;
    return read_sight(room->scene, seat, &player->sight, error) && furnish(room, player, error);
}

void tl_vacate_seat(tl_room *room, const tl_player *player)
{
    if (!player->seat || player->seat->gets_case != TL__SEAT__GETS_TEMPLATE)
        return;
    seat_copy copy;
    plan_copy(player->seat, player->seat_number, &copy);
    Tl__Remove remove = TL__REMOVE__INIT;
    remove.kind_case = TL__REMOVE__KIND_INSTANCE;
    remove.instance = copy.name;
    copy.command.action_case = TL__COMMAND__ACTION_REMOVE;
    copy.command.remove = &remove;
    (void)tl_obey_in_world(room, 0, &copy.command, &(tl_error){0}); /* The rules may have removed it already. */
}
