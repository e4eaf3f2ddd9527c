/* What a building looks like: what the map says, and where it is silent, a guess from its use, size and setting. */
#pragma once

#include "city/city.h"
#include "osm/repairs.h"
#include "site/mesher.h"
#include "survey/ring.h"

typedef enum roof_shape {
    ROOF_FLAT,
    ROOF_GABLED,
    ROOF_HIPPED,
    ROOF_PYRAMID,
    ROOF_LEAN_TO,
} roof_shape;

typedef struct building_setting {
    city_style style;
    uint64_t neighbourhood; /* a seed that it shares with those near it */
    double area_m2;
    double span_m;      /* the width of its smallest rectangle */
    double built_share; /* of the land round it */
} building_setting;

/* Heights are from its ground floor. */
typedef struct building_design {
    double base_m; /* above 0 for a canopy, or for a part that stands on another */
    double eaves_m, roof_rise_m;
    roof_shape roof;
    bool is_ridge_across, is_height_guessed, is_roof_guessed, is_canopy;
    finish walls, roofing;
} building_design;

building_design design_building(const osm_map *map, const osm_area *area, building_setting setting, repairs *report);

/* Whether a façade of this kind may have shops on its ground floor. */
static inline bool may_have_shops(scenery_material facade)
{
    return facade == MATERIAL_FACADE_HOUSE || facade == MATERIAL_FACADE_FLATS;
}
