/* The room's state, and what its files ask of each other. */
#ifndef TL_ROOM_INTERNAL_H
#define TL_ROOM_INTERNAL_H

#include "ledger.h"
#include "news.h"
#include "players.h"
#include "room/hooks.h"
#include "timeline.h"

enum { TL_SAVE_VERSION = 1 };

struct tl_room {
    const Tl__Scene *scene;
    uint64_t tick, still_ticks;
    bool paused;
    bool has_begun; /* The coming step, in a pass. */
    tl_model *model;
    uint32_t first_joint_count; /* At tick 0. */
    tl_timeline timeline;
    tl_players players;
    tl_ledger ledger;

    const tl_rules_engine *engine;
    void *rules; /* NULL in a scene without any. */
    bool is_in_hook;

    tl_room_witness *witness;
    void *witness_context;

    Tl__Ending *ending;
    tl_pool pool; /* Holds that. */

    tl_id_range *spawned; /* By each input of the last step. */
    size_t spawned_capacity;
    tl_news news, old_news; /* Of the last step and the one before; or within a step, of it and the last. */
};

/* commands.c */

/* Carries out any command of a player, or with 0 of the scene itself. A refused one changes nothing. */
bool tl_obey(tl_room *room, tl_player_id player, const Tl__Command *command, tl_error *error);

/* A command of the model's, with all that follows from it here. */
bool tl_obey_in_world(tl_room *room, tl_player_id player, const Tl__Command *command, tl_error *error);

/* Whether only a player can issue it. */
bool tl_needs_player(const Tl__Command *command);

/* Whether the model carries it out. */
bool tl_acts_on_world(const Tl__Command *command);

/* game.c: the commands of that name. */

bool tl_obey_send(tl_room *room, const tl_player *sender, const Tl__Send *send, tl_error *error);
bool tl_obey_tell(tl_room *room, const Tl__Tell *tell, tl_error *error);
bool tl_obey_property(tl_room *room, const Tl__Property *property, tl_error *error);
bool tl_obey_give(tl_room *room, const Tl__Give *give, tl_error *error);
bool tl_obey_show(tl_room *room, const Tl__Show *show, tl_error *error);
bool tl_obey_kick(tl_room *room, const Tl__Kick *kick, tl_error *error);
bool tl_obey_finish(tl_room *room, const Tl__Finish *finish, tl_error *error);

/* Copies the texts, which may be NULL. The first ending holds. */
void tl_end_room(tl_room *room, Tl__Ending__Cause cause, const char *result, const char *reason);

/* NULL, with a likely name in the message, if there is none. */
tl_player *tl_find_player(const tl_room *room, const char *key, const char *name, tl_error *error);

/* membership.c */

bool tl_obey_join(tl_room *room, tl_player_id id, const Tl__Join *join, tl_error *error);
void tl_obey_drop(tl_room *room, tl_player *player, const Tl__Drop *drop);

/* `reason` is NULL unless the player was kicked. */
void tl_obey_leave(tl_room *room, tl_player *player, const char *reason);

void tl_remove_kicked(tl_room *room);
void tl_remove_overdue(tl_room *room);

/* seats.c */

bool tl_check_seats(const tl_room *room, tl_error *error);

/* Chooses a seat for a new player, if it is to have one, and gives it what goes with that. */
bool tl_take_seat(tl_room *room, tl_player *player, const Tl__Join *join, tl_error *error);
void tl_vacate_seat(tl_room *room, const tl_player *player);

/* Makes the body the player's own, or with NULL nobody's. */
void tl_hand_over(tl_room *room, uint32_t body, tl_player *player);

/* rules.c */

/* `saved` is NULL at tick 0. */
bool tl_open_rules(tl_room *room, const ProtobufCBinaryData *saved, tl_error *error);
void tl_call_rules(tl_room *room, tl_hook hook);
bool tl_is_for_rules(const Tl__Event *event);

/* room.c */

/* All but the rules. NULL on failure. */
tl_room *tl_build_room(const Tl__Scene *scene, const tl_room_options *options, tl_error *error);

#endif
