#include "report/account.h"

#include "base/table.h"
#include "base/units.h"

#include <glib.h>

#define LANE_JUMP_M 1.5 /* the offset is now from another lane */
#define LARGEST_VALUE 1e12

enum {
    MOST_DRIVERS = 4096
};

typedef enum field {
    FIELD_T,
    FIELD_WORLD_T,
    FIELD_ATTEMPT,
    FIELD_X,
    FIELD_Y,
    FIELD_SPEED,
    FIELD_VX,
    FIELD_VY,
    FIELD_STEER,
    FIELD_THROTTLE,
    FIELD_BRAKE,
    FIELD_OFFSET,
    FIELD_COUNT
} field;

static const struct {
    const char *name, *unit;
} fields[FIELD_COUNT] = {
    {"t", "s"},       {"world_t", "s"},         {"attempt", ""},       {"x", "m"},
    {"y", "m"},       {"speed", "m/s"},         {"vx", "m/s"},         {"vy", "m/s"},
    {"steer", "deg"}, {"throttle", UNIT_SHARE}, {"brake", UNIT_SHARE}, {"lane_offset", "m"},
};

typedef struct reading {
    const char *path;
    table *rows;
    int columns[FIELD_COUNT], driver_column, name_column;
    GHashTable *index_of_driver;
    ARRAY(trace_point) held; /* for each driver, the row that may begin a new attempt */
} reading;

/* An empty cell is a value that was not known, but every row needs its time. */
static bool read_values(const reading *self, size_t row, double *values, error *err)
{
    for (field which = 0; which < FIELD_COUNT; which++) {
        int column = self->columns[which];
        values[which] = NAN;
        if (column < 0 || (which != FIELD_T && table_lacks(self->rows, row, column)))
            continue;
        if (!table_amount(self->rows, row, column, fields[which].unit, &values[which], err))
            return false;
        if (fabs(values[which]) > LARGEST_VALUE)
            return error_set(err, "%s: line %zu: %s is far too large; give seconds, metres and degrees", self->path,
                             table_line_of(self->rows, row), fields[which].name);
    }
    return true;
}

static account named_account(const reading *self, size_t row, uint32_t number)
{
    const char *name = table_text(self->rows, row, self->name_column);
    name = *name != '\0' ? name : table_text(self->rows, row, self->driver_column);
    g_autofree char *file_name = g_filename_display_basename(self->path);
    return (account){.number = number,
                     .name = g_utf8_make_valid(*name != '\0' ? name : file_name, -1),
                     .pupil = g_strdup(""),
                     .station = g_strdup(""),
                     .lesson = g_strdup(""),
                     .title = g_strdup(""),
                     .city_name = g_strdup(""),
                     .began = g_strdup("")};
}

static size_t account_for_row(reading *self, account_list *list, size_t row)
{
    const char *key = table_text(self->rows, row, self->driver_column);
    const size_t *known = g_hash_table_lookup(self->index_of_driver, key);
    if (known != NULL)
        return *known;
    g_hash_table_insert(self->index_of_driver, g_strdup(key), g_memdup2(&list->count, sizeof list->count));
    ARRAY_PUSH(list, named_account(self, row, (uint32_t)list->count + 1));
    ARRAY_PUSH(&self->held, (trace_point){0});
    return list->count - 1;
}

/* A rewind takes nothing back until its clock runs. */
static void add_point(account *drive, trace_point *held, trace_point point)
{
    if (drive->points.count > 0 && point.attempt > ARRAY_LAST(&drive->points).attempt) {
        if (point.attempt != held->attempt || point.world_t == held->world_t) {
            *held = point;
            return;
        }
        account_add_point(drive, *held);
    }
    *held = (trace_point){0};
    account_add_point(drive, point);
}

static bool read_row(reading *self, account_list *list, size_t row, error *err)
{
    double values[FIELD_COUNT];
    if (!read_values(self, row, values, err))
        return false;
    size_t index = account_for_row(self, list, row);
    if (index >= MOST_DRIVERS)
        return error_set(err, "%s: has more than %d drivers; split it", self->path, MOST_DRIVERS);
    account *drive = &list->items[index];
    const trace_point *last = drive->points.count > 0 ? &ARRAY_LAST(&drive->points) : NULL;
    if (last != NULL && values[FIELD_T] < last->t)
        return error_set(err, "%s: line %zu: t is earlier than in the row before; sort the rows by time", self->path,
                         table_line_of(self->rows, row));

    double world_t = isnan(values[FIELD_WORLD_T]) ? values[FIELD_T] : values[FIELD_WORLD_T];
    if (last != NULL && world_t == last->world_t)
        return true;
    trace_point point = {.t = values[FIELD_T],
                         .world_t = world_t,
                         .place = {values[FIELD_X], values[FIELD_Y]},
                         .speed_m_s = (float)(isnan(values[FIELD_SPEED]) ? hypot(values[FIELD_VX], values[FIELD_VY])
                                                                         : fabs(values[FIELD_SPEED])),
                         .steer_deg = (float)values[FIELD_STEER],
                         .throttle = (float)values[FIELD_THROTTLE],
                         .brake = (float)values[FIELD_BRAKE],
                         .offset_m = (float)values[FIELD_OFFSET],
                         .attempt = (uint16_t)fmin(fmax(values[FIELD_ATTEMPT], 0), UINT16_MAX),
                         .is_keeping_lane = !isnan(values[FIELD_OFFSET])};
    add_point(drive, &self->held.items[index], point);
    return true;
}

/* Speed comes from the places where the file has no other word of it, and lane changes from jumps in the offset. */
static void infer_the_rest(account *drive)
{
    ARRAY(double) crossings_s = {0};
    for (size_t i = 1; i < drive->points.count; i++) {
        trace_point *point = &drive->points.items[i];
        if (point->begins_run)
            continue;
        if (isnan(point->speed_m_s))
            point->speed_m_s =
                (float)(xy_distance(point->place, point[-1].place) / (point->driven_s - point[-1].driven_s));
        if (isnan(point[-1].speed_m_s))
            point[-1].speed_m_s = point->speed_m_s;
        if (fabsf(point->offset_m - point[-1].offset_m) > LANE_JUMP_M)
            ARRAY_PUSH(&crossings_s, point->driven_s);
    }
    account_leave_out_lane_changes(drive, crossings_s.items, crossings_s.count);
    ARRAY_FREE(&crossings_s);
}

static bool read_rows(reading *self, account_list *list, error *err)
{
    for (field which = 0; which < FIELD_COUNT; which++)
        self->columns[which] = table_column(self->rows, fields[which].name);
    self->driver_column = table_column(self->rows, "driver");
    self->name_column = table_column(self->rows, "name");
    const int *columns = self->columns;
    if (columns[FIELD_SPEED] < 0 && columns[FIELD_STEER] < 0 && columns[FIELD_OFFSET] < 0 &&
        MIN(columns[FIELD_X], columns[FIELD_Y]) < 0 && MIN(columns[FIELD_VX], columns[FIELD_VY]) < 0)
        return error_set(err, "%s: has nothing to measure; beside t it needs speed, x and y, steer or lane_offset",
                         self->path);
    if (table_row_count(self->rows) < 2)
        return error_set(err, "%s: a drive needs at least two rows below the header", self->path);
    for (size_t row = 0; row < table_row_count(self->rows); row++)
        if (!read_row(self, list, row, err))
            return false;
    for (size_t index = 0; index < list->count; index++)
        infer_the_rest(&list->items[index]);
    return true;
}

bool accounts_from_csv(account_list *list, const char *path, error *err)
{
    reading self = {.path = path, .rows = table_read(path, (const char *const[]){"t", NULL}, err)};
    if (self.rows == NULL)
        return false;
    self.index_of_driver = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    bool is_read = read_rows(&self, list, err);
    g_hash_table_unref(self.index_of_driver);
    ARRAY_FREE(&self.held);
    table_free(self.rows);
    return is_read;
}
