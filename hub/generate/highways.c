#include "generate/parts.h"

#define MOTORWAY_BEYOND_TOWN_M 420.0
#define TERMINUS_BEYOND_TOWN_M 620.0
#define TERMINUS_RADIUS_M 26.0
#define CARRIAGEWAY_OFFSET_M 8.5 /* from the middle of the motorway to that of each carriageway */
#define SLOWING_M 160.0          /* before a terminus */
#define SLIP_REACH_M 380.0       /* along the motorway, from the bridge to where a slip road meets it */
#define SLIP_OFFSET_M 130.0      /* along the road over it, from the bridge to where the slip roads meet that */
#define BRIDGE_HALF_M 24.0
#define SWERVE_M 70.0

#define MOTORWAY_TAGS "highway=motorway|oneway=yes|lanes=2|ref=M1|maxspeed=%s"
#define SLIP_TAGS "highway=motorway_link|oneway=yes|lanes=1|maxspeed=%s"
#define OVERPASS_TAGS "highway=primary|lanes=2|name=Harbour Road|sidewalk=no|maxspeed=%s"

enum {
    COUNTRY_BENDS = 4
};

typedef struct waypoint {
    xy place;
    int64_t node;
} waypoint;

static waypoint mark(const town_plan *plan, xy place)
{
    return (waypoint){place, pen_node(plan->pen, place, "")};
}

static waypoint mouth_of(const plan_crossing *crossing, compass side)
{
    return (waypoint){plan_crossing_mouth(crossing, side), crossing->nodes[side]};
}

static void pass_straight(const town_plan *plan, waypoint from, waypoint to)
{
    pen_join(plan->pen, from.node);
    pen_straight(plan->pen, from.place, to.place);
    pen_join(plan->pen, to.node);
}

/* Leaves `from` and reaches `to` in the same direction. */
static void pass_swerve(const town_plan *plan, waypoint from, waypoint to, xy direction)
{
    double pull_m = xy_dot(xy_sub(to.place, from.place), direction) / 3;
    pen_join(plan->pen, from.node);
    pen_curve(plan->pen, from.place, xy_add_scaled(from.place, direction, pull_m),
              xy_add_scaled(to.place, direction, -pull_m), to.place);
    pen_join(plan->pen, to.node);
}

static void lay_slip_road(const town_plan *plan, waypoint from, waypoint to, xy direction)
{
    pass_swerve(plan, from, to, direction);
    pen_way(plan->pen, SLIP_TAGS, plan_limit(plan, ZONE_COUNTRY));
}

/* One carriageway between the termini, with its slip roads. Returns where those meet the road over the motorway. */
static waypoint lay_carriageway(const town_plan *plan, const plan_crossing *from, const plan_crossing *to,
                                compass heading)
{
    xy along = compass_direction(heading), bridge = {0, from->centre.y};
    xy outwards = xy_scale(xy_left(along), plan->drives_on_left ? 1 : -1);
    xy offset = xy_scale(outwards, CARRIAGEWAY_OFFSET_M);
    waypoint start = mouth_of(from, heading), end = mouth_of(to, compass_opposite(heading));
    waypoint open = mark(plan, xy_add(xy_add_scaled(start.place, along, SWERVE_M), offset));
    waypoint off = mark(plan, xy_add(xy_add_scaled(bridge, along, -SLIP_REACH_M), offset));
    waypoint on = mark(plan, xy_add(xy_add_scaled(bridge, along, SLIP_REACH_M), offset));
    waypoint slowing = mark(plan, xy_add(xy_add_scaled(end.place, along, -SLOWING_M), offset));

    pass_swerve(plan, start, open, along);
    pen_way(plan->pen, MOTORWAY_TAGS, plan_limit(plan, ZONE_COUNTRY));
    const waypoint stages[] = {open, off, on, slowing};
    for (size_t stage = 1; stage < COUNT_OF(stages); stage++) {
        pass_straight(plan, stages[stage - 1], stages[stage]);
        pen_way(plan->pen, MOTORWAY_TAGS, plan_limit(plan, ZONE_MOTORWAY));
    }
    pass_swerve(plan, slowing, end, along);
    pen_way(plan->pen, MOTORWAY_TAGS, plan_limit(plan, ZONE_TOWN));

    waypoint top = mark(plan, xy_add_scaled(bridge, outwards, SLIP_OFFSET_M));
    lay_slip_road(plan, off, top, along);
    lay_slip_road(plan, top, on, along);
    return top;
}

static void lay_overpass(const town_plan *plan, waypoint near, waypoint far)
{
    xy bridge = xy_mix(near.place, far.place, 0.5);
    const waypoint stages[] = {mouth_of(plan_crossing_at(plan, (grid_place){0, plan->reach}), NORTH), near,
                               mark(plan, (xy){bridge.x, bridge.y - BRIDGE_HALF_M}),
                               mark(plan, (xy){bridge.x, bridge.y + BRIDGE_HALF_M}), far};
    for (size_t stage = 1; stage < COUNT_OF(stages); stage++) {
        pass_straight(plan, stages[stage - 1], stages[stage]);
        bool is_bridge = stages[stage - 1].place.y < bridge.y && stages[stage].place.y > bridge.y;
        pen_way(plan->pen, OVERPASS_TAGS "|%s", plan_limit(plan, ZONE_TOWN), is_bridge ? "bridge=yes|layer=1" : "");
    }
}

/* Out of one end of the main street, and north through the fields to a terminus. */
static void lay_country_road(town_plan *plan, compass side, const plan_crossing *terminus, double winding_m,
                             const char *tags)
{
    waypoint start = mouth_of(plan_crossing_at(plan, (grid_place){side == EAST ? plan->reach : -plan->reach, 0}), side);
    waypoint end = mouth_of(terminus, SOUTH);
    xy here = {end.place.x, start.place.y + TERMINUS_BEYOND_TOWN_M / 2};
    pen_join(plan->pen, start.node);
    pen_curve(plan->pen, start.place, (xy){mix(start.place.x, here.x, 0.7), start.place.y},
              (xy){here.x, mix(here.y, start.place.y, 0.7)}, here);

    double stage_m = (end.place.y - here.y) / COUNTRY_BENDS;
    for (int bend = 1; bend <= COUNTRY_BENDS; bend++) {
        double aside_m =
            bend == COUNTRY_BENDS ? 0 : winding_m * random_between(&plan->random, 0.5, 1) * (bend % 2 == 0 ? 1 : -1);
        xy next = {end.place.x + aside_m * fmin(1, stage_m / 250), here.y + stage_m};
        pen_pass(plan->pen, here, "");
        pen_curve(plan->pen, here, (xy){here.x, here.y + stage_m / 2}, (xy){next.x, next.y - stage_m / 2}, next);
        here = next;
    }
    pen_join(plan->pen, end.node);
    pen_way(plan->pen, "lanes=2|sidewalk=no|lit=no|maxspeed=%s|%s", plan_limit(plan, ZONE_COUNTRY), tags);
}

void lay_highways(town_plan *plan)
{
    xy corner = plan_point(plan, (grid_place){plan->reach, plan->reach});
    xy east_end = {corner.x + TERMINUS_BEYOND_TOWN_M, corner.y + MOTORWAY_BEYOND_TOWN_M};
    const char *ring_tags = "highway=primary|lanes=2|sidewalk=no|lit=yes";
    plan_crossing east = plan_roundabout(plan, east_end, TERMINUS_RADIUS_M, ring_tags);
    plan_crossing west = plan_roundabout(plan, (xy){-east_end.x, east_end.y}, TERMINUS_RADIUS_M, ring_tags);

    waypoint eastbound = lay_carriageway(plan, &west, &east, EAST);
    waypoint westbound = lay_carriageway(plan, &east, &west, WEST);
    lay_overpass(plan, plan->drives_on_left ? westbound : eastbound, plan->drives_on_left ? eastbound : westbound);
    lay_country_road(plan, WEST, &west, 45, "highway=tertiary|name=Woodland Lane");
    lay_country_road(plan, EAST, &east, 15, "highway=primary|name=Coast Road");
}
