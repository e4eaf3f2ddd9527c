/* Turns a map's closed ways and multipolygons into its areas. */
#pragma once

#include "osm/map.h"

void osm_assemble_areas(osm_map *map, repairs *report);
