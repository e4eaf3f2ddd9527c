/* Closed outlines in plan. A ring does not repeat its first point. */
#pragma once

#include "base/array.h"
#include "city/box.h"
#include "city/outline.h"
#include "osm/map.h"

typedef ARRAY(xy) point_list;

typedef struct ring {
    const xy *points;
    size_t count;
} ring;

static inline ring ring_of(const point_list *list)
{
    return (ring){list->items, list->count};
}

/* Ring 0 is the outer one. */
static inline ring ring_of_area(const osm_map *map, const osm_area *area, uint32_t index)
{
    osm_span span = map->rings.items[area->rings.first + index];
    return (ring){map->ring_points.items + span.first, span.count};
}

static inline xy ring_after(ring outline, size_t index)
{
    return outline.points[index + 1 < outline.count ? index + 1 : 0];
}

plan_box ring_box(ring outline);
double ring_area_m2(ring outline); /* positive when anticlockwise */

int ring_winding(ring outline, xy point);

/* Inside its outer ring, and in none of its holes. */
bool area_holds(const osm_map *map, const osm_area *area, xy point);

static inline double segment_gap_m(xy from, xy to, xy point)
{
    return xy_distance(xy_mix(from, to, xy_nearest_share(from, to, point)), point);
}

/* Between the ring's edges and a segment: 0 where they cross. Any gap of `reach_m` or more may come back as that. */
double ring_gap_m(ring outline, xy from, xy to, double reach_m);

/* From a corner to the line one metre to its right. At a line's end, `before` or `after` is the corner itself. */
xy right_step(xy before, xy at, xy after);
