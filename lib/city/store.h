/* A city's file: an SQLite database of parts, each named by a kind and a number, and compressed here with zstd. */
#pragma once

#include "base/error.h"
#include "city/city.h"

#include <stddef.h>
#include <stdint.h>

enum {
    CITY_FORMAT_VERSION = 1
};

typedef struct city_part {
    void *bytes; /* for the caller to g_free; NULL when the city has no such part */
    size_t size;
} city_part;

/* Any thread may call it, but it waits on the disk. An absent part is no failure; a damaged one is. */
bool city_load_part(const city *self, const char *kind, int64_t number, city_part *part, error *err);

/* Whether the file starts as a city does. */
bool path_holds_city(const char *path);

/* Writes a file that appears whole or not at all. Its hash does not depend on the order of the parts. */
typedef struct city_writer city_writer;

city_writer *city_writer_begin(const char *path, error *err);

/* Any number of threads may call it at once. A failure is kept for city_writer_finish to report. */
void city_writer_put(city_writer *self, const char *kind, int64_t number, const void *bytes, size_t size);
void city_writer_put_network(city_writer *self, const city *town);

/* Both release the writer. */
bool city_writer_finish(city_writer *self, error *err);
void city_writer_abandon(city_writer *self);
