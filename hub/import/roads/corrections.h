/* What people who know a town have put right about its limits and priorities. A correction is tied to a place on the
 * globe, so it still holds for a newer map whose ways have been split or numbered afresh. docs/maps.md has the file. */
#pragma once

#include "base/array.h"
#include "city/city.h"

#include <jansson.h>

/* Of the road that passes the place in this direction, from one junction to the next. */
typedef struct correction {
    lat_lon place;
    double heading_rad;
    bool is_sign;
    lane_control sign; /* for traffic that goes this way, at the junction ahead */
    double limit_m_s;  /* otherwise, both ways */
} correction;

/* A later one overrules an earlier. */
typedef ARRAY(correction) correction_list;

/* The file that goes with a city, for the caller to g_free: town.corrections.json for town.city. */
char *corrections_path_of(const char *city_path);

/* With no such file there are none. Free the list either way. */
bool corrections_read(correction_list *self, const char *file_path, error *err);
