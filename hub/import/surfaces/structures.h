/* What stands where a sheet ends or changes: kerbs, quays, retaining walls, parapets, tunnel walls and portals. */
#pragma once

#include "surfaces/cover.h"

#define DECK_DEPTH_M 0.7

#define CONCRETE ((finish){MATERIAL_CONCRETE, {164, 161, 154}, 0})
#define TUNNEL_LINING ((finish){MATERIAL_TUNNEL, {186, 182, 170}, 0})

/* An edge of a sheet's mosaic that has different colours on its two sides. */
typedef struct border {
    int sheet, level;
    xy from, to;
    uint8_t left, right;              /* colours; the left is never a hole */
    double left_z_m[2], right_z_m[2]; /* of the two surfaces, at each end */
} border;

void build_border(site *self, const border *edge);

/* Under the sector's high bridges, wherever no road is in the way. */
void build_piers(site *self);

double tunnel_ceiling_m(const site *self, xyz floor);
