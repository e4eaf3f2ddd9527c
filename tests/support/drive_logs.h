/* Reads what a station wrote for --telemetry, --observed and --stats. Each fails the test if the file is not right. */
#pragma once

#include "base/geometry.h"
#include "base/table.h"

/* Free both with table_free. */
table *read_telemetry(const char *path);
table *read_observed(const char *path);

/* The whole rows so far of a file that a station is still writing. NULL until there is one. */
table *peek_telemetry(const char *path);
table *peek_observed(const char *path);

double cell_number(const table *rows, size_t row, const char *column);
const char *cell_text(const table *rows, size_t row, const char *column);
xy cell_place(const table *rows, size_t row);

/* A telemetry column at time `t`, interpolated. NAN before the first row and after the last. */
double telemetry_at(const table *rows, const char *column, double t);

/* A figure of --stats, such as "tick_us.p99". */
double stats_figure(const char *path, const char *figure);

typedef struct reckoning_slack {
    double place_m, speed_m_s;
} reckoning_slack;

/* How far a car can stray unreported in the longest time for which, by a station's --stats, the machine held up that
 * station or its hub. It is a few millimetres on a quiet machine. */
reckoning_slack slack_for_holdups(const char *stats_path);
