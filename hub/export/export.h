/* A compiled city in formats that other programs read. Each writer streams, a sector or a feature at a time, and fails
 * only when the city cannot be read: the caller checks the stream. */
#pragma once

#include "city/city.h"

#include <stdio.h>

#define EXPORT_CREDIT "Where made from OpenStreetMap data: (c) OpenStreetMap contributors, ODbL 1.0"

typedef bool (*city_exporter)(const city *town, FILE *stream, error *err);

/* The meshes at their finest, in metres with y up and -z north. One group a sector, and a colour on each vertex. */
bool export_obj(const city *town, FILE *stream, error *err);

/* Roads, lanes, junctions, crossings, signs and signals, in longitude and latitude (RFC 7946). */
bool export_geojson(const city *town, FILE *stream, error *err);

/* A plan with north up, in which a unit is a metre. */
bool export_svg(const city *town, FILE *stream, error *err);

/* By the path's extension, in any letter case. NULL when it is none of ours. */
city_exporter exporter_for(const char *path);
