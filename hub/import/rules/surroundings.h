/* What stands around each road, for guessing what its tags leave out. */
#pragma once

#include "city/box.h"
#include "osm/map.h"

typedef struct surroundings {
    float clearance_m; /* from the way's line to the nearest wall beside it; INFINITY when none is near */
    bool is_open_country;
} surroundings;

/* One for each of the map's ways, for the caller to g_free. Only those of roads mean anything. */
surroundings *surroundings_of_ways(const osm_map *map);

typedef struct building_walls {
    const xy *corners; /* of the outer ring */
    uint32_t count;
    plan_box box;
} building_walls;

/* False unless the area is a building of a believable size. */
bool building_walls_of(const osm_map *map, const osm_area *area, building_walls *walls);
