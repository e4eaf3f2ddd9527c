/* The height of the natural ground, before roads are cut into it or raised over it. Flat land is at 0. */
#pragma once

#include "osm/map.h"

typedef struct terrain terrain;

/* From the elevation grids (SRTM .hgt or ESRI ASCII) in `grid_paths`, a list that ends in NULL or is NULL, and from
 * the map's nodes tagged causeway:hill=HEIGHT with causeway:radius=METRES. NULL on failure. */
terrain *terrain_create(const osm_map *map, const char *const *grid_paths, error *err);
void terrain_free(terrain *self);

/* What it took from the grids, for a city to keep: `size` is 0 when there were none. */
const void *terrain_samples(const terrain *self, size_t *size);

/* Gives a terrain with no grids the samples of an earlier one for the same map. False when they are damaged. */
bool terrain_restore_samples(terrain *self, const void *bytes, size_t size);

bool terrain_is_flat(const terrain *self);

/* Smooth, and defined everywhere. Any thread may ask. */
double terrain_height(const terrain *self, xy point);
