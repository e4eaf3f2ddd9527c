#include "reckon/recorded_drive.h"

#include "base/table.h"
#include "protocol/entity_record.h"

#include <glib.h>

typedef enum column {
    COLUMN_T,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_HEADING,
    COLUMN_VX,
    COLUMN_VY,
    COLUMN_AX,
    COLUMN_AY,
    COLUMN_YAW_RATE,
    REQUIRED_COUNT,
    COLUMN_Z = REQUIRED_COUNT,
    COLUMN_COUNT,
} column;

static const char *const required_names[REQUIRED_COUNT + 1] = {"t",  "x",  "y",  "heading", "vx",
                                                               "vy", "ax", "ay", "yaw_rate"};

static const char *const units[COLUMN_COUNT] = {"s", "m", "m", "rad", "m/s", "m/s", "m/s2", "m/s2", "rad/s", "m"};

static bool read_sample(const table *rows, size_t row, const int *columns, motion_state *sample, error *err)
{
    double values[COLUMN_COUNT] = {0};
    for (column which = 0; which < COLUMN_COUNT; which++)
        if (columns[which] >= 0 && !table_amount(rows, row, columns[which], units[which], &values[which], err))
            return false;
    *sample = (motion_state){
        .t = values[COLUMN_T],
        .position = {values[COLUMN_X], values[COLUMN_Y], values[COLUMN_Z]},
        .velocity = {values[COLUMN_VX], values[COLUMN_VY], 0},
        .acceleration = {values[COLUMN_AX], values[COLUMN_AY]},
        .heading_rad = values[COLUMN_HEADING],
        .yaw_rate_rad_s = values[COLUMN_YAW_RATE],
    };
    return true;
}

static bool check_sample(const recorded_drive *self, const table *rows, size_t row, const char *path, error *err)
{
    const motion_state *sample = &self->samples[row];
    if (row > 0 && sample->t <= sample[-1].t)
        return error_set(err, "%s: line %zu: t is not later than in the row before; sort the rows by time", path,
                         table_line_of(rows, row));
    if (!entity_record_can_hold(sample))
        return error_set(err,
                         "%s: line %zu is beyond what an update can hold (262 km from the origin, 8 km of height, "
                         "128 m/s); give metres from a place nearby, and seconds",
                         path, table_line_of(rows, row));
    return true;
}

static bool read_samples(recorded_drive *self, const table *rows, const char *path, error *err)
{
    self->count = table_row_count(rows);
    if (self->count < 2)
        return error_set(err, "%s: a drive needs at least two rows below the header", path);
    int columns[COLUMN_COUNT] = {[COLUMN_Z] = table_column(rows, "z")};
    for (column which = 0; which < REQUIRED_COUNT; which++)
        columns[which] = table_column(rows, required_names[which]);
    self->samples = g_new(motion_state, self->count);
    for (size_t row = 0; row < self->count; row++)
        if (!read_sample(rows, row, columns, &self->samples[row], err) || !check_sample(self, rows, row, path, err))
            return false;
    return true;
}

/* The files have no column for it. */
static void derive_climb(recorded_drive *self)
{
    for (size_t i = 1; i < self->count; i++) {
        motion_state *sample = &self->samples[i];
        sample->velocity.z = (sample->position.z - sample[-1].position.z) / (sample->t - sample[-1].t);
    }
}

bool recorded_drive_read(recorded_drive *self, const char *path, error *err)
{
    *self = (recorded_drive){0};
    table *rows = table_read(path, required_names, err);
    if (rows == NULL)
        return false;
    bool is_read = read_samples(self, rows, path, err);
    table_free(rows);
    if (is_read)
        derive_climb(self);
    else
        recorded_drive_free(self);
    return is_read;
}

void recorded_drive_free(recorded_drive *self)
{
    g_free(self->samples);
    *self = (recorded_drive){0};
}

double recorded_drive_duration_s(const recorded_drive *self)
{
    return self->samples[self->count - 1].t - self->samples[0].t;
}
