/* Little-endian numbers and short texts in a buffer. Running off either end is noted once, and checked at the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wire_writer {
    uint8_t *bytes;
    size_t capacity, size;
} wire_writer;

/* The caller makes sure that there is room. */
void wire_put_bytes(wire_writer *self, const void *bytes, size_t size);
void wire_put_fixed(wire_writer *self, uint64_t value, size_t width);
void wire_put_varying(wire_writer *self, uint32_t value); /* seven bits a byte */
void wire_put_real(wire_writer *self, double value);
void wire_put_text(wire_writer *self, const char *text);

typedef struct wire_reader {
    const uint8_t *bytes;
    size_t left;
    bool is_broken; /* something was cut off or out of range; what was read is then zero */
} wire_reader;

const uint8_t *wire_skip(wire_reader *self, size_t size); /* NULL when cut off */
void wire_get_bytes(wire_reader *self, void *bytes, size_t size);
uint64_t wire_get_fixed(wire_reader *self, size_t width);
uint32_t wire_get_varying(wire_reader *self);
unsigned wire_get_choice(wire_reader *self, unsigned count); /* one byte, below `count` */
double wire_get_real(wire_reader *self, double low, double high);

/* Only UTF-8 with no control characters passes. */
void wire_get_text(wire_reader *self, char *text, size_t capacity);
bool wire_text_is_plain(const char *text, size_t size);
