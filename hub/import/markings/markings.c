#include "markings/markings.h"

#include "city/road_parts.h"
#include "markings/bays.h"
#include "markings/symbols.h"

#define APPROACH_M 18.0 /* before a stop line, where lines warn or forbid */
#define EDGE_INSET_M 0.25
#define CROSSING_ROOM_M 0.6
#define ZIGZAG_LENGTH_M 16.0
#define FIRST_ARROW_M 8.0 /* before the stop line */
#define ARROW_SPACING_M 24.0
#define TRIANGLE_BACK_M 6.0
#define MINI_ROUNDABOUT_RADIUS_M 1.4
#define LONGEST_MARKED_MOVEMENT_M 80.0

enum {
    ARROWS_PER_LANE = 2,
    MOST_CORNER_POINTS = 64
};

typedef struct road_painter {
    const city *town;
    const marking_code *code;
    const city_road *road;
    const city_strip *strips;
    crossing_run crossings;
    const city_arm *arms[2]; /* at its start and at its end */
    brush tool;
} road_painter;

static bool is_traffic(const city_strip *strip)
{
    return strip->kind == STRIP_DRIVING || strip->kind == STRIP_BUS;
}

static bool is_marked(const city_road *road)
{
    return !(road->flags & ROAD_UNMARKED) && road->surface != ROAD_GRAVEL && road->surface != ROAD_COBBLES;
}

static int levels_for(const city_road *road)
{
    return road->class <= ROAD_TERTIARY ? 2 : 1;
}

static bool has_zigzags(const road_painter *self, const city_crossing *crossing)
{
    return self->code->has_zigzags && crossing->kind == CROSSING_ZEBRA;
}

/* A line stops short of each crossing, and where that is the custom it turns into a zigzag on the way. */
static void paint_line(const road_painter *self, line_style style, double left_m, double from_m, double to_m)
{
    for (const city_crossing *crossing = self->crossings.first; crossing < self->crossings.end; crossing++) {
        double room_m = crossing->width_m / 2 + CROSSING_ROOM_M + (has_zigzags(self, crossing) ? ZIGZAG_LENGTH_M : 0);
        if (crossing->kind == CROSSING_UNMARKED || crossing->along_m + room_m < from_m)
            continue;
        brush_along(&self->tool, style, left_m, from_m, lesser(crossing->along_m - room_m, to_m));
        from_m = crossing->along_m + room_m;
    }
    brush_along(&self->tool, style, left_m, from_m, to_m);
}

static bool must_wait(const city_arm *arm)
{
    return arm != NULL && arm->control != CONTROL_PRIORITY;
}

static double stop_back_m(const city_arm *arm)
{
    return must_wait(arm) ? arm->stop_back_m : 0;
}

/* From stop line to stop line, changing to the `near` style at each end that has one. */
static void paint_divider(const road_painter *self, line_style usual, line_style near, double left_m,
                          const bool changes[2])
{
    double from_m = stop_back_m(self->arms[0]);
    double to_m = self->road->length_m - stop_back_m(self->arms[1]);
    double usual_from_m = lesser(from_m + (changes[0] ? APPROACH_M : 0), to_m);
    double usual_to_m = greater(to_m - (changes[1] ? APPROACH_M : 0), usual_from_m);
    paint_line(self, near, left_m, from_m, usual_from_m);
    paint_line(self, usual, left_m, usual_from_m, usual_to_m);
    paint_line(self, near, left_m, usual_to_m, to_m);
}

static uint32_t traffic_strip_count(const city *town, const city_road *road)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < road->strips.count; i++)
        count += is_traffic(&town->strips[road->strips.first + i]);
    return count;
}

static line_style centre_style(const city *town, const marking_code *code, const city_road *road)
{
    return traffic_strip_count(town, road) > 2 ? code->centre_of_wide_road : code->centre;
}

static line_style edge_style(const city *town, const marking_code *code, const city_road *road, bool is_left)
{
    bool is_offside = (road->flags & ROAD_ONE_WAY) && is_left == (town->side == DRIVE_ON_RIGHT);
    return is_offside ? code->offside_edge : code->kerbside_edge;
}

/* How far in from one side of a road its edge line lies, or NAN for none. */
static double edge_inset_m(const city *town, const city_road *road, bool is_left)
{
    const city_strip *outer = &town->strips[road->strips.first + (is_left ? 0 : road->strips.count - 1)];
    if (outer->kind == STRIP_SHOULDER)
        return outer->left_m - outer->right_m;
    bool has_kerb = verge_width_m(road, is_left, ON_GROUND) > 0;
    return road->class <= ROAD_SECONDARY && is_traffic(outer) && !has_kerb ? EDGE_INSET_M : NAN;
}

static bool is_signalled(const city_arm *arm)
{
    return arm != NULL && arm->control == CONTROL_SIGNAL;
}

static void paint_between(const road_painter *self, const city_strip *left, const city_strip *right)
{
    const marking_code *code = self->code;
    if (is_traffic(left) && is_traffic(right) && left->direction != right->direction) {
        line_style usual = centre_style(self->town, code, self->road);
        paint_divider(
            self, usual, code->centre_near_junction, left->right_m,
            (bool[]){must_wait(self->arms[0]) && !usual.is_double, must_wait(self->arms[1]) && !usual.is_double});
        return;
    }
    if (left->kind == STRIP_DRIVING && right->kind == STRIP_DRIVING) {
        paint_divider(self, code->lane, code->lane_near_signals, left->right_m,
                      (bool[]){left->direction < 0 && is_signalled(self->arms[0]),
                               left->direction > 0 && is_signalled(self->arms[1])});
        return;
    }
    strip_kind kind = MAX(left->kind, right->kind);
    const line_style styles[STRIP_KIND_COUNT] = {
        [STRIP_BUS] = left->kind == right->kind ? code->lane : code->bus,
        [STRIP_CYCLE] = code->cycle,
        [STRIP_PARKING] = code->parking,
    };
    paint_divider(self, styles[kind], styles[kind], left->right_m, (bool[]){false, false});
}

static void paint_lines(const road_painter *self)
{
    const city_road *road = self->road;
    const city_strip *last = &self->strips[road->strips.count - 1];
    for (const city_strip *left = self->strips; left < last; left++)
        if (fabsf(left->right_m - left[1].left_m) < EDGE_INSET_M)
            paint_between(self, left, left + 1);
    for (int is_left = 0; is_left <= 1; is_left++) {
        double offset_m = road->half_width_m - edge_inset_m(self->town, road, is_left);
        if (!isnan(offset_m))
            paint_line(self, edge_style(self->town, self->code, road, is_left), is_left ? offset_m : -offset_m, 0,
                       road->length_m);
    }
}

static void paint_crossings(const road_painter *self)
{
    double half_m = self->road->half_width_m;
    for (const city_crossing *crossing = self->crossings.first; crossing < self->crossings.end; crossing++) {
        if (crossing->kind != CROSSING_UNMARKED)
            paint_crossing(&self->tool, self->code, crossing, half_m);
        double room_m = crossing->width_m / 2 + CROSSING_ROOM_M;
        for (int line = -1; line <= 1 && has_zigzags(self, crossing); line++) {
            if (line == 0 && self->road->strips.count < 2)
                continue;
            double left_m = line * (half_m - 2 * EDGE_INSET_M);
            double before_m = crossing->along_m - room_m;
            double after_m = crossing->along_m + room_m;
            paint_zigzag(&self->tool, left_m, greater(before_m - ZIGZAG_LENGTH_M, 0), before_m);
            paint_zigzag(&self->tool, left_m, after_m, lesser(after_m + ZIGZAG_LENGTH_M, self->road->length_m));
        }
    }
}

/* Whether a symbol there would be wholly on the road, and off its crossings. */
static bool has_room_for_symbol(const road_painter *self, double along_m)
{
    for (const city_crossing *crossing = self->crossings.first; crossing < self->crossings.end; crossing++)
        if (crossing->kind != CROSSING_UNMARKED &&
            fabs(crossing->along_m - along_m) < (crossing->width_m + ARROW_LENGTH_M) / 2)
            return false;
    return along_m > ARROW_LENGTH_M / 2 && along_m < self->road->length_m - ARROW_LENGTH_M / 2;
}

static void paint_lane_symbols(const road_painter *self, const city_strip *strip, const city_arm *arm, double stop_m)
{
    double left_m = mix(strip->left_m, strip->right_m, 0.5);
    uint32_t arrows = self->town->lanes[strip->lane].arrows;
    for (int i = 0; i < ARROWS_PER_LANE && arrows != 0; i++) {
        double along_m = stop_m - strip->direction * (FIRST_ARROW_M + i * ARROW_SPACING_M);
        if (has_room_for_symbol(self, along_m))
            paint_arrow(&self->tool, (xy){along_m, left_m}, strip->direction, arrows);
    }
    double along_m = stop_m - strip->direction * TRIANGLE_BACK_M;
    if (arrows == 0 && arm->control == CONTROL_GIVE_WAY && self->code->has_give_way_triangle && is_marked(self->road) &&
        has_room_for_symbol(self, along_m))
        paint_give_way_triangle(&self->tool, (xy){along_m, left_m}, strip->direction);
}

static void paint_approach(const road_painter *self, int direction)
{
    const city_arm *arm = self->arms[direction > 0];
    if (arm == NULL)
        return;
    double back_m =
        lesser(stop_back_m(arm) + self->code->stop_line_m / 2, self->road->length_m / 2 + stop_back_m(arm) / 2);
    double stop_m = direction > 0 ? self->road->length_m - back_m : back_m;
    double left_m = -INFINITY;
    double right_m = INFINITY;
    for (const city_strip *strip = self->strips; strip < self->strips + self->road->strips.count; strip++) {
        if (strip->direction != direction || (!is_traffic(strip) && strip->kind != STRIP_CYCLE))
            continue;
        left_m = greater(left_m, strip->left_m);
        right_m = lesser(right_m, strip->right_m);
        if (is_traffic(strip))
            paint_lane_symbols(self, strip, arm, stop_m);
    }
    if (left_m <= right_m || !must_wait(arm))
        return;
    if (arm->control != CONTROL_GIVE_WAY)
        brush_across(&self->tool, (line_style){.width_m = self->code->stop_line_m}, stop_m, left_m, right_m);
    else if (self->road->class != ROAD_SERVICE && self->road->class != ROAD_MOTORWAY)
        paint_give_way(&self->tool, self->code, stop_m, direction, left_m, right_m);
}

static void gather_other_streets(site *self, const piece *part)
{
    site_gather(self, part->box);
    size_t kept = 0;
    for (size_t i = 0; i < self->nearby.count; i++) {
        const city_road *other = self->nearby.items[i].piece->road;
        if (other != NULL && other != part->road && other->class != ROAD_SERVICE)
            self->nearby.items[kept++] = self->nearby.items[i];
    }
    self->nearby.count = kept;
}

static void paint_road(site *self, const marking_code *code, const piece *part)
{
    const city *town = self->town;
    const city_road *road = part->road;
    road_painter painter = {
        .town = town,
        .code = code,
        .road = road,
        .strips = &town->strips[road->strips.first],
        .crossings = crossings_of_road(town, road),
        .arms = {arm_of_road(town, road, false), arm_of_road(town, road, true)},
        .tool = {self, city_line_of(town, road->line), part->line.points[0].along_m, line_length_m(part->line),
                 levels_for(road), part->structure == IN_TUNNEL, part},
    };
    if (road->surface == ROAD_GRAVEL)
        return;
    gather_other_streets(self, part);
    paint_crossings(&painter);
    paint_approach(&painter, 1);
    paint_approach(&painter, -1);
    if (is_marked(road))
        paint_lines(&painter);
}

/* How a road's lane is marked on the side away from the kerb. */
typedef enum offside_line {
    OFFSIDE_NONE,
    OFFSIDE_LANE,
    OFFSIDE_CENTRE
} offside_line;

static offside_line offside_of(const city *town, const city_lane *lane)
{
    const city_road *road = &town->roads[lane->road];
    if (!is_marked(road))
        return OFFSIDE_NONE;
    if ((town->side == DRIVE_ON_RIGHT ? lane->left : lane->right) != CITY_NONE)
        return OFFSIDE_LANE;
    return road->flags & ROAD_ONE_WAY ? OFFSIDE_NONE : OFFSIDE_CENTRE;
}

/* Whether no other movement from the same lane, or into the same one, comes before this one in going straight on. */
static bool is_main_way(const city *town, const city_junction *junction, const city_lane *movement)
{
    for (const city_lane *other = &town->lanes[junction->movements.first]; other < movement; other++)
        if (other->turn == TURN_STRAIGHT && other->control == CONTROL_PRIORITY &&
            (other->from == movement->from || other->next.first == movement->next.first))
            return false;
    return movement->control == CONTROL_PRIORITY && movement->length_m < LONGEST_MARKED_MOVEMENT_M &&
           (movement->turn == TURN_STRAIGHT || (junction->kind == JUNCTION_JOIN && movement->turn != TURN_BACK));
}

/* An unbroken centre line has a gap at a side street, but not at a driveway. */
static bool has_side_street(const city *town, const city_junction *junction)
{
    uint32_t streets = 0;
    for (uint32_t i = 0; i < junction->arms.count; i++)
        streets += town->roads[town->arms[junction->arms.first + i].road].class != ROAD_SERVICE;
    return streets > 2;
}

/* Carries a lane's offside line across a junction in which it has priority. */
static void paint_through(site *self, const marking_code *code, const piece *part, const city_lane *movement)
{
    const city *town = self->town;
    const city_lane *from = &town->lanes[movement->from];
    const city_lane *to = &town->lanes[movement->next.first];
    offside_line kind = offside_of(town, from);
    /* Both directions share a centre line, so only one of them paints it. */
    if (kind == OFFSIDE_NONE || kind != offside_of(town, to) || (kind == OFFSIDE_CENTRE && from->road > to->road))
        return;
    line_style style = kind == OFFSIDE_LANE ? code->lane : centre_style(town, code, &town->roads[from->road]);
    if (kind == OFFSIDE_CENTRE && style.gap_m == 0 && has_side_street(town, part->junction))
        return;
    brush tool = {self,
                  city_line_of(town, movement->line),
                  0,
                  movement->length_m,
                  levels_for(&town->roads[from->road]),
                  part->structure == IN_TUNNEL,
                  NULL};
    double offset_m = mix(from->width_m, to->width_m, 0.5) / 2;
    brush_along(&tool, style, town->side == DRIVE_ON_RIGHT ? offset_m : -offset_m, 0, movement->length_m);
}

/* Joins the edge lines of two roads along the outline from one mouth to the next. */
static void paint_corner(site *self, const marking_code *code, const piece *part, const city_arm *from,
                         const city_arm *to)
{
    const city_road *roads[] = {&self->town->roads[from->road], &self->town->roads[to->road]};
    double from_m = edge_inset_m(self->town, roads[0], !from->is_road_end);
    double to_m = edge_inset_m(self->town, roads[1], to->is_road_end);
    if (from->corner == CITY_NONE || to->corner == CITY_NONE || isnan(from_m + to_m) || !is_marked(roads[0]) ||
        !is_marked(roads[1]))
        return;
    uint32_t count = (to->corner + part->line.count - from->corner - 1) % part->line.count + 1;
    if (count < 2 || count > MOST_CORNER_POINTS)
        return;
    city_point points[MOST_CORNER_POINTS];
    for (uint32_t i = 0; i < count; i++)
        points[i] = part->line.points[(from->corner + 1 + i) % part->line.count];
    line_measure(points, count);
    city_point inset[MOST_CORNER_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        double inset_m = mix(from_m, to_m, smoothstep(points[i].along_m / points[count - 1].along_m));
        inset[i].at =
            xyz_add(points[i].at, xyz_at(xy_scale(line_left_step((city_line){points, count}, i), inset_m), 0));
    }
    line_measure(inset, count);
    /* The nose between two roads that part is too short to have a line round it. */
    if (inset[count - 1].along_m < from_m + to_m)
        return;
    brush tool = {self, {inset, count}, 0, INFINITY, levels_for(roads[0]), part->structure == IN_TUNNEL, NULL};
    brush_along(&tool, edge_style(self->town, code, roads[0], !from->is_road_end), 0, 0, inset[count - 1].along_m);
}

static void paint_junction(site *self, const marking_code *code, const piece *part)
{
    const city_junction *junction = part->junction;
    const city_arm *arms = &self->town->arms[junction->arms.first];
    for (uint32_t i = 0; i < junction->arms.count && junction->arms.count > 1; i++)
        paint_corner(self, code, part, &arms[i], &arms[(i + 1) % junction->arms.count]);
    if (junction->kind == JUNCTION_MINI_ROUNDABOUT)
        paint_disc(self, junction->centre, MINI_ROUNDABOUT_RADIUS_M);
    if (junction->kind != JUNCTION_JOIN && junction->kind != JUNCTION_PRIORITY && junction->kind != JUNCTION_ROUNDABOUT)
        return;
    for (uint32_t i = 0; i < junction->movements.count; i++) {
        const city_lane *movement = &self->town->lanes[junction->movements.first + i];
        if (is_main_way(self->town, junction, movement))
            paint_through(self, code, part, movement);
    }
}

void build_markings(site *self)
{
    marking_code code = marking_code_of(self->town);
    for (size_t i = 0; i < self->pieces.count; i++) {
        const piece *part = self->pieces.items[i].piece;
        if (!site_owns(self, part->box))
            continue;
        if (part->road != NULL) {
            paint_road(self, &code, part);
            paint_bays(self, part);
        } else if (!piece_is_ribbon(part)) {
            paint_junction(self, &code, part);
        }
    }
}
