/* Output files that appear whole or not at all: written under a draft name beside their place, then renamed. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

typedef struct output {
    char *path;
    char *draft_path; /* for a library that wants to open the file itself */
    FILE *stream;     /* open on the draft */
} output;

/* `mode` is such as 0666, less the umask. On success the caller must end with output_finish or output_abandon. */
bool output_begin(output *self, const char *path, int mode, error *err);
bool output_finish(output *self, error *err);
void output_abandon(output *self);

bool output_write(const char *path, const void *bytes, size_t size, int mode, error *err);

/* Sets the error for a file or folder that could not be written, with errno as the cause. Returns false. */
bool output_cannot_write(const char *path, error *err);

/* Fails when both paths name one existing file, which writing would destroy. `input_path` may be NULL. */
bool output_spares_input(const char *path, const char *input_path, error *err);
