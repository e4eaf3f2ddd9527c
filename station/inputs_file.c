#include "station/inputs_file.h"

#include "base/table.h"
#include "base/units.h"

#define WIDEST_STEER_DEG 1440.0
#define LATEST_S 1e7

typedef struct column_range {
    const char *name, *unit;
    double low, high;
} column_range;

static bool read_cue(const table *rows, size_t row, const char *path, control_cue *cue, error *err)
{
    static const column_range columns[] = {{"t", "s", 0, LATEST_S},
                                           {"steer", "deg", -WIDEST_STEER_DEG, WIDEST_STEER_DEG},
                                           {"throttle", UNIT_SHARE, 0, 1},
                                           {"brake", UNIT_SHARE, 0, 1}};
    double values[COUNT_OF(columns)];
    for (size_t index = 0; index < COUNT_OF(columns); index++) {
        const column_range *column = &columns[index];
        if (!table_amount(rows, row, table_column(rows, column->name), column->unit, &values[index], err))
            return false;
        if (values[index] < column->low || values[index] > column->high)
            return error_set(err, "%s: line %zu, column %s: %g is out of range; give a number from %.0f to %.0f", path,
                             table_line_of(rows, row), column->name, values[index], column->low, column->high);
    }
    *cue = (control_cue){values[0], values[1], values[2], values[3]};
    return true;
}

static bool read_cues(const table *rows, const char *path, control_script *script, error *err)
{
    if (table_row_count(rows) == 0)
        return error_set(err, "%s: has no rows below its header; add one such as 0,0,0.3,0", path);
    for (size_t row = 0; row < table_row_count(rows); row++) {
        control_cue cue = {0};
        if (!read_cue(rows, row, path, &cue, err))
            return false;
        if (script->count > 0 && cue.since_start_s < ARRAY_LAST(script).since_start_s)
            return error_set(err, "%s: line %zu, column t: the time goes back; sort the rows by t", path,
                             table_line_of(rows, row));
        ARRAY_PUSH(script, cue);
    }
    return true;
}

bool inputs_file_read(const char *path, control_script *script, error *err)
{
    table *rows = table_read(path, (const char *const[]){"t", "steer", "throttle", "brake", NULL}, err);
    bool is_read = rows != NULL && read_cues(rows, path, script, err);
    table_free(rows);
    return is_read;
}
