#include "settings.h"

#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"

tl_setting *tl_settings_find(const tl_settings *settings, const Tl__Command *command)
{
    for (size_t i = 0; i < settings->count; i++)
        if (tl_sets_same_thruster(settings->items[i].command, command))
            return &settings->items[i];
    return NULL;
}

static tl_setting *make_place(tl_settings *settings, const Tl__Command *command, const tl_room *room)
{
    tl_setting *setting = tl_settings_find(settings, command);
    if (setting) {
        tl__command__free_unpacked(setting->command, NULL);
        return setting;
    }
    settings->items = tl_reserve(settings->items, &settings->capacity, settings->count + 1, sizeof *setting);
    setting = &settings->items[settings->count++];
    *setting = (tl_setting){.body = tl_room_driven_body(room, command)};
    return setting;
}

void tl_settings_keep(tl_settings *settings, tl_setting setting, const tl_room *room)
{
    tl_setting *place = make_place(settings, setting.command, room);
    setting.body = place->body;
    *place = setting;
}

void tl_setting_end(tl_setting *setting)
{
    if (setting->command->action_case == TL__COMMAND__ACTION_GIMBAL)
        memcpy(setting->command->gimbal->direction, setting->then, sizeof setting->then);
    else
        setting->command->throttle->value = setting->then[0];
}

uint64_t tl_settings_next_ending(const tl_settings *settings)
{
    uint64_t first = UINT64_MAX;
    for (size_t i = 0; i < settings->count; i++)
        first = settings->items[i].until < first ? settings->items[i].until : first;
    return first;
}

void tl_settings_prune(tl_settings *settings, const tl_room *room, uint64_t tick)
{
    for (size_t i = settings->count; i > 0; i--) {
        tl_setting *setting = &settings->items[i - 1];
        if (setting->until <= tick || !tl_room_body_revision(room, setting->body)) {
            tl__command__free_unpacked(setting->command, NULL);
            *setting = settings->items[--settings->count];
        }
    }
}

void tl_settings_free(tl_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        tl__command__free_unpacked(settings->items[i].command, NULL);
    free(settings->items);
    *settings = (tl_settings){0};
}
