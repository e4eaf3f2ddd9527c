/* The figures that plot something against time. */

#include "report/figures.h"
#include "report/measures.h"
#include "report/responses.h"
#include "report/wording.h"

#define WIDE 720.0
#define NARROW 350.0
#define LEFT_MARGIN 38.0
#define RIGHT_MARGIN 14.0
#define TOP_MARGIN 26.0
#define BOTTOM_MARGIN 20.0
#define MARKER_SPACING 19.0
#define ATTEMPT_LABEL_WIDTH 56.0
#define MOST_TIME_TICKS 9.0
#define MOST_VALUE_TICKS 4.0
#define BEFORE_HAZARD_S 1.0
#define LEAST_LANE_RANGE_M 1.0
#define MOST_LANE_RANGE_M 2.0 /* so that leaving the road once does not flatten the rest */
#define ADVISED_GAP_S 2.0

typedef struct chart {
    GString *svg;
    const account *drive;
    xy size;
    double from_s, to_s, low, high;
} chart;

/* A line that keeps only the extremes within each unit of width, so that an hour costs no more than a minute. */
typedef struct pen {
    chart *on;
    bool is_down, has_column;
    xy least, most;
} pen;

static double x_of(const chart *self, double driven_s)
{
    return mix(LEFT_MARGIN, self->size.x - RIGHT_MARGIN, (driven_s - self->from_s) / (self->to_s - self->from_s));
}

static double y_of(const chart *self, double value)
{
    return mix(self->size.y - BOTTOM_MARGIN, TOP_MARGIN, clamp((value - self->low) / (self->high - self->low), 0, 1));
}

static pen pen_begin(chart *on, const char *class_name)
{
    g_string_append_printf(on->svg, "<path class='%s' d='", class_name);
    return (pen){.on = on};
}

static void pen_flush(pen *self)
{
    if (!self->has_column)
        return;
    bool is_rising = self->least.x <= self->most.x;
    xy first = is_rising ? self->least : self->most, second = is_rising ? self->most : self->least;
    g_string_append_printf(self->on->svg, "%c%.1f %.1f", self->is_down ? ' ' : 'M', first.x, first.y);
    if (second.y != first.y)
        g_string_append_printf(self->on->svg, " %.1f %.1f", second.x, second.y);
    self->is_down = true;
    self->has_column = false;
}

/* NAN lifts the pen. */
static void pen_to(pen *self, double driven_s, double value)
{
    xy at = {x_of(self->on, driven_s), y_of(self->on, value)};
    if (isnan(value) || floor(at.x) != floor(self->least.x))
        pen_flush(self);
    if (isnan(value)) {
        self->is_down = false;
        return;
    }
    if (!self->has_column || at.y < self->least.y)
        self->least = at;
    if (!self->has_column || at.y > self->most.y)
        self->most = at;
    self->has_column = true;
}

static void pen_end(pen *self)
{
    pen_flush(self);
    g_string_append(self->on->svg, "'/>");
}

static void draw_upright(chart *self, double driven_s, const char *class_name)
{
    g_string_append_printf(self->svg, "<path class='%s' d='M%.1f %.0fV%.0f'/>", class_name, x_of(self, driven_s),
                           TOP_MARGIN - 4, self->size.y - BOTTOM_MARGIN);
}

static void draw_time_label(chart *self, double driven_s, json_t *label)
{
    g_string_append_printf(self->svg, "<text class='time' x='%.1f' y='%.0f'>%s</text>", x_of(self, driven_s),
                           self->size.y - 5, json_string_value(label));
    json_decref(label);
}

/* Widens the range of values to round numbers, and rules it. */
static void draw_grid(chart *self)
{
    double step = figure_round_step((self->high - self->low) / MOST_VALUE_TICKS);
    int first = (int)floor(self->low / step), last = (int)ceil(self->high / step);
    self->low = first * step;
    self->high = last * step;
    for (int tick = first; tick <= last; tick++)
        g_string_append_printf(
            self->svg, "<path class='%s' d='M%.0f %.1fH%.0f'/><text class='value' x='%.0f' y='%.1f'>%g</text>",
            tick == 0 ? "axis" : "grid", LEFT_MARGIN, y_of(self, tick * step), self->size.x - RIGHT_MARGIN,
            LEFT_MARGIN - 6, y_of(self, tick * step) + 3.5, tick * step);
}

static double time_step_s(double duration_s)
{
    static const double steps_s[] = {1, 2, 5, 10, 15, 30};
    for (size_t i = 0; i < COUNT_OF(steps_s); i++)
        if (duration_s / steps_s[i] <= MOST_TIME_TICKS)
            return steps_s[i];
    return 60 * figure_round_step(duration_s / 60 / MOST_TIME_TICKS);
}

static void shade_rewound(chart *self)
{
    const trace_point *points = self->drive->points.items;
    for (size_t first = 0, end = 0; first < self->drive->points.count; first = end) {
        while (end < self->drive->points.count && points[end].is_rewound == points[first].is_rewound)
            end++;
        if (points[first].is_rewound)
            g_string_append_printf(self->svg, "<path class='undone' d='M%.1f %.0fH%.1fV%.0fH%.1fz'/>",
                                   x_of(self, points[first].driven_s), TOP_MARGIN, x_of(self, points[end - 1].driven_s),
                                   self->size.y - BOTTOM_MARGIN, x_of(self, points[first].driven_s));
    }
}

static chart begin_whole_drive(const account *drive, double height, double low, double high, const char *label)
{
    xy size = {WIDE, height};
    chart self = {figure_begin("chart", size, label),           drive, size, 0,
                  fmax(1, ARRAY_LAST(&drive->points).driven_s), low,   high};
    shade_rewound(&self);
    draw_grid(&self);
    double step_s = time_step_s(self.to_s);
    for (int tick = 0; tick * step_s <= self.to_s; tick++)
        draw_time_label(&self, tick * step_s, wording_clock(tick * step_s));
    double last_x = -INFINITY;
    for (size_t i = 1; i < drive->points.count; i++) {
        const trace_point *point = &drive->points.items[i];
        if (point->attempt == point[-1].attempt)
            continue;
        draw_upright(&self, point->driven_s, "rewound");
        if (x_of(&self, point->driven_s) < last_x + ATTEMPT_LABEL_WIDTH)
            continue;
        last_x = x_of(&self, point->driven_s);
        g_string_append_printf(self.svg, "<text class='attempt' x='%.1f' y='%.0f'>attempt %d</text>", last_x + 4,
                               TOP_MARGIN + 10, point->attempt + 1);
    }
    return self;
}

/* Those that would cover each other show only their line. `kinds` is NULL for all. */
static void draw_faults(chart *self, const json_t *faults, const char *const *kinds)
{
    double last_x = -INFINITY;
    for (size_t i = 0; i < json_array_size(faults); i++) {
        const json_t *one = json_array_get(faults, i);
        if (kinds != NULL && !g_strv_contains(kinds, text_in(one, "fault")))
            continue;
        double x = x_of(self, measure_in(one, "driven_s"));
        draw_upright(self, measure_in(one, "driven_s"), "moment");
        if (x < last_x + MARKER_SPACING / 2)
            continue;
        last_x = fmax(x, last_x + MARKER_SPACING);
        figure_marker(self->svg, (xy){last_x, TOP_MARGIN / 2}, i + 1, one);
    }
}

static double speed_scale_of(const account *drive)
{
    return wording_speed_scale(drive->town != NULL && drive->town->uses_mph);
}

/* Inside a junction the last road's limit holds. */
static void draw_limits(chart *self, bool is_guessed)
{
    pen line = pen_begin(self, is_guessed ? "limit guessed" : "limit");
    const outlook *latest = NULL;
    for (size_t i = 0; i < self->drive->outlooks.count; i++) {
        const outlook *view = &self->drive->outlooks.items[i];
        const trace_point *point = &self->drive->points.items[view->point];
        latest = isnan(view->limit_m_s) && !isnan(point->offset_m) ? latest : view;
        pen_to(&line, point->driven_s,
               latest != NULL && latest->is_limit_guessed == is_guessed
                   ? latest->limit_m_s * speed_scale_of(self->drive)
                   : NAN);
    }
    pen_end(&line);
}

static void draw_field(chart *self, stretch part, size_t field, double scale, const char *class_name)
{
    pen line = pen_begin(self, class_name);
    for (size_t i = part.first; i < part.end; i++) {
        const trace_point *point = &self->drive->points.items[i];
        if (point->begins_run)
            pen_to(&line, point->driven_s, NAN);
        pen_to(&line, point->driven_s, G_STRUCT_MEMBER(float, point, field) * scale);
    }
    pen_end(&line);
}

static double top_speed_m_s(const account *drive, stretch part)
{
    double top_m_s = -1;
    for (size_t i = part.first; i < part.end; i++)
        if (drive->points.items[i].speed_m_s > top_m_s)
            top_m_s = drive->points.items[i].speed_m_s;
    return top_m_s;
}

json_t *figure_speed(const account *drive, const json_t *faults)
{
    double top_m_s = top_speed_m_s(drive, account_whole(drive));
    if (top_m_s < 0)
        return json_string("");
    for (size_t i = 0; i < drive->outlooks.count; i++)
        top_m_s = fmax(top_m_s, drive->outlooks.items[i].limit_m_s);
    chart self = begin_whole_drive(drive, 170, 0, fmax(UNDER_WAY_M_S, top_m_s) * speed_scale_of(drive),
                                   "Speed and the limit over time");
    draw_faults(&self, faults, NULL);
    draw_limits(&self, false);
    draw_limits(&self, true);
    draw_field(&self, account_whole(drive), offsetof(trace_point, speed_m_s), speed_scale_of(drive), "trace");
    return figure_finish(self.svg);
}

/* Where the car's middle is when a tyre is on the line. Inside a junction the last road's holds. */
static void draw_lane_edge(chart *self, int side)
{
    pen line = pen_begin(self, "edge");
    double leeway_m = NAN;
    for (size_t i = 0; i < self->drive->outlooks.count; i++) {
        const outlook *view = &self->drive->outlooks.items[i];
        leeway_m = isnan(view->leeway_m) ? leeway_m : view->leeway_m;
        pen_to(&line, self->drive->points.items[view->point].driven_s, leeway_m <= self->high ? side * leeway_m : NAN);
    }
    pen_end(&line);
}

json_t *figure_lane(const account *drive, const json_t *faults)
{
    double widest_m = -1;
    for (size_t i = 0; i < drive->points.count; i++)
        if (drive->points.items[i].is_keeping_lane && fabsf(drive->points.items[i].offset_m) > widest_m)
            widest_m = fabsf(drive->points.items[i].offset_m);
    if (widest_m < 0)
        return json_string("");
    widest_m = clamp(widest_m, LEAST_LANE_RANGE_M, MOST_LANE_RANGE_M);
    chart self = begin_whole_drive(drive, 150, -widest_m, widest_m, "Position in the lane over time");
    draw_faults(&self, faults, (const char *const[]){"drifting", "kerb", "wrong_side", "wrong_way", NULL});
    draw_lane_edge(&self, 1);
    draw_lane_edge(&self, -1);
    pen line = pen_begin(&self, "trace");
    for (size_t i = 0; i < drive->points.count; i++) {
        const trace_point *point = &drive->points.items[i];
        pen_to(&line, point->driven_s, point->is_keeping_lane && !point->begins_run ? point->offset_m : NAN);
    }
    pen_end(&line);
    g_string_append_printf(
        self.svg, "<text class='value' x='%.0f' y='%.0f'>left</text><text class='value' x='%.0f' y='%.0f'>right</text>",
        self.size.x - RIGHT_MARGIN, TOP_MARGIN - 4, self.size.x - RIGHT_MARGIN, self.size.y - BOTTOM_MARGIN - 3);
    return figure_finish(self.svg);
}

static double time_gap_s(const account *drive, const outlook *view, viewpoint as)
{
    double gap_s = view->ahead[as].gap_m / drive->points.items[view->point].speed_m_s;
    return view->ahead[as].id != 0 && gap_s < FOLLOWING_WITHIN_S ? gap_s : NAN;
}

json_t *figure_gap(const account *drive, const json_t *faults)
{
    bool has_followed = false;
    for (size_t i = 0; i < drive->outlooks.count; i++)
        has_followed |= !isnan(time_gap_s(drive, &drive->outlooks.items[i], AS_IT_WAS));
    if (!has_followed)
        return json_string("");
    chart self = begin_whole_drive(drive, 140, 0, FOLLOWING_WITHIN_S, "Time gap to the vehicle ahead");
    draw_faults(&self, faults, (const char *const[]){"too_close", "collision", NULL});
    g_string_append_printf(self.svg, "<path class='edge' d='M%.0f %.1fH%.0f'/>", LEFT_MARGIN,
                           y_of(&self, ADVISED_GAP_S), self.size.x - RIGHT_MARGIN);
    for (viewpoint as = 0; as < VIEWPOINT_COUNT; as++) {
        pen line = pen_begin(&self, as == AS_IT_WAS ? "was" : "trace");
        for (size_t i = 0; i < drive->outlooks.count; i++) {
            const outlook *view = &drive->outlooks.items[i];
            pen_to(&line, drive->points.items[view->point].driven_s, time_gap_s(drive, view, as));
        }
        pen_end(&line);
    }
    return figure_finish(self.svg);
}

json_t *figure_response(const account *drive, const json_t *hazard)
{
    double shown_t = measure_in(hazard, "shown_t");
    if (isnan(shown_t))
        return json_string("");
    size_t shown = account_point_at(drive, shown_t);
    double shown_s = drive->points.items[shown].driven_s;
    stretch attempt = account_attempt_around(drive, shown);
    stretch part = {.first = MAX(attempt.first, account_point_driven(drive, shown_s - BEFORE_HAZARD_S)),
                    .end = MIN(attempt.end, account_point_driven(drive, shown_s + RESPONSE_WITHIN_S))};
    xy size = {NARROW, 150};
    chart self = {figure_begin("chart", size, "Speed and pedals round the moment that the hazard appeared"),
                  drive,
                  size,
                  shown_s - BEFORE_HAZARD_S,
                  shown_s + RESPONSE_WITHIN_S,
                  0,
                  fmax(UNDER_WAY_M_S, top_speed_m_s(drive, part)) * speed_scale_of(drive)};
    draw_grid(&self);
    for (int second = 0; second <= (int)RESPONSE_WITHIN_S; second++)
        draw_time_label(&self, shown_s + second, json_sprintf("%d s", second));
    draw_upright(&self, shown_s, "appeared");
    g_string_append_printf(self.svg, "<text class='time' x='%.1f' y='%.0f'>appears</text>", x_of(&self, shown_s),
                           TOP_MARGIN - 9);
    draw_field(&self, part, offsetof(trace_point, throttle), self.high, "throttle");
    draw_field(&self, part, offsetof(trace_point, brake), self.high, "brake");
    draw_field(&self, part, offsetof(trace_point, speed_m_s), speed_scale_of(drive), "trace");
    return figure_finish(self.svg);
}
