#include "table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "label.h"

/* The first column of each group. */
enum { TIME, NAME, STATUS, POSITION, VELOCITY = POSITION + 3, ROTATION = VELOCITY + 3, SPIN = ROTATION + 3 };

enum { GROUP_GAP = 2, COLUMN_GAP = 1 };

typedef struct column {
    const char *title; /* Of the group that this column starts, or NULL within one. */
    const char *heading;
    int least_width;
    bool is_text;
} column;

static const column COLUMNS[TL_TABLE_COLUMNS] = {
    [TIME] = {"time", "(s)", 6, false},
    [NAME] = {"", "body", 4, true},
    [STATUS] = {"", "status", 6, true},
    [POSITION] = {"position (m)", "x", 6, false},
    {NULL, "y", 6, false},
    {NULL, "z", 6, false},
    [VELOCITY] = {"velocity (m/s)", "x", 6, false},
    {NULL, "y", 6, false},
    {NULL, "z", 6, false},
    [ROTATION] = {"rotation (deg)", "yaw", 4, false},
    {NULL, "pitch", 5, false},
    {NULL, "roll", 4, false},
    [SPIN] = {"spin (rad/s)", "x", 5, false},
    {NULL, "y", 5, false},
    {NULL, "z", 5, false},
};

/* The groups that a narrow terminal goes without, the first first. */
static const int DISPENSABLE[] = {SPIN, STATUS, ROTATION, VELOCITY};

typedef struct row {
    const char *cells[TL_TABLE_COLUMNS];
    char storage[TL_TABLE_COLUMNS][24];
} row;

/* Turns about y, then the turned x, then the turned z. Pointing straight up or down, yaw and roll are one turn. */
static void yaw_pitch_roll(const double rotation[4], double radians[3])
{
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double pitch_sine = 2 * (w * x - y * z);
    double roll_sine = 2 * (w * z + x * y), roll_cosine = 1 - 2 * (x * x + z * z);
    double pitch_cosine = hypot(roll_sine, roll_cosine);
    bool vertical = pitch_cosine < 0.005;
    radians[0] = vertical ? atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
                          : atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y));
    radians[1] = atan2(pitch_sine, pitch_cosine);
    radians[2] = vertical ? 0 : atan2(roll_sine, roll_cosine);
}

static const char *status_of(const tl_client_body *body)
{
    if (body->frozen)
        return "frozen";
    if (body->motion != TL_CLIENT_DYNAMIC)
        return body->motion == TL_CLIENT_STATIC ? "static" : "kinematic";
    return body->asleep ? "asleep" : "awake";
}

static void set_number(row *line, int index, double value, int decimals)
{
    line->cells[index] = tl_label_number(line->storage[index], sizeof *line->storage, value, decimals);
}

static void fill_row(row *line, const tl_view *view, const tl_client_body *body)
{
    snprintf(line->storage[NAME], sizeof *line->storage, "#%" PRIu32, body->id);
    line->cells[NAME] = body->name[0] ? body->name : line->storage[NAME];
    line->cells[STATUS] = status_of(body);
    set_number(line, TIME, view->time, 2);
    double angles[3];
    yaw_pitch_roll(body->rotation, angles);
    for (int axis = 0; axis < 3; axis++) {
        set_number(line, POSITION + axis, body->position[axis], 2);
        set_number(line, VELOCITY + axis, body->velocity[axis], 2);
        set_number(line, ROTATION + axis, angles[axis] * 180 / M_PI, 0);
        set_number(line, SPIN + axis, body->angular_velocity[axis], 2);
    }
}

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int group_end(int first)
{
    int end = first + 1;
    while (end < TL_TABLE_COLUMNS && !COLUMNS[end].title)
        end++;
    return end;
}

static void leave_out(int *widths, int group)
{
    for (int i = group; i < group_end(group); i++)
        widths[i] = 0;
}

/* The cell just after the columns before `end`. */
static int right_edge(const int *widths, int end)
{
    int edge = 0;
    for (int i = 0; i < end; i++) {
        if (widths[i] == 0)
            continue;
        if (edge > 0)
            edge += COLUMNS[i].title ? GROUP_GAP : COLUMN_GAP;
        edge += widths[i];
    }
    return edge;
}

static void measure(tl_table *table, const tl_view *view, size_t rows)
{
    for (size_t r = 0; r < rows; r++) {
        row line;
        fill_row(&line, view, &view->bodies[r]);
        for (int i = 0; i < TL_TABLE_COLUMNS; i++)
            table->needed[i] = larger(table->needed[i], tl_label_width(line.cells[i]));
    }
}

bool tl_table_lay_out(tl_table *table, const tl_view *view, size_t rows, int room)
{
    measure(table, view, rows);
    int widths[TL_TABLE_COLUMNS];
    for (int i = 0; i < TL_TABLE_COLUMNS; i++)
        widths[i] = larger(table->needed[i], COLUMNS[i].least_width);
    if (!table->timed)
        leave_out(widths, TIME);
    if (!view->has_velocities) {
        leave_out(widths, VELOCITY);
        leave_out(widths, SPIN);
    }
    if (right_edge(widths, TL_TABLE_COLUMNS) > room)
        widths[NAME] = smaller(widths[NAME], larger(room / 4, COLUMNS[NAME].least_width));

    table->room = room;
    table->narrowed = false;
    for (size_t i = 0; i < sizeof DISPENSABLE / sizeof *DISPENSABLE; i++) {
        if (right_edge(widths, TL_TABLE_COLUMNS) > room) {
            leave_out(widths, DISPENSABLE[i]);
            table->narrowed = true;
        }
    }
    bool changed = memcmp(table->widths, widths, sizeof widths) != 0;
    memcpy(table->widths, widths, sizeof widths);
    return changed;
}

/* Prints text within the columns from `first` to before `end`, if they fit the line. Returns the new cursor. */
static int print_cell(const tl_table *table, int first, int end, const char *text, int cursor, FILE *out)
{
    int right = right_edge(table->widths, end);
    if (table->widths[first] == 0 || right > table->room || !text[0])
        return cursor;
    int start = COLUMNS[first].is_text ? right - table->widths[first] : right - tl_label_width(text);
    fprintf(out, "%*s", start - cursor, "");
    return start + tl_label_print(out, text, right - start);
}

void tl_table_print_heading(const tl_table *table, FILE *out, const char *line_end)
{
    for (int i = 0, cursor = 0; i < TL_TABLE_COLUMNS; i = group_end(i))
        cursor = print_cell(table, i, group_end(i), COLUMNS[i].title, cursor, out);
    fputs(line_end, out);
    for (int i = 0, cursor = 0; i < TL_TABLE_COLUMNS; i++)
        cursor = print_cell(table, i, i + 1, COLUMNS[i].heading, cursor, out);
    fputs(line_end, out);
}

void tl_table_print_rows(const tl_table *table, const tl_view *view, size_t rows, FILE *out, const char *line_end)
{
    for (size_t r = 0; r < rows; r++) {
        row line;
        fill_row(&line, view, &view->bodies[r]);
        for (int i = 0, cursor = 0; i < TL_TABLE_COLUMNS; i++)
            cursor = print_cell(table, i, i + 1, line.cells[i], cursor, out);
        fputs(line_end, out);
    }
}
