/* What lies beside a journey, and which lanes run on from one. */
#pragma once

#include "city/route.h"
#include "teaching/journey.h"

/* Each distance is from the journey's line, outwards on one side. All are 0 in a junction. */
typedef struct roadside {
    double lanes_m; /* to the end of what is driven on */
    double kerb_m;
    double pavement_m; /* to the back of the pavement; the same as `kerb_m` where there is none */
    bool has_parking;
    bool is_open; /* on the ground, with no parapet or wall */
} roadside;

/* `side` is 1 for the left and -1 for the right. */
roadside roadside_at(const journey *way, double along_m, int side);

static inline int kerb_side_of(const city *town)
{
    return town->side == DRIVE_ON_LEFT ? 1 : -1;
}

/* A place beside the line, on the road or up on the pavement. */
city_place roadside_place(const journey *way, double along_m, double left_m);

/* Adds the lanes that lead straightest on from the route's last, for at least this far if they can. */
void route_extend(const city *town, city_route *route, double distance_m);

/* Likewise before its first, ending on a road. Returns the length that it added. */
double route_extend_back(const city *town, city_route *route, double distance_m);
