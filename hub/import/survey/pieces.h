/* The carriageway as short pieces, each a junction, a stretch of one road that is carried in one way, or the paving
 * under a movement that strays from its junction. */
#pragma once

#include "city/line.h"
#include "roads/terrain.h"
#include "survey/ring.h"

#define LEAST_HEADROOM_M 2.4 /* anything lower than this over a road is in the way */

typedef enum structure {
    ON_GROUND,
    ON_WALLS, /* a ramp, an embankment or a cutting */
    ON_BRIDGE,
    IN_TUNNEL,
} structure;

typedef struct piece {
    const city_road *road; /* one of these two is NULL */
    const city_junction *junction;
    city_line line;                     /* a road's middle, measured from the road's start; or a junction's outline */
    const xy *left_steps;               /* of a ribbon, for each point: see line_left_step */
    double half_width_m;                /* 0 for a junction */
    double left_verge_m, right_verge_m; /* paved, outside the carriageway; for a junction, both are the widest */
    structure structure;
    bool is_low; /* a bridge with no room for the ground beneath it */
    plan_box box;
    double low_z_m, high_z_m; /* of its line */
} piece;

typedef struct piece_set {
    ARRAY(piece) list;
    ARRAY(city_point) points;
    point_list left_steps;
} piece_set;

typedef struct piece_foot {
    double gap_m;    /* from the carriageway; negative on it */
    double beyond_m; /* from the carriageway and its verges; 0 on them */
    xyz at;          /* the nearest point of the piece's line, at the height that the piece has by the asked place */
} piece_foot;

void piece_set_fill(piece_set *self, const city *town, const terrain *land);
void piece_set_free(piece_set *self);

/* For a ribbon. */
void piece_put_on_walls(piece *self);

piece_foot piece_nearest(const piece *self, xy point);

/* Whether it is a band about its line, rather than the inside of it. */
static inline bool piece_is_ribbon(const piece *self)
{
    return self->left_steps != NULL;
}

/* Whether some part of it lies between these heights. */
static inline bool piece_is_between(const piece *self, double low_z_m, double high_z_m)
{
    return self->high_z_m > low_z_m && self->low_z_m < high_z_m;
}

/* A road's point, moved to its left. */
static inline xy piece_offset(const piece *self, uint32_t index, double left_m)
{
    return xy_add_scaled(xy_of(self->line.points[index].at), self->left_steps[index], left_m);
}

/* A point of a junction's outline, counted round and round, and moved outwards. */
xy piece_outline_point(const piece *self, uint32_t index, double outward_m);

/* The carriageway, anticlockwise, and `margin_m` larger all round. */
void piece_outline(const piece *self, double margin_m, point_list *outline);

/* A pavement's width, or more where a parapet, a tunnel's wall or a roundabout's kerb needs the room. */
double verge_width_m(const city_road *road, bool is_left, structure carried);

/* Whether that place along its road's line is on this piece. */
static inline bool piece_holds(const piece *part, double along_m)
{
    return along_m >= part->line.points[0].along_m && along_m < line_length_m(part->line);
}
