/* Keeps the city and the chart that were last asked for, since a replay asks many times a second, and the Class page at
 * every visit. Any thread may ask. */
#pragma once

#include "city/city.h"

#include <glib.h>
#include <sys/stat.h>

typedef struct showcase showcase;

typedef struct shared_city {
    city *plan;
    struct stat file;
} shared_city;

showcase *showcase_create(void);
void showcase_free(showcase *self);

/* For the caller to release. NULL on failure. */
shared_city *showcase_open(showcase *self, const char *path, error *err);
void shared_city_release(shared_city *self);

/* As chart_of_city. */
GBytes *showcase_chart(showcase *self, const city *town, error *err);
