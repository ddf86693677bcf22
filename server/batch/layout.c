#include "layout.h"

#include <math.h>
#include <string.h>

#include "proto/fields.h"
#include "proto/number.h"

enum { MAX_COLUMNS = 4096 };

static const double usual_acceleration = 20; /* m/s^2 */

/* Controls */

static Tl__Control *add_control(tl_layout *layout, const char *body)
{
    Tl__Control *control = tl_pool_message(&layout->pool, &tl__control__descriptor);
    control->body = tl_pool_keep(&layout->pool, body);
    if (layout->message.n_controls < TL_MAX_CONTROLS)
        layout->message.controls[layout->message.n_controls] = control;
    layout->message.n_controls++;
    return control;
}

static bool can_be_driven(const tl_room *room, uint32_t id, const tl_player *owner)
{
    const Tl__Body *body = tl_room_body_description(room, id);
    return body->name[0] && body->motion == TL__BODY__MOTION__DYNAMIC && tl_room_body_owner(room, id) == owner;
}

static void add_thrusters(tl_layout *layout, const tl_room *room, const tl_player *owner)
{
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));) {
        const Tl__Body *body = tl_room_body_description(room, id);
        for (size_t i = 0; i < body->n_thrusters && can_be_driven(room, id, owner); i++)
            if (body->thrusters[i]->name[0])
                add_control(layout, body->name)->thruster = tl_pool_keep(&layout->pool, body->thrusters[i]->name);
    }
}

static void add_forces(tl_layout *layout, const tl_room *room, const tl_player *owner)
{
    uint32_t id = tl_room_next_body_id(room, 0);
    while (id && !can_be_driven(room, id, owner))
        id = tl_room_next_body_id(room, id);
    const Tl__Limits *limits = tl_room_scene(room)->limits;
    double most = (limits ? *limits : (Tl__Limits)TL__LIMITS__INIT).force / 4;
    for (size_t axis = 0; id && axis < 3; axis++) {
        Tl__Control *control = add_control(layout, tl_room_body_description(room, id)->name);
        control->force = tl_pool_allocate(&layout->pool, control->n_force = 3, sizeof(double));
        control->force[axis] = fmin(usual_acceleration * tl_room_body_mass(room, id), most);
    }
}

/* Whatever else is wrong with a control shows when its command is tried. */
static bool complete_control(Tl__Control *control, const tl_room *room, tl_error *error)
{
    if ((control->thruster != NULL) + (control->n_force > 0) + (control->message != NULL) != 1 ||
        (control->n_force != 0 && control->n_force != 3))
        return tl_fail(error, "it needs one of a thruster, a force of three numbers and a message");
    const Tl__Body *body =
        control->body ? tl_room_body_description(room, tl_room_body_named(room, control->body)) : NULL;
    TL_GIVE(*control, least, control->n_force > 0 ? -1 : 0);
    for (size_t i = 0; body && control->thruster && i < body->n_thrusters; i++)
        if (strcmp(body->thrusters[i]->name, control->thruster) == 0)
            control->least = body->thrusters[i]->min_throttle;
    return true;
}

static bool choose_controls(tl_layout *layout, const tl_room *room, const Tl__OpenBatch *order, tl_error *error)
{
    Tl__BatchLayout *message = &layout->message;
    message->controls = tl_pool_allocate(&layout->pool, TL_MAX_CONTROLS, sizeof(Tl__Control *));
    for (size_t i = 0; i < order->n_controls; i++)
        *add_control(layout, NULL) = *order->controls[i];
    const tl_player *agent = tl_room_player(room, TL_AGENT);
    const tl_player *owner = agent->body_count > 0 || tl_room_scene(room)->n_seats > 0 ? agent : NULL;
    if (message->n_controls == 0)
        add_thrusters(layout, room, owner);
    if (message->n_controls == 0)
        add_forces(layout, room, owner);
    if (message->n_controls > TL_MAX_CONTROLS)
        return tl_fail(error, "there would be %zu controls, and the most is %d; name those that you want",
                       message->n_controls, TL_MAX_CONTROLS);
    for (size_t i = 0; i < message->n_controls; i++)
        if (!complete_control(message->controls[i], room, error))
            return tl_fail_within(error, "controls[%zu]", i);
    return true;
}

bool tl_control_command_make(tl_control_command *made, const Tl__Control *control, double value, uint32_t ticks)
{
    Tl__Command *command = &made->command;
    *command = (Tl__Command)TL__COMMAND__INIT;
    if (control->thruster) {
        made->throttle = (Tl__Throttle)TL__THROTTLE__INIT;
        made->throttle.body = control->body;
        made->throttle.thruster = control->thruster;
        TL_GIVE(made->throttle, value, value);
        command->action_case = TL__COMMAND__ACTION_THROTTLE;
        command->throttle = &made->throttle;
        return true;
    }
    if (control->message) {
        made->send = (Tl__Send)TL__SEND__INIT;
        made->send.name = control->message;
        command->action_case = TL__COMMAND__ACTION_SEND;
        command->send = &made->send;
        return value > 0.5;
    }
    made->push = (Tl__Push)TL__PUSH__INIT;
    made->push.body = control->body;
    made->push.ticks = ticks;
    made->push.world = made->vector;
    for (; made->push.n_world < 3; made->push.n_world++)
        made->vector[made->push.n_world] = value * control->force[made->push.n_world];
    command->action_case = TL__COMMAND__ACTION_FORCE;
    command->force = &made->push;
    return value != 0;
}

/* Columns */

static void add_column(tl_layout *layout, const char *first, const char *second, const char *third)
{
    if (layout->message.n_columns++ >= MAX_COLUMNS)
        return;
    layout->message.columns[layout->message.n_columns - 1] = tl_pool_format(
        &layout->pool, "%s%s%s%s%s", first, *first && *second ? "." : "", second, *third ? "." : "", third);
}

static void add_mechanisms(tl_layout *layout, const Tl__Scene *scene)
{
    layout->mechanism_count = scene->n_mechanisms;
    layout->coordinate_counts = tl_pool_allocate(&layout->pool, scene->n_mechanisms, sizeof(size_t));
    for (size_t i = 0; i < scene->n_mechanisms; i++) {
        const Tl__Mechanism *mechanism = scene->mechanisms[i];
        layout->coordinate_counts[i] = mechanism->n_coordinates;
        for (size_t n = 0; n < mechanism->n_coordinates; n++) {
            add_column(layout, mechanism->name, mechanism->coordinates[n]->name, "");
            add_column(layout, mechanism->name, mechanism->coordinates[n]->name, "rate");
        }
    }
}

static void choose_bodies(tl_layout *layout, const tl_room *room)
{
    layout->bodies = tl_pool_allocate(&layout->pool, tl_room_last_body_id(room), sizeof(char *));
    for (uint32_t id = 0; (id = tl_room_next_body_id(room, id));) {
        const Tl__Body *body = tl_room_body_description(room, id);
        if (body->name[0] && body->motion != TL__BODY__MOTION__STATIC && !tl_room_body_is_placed(room, id))
            layout->bodies[layout->body_count++] = tl_pool_keep(&layout->pool, body->name);
    }
}

static void add_body(tl_layout *layout, const char *name)
{
    static const char *const parts[] = {"position", "rotation", "velocity", "angular_velocity"};
    static const char *const axes[] = {"x", "y", "z", "w"};
    for (size_t part = 0; part < 4; part++)
        for (size_t axis = 0; axis < (part == 1 ? 4 : 3); axis++)
            add_column(layout, name, parts[part], axes[axis]);
}

/* Rules may spawn a body later, but without them a name that is not there is a slip. */
static bool check_bodies(const tl_layout *layout, const tl_room *room, tl_error *error)
{
    const Tl__Scene *scene = tl_room_scene(room);
    for (size_t i = 0; i < layout->body_count && !scene->rules && scene->n_timeline == 0; i++)
        if (!tl_room_body_named(room, layout->bodies[i]))
            return tl_fail(error, "there is no body \"%.255s\" to observe", layout->bodies[i]);
    return true;
}

static bool choose_columns(tl_layout *layout, const tl_room *room, const Tl__OpenBatch *order, tl_error *error)
{
    layout->message.columns = tl_pool_allocate(&layout->pool, MAX_COLUMNS, sizeof(char *));
    add_mechanisms(layout, tl_room_scene(room));
    layout->bodies = order->bodies;
    layout->body_count = order->n_bodies;
    if (order->n_bodies == 0)
        choose_bodies(layout, room);
    for (size_t i = 0; i < layout->body_count; i++)
        add_body(layout, layout->bodies[i]);
    layout->properties = order->properties;
    layout->property_count = order->n_properties;
    for (size_t i = 0; i < layout->property_count; i++)
        add_column(layout, layout->properties[i], "", "");
    if (layout->message.n_columns > MAX_COLUMNS)
        return tl_fail(error, "there would be %zu columns, and the most is %d; name the bodies to observe",
                       layout->message.n_columns, MAX_COLUMNS);
    return check_bodies(layout, room, error);
}

bool tl_layout_build(tl_layout *layout, const tl_room *room, const Tl__OpenBatch *order, tl_error *error)
{
    layout->message = (Tl__BatchLayout)TL__BATCH_LAYOUT__INIT;
    TL_GIVE(layout->message, rooms, order->rooms);
    TL_GIVE(layout->message, rate, tl_room_scene(room)->rate);
    return choose_controls(layout, room, order, error) && choose_columns(layout, room, order, error);
}

/* Observing */

static double number_in(const tl_room *room, const char *property)
{
    const char *json = tl_room_property(room, (tl_subject){.player = TL_AGENT}, property);
    json = json ? json : tl_room_property(room, (tl_subject){0}, property);
    double value;
    return json && tl_number_parse(json, &value) ? value : json && strcmp(json, "true") == 0;
}

void tl_layout_observe(const tl_layout *layout, const tl_room *room, double *row)
{
    memset(row, 0, layout->message.n_columns * sizeof *row);
    for (size_t i = 0; i < layout->mechanism_count; row += 2 * layout->coordinate_counts[i++])
        tl_room_coordinates(room, i, row, layout->coordinate_counts[i]);
    for (size_t i = 0; i < layout->body_count; i++, row += TL_STATE_NUMBERS) {
        tl_body_state state;
        if (tl_room_body_state(room, tl_room_body_named(room, layout->bodies[i]), &state))
            tl_body_state_numbers(&state, row);
    }
    for (size_t i = 0; i < layout->property_count; i++)
        row[i] = number_in(room, layout->properties[i]);
}
