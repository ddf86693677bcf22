#include "csv.h"

#include <inttypes.h>
#include <string.h>

#include "proto/number.h"

void tl_csv_print_header(FILE *out)
{
    (void)fputs("tick,time,id,name,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep,frozen\n", out);
}

/* A spreadsheet runs a cell that starts like a formula, quoted or not. After an apostrophe it is text. */
static void print_text(FILE *out, const char *text)
{
    char first = text[strspn(text, " ")];
    (void)fputs(first && strchr("=+-@", first) ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"')
            (void)putc('"', out);
        (void)putc(*text, out);
    }
    (void)putc('"', out);
}

static void print_numbers(FILE *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        (void)fprintf(out, ",%s", tl_number_format(values[i]).text);
}

void tl_csv_print_state(FILE *out, const Tl__State *state)
{
    tl_number_text time = tl_number_format(state->time);
    for (size_t i = 0; i < state->n_bodies; i++) {
        const Tl__BodyState *body = state->bodies[i];
        (void)fprintf(out, "%" PRIu64 ",%s,%" PRIu32 ",", state->tick, time.text, body->id);
        print_text(out, body->name);
        print_numbers(out, body->position, body->n_position);
        print_numbers(out, body->rotation, body->n_rotation);
        print_numbers(out, body->velocity, body->n_velocity);
        print_numbers(out, body->angular_velocity, body->n_angular_velocity);
        (void)fprintf(out, ",%d,%d\n", body->asleep, body->frozen);
    }
}
