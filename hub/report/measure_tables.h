/* The debrief's tables of measures. Each is a list of groups, {group, rows}, of text that is ready to read; what no
 * column has a figure for is left out. `wording` is wording_load's. The caller releases each result. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* One drive's, with a measure as it was and as shown in one row: {key, title, value, shown}. */
json_t *measure_table_of(const json_t *summary, const json_t *wording, bool uses_mph);

/* One column for each item of the list, and a row {title, cells} for each measure. */
json_t *measure_table_across(const json_t *columns, const json_t *wording, bool uses_mph);

/* The same for two, with the change from the first to the second as a third cell. */
json_t *measure_table_comparing(json_t *first, json_t *second, const json_t *wording, bool uses_mph);
