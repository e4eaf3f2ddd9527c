/* The surface inside a junction's outline. Movements and the paving under them both take their heights from it. */
#pragma once

#include "city/line.h"

/* What the edge adds to the number of times that its ring goes anticlockwise round the point. */
static inline int edge_winding(xy from, xy to, xy point)
{
    if ((from.y <= point.y) == (to.y <= point.y))
        return 0;
    bool is_left = xy_cross(xy_sub(to, from), xy_sub(point, from)) > 0;
    return to.y > from.y ? is_left : -!is_left;
}

bool outline_is_level(city_line outline);
bool outline_holds(city_line outline, xy point);

typedef struct outline_foot {
    double gap_m; /* from the outline; negative inside */
    xyz at;       /* the nearest point of the outline, at the surface's height by the asked point */
} outline_foot;

/* Inside, the height is smooth, and is a plane if the outline lies in one. Outside, it is that of the nearest edge. */
outline_foot outline_nearest(city_line outline, xy point);
