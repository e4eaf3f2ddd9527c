/* The sea. A map has only the coastline, with land on its left, cut off wherever the map ends. */
#pragma once

#include "city/city.h"
#include "survey/ring.h"

/* Rings that together go once round the sea, and not at all round the land. */
typedef ARRAY(point_list) sea_rings;

/* Within `reach`. The roads show which side is land where that is in doubt. */
sea_rings sea_find(const osm_map *map, const city *town, plan_box reach);
void sea_free(sea_rings *self);

bool sea_holds(const sea_rings *self, xy point);
