/* Tags, and their values as mappers really spell them. */
#pragma once

#include "city/city.h"
#include "osm/map.h"

/* NULL when there is no such tag. */
const char *osm_tag(const osm_map *map, osm_span tags, const char *key);

bool osm_tag_is(const osm_map *map, osm_span tags, const char *key, const char *value);

/* Whether the tag is there and is not "no". */
bool osm_tag_is_set(const osm_map *map, osm_span tags, const char *key);

/* Whether `value`, which may be NULL, is one of the `choices`, which have bars between them: "yes|true|1". */
bool osm_value_in(const char *value, const char *choices);

/* The number that a value starts with: "2.5", "2,5", "+1", "3E", "50; 40". False for NULL or for no number. */
bool osm_parse_number(const char *value, double *number);

/* "12.13 m", "12", "16'0\"", "30 ft". */
bool osm_parse_length(const char *value, double *length_m);

/* Whether a way with these tags is a road that a car can drive on, and if so, of what class. */
bool osm_road_class(const osm_map *map, osm_span tags, road_class *class);
