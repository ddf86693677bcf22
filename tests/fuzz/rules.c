/* The parsers that a script can reach. The input's first line is a pattern or a format, its second a replacement, and
 * the rest is both their subject and the JSON of a player's message. */
#include <string.h>

#include "proto/writer.h"
#include "rooms.h"

static const char scene_text[] =
    "bodies: [{name: a, shapes: [{sphere: {radius: 1}}]}]\n"
    "rules:\n"
    "  instructions: 50000\n"
    "  source: |\n"
    "    local SHAPE = {aim = 'direction?', turn = 'rotation?', at = 'vector?', n = 'integer?', inner = {s = "
    "'string?'}}\n"
    "    function on.message(_, name, data)\n"
    "        if name == 'json' then\n"
    "            state.data, state.fit = data, checked(data, SHAPE)\n"
    "            pcall(print, data)\n"
    "            pcall(room.tell, {name = name, data = data})\n"
    "            for _, call in ipairs {'set', 'spawn', 'force', 'ray', 'overlap'} do pcall(room[call], data) end\n"
    "            return\n"
    "        end\n"
    "        local pattern, with, text = string.char(table.unpack(data)):match('^(.-)\\n(.-)\\n(.*)$')\n"
    "        if not text then return end\n"
    "        pcall(string.format, pattern, text, 1, 2.5, {})\n"
    "        pcall(string.find, text, pattern, #with - 2)\n"
    "        pcall(string.gsub, text, pattern, with)\n"
    "        pcall(function() for _ in text:gmatch(pattern) do end end)\n"
    "    end\n";

static void send(tl_room *room, const char *name, const char *json)
{
    Tl__FreeForm data = TL__FREE_FORM__INIT;
    data.json = (char *)json;
    Tl__Send message = TL__SEND__INIT;
    message.name = (char *)name;
    message.data = &data;
    Tl__Command command = TL__COMMAND__INIT;
    command.action_case = TL__COMMAND__ACTION_SEND;
    command.send = &message;
    tl_room_step(room, &(tl_room_input){1, &command}, 1, NULL, NULL);
}

static char *as_json_list(const char *bytes, size_t size, tl_pool *pool)
{
    tl_writer out = {0};
    for (size_t i = 0; i < size; i++)
        tl_write_short(&out, "%c%d", i == 0 ? '[' : ',', (unsigned char)bytes[i]);
    tl_write_text(&out, size > 0 ? "]" : "[]");
    return tl_writer_finish(&out, pool);
}

static void try_text(const char *text, size_t size, tl_pool *pool)
{
    enum { LONGEST = 256 };
    tl_error error;
    tl_room_options options = room_options();
    tl_room *room = tl_room_create(from_yaml(&tl__scene__descriptor, scene_text, pool), &options, &error);
    REQUIRE(room);
    tl_room_step(room, &(tl_room_input){1, from_yaml(&tl__command__descriptor, "join: {}", pool)}, 1, NULL, NULL);
    if (strrchr(text, '\n'))
        send(room, "json", strrchr(text, '\n') + 1);
    if (size <= LONGEST)
        send(room, "bytes", as_json_list(text, size, pool));
    exercise_room(room, 0, pool);
    tl_room_destroy(room);
}

static void sow(tl_pool *pool)
{
    (void)pool;
    add_text_seeds(
        WORDS("^(%a+)%s*()[^%d_a-c]-%b()%f[%w](.?)%1$\n<%2%0%%>\nab (x(y))zab", "%-5s %03d %.2f %q\n\n\"\\u00e9\"",
              "\n\n{\"aim\": [1, 2e0, -3], \"turn\": [0, 0, 0, 1], \"n\": 4, \"inner\": {\"s\": \"\\n\"}, \"x\": null}",
              "\n\n{\"body\": \"a\", \"world\": [0, 1, 0], \"ticks\": 2}",
              "\n\n{\"body\": {\"shapes\": [{\"hull\": {\"points\": [[0,0,0], [1,0,0], [0,1,0], [0,0,1]]}}]}}",
              "\n\n{\"origin\": [0, 5, 0], \"direction\": [0, -1, 0], \"mask\": [\"default\"]}"));
}

const fuzz_target target = {
    .try_bytes = try_text,
    .words = WORDS("%b", "%f[", "%1", "()", "[^", "[]", ".-", ".*", "%z", "%99", "%p", "\"motion\":", "\"static\"",
                   "\"shape\":", "\"user\":", "\"lock\":", "\"at\":", "\"k\":1,", "true", "null", "1e308", "\\u0000",
                   "[[[["),
    .sow = sow,
};
