/* Speed limits, from a road's tags or else from the custom of the country. */
#pragma once

#include "rules/profile.h"

/* "50", "30 mph", "50; 40", "walk", "none", "RU:urban", "DE:zone30". False when it states no limit. */
bool limit_parse(const char *value, const customs *place, double *limit_m_s);

/* Sets both halves' limits, and ROAD_LIMIT_GUESSED. The rest of the profile must be set. False for an odd value. */
bool limits_read(road_profile *profile, const osm_map *map, osm_span tags, const customs *place);
