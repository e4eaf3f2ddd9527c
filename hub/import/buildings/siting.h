/* How each of a sector's buildings stands: on the ground, among its neighbours and by the roads. */
#pragma once

#include "buildings/design.h"
#include "buildings/footprint.h"
#include "site/site.h"

#define FOUNDATION_M 1.2 /* walls go this far into the ground, and so down to any water */

typedef struct building {
    const osm_area *area;
    plan_box box;
    frame frame;
    double area_m2;
    building_design design;
    double bottom_z_m, floor_z_m, eaves_z_m;
    xy to_street; /* a unit vector, or zero */
    bool has_shops;
    bool is_on_road; /* so that some of it must be cut away, */
    double arch_z_m; /* up to this height */
    double highest_road_z_m;
} building;

typedef ARRAY(building) building_list;

/* Those that the sector is to build. One that the map gives as parts is replaced by them. */
void site_buildings(site *self, building_list *buildings, repairs *report);

/* Whether a car on the piece could hit a building of this height there. */
bool building_is_level_with(const building *self, const piece *road, double *road_z_m);
