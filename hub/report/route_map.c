/* The figure of the route, on its streets, with the faults. */

#include "city/line.h"
#include "report/figures.h"
#include "report/measures.h"
#include "report/wording.h"

#define WIDTH 720.0
#define HEIGHT 330.0
#define MARGIN 36.0
#define LEAST_SPAN_M 160.0
#define THINNEST_ROAD 1.2
#define LEAST_STROKE 1.5 /* between the points that are drawn */
#define JUMP_M 30.0
#define MARKER_SPACING 21.0
#define LETTER_WIDTH 5.2
#define LABEL_SPACING 55.0
#define SCALE_BAR 60.0

enum {
    MOST_LABELS = 12,
    MOST_MARKERS = 300,
    PLACINGS_TRIED = 40
};

typedef struct sheet {
    GString *svg;
    const account *drive;
    xy centre;
    double scale;
    ARRAY(xy) taken; /* by markers and labels */
} sheet;

static xy on_sheet(const sheet *self, xy place)
{
    return (xy){WIDTH / 2 + (place.x - self->centre.x) * self->scale,
                HEIGHT / 2 - (place.y - self->centre.y) * self->scale};
}

static bool is_within(xy at, double margin)
{
    return at.x > margin && at.x < WIDTH - margin && at.y > margin && at.y < HEIGHT - margin;
}

static bool is_free(const sheet *self, xy at, double spacing)
{
    for (size_t i = 0; i < self->taken.count; i++)
        if (xy_distance(self->taken.items[i], at) < spacing)
            return false;
    return true;
}

static bool fit_to_route(sheet *self)
{
    xy low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < self->drive->points.count; i++) {
        xy place = self->drive->points.items[i].place;
        low = (xy){place.x < low.x ? place.x : low.x, place.y < low.y ? place.y : low.y};
        high = (xy){place.x > high.x ? place.x : high.x, place.y > high.y ? place.y : high.y};
    }
    self->centre = xy_mix(low, high, 0.5);
    self->scale = fmin((WIDTH - 2 * MARGIN) / fmax(high.x - low.x, LEAST_SPAN_M),
                       (HEIGHT - 2 * MARGIN) / fmax(high.y - low.y, LEAST_SPAN_M));
    return low.x <= high.x && low.y <= high.y;
}

static bool may_show(const sheet *self, city_line line)
{
    return line.count > 0 && is_within(on_sheet(self, xy_of(line.points[0].at)), -line_length_m(line) * self->scale);
}

static void draw_line(sheet *self, city_line line)
{
    xy last = {INFINITY, INFINITY};
    for (uint32_t i = 0; i < line.count; i++) {
        xy at = on_sheet(self, xy_of(line.points[i].at));
        if (i + 1 < line.count && xy_distance(at, last) < LEAST_STROKE)
            continue;
        g_string_append_printf(self->svg, "%c%.1f %.1f", i == 0 ? 'M' : ' ', at.x, at.y);
        last = at;
    }
}

static void draw_streets(sheet *self)
{
    const city *town = self->drive->town;
    g_string_append(self->svg, "<g class='streets'>");
    for (uint32_t i = 0; i < town->road_count; i++) {
        city_line line = city_line_of(town, town->roads[i].line);
        if (!may_show(self, line))
            continue;
        g_string_append_printf(self->svg, "<path stroke-width='%.1f' d='",
                               fmax(THINNEST_ROAD, 2 * town->roads[i].half_width_m * self->scale));
        draw_line(self, line);
        g_string_append(self->svg, "'/>");
    }
    g_string_append(self->svg, "<path class='junctions' d='");
    for (uint32_t i = 0; i < town->junction_count; i++)
        if (is_within(on_sheet(self, xy_of(town->junctions[i].centre)), -2 * MARGIN))
            draw_line(self, city_line_of(town, town->junctions[i].outline));
    g_string_append(self->svg, "'/></g>");
}

static void draw_route(sheet *self, bool is_rewound)
{
    const account *drive = self->drive;
    g_string_append_printf(self->svg, "<path class='%s' d='", is_rewound ? "route earlier" : "route");
    xy last = {INFINITY, INFINITY};
    bool is_down = false;
    for (size_t i = 0; i < drive->points.count; i++) {
        const trace_point *point = &drive->points.items[i];
        xy at = on_sheet(self, point->place), moved = xy_sub(at, last);
        bool is_drawn = point->is_rewound == is_rewound && !isnan(at.x + at.y);
        is_down &= is_drawn && !point->begins_run && xy_dot(moved, moved) < square(LEAST_STROKE + JUMP_M * self->scale);
        if (!is_drawn || (is_down && xy_dot(moved, moved) < square(LEAST_STROKE)))
            continue;
        g_string_append_printf(self->svg, "%c%.1f %.1f", is_down ? ' ' : 'M', at.x, at.y);
        last = at;
        is_down = true;
    }
    g_string_append(self->svg, "'/>");
}

static bool label_street(sheet *self, const city_road *road, const char *name)
{
    city_line line = city_line_of(self->drive->town, road->line);
    line_pose middle = line_pose_at(line, line_length_m(line) / 2);
    xy way = middle.forward.x < 0 ? xy_scale(middle.forward, -1) : middle.forward;
    xy at = on_sheet(self, xy_of(middle.at));
    double half_length = (double)g_utf8_strlen(name, -1) * LETTER_WIDTH / 2;
    if (!is_within(at, fmax(MARGIN / 2, half_length * fabs(way.y))) ||
        !is_free(self, at, fmax(LABEL_SPACING, half_length + MARKER_SPACING)))
        return false;
    g_autofree char *escaped = g_markup_escape_text(name, -1);
    g_string_append_printf(self->svg,
                           "<text class='street' transform='translate(%.1f %.1f) rotate(%.0f)' y='%.1f'>%s</text>",
                           at.x, at.y, -degrees(xy_heading(way)), -5 - road->half_width_m * self->scale, escaped);
    ARRAY_PUSH(&self->taken, at);
    return true;
}

static void label_streets(sheet *self)
{
    const account *drive = self->drive;
    const char *labelled[MOST_LABELS + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < drive->outlooks.count && count < MOST_LABELS; i++) {
        uint32_t index = drive->outlooks.items[i].road;
        if (index == CITY_NONE || (i > 0 && index == drive->outlooks.items[i - 1].road))
            continue;
        const char *name = city_text(drive->town, drive->town->roads[index].name);
        if (name[0] != '\0' && g_utf8_validate(name, -1, NULL) && !g_strv_contains(labelled, name) &&
            label_street(self, &drive->town->roads[index], name))
            labelled[count++] = name;
    }
}

/* A marker that would cover another moves out along a spiral, and points back at its place. */
static void draw_faults(sheet *self, const json_t *faults, GString *markers)
{
    const double golden_angle_rad = 2.39996;
    for (size_t i = 0; i < MIN(json_array_size(faults), (size_t)MOST_MARKERS); i++) {
        const json_t *one = json_array_get(faults, i);
        xy place = on_sheet(self, (xy){measure_in(one, "x"), measure_in(one, "y")}), at = place;
        for (int tried = 1;
             tried < PLACINGS_TRIED && !(is_free(self, at, MARKER_SPACING) && is_within(at, MARKER_SPACING / 2));
             tried++)
            at =
                xy_add_scaled(place, xy_from_heading(tried * golden_angle_rad), MARKER_SPACING * sqrt(tried + 1) * 0.8);
        g_string_append_printf(self->svg, "<path class='pointer' d='M%.1f %.1f %.1f %.1f'/>", place.x, place.y, at.x,
                               at.y);
        figure_marker(markers, at, i + 1, one);
        ARRAY_PUSH(&self->taken, at);
    }
}

static void draw_end(sheet *self, const trace_point *point, const char *word)
{
    xy at = on_sheet(self, point->place);
    if (isnan(at.x + at.y))
        return;
    double drop = is_free(self, (xy){at.x, at.y + 14}, MARKER_SPACING) ? 18 : -10;
    g_string_append_printf(
        self->svg, "<g class='end %s' transform='translate(%.1f %.1f)'><circle r='4.5'/><text y='%.0f'>%s</text></g>",
        word, at.x, at.y, drop, word);
    ARRAY_PUSH(&self->taken, at);
    ARRAY_PUSH(&self->taken, (xy){at.x, at.y + drop});
}

static void draw_scale(sheet *self)
{
    double length_m = figure_round_step(SCALE_BAR / 2 / self->scale);
    g_string_append_printf(
        self->svg,
        "<g class='scale' transform='translate(14 %.0f)'><path d='M0-4V0H%.1fV-4'/><text x='%.1f'>%g m</text></g>"
        "<g class='scale' transform='translate(%.0f 30)'><path d='M0 8V-14M-4-8 0-14 4-8'/><text x='-3.5' "
        "y='20'>N</text></g>",
        HEIGHT - 12, length_m * self->scale, length_m * self->scale + 5, length_m, WIDTH - 18);
}

json_t *figure_route(const account *drive, const json_t *faults)
{
    sheet self = {.drive = drive};
    if (!fit_to_route(&self))
        return json_string("");
    self.svg = figure_begin("map", (xy){WIDTH, HEIGHT}, "A map of the route, with the faults numbered");
    if (drive->town != NULL)
        draw_streets(&self);
    draw_route(&self, true);
    draw_route(&self, false);
    draw_end(&self, &drive->points.items[0], "start");
    draw_end(&self, &ARRAY_LAST(&drive->points), "finish");
    g_autoptr(GString) markers = g_string_new(NULL);
    draw_faults(&self, faults, markers);
    label_streets(&self);
    g_string_append(self.svg, markers->str);
    draw_scale(&self);
    ARRAY_FREE(&self.taken);
    return figure_finish(self.svg);
}
