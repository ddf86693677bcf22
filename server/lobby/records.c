/* What is kept of the rooms that have ended. */
#include <string.h>

#include "internal.h"

tl_error tl_describe_ending(const Tl__RoomState *state)
{
    static const char *const words[] = {
        [TL__ENDING__CAUSE__FINISHED] = "has finished",
        [TL__ENDING__CAUSE__FAILED] = "has failed",
        [TL__ENDING__CAUSE__CLOSED] = "has been closed",
        [TL__ENDING__CAUSE__EMPTY] = "has ended, as it was empty",
    };
    const char *reason = state->ending->reason;
    tl_error text;
    tl_fail(&text, "room %s %s%s%s", state->name, words[state->ending->cause], reason ? ": " : "",
            reason ? reason : "");
    return text;
}

void tl_record_room(tl_lobby *lobby, const Tl__RoomState *state)
{
    Tl__RoomState **place = &lobby->records[lobby->record_count++ % TL_MAX_RECORDS];
    tl__room_state__free_unpacked(*place, NULL);
    *place = tl_message_copy(&state->base);
    (*place)->clients = 0;
    const Tl__Ending *ending = state->ending;
    lobby->counts.endings[ending->cause]++;
    if (ending->cause == TL__ENDING__CAUSE__FINISHED || ending->cause == TL__ENDING__CAUSE__FAILED)
        tl_lobby_log(lobby, ending->cause == TL__ENDING__CAUSE__FAILED ? TL_LOG_ERROR : TL_LOG_INFO, state->name,
                     "%s%s%s", tl_describe_ending(state).message, ending->result ? ": " : "",
                     ending->result ? ending->result->json : "");
}

const Tl__RoomState *tl_record_at(const tl_lobby *lobby, size_t index)
{
    if (index >= lobby->record_count || index >= TL_MAX_RECORDS)
        return NULL;
    return lobby->records[(lobby->record_count - 1 - index) % TL_MAX_RECORDS];
}

const Tl__RoomState *tl_record_named(const tl_lobby *lobby, const char *name)
{
    const Tl__RoomState *record;
    for (size_t i = 0; (record = tl_record_at(lobby, i)) && strcmp(record->name, name) != 0;)
        i++;
    return record;
}
