/* Makes all that is seen and touched in a city, from its map and its roads. Sectors are built in parallel, and each is
 * written as soon as it is done, so memory does not grow with the meshes. The result does not depend on the order. */
#pragma once

#include "city/store.h"
#include "osm/map.h"
#include "roads/terrain.h"

typedef struct scenery_summary {
    size_t buildings, sectors;
} scenery_summary;

/* Once a stop is requested it leaves the other sectors out, and the city must be abandoned. */
scenery_summary scenery_build(const city *town, const osm_map *map, const terrain *land, city_writer *writer,
                              repairs *report, progress *shown);
