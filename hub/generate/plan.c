#include "generate/plan.h"

#include <glib.h>

#define BLOCK_SPREAD_M 13.0

enum {
    RING_POINTS = 24
};

xy compass_direction(compass point)
{
    return (const xy[]){[EAST] = {1, 0}, [NORTH] = {0, 1}, [WEST] = {-1, 0}, [SOUTH] = {0, -1}}[point];
}

compass compass_opposite(compass point)
{
    return (point + 2) % COMPASS_POINTS;
}

bool grid_is_same(grid_place a, grid_place b)
{
    return a.column == b.column && a.row == b.row;
}

int grid_distance(grid_place place)
{
    return MAX(abs(place.column), abs(place.row));
}

static double line_position_m(const town_plan *self, int line, compass along)
{
    const int key[] = {line, (int)along};
    random_source random = {hash_bytes(self->seed, key, sizeof key)};
    return line == 0 ? 0 : line * BLOCK_M + random_between(&random, -BLOCK_SPREAD_M, BLOCK_SPREAD_M);
}

xy plan_point(const town_plan *self, grid_place place)
{
    return (xy){line_position_m(self, place.column, EAST), line_position_m(self, place.row, NORTH)};
}

plan_crossing *plan_crossing_at(const town_plan *self, grid_place place)
{
    return &self->crossings[(place.row + self->reach) * (2 * self->reach + 1) + place.column + self->reach];
}

xy plan_crossing_mouth(const plan_crossing *crossing, compass side)
{
    return xy_add_scaled(crossing->centre, compass_direction(side), crossing->radius_m);
}

bool plan_is_artery(const town_plan *self, int line)
{
    return line % ARTERY_EVERY == 0 || abs(line) == self->reach;
}

bool plan_has_roundabout(const town_plan *self, grid_place place)
{
    return place.column % ARTERY_EVERY == 0 && place.row % ARTERY_EVERY == 0 && place.row > -self->reach &&
           (place.column + place.row) / ARTERY_EVERY % 2 != 0;
}

const char *plan_limit(const town_plan *self, speed_zone zone)
{
    static const char *const limits[][2] = {
        [ZONE_SLOW] = {"30", "20 mph"},
        [ZONE_TOWN] = {"50", "30 mph"},
        [ZONE_COUNTRY] = {"80", "50 mph"},
        [ZONE_MOTORWAY] = {"120", "70 mph"},
    };
    return limits[zone][self->drives_on_left];
}

plan_crossing plan_roundabout(const town_plan *self, xy centre, double radius_m, const char *tags)
{
    plan_crossing ring = {.centre = centre, .radius_m = radius_m};
    for (int step = 0; step < RING_POINTS; step++) {
        int point = self->drives_on_left ? (RING_POINTS - step) % RING_POINTS : step;
        int64_t node =
            pen_pass(self->pen, xy_add_scaled(centre, xy_from_heading(2 * M_PI * point / RING_POINTS), radius_m), "");
        if (point * COMPASS_POINTS % RING_POINTS == 0)
            ring.nodes[point * COMPASS_POINTS / RING_POINTS] = node;
    }
    pen_join(self->pen, ring.nodes[EAST]);
    pen_way(self->pen, "junction=roundabout|maxspeed=%s|%s", plan_limit(self, ZONE_TOWN), tags);
    return ring;
}

plan_crossing plan_plain_crossing(const town_plan *self, xy centre, const char *tags)
{
    int64_t node = pen_node(self->pen, centre, tags);
    return (plan_crossing){.nodes = {node, node, node, node}, .centre = centre};
}
