/* Whether a Hello gets in, where to, and as whom. */
#include <stdio.h>
#include <string.h>

#include "internal.h"
#include "proto/fields.h"
#include "wire/interest.h"

/* Of one token's player, unless it is an operator. */
enum { MAX_CONNECTIONS = 64 };

#define DENY(denial, CAUSE, ...) \
    ((denial)->cause = TL__DISMISSAL__CAUSE__##CAUSE, tl_fail(&(denial)->error, __VA_ARGS__))

static Tl__Role granted_role(const tl_guest *guest)
{
    return tl_guest_claims(guest) ? tl_guest_claims(guest)->role : TL__ROLE__OPERATOR;
}

static uint32_t agreed_version(const Tl__Hello *hello)
{
    return hello->max_version < TL_NEWEST_VERSION ? hello->max_version : TL_NEWEST_VERSION;
}

/* Checks */

static bool check_hello(const Tl__Hello *hello, tl_denial *denial)
{
    if (hello->max_version < TL_OLDEST_VERSION)
        return DENY(denial, CLIENT_TOO_OLD,
                    "the client is too old: it speaks protocol %u at most, and the server needs %d; update the client",
                    hello->max_version, TL_OLDEST_VERSION);
    if (hello->min_version > TL_NEWEST_VERSION)
        return DENY(denial, CLIENT_TOO_NEW,
                    "the client is too new: it needs protocol %u, and the server speaks %d at most; update the server",
                    hello->min_version, TL_NEWEST_VERSION);
    denial->cause = TL__DISMISSAL__CAUSE__OTHER;
    if (!protobuf_c_enum_descriptor_get_value(&tl__role__descriptor, hello->role))
        return tl_fail(&denial->error, "this server knows no role %d", hello->role);
    return !hello->interest || tl_interest_check(hello->interest, &denial->error);
}

static bool check_token(const tl_guest *guest, const Tl__Hello *hello, tl_denial *denial)
{
    const tl_claims *claims = tl_guest_claims(guest);
    const tl_lobby_options *options = &guest->lobby->options;
    if (!claims)
        return true;
    if (!tl_claims_check_date(claims, options->date(options->context), denial))
        return false;
    if (!hello->lobby && !tl_guest_may_enter(guest, tl_guest_room_meant(guest, hello->room)))
        return DENY(denial, NOT_ALLOWED, "the token is for room \"%s\", not \"%.255s\"", claims->room, hello->room);
    /* A game may well show its spectators what it hides from its players. */
    if (hello->has_role && hello->role != claims->role && claims->role != TL__ROLE__OPERATOR)
        return DENY(denial, NOT_ALLOWED, "the token is a %s's, and only an operator's can ask for another role",
                    claims->role == TL__ROLE__PLAYER ? "player" : "spectator");
    return true;
}

static size_t connections_like(const tl_guest *guest)
{
    const tl_claims *claims = tl_guest_claims(guest);
    size_t count = 0;
    for (const tl_guest *other = TAILQ_FIRST(&guest->lobby->admitted); other && claims;
         other = TAILQ_NEXT(other, in_lobby))
        count += strcmp(tl_guest_claims(other)->player, claims->player) == 0 &&
                 strcmp(tl_guest_claims(other)->room, claims->room) == 0;
    return count;
}

static bool check_place(const tl_guest *guest, const Tl__Hello *hello, tl_denial *denial)
{
    const tl_lobby *lobby = guest->lobby;
    bool is_operator = granted_role(guest) == TL__ROLE__OPERATOR;
    size_t namesakes = is_operator ? 0 : connections_like(guest);
    if (namesakes >= MAX_CONNECTIONS)
        return DENY(denial, FULL, "the token's player has %d connections already, which is the most", MAX_CONNECTIONS);
    bool is_favored = hello->lobby ? is_operator : namesakes == 1 && !hello->visitor && !hello->twin;
    return lobby->admitted_count < lobby->options.max_players + (is_favored ? TL_SPARE_PLACES : 0) ||
           DENY(denial, FULL, "the server is full, with %zu players", lobby->options.max_players);
}

/* Finding the room */

static void refuse_room(tl_guest *guest, const char *name)
{
    const Tl__RoomState *record = tl_record_named(guest->lobby, name);
    tl_error reason;
    if (record)
        reason = tl_describe_ending(record);
    else if (strcmp(name, TL_MAIN_ROOM) == 0)
        tl_fail(&reason, "there is no room \"%s\"; name the room to enter", name);
    else
        tl_fail(&reason, "there is no room \"%.255s\"", name);
    tl_guest_dismiss(guest, record ? TL__DISMISSAL__CAUSE__ROOM_ENDED : TL__DISMISSAL__CAUSE__NO_SUCH_ROOM,
                     reason.message, record ? record->ending : NULL);
}

static tl_hall *find_hall(tl_lobby *lobby, const char *name)
{
    tl_hall *hall = tl_hall_named(lobby, name);
    if (hall || !lobby->main_order || lobby->is_draining || strcmp(name, TL_MAIN_ROOM) != 0)
        return hall;
    hall = tl_hall_create(lobby, lobby->main_order);
    tl_load_room(hall, lobby->main_order, NULL, 0);
    return hall;
}

static void enroll(tl_guest *guest, const Tl__Hello *hello)
{
    tl_lobby *lobby = guest->lobby;
    TAILQ_REMOVE(&lobby->strangers, guest, in_lobby);
    TAILQ_INSERT_TAIL(&lobby->admitted, guest, in_lobby);
    lobby->stranger_count--;
    lobby->admitted_count++;
    guest->is_admitted = true;
    guest->role = hello->has_role ? hello->role : granted_role(guest);
    guest->hello = tl_message_copy(&hello->base);
}

static void admit_to_lobby(tl_guest *guest, const Tl__Hello *hello)
{
    enroll(guest, hello);
    Tl__Admission admission = TL__ADMISSION__INIT;
    TL_PUT(admission, version, agreed_version(hello));
    TL_PUT(admission, role, guest->role);
    TL_SEND_TO_CLIENT(&guest->link, TL_CHANNEL_CONTROL, ADMISSION, admission, &admission);
}

static void admit_to_room(tl_guest *guest, const Tl__Hello *hello)
{
    tl_hall *hall = find_hall(guest->lobby, tl_guest_room_meant(guest, hello->room));
    if (!hall) {
        refuse_room(guest, tl_guest_room_meant(guest, hello->room));
        return;
    }
    enroll(guest, hello);
    tl_hall_add_guest(hall, guest);
}

static void take_hello(tl_guest *guest, const Tl__Hello *hello)
{
    tl_denial denial;
    if (!check_hello(hello, &denial) || !check_token(guest, hello, &denial) || !check_place(guest, hello, &denial))
        tl_guest_dismiss(guest, denial.cause, denial.error.message, NULL);
    else
        (hello->lobby ? admit_to_lobby : admit_to_room)(guest, hello);
}

void tl_admit(tl_guest *guest, const uint8_t *data, size_t size)
{
    /* No message contains itself, so the size of a small one bounds the work and the memory of unpacking it. */
    Tl__ClientMessage *message = size <= TL_MAX_PAYLOAD ? tl__client_message__unpack(NULL, size, data) : NULL;
    if (message && message->kind_case == TL__CLIENT_MESSAGE__KIND_HELLO)
        take_hello(guest, message->hello);
    else if (message && (message->kind_case == TL__CLIENT_MESSAGE__KIND_OFFER ||
                         message->kind_case == TL__CLIENT_MESSAGE__KIND_TICKET))
        tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__BAD_TOKEN,
                         "the server has no key, so it cannot take a token; connect without one", NULL);
    tl__client_message__free_unpacked(message, NULL);
}

/* Into the room */

void tl_let_in(tl_guest *guest)
{
    const Tl__Hello *hello = guest->hello;
    const tl_claims *claims = tl_guest_claims(guest);
    if (hello->twin && guest->hall->is_game && granted_role(guest) != TL__ROLE__OPERATOR) {
        tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__NOT_ALLOWED,
                         "in a scene with seats or rules, a token is for one player, unless it is an operator's", NULL);
        return;
    }
    Tl__Join join = TL__JOIN__INIT;
    join.name = claims ? (char *)claims->player : hello->name;
    char twin[TL_MAX_PAYLOAD];
    if (hello->twin && join.name) {
        (void)snprintf(twin, sizeof twin, "%s#%u", join.name, hello->twin);
        join.name = twin;
    }
    TL_GIVE(join, role, guest->role);
    TL_GIVE(join, visitor, hello->visitor);
    join.seat = claims && claims->seat ? (char *)claims->seat : hello->seat;
    Tl__FreeForm extra = TL__FREE_FORM__INIT;
    extra.json = claims ? (char *)claims->extra : NULL;
    join.claims = &extra;
    guest->session =
        tl_server_accept(guest->hall->server, tl_hall_link(guest), &(tl_entrant){hello, agreed_version(hello), &join});
}
