#include "generate/parts.h"

#include <glib.h>

#define ROUNDABOUT_RADIUS_M 16.0
#define SIGN_BACK_M 11.0 /* from a crossing's centre to the node that carries its stop sign */
#define CROSSWALK_BACK_M 21.0
#define BRIDGE_END_SHARE 0.27
#define CLOSE_SHARE 0.5
#define CENTRE_ARROWS "left;through&#124;through;right" /* the map's own bar, written so that it parts no tags */
#define THROUGH_STREET_CHANCE 0.72

enum {
    NAME_BYTES = 48,
    TAG_BYTES = 320
};

/* One block's length of a street. */
typedef struct street {
    grid_place from, to;
    compass heading;   /* EAST or NORTH */
    int line, stretch; /* the number of its own line, and of the line across it at `from` */
    char tags[TAG_BYTES];
} street;

static bool has_signals(const town_plan *plan, grid_place place)
{
    if (grid_distance(place) <= CENTRE_LINES)
        return place.column == 0 || place.row == 0;
    return place.column % ARTERY_EVERY == 0 && place.row % ARTERY_EVERY == 0 && grid_distance(place) < plan->reach;
}

static plan_crossing lay_crossing(const town_plan *plan, grid_place place)
{
    xy centre = plan_point(plan, place);
    if (plan_has_roundabout(plan, place))
        return plan_roundabout(plan, centre, ROUNDABOUT_RADIUS_M, "highway=secondary|lanes=1|lit=yes");
    return plan_plain_crossing(plan, centre, has_signals(plan, place) ? "highway=traffic_signals" : "");
}

static void name_street(const town_plan *plan, const street *self, char name[NAME_BYTES])
{
    static const char *const words[] = {
        "Mill",    "Orchard", "Chapel", "Beacon",  "Willow", "Anchor", "Meadow",  "Castle", "Ferry", "Linden",  "Rope",
        "Heron",   "Granary", "Elm",    "Compass", "Forge",  "Garden", "Lantern", "Maple",  "Salt",  "Station", "Birch",
        "Capstan", "Well",    "Poplar", "Market",  "Tide",   "Abbey",  "Cedar",   "Gull",   "Bakery"};
    static const char *const kinds[][4] = {
        [EAST] = {"Street", "Terrace", "Row", "Crescent"}, [NORTH] = {"Road", "Lane", "Avenue", "Way"}};
    if (self->line == 0) {
        g_strlcpy(name, self->heading == EAST ? "High Street" : "Harbour Road", NAME_BYTES);
    } else if (self->heading == EAST && self->line == -plan->reach) {
        g_strlcpy(name, "The Quay", NAME_BYTES);
    } else {
        size_t number = (size_t)(plan->reach + self->line) + (self->heading == NORTH ? COUNT_OF(words) / 2 : 0);
        g_snprintf(name, NAME_BYTES, "%s %s", words[(number + plan->seed) % COUNT_OF(words)],
                   kinds[self->heading][number / COUNT_OF(words) % COUNT_OF(kinds[0])]);
    }
}

static bool is_in_centre(const street *self)
{
    return grid_distance(self->from) <= CENTRE_LINES && grid_distance(self->to) <= CENTRE_LINES;
}

static bool borders(const street *self, grid_place block)
{
    grid_place across =
        self->heading == EAST ? (grid_place){block.column, block.row + 1} : (grid_place){block.column + 1, block.row};
    return grid_is_same(self->from, block) || grid_is_same(self->from, across);
}

static const char *layout_of(const town_plan *plan, const street *self)
{
    if (self->line == 0 && is_in_centre(self))
        return "highway=primary|lanes=4|turn:lanes:forward=" CENTRE_ARROWS "|turn:lanes:backward=" CENTRE_ARROWS;
    if (self->line == 0)
        return "highway=primary|lanes=2";
    if (self->line % ARTERY_EVERY == 0)
        return self->heading == NORTH ? "highway=secondary|lanes=2|cycleway=lane" : "highway=secondary|lanes=2";
    if (plan_is_artery(plan, self->line))
        return "highway=tertiary|lanes=2";
    if (abs(self->line) == 1 && is_in_centre(self))
        return self->line > 0 ? "highway=residential|oneway=yes|lanes=1|width=5"
                              : "highway=residential|oneway=-1|lanes=1|width=5";
    return self->heading == EAST ? "highway=residential|lanes=2|parking:right=lane" : "highway=residential|lanes=2";
}

static void tag_street(const town_plan *plan, street *self)
{
    char name[NAME_BYTES];
    name_street(plan, self, name);
    bool is_school_zone = borders(self, SCHOOL_BLOCK);
    bool is_slow = is_school_zone || (is_in_centre(self) && self->line != 0);
    g_snprintf(self->tags, sizeof self->tags, "%s|name=%s|maxspeed=%s|sidewalk=both|lit=yes|driving_side=%s|%s",
               layout_of(plan, self), name, plan_limit(plan, is_slow ? ZONE_SLOW : ZONE_TOWN),
               plan->drives_on_left ? "left" : "right", is_school_zone ? "hazard=school_zone" : "");
}

/* What a driver on this street meets just before the crossing at `end`: NULL for nothing. */
static const char *furniture_tags(const town_plan *plan, const street *self, grid_place end)
{
    if (plan_has_roundabout(plan, end))
        return NULL;
    if (has_signals(plan, end))
        return "highway=crossing|crossing=traffic_signals";

    bool is_ahead = grid_is_same(end, self->to);
    int across = self->stretch + is_ahead;
    bool is_minor = !plan_is_artery(plan, self->line) && (plan_is_artery(plan, across) || self->heading == NORTH);
    if (!is_minor || is_in_centre(self))
        return NULL;
    if (across == 0)
        return is_ahead ? "highway=stop|direction=forward" : "highway=stop|direction=backward";
    return is_ahead ? "highway=give_way|direction=forward" : "highway=give_way|direction=backward";
}

/* One end of a street: its furniture if it has any, and else the crossing's mouth. */
typedef struct street_end {
    xy place;
    const char *tags;
} street_end;

static street_end end_of(const town_plan *plan, const street *self, grid_place end, compass inwards)
{
    const char *tags = furniture_tags(plan, self, end);
    double back_m = has_signals(plan, end) ? CROSSWALK_BACK_M : SIGN_BACK_M;
    xy mouth = plan_crossing_mouth(plan_crossing_at(plan, end), inwards);
    return (street_end){tags != NULL ? xy_add_scaled(mouth, compass_direction(inwards), back_m) : mouth, tags};
}

static void pass_furniture(town_plan *plan, street_end end)
{
    if (end.tags != NULL)
        pen_pass(plan->pen, end.place, end.tags);
}

static void pass_middle(town_plan *plan, const street *self, xy middle)
{
    bool has_zebra = (borders(self, SCHOOL_BLOCK) || borders(self, PARK_BLOCK)) && self->line != 0;
    int64_t node = pen_pass(plan->pen, middle, has_zebra ? "highway=crossing|crossing=zebra" : "");
    if (self->heading == EAST && borders(self, CAR_PARK_BLOCK))
        plan->car_park_gates[self->from.row - CAR_PARK_BLOCK.row] = node;
}

static void pass_bridge(town_plan *plan, const street *self, xy from, xy to)
{
    int64_t west = pen_pass(plan->pen, xy_mix(from, to, BRIDGE_END_SHARE), "");
    pen_way(plan->pen, "%s", self->tags);
    pen_join(plan->pen, west);
    int64_t east = pen_pass(plan->pen, xy_mix(to, from, BRIDGE_END_SHARE), "");
    pen_way(plan->pen, "%s|bridge=yes|layer=1", self->tags);
    pen_join(plan->pen, east);
}

/* The suburbs lose some of their cross streets, which makes T-junctions and closes. */
static bool may_be_closed(const town_plan *plan, const street *self)
{
    bool is_river_bank = self->line == RIVER_COLUMN || self->line == RIVER_COLUMN + 1;
    return self->heading == NORTH && !plan_is_artery(plan, self->line) && !is_river_bank &&
           !borders(self, SCHOOL_BLOCK) && grid_distance(self->from) > CENTRE_LINES + 1;
}

static void lay_street(town_plan *plan, grid_place from, compass heading)
{
    bool is_eastward = heading == EAST;
    street self = {.from = from,
                   .to = {from.column + is_eastward, from.row + !is_eastward},
                   .heading = heading,
                   .line = is_eastward ? from.row : from.column,
                   .stretch = is_eastward ? from.column : from.row};
    bool crosses_river = is_eastward && from.column == RIVER_COLUMN;
    if (crosses_river && !plan_is_artery(plan, self.line))
        return;
    tag_street(plan, &self);

    compass back = compass_opposite(heading);
    pen_join(plan->pen, plan_crossing_at(plan, from)->nodes[heading]);
    street_end start = end_of(plan, &self, from, heading), end = end_of(plan, &self, self.to, back);
    pass_furniture(plan, start);
    xy middle = xy_mix(plan_point(plan, from), plan_point(plan, self.to), CLOSE_SHARE);
    if (may_be_closed(plan, &self) && !random_chance(&plan->random, THROUGH_STREET_CHANCE)) {
        pen_pass(plan->pen, middle, "highway=turning_circle");
        pen_way(plan->pen, "%s", self.tags);
        return;
    }
    if (crosses_river) {
        pass_bridge(plan, &self, plan_point(plan, from), plan_point(plan, self.to));
    } else {
        pen_straight(plan->pen, start.place, middle);
        pass_middle(plan, &self, middle);
        pen_straight(plan->pen, middle, end.place);
    }
    pass_furniture(plan, end);
    pen_join(plan->pen, plan_crossing_at(plan, self.to)->nodes[back]);
    pen_way(plan->pen, "%s", self.tags);
}

void lay_streets(town_plan *plan)
{
    int reach = plan->reach;
    for (int row = -reach; row <= reach; row++)
        for (int column = -reach; column <= reach; column++)
            *plan_crossing_at(plan, (grid_place){column, row}) = lay_crossing(plan, (grid_place){column, row});

    for (int line = -reach; line <= reach; line++)
        for (int stretch = -reach; stretch < reach; stretch++) {
            lay_street(plan, (grid_place){stretch, line}, EAST);
            lay_street(plan, (grid_place){line, stretch}, NORTH);
        }
}
