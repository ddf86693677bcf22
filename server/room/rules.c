/* The room's side of its hooks. */
#include <string.h>

#include "internal.h"
#include "proto/text.h"

enum { MAX_LOG_BYTES = 1024, MAX_LOGS_A_TICK = 100 };

bool tl_open_rules(tl_room *room, const ProtobufCBinaryData *saved, tl_error *error)
{
    const Tl__Rules *rules = room->scene->rules;
    if (!rules)
        return true;
    if (!rules->source)
        return tl_fail_at(error, "rules", "they need a \"file\" or a \"source\"");
    if (!room->engine)
        return tl_fail_at(error, "rules", "this program runs no rules");
    room->rules = room->engine->open(room, saved, error);
    return room->rules || tl_fail_within(error, "rules");
}

void tl_call_rules(tl_room *room, tl_hook hook)
{
    if (!room->rules || room->ending)
        return;
    tl_error error;
    room->is_in_hook = true;
    if (!room->engine->call(room->rules, &hook, &error))
        tl_end_room(room, TL__ENDING__CAUSE__FAILED, NULL, error.message);
    room->is_in_hook = false;
}

bool tl_is_for_rules(const Tl__Event *event)
{
    return event->kind == TL__EVENT__KIND__CONTACT_BEGIN || event->kind == TL__EVENT__KIND__CONTACT_END ||
           event->kind == TL__EVENT__KIND__SENSOR_ENTER || event->kind == TL__EVENT__KIND__SENSOR_EXIT;
}

bool tl_room_obey(tl_room *room, const Tl__Command *command, tl_error *error)
{
    return tl_obey(room, 0, command, error);
}

void tl_room_log(tl_room *room, const char *text)
{
    tl_news *news = &room->news;
    if (++news->log_count > MAX_LOGS_A_TICK + 1)
        return;
    if (news->log_count > MAX_LOGS_A_TICK)
        text = "(the rest of this tick's lines are left out)";
    Tl__Event *event =
        tl_news_raise(news, room->tick + 1, TL__EVENT__KIND__LOG, (tl_audience){.least_role = TL__ROLE__OPERATOR});
    event->text = tl_pool_copy_text(&news->pool, text, strnlen(text, MAX_LOG_BYTES));
}
