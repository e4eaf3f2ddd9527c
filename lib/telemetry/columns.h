/* Arrays of structs as compact blocks of bytes, a column at a time. docs/recordings.md gives the layout.
 *
 * Each number is kept as a whole count of steps within its column's range, so whatever decodes is finite and bounded.
 * A format may gain columns at its end: older blocks then decode with zero in them. */
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef ARRAY(uint8_t) byte_array;

typedef enum column_type {
    COLUMN_REAL, /* a double */
    COLUMN_U32,  /* also an enum */
    COLUMN_I32,
    COLUMN_U8, /* also a bool */
} column_type;

typedef struct column {
    size_t offset;
    column_type type;
    double steps_per_unit;
    double least, most; /* in units; encoding clamps to these, and makes NaN zero */
} column;

typedef struct row_format {
    const column *columns;
    size_t column_count, row_size;
    size_t most_rows; /* in one block */
} row_format;

/* Room to work in, for one thread. */
typedef struct column_coder column_coder;

column_coder *column_coder_create(void);
void column_coder_free(column_coder *self);

/* Appends a block of from one to `most_rows` rows. */
void columns_encode(column_coder *self, const row_format *format, const void *rows, size_t count, byte_array *block);

/* How many rows the block claims, or 0 when that is not a number which the format allows. */
size_t columns_count(const row_format *format, const uint8_t *block, size_t size);

/* `rows` has room for columns_count. False when the block is damaged. */
bool columns_decode(column_coder *self, const row_format *format, const uint8_t *block, size_t size, void *rows);

void byte_array_append(byte_array *self, const void *bytes, size_t size);
