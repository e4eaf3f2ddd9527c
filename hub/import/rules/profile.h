/* What a way's tags say of its cross-section and its rules, with the gaps filled by custom. */
#pragma once

#include "rules/customs.h"
#include "rules/surroundings.h"

/* Two cars cannot pass in narrower lanes. Only an alley has them, and is then a single track. */
#define LEAST_LANE_M 2.5

enum {
    MOST_LANES = 8 /* each way */
};

/* The lanes that run one way, and what lies between them and their kerb. A one-way road's second half has no lanes,
 * and holds what lies along its far side. Lanes count from the driver's left. */
typedef struct road_half {
    uint8_t lane_count;
    uint8_t bus_lanes;          /* a set of 1 << lane */
    uint8_t arrows[MOST_LANES]; /* each a set of 1 << lane_turn; 0 when the map has none */
    float cycle_m, parking_m, shoulder_m, pavement_m;
    float limit_m_s;
} road_half;

typedef struct road_profile {
    road_class class;
    road_surface surface;
    uint32_t flags;
    int32_t layer;
    const char *name, *reference; /* the map's, or NULL */
    float lane_width_m;
    road_half halves[2]; /* along the line, and against it */
} road_profile;

/* 1 for one way along the nodes, -1 for against them, 0 for both ways. */
int way_direction(const osm_map *map, osm_span tags);

/* The way must be a road. The profile is along its nodes, so a one-way road may have lanes only in its second half. */
road_profile road_profile_of(const osm_map *map, const osm_way *way, surroundings around, const customs *place,
                             repairs *report);

void road_profile_reverse(road_profile *self);

/* Arrows aside. */
bool road_profiles_match(const road_profile *a, const road_profile *b);

double road_half_width_m(const road_profile *self);
