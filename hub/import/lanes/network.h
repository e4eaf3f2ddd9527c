/* From a map to a city's network of roads, junctions and lanes. */
#pragma once

#include "city/city.h"
#include "roads/corrections.h"
#include "roads/terrain.h"
#include "rules/customs.h"

/* For the caller to city_close. It has no store, index or hash. NULL when no road is long enough to hold a lane. */
city *network_build(const osm_map *map, const customs *place, const terrain *land, const correction_list *corrections,
                    repairs *report);

/* The share of the roads' lane length in the largest set of lanes that can all reach each other. */
double network_connected_share(const city *town);

/* The last steps of building. */
void network_mark_core(city *town);
void network_place_starts(city *town, const osm_map *map, const terrain *land);
