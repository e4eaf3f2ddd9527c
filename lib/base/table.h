/* CSV as people save it: commas, semicolons (with decimal commas) or tabs, a byte-order mark, any line ending, blank
 * rows, a title above the header, any letter case in the header, and gzip. */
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

/* Fails, naming the line and column, unless the cell is a finite number. */
bool table_number(const table *self, size_t row, int column, double *number, error *err);

/* Writes one cell of users' text, quoted, so that a spreadsheet does not take it for a formula. */
void table_write_text(FILE *stream, const char *text);
