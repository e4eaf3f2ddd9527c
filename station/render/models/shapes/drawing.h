/* A table of assets/models, in which an empty cell means "as usual". */
#pragma once

#include "base/table.h"

#include <stdbool.h>

typedef struct drawing {
    table *cells;
    char *path;
    error *err;
    bool is_faulty; /* a cell could not be read, and `err` says which */
} drawing;

/* Opens assets/models/NAME.csv. There is nothing to close on failure. */
bool drawing_open(drawing *self, const char *name, error *err);

/* False when any cell that was asked for was faulty. */
bool drawing_close(drawing *self);

const char *drawing_text(const drawing *self, size_t row, const char *column);
double drawing_number(drawing *self, size_t row, const char *column, double usual);
double drawing_metres(drawing *self, size_t row, const char *column); /* from centimetres; usually 0 */

/* Whether the row's `coarsest` level of detail is this one or a coarser. Usually it is. */
bool drawing_has_at_level(drawing *self, size_t row, int level);

void drawing_refuse(drawing *self, size_t row, const char *column);
