/* What the fuzz targets share. */
#pragma once

#include "base/geometry.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines this, and returns 0. */
int fuzz_one(const uint8_t *bytes, size_t size) __asm__("LLVMFuzzerTestOneInput");

/* A finding, as a crash is. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Whether a number could be a length, a speed or the like. False for NaN. */
bool is_believable(double value);
bool is_believable_xyz(xyz value);

/* What is left of the input. Past its end it gives zeros. */
typedef struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
} fuzz_input;

uint64_t fuzz_take_number(fuzz_input *self, size_t byte_count);

/* A byte of length, and then as many bytes as there are. */
fuzz_input fuzz_take_piece(fuzz_input *self);

/* Puts the bytes in a file in TMPDIR, in place of the last. */
const char *fuzz_file(const void *bytes, size_t size);

/* A copy of an SQLite file, with cells changed as the input says. Blobs are changed inside their compression, since
 * damage to the file's own bytes would exercise SQLite and zstd and seldom reach our code. */
const char *fuzz_tampered_database(const char *path, fuzz_input edits);
