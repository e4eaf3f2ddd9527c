/* Heights on a grid of latitude and longitude, from an SRTM .hgt or an ESRI ASCII file, compressed or not. */
#pragma once

#include "base/error.h"
#include "city/projection.h"

#include <stddef.h>

typedef struct elevation_grid {
    lat_lon first; /* the middle of the north-west cell */
    lat_lon step;  /* both positive */
    size_t columns, rows;
    float *heights_m; /* rows from north to south; NAN where there is none. For the caller to g_free. */
} elevation_grid;

bool elevation_grid_read(elevation_grid *self, const char *path, error *err);

/* False outside the grid. Inside it, the height may still be NAN. */
bool elevation_grid_sample(const elevation_grid *self, lat_lon place, double *height_m);
