/* Compiles a map into a city. */
#pragma once

#include "city/city.h"
#include "osm/map.h"

typedef struct import_options {
    osm_input map; /* may also be the path of a compiled city, whose own map is then compiled again */
    const char *city_path;
    const driving_side *side;           /* NULL to work it out */
    const char *const *elevation_paths; /* ends in NULL, or is NULL */
} import_options;

typedef struct import_summary {
    driving_side side;
    const char *side_reason;
    char country[4];
    bool uses_mph, is_flat;
    double road_km, lane_km, connected_share;
    double guessed_limit_share; /* of lane length */
    size_t junctions, signalled_junctions, guessed_priorities, corrections, buildings, sectors;
    repairs repaired; /* for the caller to ARRAY_FREE, also after a failure */
} import_summary;

/* The corrections beside `city_path` are applied. The city appears whole or not at all. Shows progress on a terminal,
 * and gives up once a stop is requested. */
bool import_map(const import_options *options, import_summary *summary, error *err);

/* What `import --json` prints. The caller releases it. */
json_t *import_summary_to_json(import_summary *summary);
