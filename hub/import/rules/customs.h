/* How people drive where a map is: the side, the signs and the default limits. */
#pragma once

#include "city/city.h"
#include "osm/map.h"

/* Who goes first where roads of one class meet with no sign on the map. */
typedef enum equal_roads_rule {
    EQUAL_FROM_THE_RIGHT,
    EQUAL_STEM_GIVES_WAY,
    EQUAL_STEM_STOPS,
} equal_roads_rule;

typedef struct country_customs {
    char code[4]; /* "-L" and "-R" stand for any other country on that side */
    driving_side side;
    city_style style;
    bool uses_mph;
    double residential_m_s, urban_m_s, rural_m_s, motorway_m_s;
    equal_roads_rule equal_roads;
} country_customs;

typedef struct customs {
    country_customs local;
    const char *side_reason; /* for the summary: "its roundabouts and dual carriageways" */
    ARRAY(country_customs) countries;
} customs;

/* `given_side` overrides the map's unless it is NULL. Free the customs either way. */
bool customs_work_out(customs *self, const osm_map *map, const driving_side *given_side, error *err);
void customs_free(customs *self);

/* The country of a zone code such as "RU:urban", or NULL. */
const country_customs *customs_of_zone(const customs *self, const char *zone);
