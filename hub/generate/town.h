/* Invents a town and writes it as OpenStreetMap XML, for the importer to read like any other map. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define TOWN_LEAST_KM 1.0
#define TOWN_MOST_KM 20.0

/* The zero value is the bundled town, `harbour`. */
typedef struct town_options {
    uint64_t seed;
    double size_km; /* the width of the built-up part; default: 1.6 */
    bool drives_on_left;
    bool is_pad; /* the proving ground instead of a town */
} town_options;

/* The same options give the same bytes. The caller checks the stream for a failed write. */
void generate_town(const town_options *options, FILE *stream);
