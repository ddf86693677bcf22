/* A scene's `keys` and `view`, which are checked here and used only by viewers. */
#include <ctype.h>
#include <string.h>

#include "check.h"
#include "internal.h"
#include "proto/fields.h"
#include "proto/text.h"

enum { MAX_ITEMS = 256, MAX_BYTES = 64 << 10 };

static bool is_key_name(const char *name)
{
    static const char *const words[] = {"up", "down", "left", "right", "space", "enter", "shift"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(name, words[i]) == 0)
            return true;
    return strlen(name) == 1 && (islower((unsigned char)name[0]) || isdigit((unsigned char)name[0]));
}

static bool offer_thrusters(Tl__Body *const *bodies, size_t count, tl_suggestion *suggestion)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < bodies[i]->n_thrusters; n++) {
            if (strcmp(bodies[i]->thrusters[n]->name, suggestion->word) == 0)
                return true;
            tl_suggestion_offer(suggestion, bodies[i]->thrusters[n]->name);
        }
    }
    return false;
}

/* Rules and the timeline can spawn bodies with thrusters of any name. */
static bool check_thruster_name(const Tl__Scene *scene, const char *name, tl_error *error)
{
    tl_suggestion suggestion = {.word = name};
    bool may_exist = scene->rules || offer_thrusters(scene->bodies, scene->n_bodies, &suggestion);
    for (size_t i = 0; i < scene->n_templates && !may_exist; i++)
        may_exist = offer_thrusters(scene->templates[i]->bodies, scene->templates[i]->n_bodies, &suggestion);
    for (size_t i = 0; i < scene->n_timeline && !may_exist; i++)
        may_exist = scene->timeline[i]->action_case == TL__COMMAND__ACTION_SPAWN;
    return may_exist || tl_fail_at(error, "name", "no body has a thruster \"%.255s\"%s", name,
                                   tl_suggestion_hint(&suggestion, "there are"));
}

static bool check_lever(const Tl__Scene *scene, const Tl__Lever *lever, tl_error *error)
{
    return tl_check_given("name", lever->name, error) && check_thruster_name(scene, lever->name, error) &&
           tl_check_range("throttle", lever->throttle, -2, 2, error) &&
           tl_check_offset("swing", TL_LIST(lever, swing), &(tl_vec3){0}, error);
}

static bool check_key(const Tl__Scene *scene, const Tl__Key *key, tl_error *error)
{
    if (!tl_check_given("press", key->n_press > 0, error))
        return false;
    for (size_t i = 0; i < key->n_press; i++)
        if (!is_key_name(key->press[i]))
            return tl_fail_at(
                error, "press",
                "there is no key \"%.32s\"; use a to z, 0 to 9, up, down, left, right, space, enter or shift",
                key->press[i]);
    if (key->n_thrusters == 0 && !key->send)
        return tl_fail(error, "a key needs \"thrusters\" or \"send\"");
    if (key->n_thrusters > TL_MAX_THRUSTERS)
        return tl_fail_at(error, "thrusters", "there are %zu; the most is %d", key->n_thrusters, TL_MAX_THRUSTERS);
    for (size_t i = 0; i < key->n_thrusters; i++)
        if (!check_lever(scene, key->thrusters[i], error))
            return tl_fail_within(error, "thrusters[%zu]", i);
    return key->repeat == 0 || tl_check_range("repeat", key->repeat, 0.02, 3600, error);
}

static bool check_paint(const Tl__Paint *paint, tl_error *error)
{
    const char *color = paint->color;
    if (!tl_check_given("bodies", paint->bodies, error) || !tl_check_given("color", color, error))
        return false;
    return (color[0] == '#' && strlen(color) == 7 && strspn(color + 1, "0123456789abcdefABCDEF") == 6) ||
           tl_fail_at(error, "color", "expected \"#rrggbb\", in quotes, not \"%.32s\"", color);
}

static bool check_view(const Tl__View *view, tl_error *error)
{
    tl_point point;
    if (tl__view__get_packed_size(view) > MAX_BYTES)
        return tl_fail(error, "it takes more than %d KiB", MAX_BYTES >> 10);
    for (size_t i = 0; i < view->n_colors; i++)
        if (!check_paint(view->colors[i], error))
            return tl_fail_within(error, "colors[%zu]", i);
    for (size_t i = 0; i < view->n_rods; i++)
        if (!tl_check_place("at_a", TL_LIST(view->rods[i], at_a), &point, error) ||
            !tl_check_place("at_b", TL_LIST(view->rods[i], at_b), &point, error))
            return tl_fail_within(error, "rods[%zu]", i);
    return tl_check_place("eye", TL_LIST(view, eye), &point, error) &&
           tl_check_place("target", TL_LIST(view, target), &point, error);
}

bool tl_check_keys_and_view(const Tl__Scene *scene, tl_error *error)
{
    if (scene->n_keys > MAX_ITEMS)
        return tl_fail_at(error, "keys", "there are %zu; the most is %d", scene->n_keys, MAX_ITEMS);
    for (size_t i = 0; i < scene->n_keys; i++)
        if (!check_key(scene, scene->keys[i], error))
            return tl_fail_within(error, "keys[%zu]", i);
    return !scene->view || check_view(scene->view, error) || tl_fail_within(error, "view");
}

Tl__Outline *tl_report_outline(const Tl__Scene *scene, tl_pool *pool)
{
    Tl__Outline *outline = tl_pool_message(pool, &tl__outline__descriptor);
    outline->description = scene->description;
    outline->n_keys = scene->n_keys;
    outline->keys = scene->keys;
    outline->view = scene->view;
    outline->n_seats = scene->n_seats;
    outline->seats = tl_pool_allocate(pool, scene->n_seats, sizeof(Tl__Seat *));
    for (size_t i = 0; i < scene->n_seats; i++) {
        outline->seats[i] = tl_pool_message(pool, &tl__seat__descriptor);
        outline->seats[i]->name = scene->seats[i]->name;
        TL_GIVE(*outline->seats[i], count, scene->seats[i]->count);
    }
    return outline;
}
