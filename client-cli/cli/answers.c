#include "answers.h"

#include <inttypes.h>

#include "grid.h"
#include "mechanisms.h"
#include "proto/fields.h"
#include "proto/json.h"
#include "query.pb-c.h"

static void print_line(Tl__Answer line, uint64_t tick, FILE *out)
{
    TL_GIVE(line, tick, tick);
    tl_json_print(out, &line.base);
    fputc('\n', out);
}

static void print_hit_json(tl_client_answer answer, uint64_t tick, FILE *out)
{
    Tl__Hit hit = TL__HIT__INIT;
    TL_GIVE(hit, id, answer.body.id);
    TL_GIVE(hit, shape, answer.shape);
    TL_GIVE(hit, distance, answer.distance);
    hit.body = (char *)answer.body.name;
    hit.n_point = hit.n_normal = 3;
    hit.point = answer.point;
    hit.normal = answer.normal;
    Tl__Answer line = TL__ANSWER__INIT;
    line.kind_case = answer.body.id ? TL__ANSWER__KIND_HIT : TL__ANSWER__KIND__NOT_SET;
    line.hit = &hit;
    print_line(line, tick, out);
}

void tl_print_hit(const tl_client_event *event, bool json, FILE *out)
{
    const tl_client_answer *answer = event->answer;
    if (json) {
        print_hit_json(*answer, event->tick, out);
        return;
    }
    fprintf(out, "tick %" PRIu64 ", %s\n", event->tick, answer->body.id ? "a hit" : "no hit");
    if (!answer->body.id)
        return;
    tl_grid grid = {.headings = (const char *[]){"body", ">shape", ">distance (m)", ">point x", ">y", ">z", ">normal x",
                                                 ">y", ">z", NULL}};
    tl_grid_body(&grid, answer->body);
    tl_grid_whole(&grid, answer->shape);
    tl_grid_numbers(&grid, &answer->distance, 1, 3);
    tl_grid_numbers(&grid, answer->point, 3, 3);
    tl_grid_numbers(&grid, answer->normal, 3, 3);
    tl_grid_flush(&grid, out);
}

static void print_overlap_json(const tl_client_answer *answer, uint64_t tick, FILE *out)
{
    tl_pool pool = {0};
    Tl__Found found = TL__FOUND__INIT;
    TL_GIVE(found, count, (uint32_t)answer->total);
    found.n_bodies = answer->body_count;
    found.bodies = tl_pool_allocate(&pool, found.n_bodies, sizeof(Tl__FoundBody *));
    for (size_t i = 0; i < found.n_bodies; i++) {
        found.bodies[i] = tl_pool_message(&pool, &tl__found_body__descriptor);
        TL_GIVE(*found.bodies[i], id, answer->bodies[i].id);
        found.bodies[i]->name = (char *)answer->bodies[i].name;
    }
    Tl__Answer line = TL__ANSWER__INIT;
    line.kind_case = TL__ANSWER__KIND_OVERLAP;
    line.overlap = &found;
    print_line(line, tick, out);
    tl_pool_free(&pool);
}

void tl_print_overlap(const tl_client_event *event, bool json, FILE *out)
{
    const tl_client_answer *answer = event->answer;
    if (json) {
        print_overlap_json(answer, event->tick, out);
        return;
    }
    fprintf(out, "tick %" PRIu64 ", ", event->tick);
    if (answer->body_count < answer->total)
        fprintf(out, "%zu of ", answer->body_count);
    fprintf(out, "%zu %s\n", answer->total, answer->total == 1 ? "body" : "bodies");
    if (answer->body_count > 0)
        tl_grid_print_bodies(answer->bodies, answer->body_count, out);
}

static Tl__RideState *write_ride(const tl_client_ride *ride, tl_pool *pool)
{
    Tl__RideState *state = tl_pool_message(pool, &tl__ride_state__descriptor);
    TL_GIVE(*state, on_ground, ride->on_ground);
    TL_GIVE(*state, heading, ride->heading);
    state->n_ground_force = 3;
    state->ground_force = (double *)ride->ground_force;
    return state;
}

static void print_inspection_json(const tl_client_answer *answer, uint64_t tick, FILE *out)
{
    tl_pool pool = {0};
    Tl__RayReadings rays = TL__RAY_READINGS__INIT;
    rays.n_items = answer->reading_count;
    rays.items = tl_pool_allocate(&pool, rays.n_items, sizeof(Tl__RayReading *));
    for (size_t i = 0; i < rays.n_items; i++) {
        const tl_client_reading *reading = &answer->readings[i];
        Tl__RayReading *ray = rays.items[i] = tl_pool_message(&pool, &tl__ray_reading__descriptor);
        ray->name = (char *)reading->ray;
        TL_GIVE(*ray, distance, reading->distance);
        if (reading->body.id) {
            TL_GIVE(*ray, id, reading->body.id);
            ray->body = (char *)reading->body.name;
        }
    }
    Tl__BodyState body = TL__BODY_STATE__INIT;
    TL_GIVE(body, id, answer->body.id);
    body.name = (char *)answer->body.name;
    body.has_fuel = answer->has_fuel;
    body.fuel = answer->fuel;
    body.rays = &rays;
    body.ride = answer->ride ? write_ride(answer->ride, &pool) : NULL;
    Tl__Answer line = TL__ANSWER__INIT;
    line.kind_case = TL__ANSWER__KIND_BODY;
    line.body = &body;
    line.mechanism = answer->mechanism_count > 0 ? tl_write_mechanism(answer->mechanisms, &pool) : NULL;
    print_line(line, tick, out);
    tl_pool_free(&pool);
}

static void print_ride(const tl_client_ride *ride, FILE *out)
{
    tl_grid grid = {.headings = (const char *[]){"ride", ">heading (rad)", ">ground force (N) x", ">y", ">z", NULL}};
    tl_grid_text(&grid, ride->on_ground ? "on the ground" : "off the ground");
    tl_grid_numbers(&grid, &ride->heading, 1, 4);
    tl_grid_numbers(&grid, ride->ground_force, 3, 2);
    tl_grid_flush(&grid, out);
}

void tl_print_inspection(const tl_client_event *event, bool json, FILE *out)
{
    const tl_client_answer *answer = event->answer;
    if (json) {
        print_inspection_json(answer, event->tick, out);
        return;
    }
    fprintf(out, "tick %" PRIu64 ", ", event->tick);
    if (answer->has_fuel)
        fprintf(out, "%.3f kg of fuel", answer->fuel);
    else
        fputs("no tank", out);
    fprintf(out, ", %zu %s\n", answer->reading_count, answer->reading_count == 1 ? "ray" : "rays");
    tl_grid grid = {.headings = (const char *[]){"ray", ">distance (m)", "hits", NULL}};
    for (size_t i = 0; i < answer->reading_count; i++) {
        tl_grid_text(&grid, answer->readings[i].ray);
        tl_grid_numbers(&grid, &answer->readings[i].distance, 1, 3);
        tl_grid_body(&grid, answer->readings[i].body);
    }
    if (answer->reading_count > 0)
        tl_grid_flush(&grid, out);
    tl_print_coordinates(answer, out);
    if (answer->ride)
        print_ride(answer->ride, out);
}
