#include "support/drive_logs.h"

#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

#define GRIP_M_S2 10.0

static table *read_rows(const char *path, const char *const *columns)
{
    error err;
    table *rows = table_read(path, columns, &err);
    assert_that(rows != NULL, "%s", err.message);
    return rows;
}

table *read_telemetry(const char *path)
{
    return read_rows(path, COMMAND("t", "x", "y", "force"));
}

table *read_observed(const char *path)
{
    return read_rows(path, COMMAND("t", "name", "shown_t"));
}

static table *peek(const char *path, table *(*read)(const char *path))
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || strchr(text, '\n') == strrchr(text, '\n'))
        return NULL;
    strrchr(text, '\n')[1] = '\0';
    return read(scratch_file("peeked.csv", text));
}

table *peek_telemetry(const char *path)
{
    return peek(path, read_telemetry);
}

table *peek_observed(const char *path)
{
    return peek(path, read_observed);
}

double cell_number(const table *rows, size_t row, const char *column)
{
    error err;
    double number = 0;
    assert_that(table_number(rows, row, table_column(rows, column), &number, &err), "%s", err.message);
    return number;
}

const char *cell_text(const table *rows, size_t row, const char *column)
{
    return table_text(rows, row, table_column(rows, column));
}

xy cell_place(const table *rows, size_t row)
{
    return (xy){cell_number(rows, row, "x"), cell_number(rows, row, "y")};
}

double telemetry_at(const table *rows, const char *column, double t)
{
    size_t low = 0, high = table_row_count(rows) - 1;
    if (table_row_count(rows) < 2 || t < cell_number(rows, low, "t") || t > cell_number(rows, high, "t"))
        return NAN;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(cell_number(rows, middle, "t") <= t ? &low : &high) = middle;
    }
    double from_t = cell_number(rows, low, "t"), to_t = cell_number(rows, high, "t");
    return mix(cell_number(rows, low, column), cell_number(rows, high, column), (t - from_t) / (to_t - from_t));
}

double stats_figure(const char *path, const char *figure)
{
    json_t *stats = json_load_file(path, 0, NULL);
    assert_that(stats != NULL, "%s is not JSON", path);
    double number = json_number_at(stats, figure);
    json_decref(stats);
    return number;
}

reckoning_slack slack_for_holdups(const char *stats_path)
{
    double holdup_s =
        fmax(stats_figure(stats_path, "tick_late_us.max") / 1e6,
             fmax(stats_figure(stats_path, "rtt_ms.max"), stats_figure(stats_path, "frame_ms.max")) / 1e3);
    return (reckoning_slack){GRIP_M_S2 * square(holdup_s) / 2, GRIP_M_S2 * holdup_s};
}
