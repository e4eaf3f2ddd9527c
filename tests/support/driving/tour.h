/* Cities by name, and drives through them. Each function fails the running test when it cannot do its job. */
#pragma once

#include "city/line.h"

/* The path of the compiled city of that name. It lasts until the program ends. */
const char *studio_city_path(const char *city_name);

/* The compiled city of that name, for the caller to city_close. */
city *studio_city(const char *city_name);

/* A drive along the city's lanes from its first start, the same for the same seed. */
typedef struct tour {
    city_point *points; /* for the caller to free */
    uint32_t count;
} tour;

tour tour_make(const city *town, double length_m, uint64_t seed);

/* Its heading turns smoothly through corners. */
city_place tour_place(const tour *self, double along_m);
