/* What traffic needs to know of a city's lanes, beyond the city itself: who may use each, how fast its bends can be
 * taken, where vehicles on two lanes could touch, and where one can wait in nobody's way. All of that is worked out
 * from the lanes' shapes, so it holds however a map's roads overlap. */
#pragma once

#include "base/array.h"
#include "city/line.h"
#include "city/segment_grid.h"

typedef enum lane_user {
    USER_CAR = 1 << 0,
    USER_BUS = 1 << 1,
    USER_CYCLIST = 1 << 2
} lane_user;

/* A short straight of a lane. */
typedef struct lane_piece {
    xy from, along; /* `along` is a unit vector */
    float length_m, start_m, z;
    float reach_m; /* how far from the line a vehicle's body can come here; 0 on a lane that traffic does not use */
    uint32_t lane;
} lane_piece;

/* A stretch of one lane and a stretch of another, on which two vehicles must not be at once. */
typedef struct lane_zone {
    uint32_t other;
    float from_m, to_m, other_from_m, other_to_m;
} lane_zone;

typedef struct lane_facts {
    uint8_t users;
    uint32_t
        exit; /* where a car cannot get back to its circuit from here: the nearest lane to leave by; else CITY_NONE */
    bool is_surveyed; /* the rest is worked out at the first need */
    bool gives_way;   /* to any other movement */
    city_span pieces, zones;
    float berth_from_m, berth_to_m; /* where vehicles may wait: equal on a lane that has no such place */
    float parting_m;                /* how far a movement runs beside the others that leave the same lane */
} lane_facts;

typedef struct network {
    const city *town;
    lane_facts *lanes;
    float *point_speeds_m_s; /* for each of the city's points on a lane: the limit, or less before and in a bend */
    ARRAY(lane_piece) pieces;
    ARRAY(lane_zone) zones;
    ARRAY(uint32_t) entries; /* lanes that come from the map's border or a dead end, with no way onto them */
    segment_grid grid;       /* of pieces */
    bool is_sharing;         /* all but the lanes and zones are another's */
} network;

/* Of a body's length, from its middle to each of the two points that keep to the line. */
#define AXLE_SHARE 0.35

/* No piece's reach is more than this. */
#define WIDEST_REACH_M 2.6

/* Lanes further apart in height than this do not meet. */
#define SAME_LEVEL_M 3.0

network network_make(const city *town);

/* The same at almost no cost, from one that has never been surveyed and that will outlive it. */
network network_share(const network *original);
void network_free(network *self);

/* Sets `users`, `exit` and `entries`, for network_make. */
void network_open_lanes(network *self);
bool network_fits_buses(const network *self, const city_lane *lane);

/* Whether the map ends, or no other street goes on, at the end (1) or the start (-1) of a lane on a road. */
bool lane_ends_street(const city *town, uint32_t lane, int direction);

/* Of a movement, the road that it leads to. */
static inline const city_road *network_road_of(const network *self, const city_lane *lane)
{
    return &self->town->roads[lane_is_movement(lane) ? self->town->lanes[lane->next.first].road : lane->road];
}

/* With its zones and berth. It may move `zones`. */
const lane_facts *network_survey(network *self, uint32_t lane);

typedef struct piece_foot {
    double along_m; /* on the lane */
    double left_m, distance_m;
} piece_foot;

static inline piece_foot piece_foot_of(const lane_piece *piece, xy point)
{
    xy local = xy_to_local(xy_sub(point, piece->from), piece->along);
    double within_m = clamp(local.x, 0, piece->length_m);
    return (piece_foot){piece->start_m + within_m, local.y, xy_length((xy){local.x - within_m, local.y})};
}

/* True when no vehicle's body can come within `clearance_m` of the place. */
bool network_is_clear_of_lanes(const network *self, xyz place, double clearance_m);

/* The lane that runs the other way on the far side of this one's offside edge, or CITY_NONE. */
uint32_t network_oncoming_lane(const network *self, uint32_t lane);

/* How far along `other`, a lane of the same road, is the place that is level with `along_m` on `lane`. */
double network_along_beside(const network *self, uint32_t lane, double along_m, uint32_t other);
