/* A map's bytes, with any compression taken off. */
#pragma once

#include "osm/map.h"

enum {
    STREAM_HEAD_SIZE = 16
};

typedef struct map_stream {
    struct archive *archive;
    const char *name;
    progress *shown;
    double file_size;
    unsigned char head[STREAM_HEAD_SIZE]; /* the first bytes, to tell the format by; they are still to be read */
    size_t head_size, head_taken;
} map_stream;

/* Fails for an empty file. Close the stream either way. */
bool map_stream_open(map_stream *self, const osm_input *input, error *err);
void map_stream_close(map_stream *self);

/* `got` is less than `size` only at the end. Fails once a stop is requested. */
bool map_stream_read(map_stream *self, void *bytes, size_t size, size_t *got, error *err);
