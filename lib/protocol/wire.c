#include "protocol/wire.h"

#include <endian.h>
#include <glib.h>
#include <string.h>

enum {
    VARYING_BITS = 7,
    VARYING_MORE = 1 << VARYING_BITS,
};

void wire_put_bytes(wire_writer *self, const void *bytes, size_t size)
{
    g_assert(size <= self->capacity - self->size);
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
}

void wire_put_fixed(wire_writer *self, uint64_t value, size_t width)
{
    uint64_t little = htole64(value);
    wire_put_bytes(self, &little, width);
}

void wire_put_varying(wire_writer *self, uint32_t value)
{
    for (; value >= VARYING_MORE; value >>= VARYING_BITS)
        wire_put_fixed(self, value | VARYING_MORE, 1);
    wire_put_fixed(self, value, 1);
}

void wire_put_real(wire_writer *self, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    wire_put_fixed(self, bits, sizeof bits);
}

void wire_put_text(wire_writer *self, const char *text)
{
    size_t size = strlen(text);
    wire_put_varying(self, (uint32_t)size);
    wire_put_bytes(self, text, size);
}

static bool require(wire_reader *self, bool condition)
{
    self->is_broken |= !condition;
    return !self->is_broken;
}

const uint8_t *wire_skip(wire_reader *self, size_t size)
{
    if (!require(self, size <= self->left))
        return NULL;
    const uint8_t *skipped = self->bytes;
    self->bytes += size;
    self->left -= size;
    return skipped;
}

void wire_get_bytes(wire_reader *self, void *bytes, size_t size)
{
    const uint8_t *source = wire_skip(self, size);
    if (source != NULL)
        memcpy(bytes, source, size);
    else
        memset(bytes, 0, size);
}

uint64_t wire_get_fixed(wire_reader *self, size_t width)
{
    uint64_t little = 0;
    wire_get_bytes(self, &little, width);
    return le64toh(little);
}

uint32_t wire_get_varying(wire_reader *self)
{
    uint64_t value = 0;
    uint64_t byte = VARYING_MORE;
    for (unsigned shift = 0; byte >= VARYING_MORE && shift < 32; shift += VARYING_BITS) {
        byte = wire_get_fixed(self, 1);
        value |= (byte % VARYING_MORE) << shift;
    }
    return require(self, byte < VARYING_MORE && value <= UINT32_MAX) ? (uint32_t)value : 0;
}

unsigned wire_get_choice(wire_reader *self, unsigned count)
{
    uint64_t choice = wire_get_fixed(self, 1);
    return require(self, choice < count) ? (unsigned)choice : 0;
}

double wire_get_real(wire_reader *self, double low, double high)
{
    uint64_t bits = wire_get_fixed(self, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return require(self, value >= low && value <= high) ? value : 0;
}

bool wire_text_is_plain(const char *text, size_t size)
{
    if (!g_utf8_validate_len(text, size, NULL))
        return false;
    for (const char *letter = text; letter < text + size; letter = g_utf8_next_char(letter))
        if (g_unichar_iscntrl(g_utf8_get_char(letter)))
            return false;
    return true;
}

void wire_get_text(wire_reader *self, char *text, size_t capacity)
{
    memset(text, 0, capacity);
    size_t size = wire_get_varying(self);
    const char *source = (const char *)wire_skip(self, size);
    if (source != NULL && require(self, size < capacity && wire_text_is_plain(source, size)))
        memcpy(text, source, size);
}
