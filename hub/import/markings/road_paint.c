#include "markings/road_paint.h"

#include "city/road_parts.h"
#include "markings/road_lines.h"
#include "markings/symbols.h"

#define APPROACH_M 18.0  /* before a stop line, where lines warn or forbid */
#define ADJOINING_M 0.25 /* strips that are further apart have no line between them */
#define CROSSING_ROOM_M 0.6
#define ZIGZAG_LENGTH_M 16.0
#define FIRST_ARROW_M 8.0 /* before the stop line */
#define ARROW_SPACING_M 24.0
#define TRIANGLE_BACK_M 6.0

enum {
    ARROWS_PER_LANE = 2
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

static bool is_signalled(const city_arm *arm)
{
    return arm != NULL && arm->control == CONTROL_SIGNAL;
}

static void paint_between(const road_painter *self, const city_strip *left, const city_strip *right)
{
    const marking_code *code = self->code;
    if (strip_has_traffic(left) && strip_has_traffic(right) && left->direction != right->direction) {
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
        if (fabsf(left->right_m - left[1].left_m) < ADJOINING_M)
            paint_between(self, left, left + 1);
    for (int is_left = 0; is_left <= 1; is_left++) {
        double offset_m = road->half_width_m - edge_inset_m(self->town, road, is_left);
        if (!isnan(offset_m))
            paint_line(self, edge_style(self->town, self->code, road, is_left), is_left ? offset_m : -offset_m, 0,
                       road->length_m);
    }
}

static void paint_zigzag_pair(const road_painter *self, const city_crossing *crossing, double left_m)
{
    double room_m = crossing->width_m / 2 + CROSSING_ROOM_M;
    double before_m = crossing->along_m - room_m, after_m = crossing->along_m + room_m;
    paint_zigzag(&self->tool, left_m, greater(before_m - ZIGZAG_LENGTH_M, 0), before_m);
    paint_zigzag(&self->tool, left_m, after_m, lesser(after_m + ZIGZAG_LENGTH_M, self->road->length_m));
}

/* Along each kerb, and between each two lanes. */
static void paint_zigzags(const road_painter *self, const city_crossing *crossing)
{
    double edge_m = self->road->half_width_m - 2 * EDGE_INSET_M;
    paint_zigzag_pair(self, crossing, edge_m);
    paint_zigzag_pair(self, crossing, -edge_m);
    for (const city_strip *left = self->strips; left + 1 < self->strips + self->road->strips.count; left++)
        if (strip_has_traffic(left) && strip_has_traffic(left + 1))
            paint_zigzag_pair(self, crossing, left->right_m);
}

static void paint_crossings(const road_painter *self)
{
    for (const city_crossing *crossing = self->crossings.first; crossing < self->crossings.end; crossing++) {
        if (crossing->kind != CROSSING_UNMARKED)
            paint_crossing(&self->tool, self->code, crossing, self->road->half_width_m);
        if (has_zigzags(self, crossing))
            paint_zigzags(self, crossing);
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
    if (arrows == 0 && arm->control == CONTROL_GIVE_WAY && self->code->has_give_way_triangle &&
        road_is_marked(self->road) && has_room_for_symbol(self, along_m))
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
        if (strip->direction != direction || (!strip_has_traffic(strip) && strip->kind != STRIP_CYCLE))
            continue;
        left_m = greater(left_m, strip->left_m);
        right_m = lesser(right_m, strip->right_m);
        if (strip_has_traffic(strip))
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

void paint_road(site *self, const marking_code *code, const piece *part)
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
                 road_paint_levels(road), part->structure == IN_TUNNEL, part},
    };
    if (road->surface == ROAD_GRAVEL)
        return;
    gather_other_streets(self, part);
    paint_crossings(&painter);
    paint_approach(&painter, 1);
    paint_approach(&painter, -1);
    if (road_is_marked(road))
        paint_lines(&painter);
}
