#include "telemetry/columns.h"

#include "base/geometry.h"

#include <glib.h>
#include <string.h>
#include <zstd.h>

enum {
    HIGHEST_ORDER = 2,
    ORDER_COUNT = HIGHEST_ORDER + 1,
    MOST_NUMBER_BYTES = 10,
    MORE_BYTES = 0x80,
    LEAST_WORTH_PACKING = 64, /* below this many bytes, a zstd frame's own header outweighs the gain */
    PACKING_LEVEL = 1,
};

/* How the differences after a column's first few are stored. */
typedef enum column_form {
    FORM_ZEROS,
    FORM_PLAIN,
    FORM_PACKED,
    FORM_COUNT,
} column_form;

/* Steps are unsigned here so that a damaged block's sums wrap instead of overflowing. */
struct column_coder {
    ARRAY(uint64_t) steps;
    byte_array plain, packed;
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
};

typedef struct byte_reader {
    const uint8_t *next, *end;
    bool is_broken;
} byte_reader;

column_coder *column_coder_create(void)
{
    return g_new0(column_coder, 1);
}

void column_coder_free(column_coder *self)
{
    if (self == NULL)
        return;
    ARRAY_FREE(&self->steps);
    ARRAY_FREE(&self->plain);
    ARRAY_FREE(&self->packed);
    ZSTD_freeCCtx(self->packer);
    ZSTD_freeDCtx(self->unpacker);
    g_free(self);
}

void byte_array_append(byte_array *self, const void *bytes, size_t size)
{
    ARRAY_RESERVE(self, self->count + size);
    if (size > 0)
        memcpy(self->items + self->count, bytes, size);
    self->count += size;
}

/* Small differences of either sign get small codes: 0, -1, 1, -2. */
static uint64_t fold_sign(uint64_t difference)
{
    return difference << 1 ^ (0 - (difference >> 63));
}

static uint64_t unfold_sign(uint64_t code)
{
    return code >> 1 ^ (0 - (code & 1));
}

static void put_number(byte_array *bytes, uint64_t number)
{
    ARRAY_RESERVE(bytes, bytes->count + MOST_NUMBER_BYTES);
    for (; number >= MORE_BYTES; number >>= 7)
        bytes->items[bytes->count++] = (uint8_t)(number | MORE_BYTES);
    bytes->items[bytes->count++] = (uint8_t)number;
}

static inline uint64_t get_number(byte_reader *self)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && self->next < self->end; shift += 7) {
        uint8_t byte = *self->next++;
        number |= (uint64_t)(byte & (MORE_BYTES - 1)) << shift;
        if (byte < MORE_BYTES)
            return number;
    }
    self->is_broken = true;
    return 0;
}

static double read_cell(column_type type, const void *cell)
{
    switch (type) {
    case COLUMN_U32:
        return *(const uint32_t *)cell;
    case COLUMN_I32:
        return *(const int32_t *)cell;
    case COLUMN_U8:
        return *(const uint8_t *)cell;
    default:
        return isnan(*(const double *)cell) ? 0 : *(const double *)cell;
    }
}

static void gather(uint64_t *steps, const column *field, const char *rows, size_t row_size, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        double value = read_cell(field->type, rows + row * row_size + field->offset);
        steps[row] = (uint64_t)llrint(clamp(value, field->least, field->most) * field->steps_per_unit);
    }
}

/* Raises the differences from the order below to this one. The first of each order stay as they are. */
static void differentiate(uint64_t *steps, size_t count, size_t order)
{
    for (size_t row = count; row-- > order;)
        steps[row] -= steps[row - 1];
}

static void integrate(uint64_t *steps, size_t count, size_t order)
{
    uint64_t sum = steps[order - 1];
    for (size_t row = order; row < count; row++)
        steps[row] = sum += steps[row];
}

static size_t bits_needed(const uint64_t *steps, size_t count)
{
    size_t bits = 0;
    for (size_t row = 0; row < count; row++)
        bits += 63 - (size_t)__builtin_clzll(fold_sign(steps[row]) << 1 | 1);
    return bits;
}

/* Leaves the differences of the order that needs the fewest bits, and returns it. */
static size_t take_best_differences(uint64_t *steps, size_t count)
{
    size_t order = 0;
    for (size_t bits = bits_needed(steps, count); order < MIN((size_t)HIGHEST_ORDER, count); order++) {
        differentiate(steps, count, order + 1);
        size_t next_bits = bits_needed(steps, count);
        if (next_bits >= bits) {
            integrate(steps, count, order + 1);
            break;
        }
        bits = next_bits;
    }
    return order;
}

static bool pack(column_coder *self)
{
    if (self->plain.count < LEAST_WORTH_PACKING)
        return false;
    if (self->packer == NULL)
        self->packer = ZSTD_createCCtx();
    ARRAY_RESERVE(&self->packed, ZSTD_compressBound(self->plain.count));
    self->packed.count = ZSTD_compressCCtx(self->packer, self->packed.items, self->packed.capacity, self->plain.items,
                                           self->plain.count, PACKING_LEVEL);
    return !ZSTD_isError(self->packed.count) && self->packed.count < self->plain.count;
}

static void encode_column(column_coder *self, size_t count, byte_array *block)
{
    uint64_t *steps = self->steps.items;
    size_t order = take_best_differences(steps, count);
    column_form form = FORM_ZEROS;
    if (bits_needed(steps + order, count - order) > 0) {
        self->plain.count = 0;
        for (size_t row = order; row < count; row++)
            put_number(&self->plain, fold_sign(steps[row]));
        form = pack(self) ? FORM_PACKED : FORM_PLAIN;
    }

    put_number(block, (size_t)form * ORDER_COUNT + order);
    for (size_t row = 0; row < order; row++)
        put_number(block, fold_sign(steps[row]));
    if (form == FORM_PLAIN)
        byte_array_append(block, self->plain.items, self->plain.count);
    if (form == FORM_PACKED) {
        put_number(block, self->packed.count);
        byte_array_append(block, self->packed.items, self->packed.count);
    }
}

void columns_encode(column_coder *self, const row_format *format, const void *rows, size_t count, byte_array *block)
{
    put_number(block, count);
    put_number(block, format->column_count);
    ARRAY_RESERVE(&self->steps, count);
    for (size_t index = 0; index < format->column_count; index++) {
        gather(self->steps.items, &format->columns[index], rows, format->row_size, count);
        encode_column(self, count, block);
    }
}

size_t columns_count(const row_format *format, const uint8_t *block, size_t size)
{
    if (size == 0)
        return 0;
    uint64_t count = get_number(&(byte_reader){.next = block, .end = block + size});
    return count <= format->most_rows ? count : 0;
}

static void get_differences(byte_reader *reader, uint64_t *steps, size_t count)
{
    /* A copy stays in registers, where the original could be any of the steps for all that the compiler knows. */
    byte_reader local = *reader;
    for (size_t row = 0; row < count; row++)
        steps[row] = unfold_sign(get_number(&local));
    *reader = local;
}

/* Most columns have only small differences, and this loop has no branch. */
static bool get_single_bytes(const uint8_t *restrict bytes, uint64_t *restrict steps, size_t count)
{
    unsigned all = 0;
    for (size_t row = 0; row < count; row++) {
        all |= bytes[row];
        steps[row] = unfold_sign(bytes[row]);
    }
    return all < MORE_BYTES;
}

static bool unpack_differences(column_coder *self, byte_reader *reader, uint64_t *steps, size_t count)
{
    uint64_t size = get_number(reader);
    if (size > (size_t)(reader->end - reader->next))
        return false;
    if (self->unpacker == NULL)
        self->unpacker = ZSTD_createDCtx();
    ARRAY_RESERVE(&self->plain, count * MOST_NUMBER_BYTES);
    size_t plain_size =
        ZSTD_decompressDCtx(self->unpacker, self->plain.items, self->plain.capacity, reader->next, size);
    reader->next += size;
    if (ZSTD_isError(plain_size))
        return false;
    if (plain_size == count)
        return get_single_bytes(self->plain.items, steps, count);
    byte_reader plain = {.next = self->plain.items, .end = self->plain.items + plain_size};
    get_differences(&plain, steps, count);
    return !plain.is_broken && plain.next == plain.end;
}

static inline void write_cell(column_type type, char *cell, uint64_t steps, double steps_per_unit)
{
    if (type == COLUMN_REAL)
        *(double *)cell = (double)(int64_t)steps / steps_per_unit;
    else if (type == COLUMN_U8)
        *(uint8_t *)cell = (uint8_t)steps;
    else
        *(uint32_t *)cell = (uint32_t)steps;
}

/* One column of the rows that are being filled, which begin as zeros. */
typedef struct cells {
    char *first;
    size_t stride, count;
    double steps_per_unit;
    uint64_t least, span; /* in steps */
} cells;

/* Sums, checks and stores in one pass, since the rows lie too far apart to stay in the nearest cache. It is inlined so
 * that each type has a loop of its own. */
static inline __attribute__((always_inline)) bool fill_as(column_type type, cells to, const uint64_t *steps,
                                                          size_t order)
{
    uint64_t keeps_value = order >= 1 ? UINT64_MAX : 0, keeps_slope = order == 2 ? UINT64_MAX : 0;
    uint64_t value = steps[0], slope = 0, furthest = value - to.least;
    write_cell(type, to.first, value, to.steps_per_unit);
    for (size_t row = 1; row < to.count; row++) {
        slope = (slope & keeps_slope) + steps[row];
        value = (value & keeps_value) + slope;
        furthest = MAX(furthest, value - to.least);
        write_cell(type, to.first + row * to.stride, value, to.steps_per_unit);
    }
    return furthest <= to.span;
}

static bool decode_column(column_coder *self, byte_reader *reader, column_type type, cells to)
{
    uint64_t method = get_number(reader);
    size_t order = method % ORDER_COUNT;
    uint64_t form = method / ORDER_COUNT;
    if (form >= FORM_COUNT || order > to.count)
        return false;
    if (form == FORM_ZEROS && order == 0)
        return 0 - to.least <= to.span;

    uint64_t *steps = self->steps.items;
    get_differences(reader, steps, form == FORM_PLAIN ? to.count : order);
    if (form == FORM_ZEROS)
        memset(steps + order, 0, (to.count - order) * sizeof *steps);
    if (reader->is_broken ||
        (form == FORM_PACKED && !unpack_differences(self, reader, steps + order, to.count - order)))
        return false;
    if (type == COLUMN_REAL)
        return fill_as(COLUMN_REAL, to, steps, order);
    return type == COLUMN_U8 ? fill_as(COLUMN_U8, to, steps, order) : fill_as(COLUMN_U32, to, steps, order);
}

static cells cells_of(const column *field, char *rows, size_t row_size, size_t count)
{
    uint64_t least = (uint64_t)llrint(field->least * field->steps_per_unit);
    return (cells){.first = rows + field->offset,
                   .stride = row_size,
                   .count = count,
                   .steps_per_unit = field->steps_per_unit,
                   .least = least,
                   .span = (uint64_t)llrint(field->most * field->steps_per_unit) - least};
}

bool columns_decode(column_coder *self, const row_format *format, const uint8_t *block, size_t size, void *rows)
{
    size_t count = columns_count(format, block, size);
    if (count == 0)
        return false;
    byte_reader reader = {.next = block, .end = block + size};
    get_number(&reader);
    uint64_t column_count = get_number(&reader);
    if (column_count > format->column_count)
        return false;

    memset(rows, 0, count * format->row_size);
    ARRAY_RESERVE(&self->steps, count);
    for (const column *field = format->columns; field < format->columns + column_count; field++)
        if (!decode_column(self, &reader, field->type, cells_of(field, rows, format->row_size, count)))
            return false;
    return !reader.is_broken && reader.next == reader.end;
}
