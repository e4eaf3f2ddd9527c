/* CSV as people save it: commas, semicolons or tabs, a byte-order mark, any line ending, blank rows, a title above the
 * header, units in or below it, numbers as base/numeral.h reads them, and gzip. Columns are asked for by their plain
 * spelling: "lane_offset" finds "Lane Offset (m)". */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

typedef struct table table;

/* The header is the first row that has all of the `required` names, a list that ends in NULL. NULL on failure. */
table *table_read(const char *path, const char *const *required, error *err);
void table_free(table *self);

size_t table_row_count(const table *self);
int table_column(const table *self, const char *name);        /* -1 when there is none */
const char *table_column_name(const table *self, int column); /* NULL past the last */
size_t table_line_of(const table *self, size_t row);          /* in the file, from 1 */
const char *table_text(const table *self, size_t row, int column);

/* Whether the cell is empty, or says that there is no value, as R's "NA" does. */
bool table_lacks(const table *self, size_t row, int column);

/* Fails, naming the line and column, unless the cell is a finite number. Where the file states the column's unit, the
 * amount is converted from that to `unit`, one of base/units.h; where it does not, it is taken to be in `unit`. */
bool table_amount(const table *self, size_t row, int column, const char *unit, double *amount, error *err);

/* The same for a column that may state no unit. */
bool table_number(const table *self, size_t row, int column, double *number, error *err);

/* Writes one cell of users' text, quoted, so that a spreadsheet does not take it for a formula. */
void table_write_text(FILE *stream, const char *text);
