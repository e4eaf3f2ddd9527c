#include "survey/pieces.h"

#include "base/parallel.h"
#include "city/road_parts.h"

#define LONGEST_SEGMENT_M 64.0
#define ENOUGH_PIECE_M 40.0
#define LEAST_VERGE_M 0.8
#define FLAT_SLACK_M 0.01 /* a road further than this from flat land leaves it */
#define HILLY_SLACK_M 1.5 /* hilly land is shaped to meet a road that is within this of it */
#define LEAST_COVER_M 3.2 /* of a tunnel's floor; a shallower one is left open */
#define LOW_BRIDGE_M 1.2  /* its deck would touch the ground */
#define MITRE_ALLOWANCE 1.5
#define RUN_OUT_M 2.5 /* paved past the end of a road that just stops, for the bonnet of a car that stops there */
#define WELD_M 0.1    /* a ribbon overlaps what it meets by this, unless their corners are the same */
#define FLUSH_M 0.002
#define END_SLACK_M 0.01
#define PATH_HALF_WIDTH_M 1.4 /* paved under a movement that strays from its junction */

#define CAR_HALF_WIDTH_M 0.95

typedef struct bearing {
    structure structure;
    bool is_low;
} bearing;

double verge_width_m(const city_road *road, bool is_left, structure carried)
{
    double pavement_m = road == NULL ? 0 : (is_left ? road->left_pavement_m : road->right_pavement_m);
    bool is_bare = carried == ON_GROUND && (road == NULL || !(road->flags & ROAD_ROUNDABOUT));
    return is_bare ? pavement_m : greater(pavement_m, LEAST_VERGE_M);
}

static bearing bearing_of(const terrain *land, uint32_t flags, const city_point *points, uint32_t count)
{
    double lowest_m = INFINITY;
    double highest_m = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double above_m = points[i].at.z - terrain_height(land, xy_of(points[i].at));
        lowest_m = lesser(lowest_m, above_m);
        highest_m = greater(highest_m, above_m);
    }
    if ((flags & ROAD_TUNNEL) && highest_m <= -LEAST_COVER_M)
        return (bearing){IN_TUNNEL, false};
    if ((flags & ROAD_BRIDGE) && lowest_m > -FLAT_SLACK_M)
        return (bearing){ON_BRIDGE, lowest_m < LOW_BRIDGE_M};
    double slack_m = terrain_is_flat(land) ? FLAT_SLACK_M : HILLY_SLACK_M;
    return (bearing){greater(highest_m, -lowest_m) > slack_m ? ON_WALLS : ON_GROUND, false};
}

/* Copies a line's points, with more where they are far apart. */
static void add_line_points(piece_set *self, city_line line)
{
    for (uint32_t i = 0; i < line.count; i++) {
        const city_point *to = &line.points[i];
        const city_point *from = i > 0 ? to - 1 : to;
        int parts = (int)ceil((to->along_m - from->along_m) / LONGEST_SEGMENT_M);
        for (int part = 1; part < parts; part++) {
            double share = (double)part / parts;
            ARRAY_PUSH(&self->points,
                       (city_point){xyz_mix(from->at, to->at, share), mix(from->along_m, to->along_m, share)});
            ARRAY_PUSH(&self->left_steps, xy_left(xy_unit(xy_of(xyz_sub(to->at, from->at)))));
        }
        ARRAY_PUSH(&self->points, *to);
        ARRAY_PUSH(&self->left_steps, line_left_step(line, i));
    }
}

/* Outwards from the line, by moving the end rather than adding a point. */
static void stretch_end(city_point *end, const city_point *inner, double length_m)
{
    double share = 1 + length_m / fabs(end->along_m - inner->along_m);
    *end = (city_point){xyz_at(xy_mix(xy_of(inner->at), xy_of(end->at), share), end->at.z),
                        mix(inner->along_m, end->along_m, share)};
}

static void add_stretched_points(piece_set *self, city_line line, double before_m, double after_m)
{
    size_t first = self->points.count;
    add_line_points(self, line);
    stretch_end(&self->points.items[first], &line.points[1], before_m);
    stretch_end(&ARRAY_LAST(&self->points), &line.points[line.count - 2], after_m);
}

static double overrun_m(const city *town, const city_road *road, bool is_end)
{
    const city_junction *junction = &town->junctions[is_end ? road->to_junction : road->from_junction];
    const city_arm *arm = arm_of_road(town, road, is_end);
    if (arm == NULL || arm->corner == CITY_NONE)
        return junction->outline.count == 0 && junction->arms.count == 1 ? RUN_OUT_M : WELD_M;

    city_line line = city_line_of(town, road->line);
    uint32_t last = is_end ? line.count - 1 : 0;
    xy middle = xy_of(line.points[last].at);
    xy across = xy_scale(line_left_step(line, last), is_end ? road->half_width_m : -road->half_width_m);
    const city_point *outline = &town->points[junction->outline.first];
    bool is_flush =
        xy_distance(xy_add(middle, across), xy_of(outline[arm->corner].at)) < FLUSH_M &&
        xy_distance(xy_sub(middle, across), xy_of(outline[(arm->corner + 1) % junction->outline.count].at)) < FLUSH_M;
    return is_flush ? 0 : WELD_M;
}

static void carry_ribbon(piece *self, bearing carried)
{
    self->left_verge_m = verge_width_m(self->road, true, carried.structure);
    self->right_verge_m = verge_width_m(self->road, false, carried.structure);
    self->structure = carried.structure;
    self->is_low = carried.is_low;
    self->box = EMPTY_BOX;
    for (uint32_t i = 0; i < self->line.count; i++) {
        self->box = box_with(self->box, piece_offset(self, i, self->half_width_m + self->left_verge_m));
        self->box = box_with(self->box, piece_offset(self, i, -self->half_width_m - self->right_verge_m));
    }
}

void piece_put_on_walls(piece *self)
{
    carry_ribbon(self, (bearing){ON_WALLS, false});
}

static void add_piece(piece_set *self, piece added)
{
    added.low_z_m = INFINITY;
    added.high_z_m = -INFINITY;
    for (uint32_t i = 0; i < added.line.count; i++) {
        added.low_z_m = lesser(added.low_z_m, added.line.points[i].at.z);
        added.high_z_m = greater(added.high_z_m, added.line.points[i].at.z);
    }
    ARRAY_PUSH(&self->list, added);
}

static void add_ribbon(piece_set *self, piece added, size_t first, size_t last, bearing carried)
{
    added.line = (city_line){self->points.items + first, (uint32_t)(last - first + 1)};
    added.left_steps = self->left_steps.items + first;
    carry_ribbon(&added, carried);
    add_piece(self, added);
}

static void cut_road(piece_set *self, const city_road *road, size_t first, size_t last, const terrain *land)
{
    piece whole = {.road = road, .half_width_m = road->half_width_m};
    const city_point *points = self->points.items;
    bearing carried = bearing_of(land, road->flags, points + first, 2);
    for (size_t i = first + 1; i < last; i++) {
        bearing next = bearing_of(land, road->flags, points + i, 2);
        if (next.structure != carried.structure || next.is_low != carried.is_low ||
            points[i].along_m - points[first].along_m > ENOUGH_PIECE_M) {
            add_ribbon(self, whole, first, i, carried);
            first = i;
            carried = next;
        }
    }
    add_ribbon(self, whole, first, last, carried);
}

/* A junction is a tunnel if any of its roads is, and a bridge if all are. */
static bearing junction_bearing(const city *town, const city_junction *junction, const terrain *land, city_line line)
{
    uint32_t any_flags = 0;
    uint32_t shared_flags = UINT32_MAX;
    for (uint32_t i = 0; i < junction->arms.count; i++) {
        any_flags |= town->roads[town->arms[junction->arms.first + i].road].flags;
        shared_flags &= town->roads[town->arms[junction->arms.first + i].road].flags;
    }
    return bearing_of(land, (any_flags & ROAD_TUNNEL) | (shared_flags & ROAD_BRIDGE), line.points, line.count);
}

static void add_junction(piece_set *self, const city *town, const city_junction *junction, const terrain *land)
{
    piece added = {.junction = junction, .line = city_line_of(town, junction->outline), .box = EMPTY_BOX};
    bearing carried = junction_bearing(town, junction, land, added.line);
    for (uint32_t i = 0; i < junction->arms.count; i++) {
        const city_road *road = &town->roads[town->arms[junction->arms.first + i].road];
        added.left_verge_m = greater(added.left_verge_m, greater(verge_width_m(road, true, carried.structure),
                                                                 verge_width_m(road, false, carried.structure)));
    }
    added.structure = carried.structure;
    added.is_low = carried.is_low;
    added.right_verge_m = added.left_verge_m;
    for (uint32_t i = 0; i < added.line.count; i++)
        added.box = box_with(added.box, xy_of(added.line.points[i].at));
    added.box = box_grown(added.box, added.left_verge_m * MITRE_ALLOWANCE);
    add_piece(self, added);
}

static bool passes_corner(city_line outline, xy from, xy to, double room_m)
{
    plan_box reach = box_grown(box_between(from, to), room_m);
    for (uint32_t i = 0; i < outline.count; i++)
        if (box_holds(reach, xy_of(outline.points[i].at)) &&
            segment_gap_m(from, to, xy_of(outline.points[i].at)) < room_m)
            return true;
    return false;
}

/* Whether a car on the movement would put a wheel outside the junction's outline. */
static bool movement_strays(const city *town, const city_lane *movement)
{
    city_line outline = city_line_of(town, town->junctions[movement->junction].outline);
    city_line path = city_line_of(town, movement->line);
    /* Nothing is gained by widening a turn that no car can make in one go. */
    double half_m =
        movement->turn == TURN_BACK && (movement->flags & LANE_TIGHT) ? CAR_HALF_WIDTH_M / 2 : CAR_HALF_WIDTH_M;
    for (uint32_t i = 1; i < path.count; i++) {
        xy from = xy_of(path.points[i - 1].at);
        xy to = xy_of(path.points[i].at);
        xy middle = xy_mix(from, to, 0.5);
        xy left = xy_scale(xy_left(xy_sub(to, from)), half_m / (path.points[i].along_m - path.points[i - 1].along_m));
        if (!outline_holds(outline, xy_add(middle, left)) || !outline_holds(outline, xy_sub(middle, left)))
            return true;
        if (passes_corner(outline, from, to, half_m))
            return true;
    }
    return false;
}

typedef struct stray_search {
    const city *town;
    bool *strays; /* for each lane */
} stray_search;

static void find_strays(void *context, size_t junction, size_t worker)
{
    (void)worker;
    const stray_search *search = context;
    city_span movements = search->town->junctions[junction].movements;
    for (uint32_t i = movements.first; i < movements.first + movements.count; i++)
        search->strays[i] = movement_strays(search->town, &search->town->lanes[i]);
}

static void add_strays(piece_set *self, const city *town, const terrain *land, const bool *strays, const size_t *firsts)
{
    for (uint32_t i = 0; i < town->lane_count; i++) {
        if (!strays[i])
            continue;
        const city_junction *junction = &town->junctions[town->lanes[i].junction];
        add_ribbon(self, (piece){.junction = junction, .half_width_m = PATH_HALF_WIDTH_M}, firsts[0], firsts[1] - 1,
                   junction_bearing(town, junction, land, city_line_of(town, town->lanes[i].line)));
        firsts++;
    }
}

void piece_set_fill(piece_set *self, const city *town, const terrain *land)
{
    *self = (piece_set){0};
    bool *strays = g_new0(bool, town->lane_count);
    parallel_for(town->junction_count, find_strays, &(stray_search){town, strays});

    /* All the points come first, since pieces point into their array. */
    ARRAY(size_t) firsts = {0};
    ARRAY_PUSH(&firsts, 0);
    for (uint32_t i = 0; i < town->road_count; i++) {
        const city_road *road = &town->roads[i];
        add_stretched_points(self, city_line_of(town, road->line), overrun_m(town, road, false),
                             overrun_m(town, road, true));
        ARRAY_PUSH(&firsts, self->points.count);
    }
    for (uint32_t i = 0; i < town->lane_count; i++) {
        if (strays[i]) {
            add_stretched_points(self, city_line_of(town, town->lanes[i].line), WELD_M, WELD_M);
            ARRAY_PUSH(&firsts, self->points.count);
        }
    }

    for (uint32_t i = 0; i < town->road_count; i++)
        cut_road(self, &town->roads[i], firsts.items[i], firsts.items[i + 1] - 1, land);
    add_strays(self, town, land, strays, firsts.items + town->road_count);
    for (uint32_t i = 0; i < town->junction_count; i++)
        if (town->junctions[i].outline.count >= 3)
            add_junction(self, town, &town->junctions[i], land);
    ARRAY_FREE(&firsts);
    g_free(strays);
}

void piece_set_free(piece_set *self)
{
    ARRAY_FREE(&self->list);
    ARRAY_FREE(&self->points);
    ARRAY_FREE(&self->left_steps);
}

static piece_foot nearest_on_road(const piece *self, xy point)
{
    line_foot foot = line_nearest(self->line, point);
    bool is_at_end = foot.along_m <= self->line.points[0].along_m || foot.along_m >= line_length_m(self->line);
    double past_end_m = is_at_end ? fabs(xy_dot(foot.pose.forward, xy_sub(point, xy_of(foot.pose.at)))) : 0;
    double gap_m = (is_at_end ? fabs(foot.offset_m) : foot.distance_m) - self->half_width_m;
    double beyond_m = greater(gap_m - (foot.offset_m > 0 ? self->left_verge_m : self->right_verge_m), 0);
    if (past_end_m < END_SLACK_M)
        return (piece_foot){gap_m, beyond_m, foot.pose.at};
    return (piece_foot){xy_length((xy){greater(gap_m, 0), past_end_m}), xy_length((xy){beyond_m, past_end_m}),
                        foot.pose.at};
}

static piece_foot nearest_on_junction(const piece *self, xy point)
{
    outline_foot foot = outline_nearest(self->line, point);
    return (piece_foot){foot.gap_m, greater(foot.gap_m - self->left_verge_m, 0), foot.at};
}

piece_foot piece_nearest(const piece *self, xy point)
{
    return piece_is_ribbon(self) ? nearest_on_road(self, point) : nearest_on_junction(self, point);
}

xy piece_outline_point(const piece *self, uint32_t index, double outward_m)
{
    const city_point *points = self->line.points;
    uint32_t count = self->line.count;
    xy at = xy_of(points[index % count].at);
    if (outward_m == 0)
        return at;
    return xy_add_scaled(
        at, right_step(xy_of(points[(index + count - 1) % count].at), at, xy_of(points[(index + 1) % count].at)),
        outward_m);
}

static xy grown_corner(const piece *self, uint32_t index, double side, double margin_m)
{
    double beyond_m = index == 0 ? margin_m : (index == self->line.count - 1 ? -margin_m : 0);
    return xy_add_scaled(piece_offset(self, index, side * (self->half_width_m + margin_m)),
                         xy_left(self->left_steps[index]), beyond_m);
}

void piece_outline(const piece *self, double margin_m, point_list *outline)
{
    outline->count = 0;
    for (uint32_t i = 0; i < self->line.count; i++)
        ARRAY_PUSH(outline, piece_is_ribbon(self) ? grown_corner(self, i, -1, margin_m)
                                                  : piece_outline_point(self, i, margin_m));
    for (uint32_t i = self->line.count; piece_is_ribbon(self) && i-- > 0;)
        ARRAY_PUSH(outline, grown_corner(self, i, 1, margin_m));
}
