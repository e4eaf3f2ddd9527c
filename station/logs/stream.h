/* A CSV file that grows during a drive, and is flushed each second so that others can follow it. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* The zero value is closed, and the functions below do nothing with it. */
typedef struct csv_stream {
    FILE *file;
    const char *path;
    double flushed_s;
} csv_stream;

/* A NULL path leaves it closed. The path must outlive the stream. */
bool csv_stream_open(csv_stream *self, const char *path, const char *header, error *err);

/* Both fail once a write has failed, as on a full disk. */
bool csv_stream_flush_if_due(csv_stream *self, double now_s, error *err);
bool csv_stream_close(csv_stream *self, error *err);
