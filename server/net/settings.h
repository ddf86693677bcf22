/* The last throttle and gimbal that a player gave each thruster. They are kept to end their holds, and to resume them
 * after a silence. */
#ifndef TL_NET_SETTINGS_H
#define TL_NET_SETTINGS_H

#include "room/room.h"
#include "wire/hold.h"
#include "wire/link.h"

enum { TL_MAX_SETTINGS = 1024 };

typedef struct tl_setting {
    Tl__Command *command;
    uint32_t body; /* Its id, since another body may take its name. */
    uint64_t action;
    uint64_t until; /* The tick at which the hold ends, or UINT64_MAX. */
    double then[3];
} tl_setting;

/* Zero is an empty list. */
typedef struct tl_settings {
    tl_setting *items;
    size_t count, capacity;
} tl_settings;

/* The setting that the command would replace, or NULL. */
tl_setting *tl_settings_find(const tl_settings *settings, const Tl__Command *command);

/* Takes over the setting's command, which the room has accepted, and looks up its body. */
void tl_settings_keep(tl_settings *settings, tl_setting setting, const tl_room *room);

/* Makes the setting's command into the one that ends its hold. */
void tl_setting_end(tl_setting *setting);

/* The first tick at which a hold ends, or UINT64_MAX. */
uint64_t tl_settings_next_ending(const tl_settings *settings);

/* Drops those whose holds have ended by `tick`, or whose bodies have gone. */
void tl_settings_prune(tl_settings *settings, const tl_room *room, uint64_t tick);

/* Leaves the list empty. */
void tl_settings_free(tl_settings *settings);

#endif
