#include "explain/explain.h"

#include "base/array.h"
#include "base/translate.h"
#include "sync/ghost.h"
#include "sync/interest.h"

#include <glib.h>

enum {
    NET_CELLS = 48,
    CIRCLE_SIDES = 48,
    SMALL_CIRCLE_SIDES = 12,
};

#define NET_CELL_M 6.0
#define NET_M_PER_S 20.0 /* how high a second of lag is drawn */
#define DEEP_PAST_S 0.35
#define CLEARANCE_M 0.08
#define EXPLAINED_M 200.0

#define COLOUR_PRESENT 0x2DE2E6FFU
#define COLOUR_RECENT 0x2040C0FFU
#define COLOUR_DEEP_PAST 0xFF70E0FFU
#define COLOUR_GHOST 0xFFFFFFFFU
#define COLOUR_THRESHOLD 0xFFD23FFFU
#define COLOUR_SENSITIVE 0xFF4D4DFFU
#define COLOUR_AREA 0x4CE05AFFU

const explain_key explain_keys[EXPLAIN_KEY_COUNT] = {
    {COLOUR_PRESENT, TR_LATER("Net on the ground: you see the present here")},
    {COLOUR_DEEP_PAST, TR_LATER("Raised net: you see the past here, 0.1 s for every 2 m")},
    {COLOUR_GHOST, TR_LATER("Ghost: where the thing is reckoned to be now")},
    {COLOUR_THRESHOLD, TR_LATER("Threshold: how far a ghost may stray")},
    {COLOUR_SENSITIVE, TR_LATER("Sensitive region: things are kept within 2 cm")},
    {COLOUR_AREA, TR_LATER("Area of interest: things are kept within 10 cm")},
};

struct explanation {
    ARRAY(scene_line) lines;
    xyz knots[NET_CELLS + 1][NET_CELLS + 1];
};

explanation *explanation_create(void)
{
    return g_new0(explanation, 1);
}

void explanation_free(explanation *self)
{
    if (self == NULL)
        return;
    ARRAY_FREE(&self->lines);
    g_free(self);
}

static void draw_line(explanation *self, xyz from, xyz to, uint32_t colour)
{
    ARRAY_PUSH(&self->lines, (scene_line){from, to, colour});
}

static void draw_circle(explanation *self, xyz centre, double radius_m, int side_count, uint32_t colour)
{
    xyz from = xyz_add(centre, (xyz){radius_m, 0, 0});
    for (int side = 1; side <= side_count; side++) {
        xyz to = xyz_add(centre, xyz_at(xy_scale(xy_from_heading(2 * M_PI * side / side_count), radius_m), 0));
        draw_line(self, from, to, colour);
        from = to;
    }
}

/* Lines alone show height badly, so the net's hue changes with it too. */
static uint32_t colour_of_lag(double lag_s)
{
    if (lag_s <= 0)
        return COLOUR_PRESENT;
    double share = fmin(lag_s / DEEP_PAST_S, 1);
    uint32_t colour = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        colour |= (uint32_t)mix(COLOUR_RECENT >> shift & 0xFFU, COLOUR_DEEP_PAST >> shift & 0xFFU, share) << shift;
    return colour;
}

/* The net fades towards its rim, so that its edge does not show as the viewer moves. */
static void draw_strand(explanation *self, xyz from, xyz to, xyz centre)
{
    double opacity = smoothstep(2 - 2 * xy_distance(xy_of(from), xy_of(centre)) / (NET_CELL_M * NET_CELLS / 2));
    uint32_t colour = colour_of_lag((fmax(from.z, to.z) - centre.z) / NET_M_PER_S);
    if (opacity > 0)
        draw_line(self, from, to, (colour & ~0xFFU) | (uint32_t)(0xFF * opacity));
}

/* The knots keep their places on the ground, and only rise and fall. */
static void draw_surface(explanation *self, const neighbours *others, xyz centre)
{
    xy corner = {round(centre.x / NET_CELL_M) - NET_CELLS / 2.0, round(centre.y / NET_CELL_M) - NET_CELLS / 2.0};
    for (int row = 0; row <= NET_CELLS; row++)
        for (int column = 0; column <= NET_CELLS; column++) {
            xy place = xy_scale(xy_add(corner, (xy){column, row}), NET_CELL_M);
            xyz knot = xyz_at(place, centre.z + NET_M_PER_S * neighbours_lag_at(others, place));
            self->knots[row][column] = knot;
            if (column > 0)
                draw_strand(self, self->knots[row][column - 1], knot, centre);
            if (row > 0)
                draw_strand(self, self->knots[row - 1][column], knot, centre);
        }
}

static xyz foot_of(const motion_state *state, body_model model)
{
    return xyz_add(state->position, (xyz){0, 0, CLEARANCE_M - body_shape_of(model)->centre_height_m});
}

static void draw_box(explanation *self, const motion_state *state, body_model model, uint32_t colour)
{
    const body_shape *shape = body_shape_of(model);
    double tail_m = shape->nose_m - shape->length_m;
    double side_m = shape->width_m / 2;
    const xy corners[] = {{shape->nose_m, side_m}, {tail_m, side_m}, {tail_m, -side_m}, {shape->nose_m, -side_m}};
    xy forward = xy_from_heading(state->heading_rad);
    xyz up = {0, 0, shape->height_m};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        xyz from = xyz_add(foot_of(state, model), xyz_at(xy_to_world(corners[i], forward), 0));
        xyz to = xyz_add(foot_of(state, model), xyz_at(xy_to_world(corners[(i + 1) % COUNT_OF(corners)], forward), 0));
        draw_line(self, from, to, colour);
        draw_line(self, from, xyz_add(from, up), colour);
        draw_line(self, xyz_add(from, up), xyz_add(to, up), colour);
    }
}

/* The threshold is drawn on top of the box, where the thing itself cannot hide it. */
static void draw_ghost(explanation *self, const entity_record *record, body_model model, double t)
{
    motion_state ghost = ghost_at(record, t);
    xyz top = xyz_add(foot_of(&ghost, model), (xyz){0, 0, body_shape_of(model)->height_m});
    draw_box(self, &ghost, model, COLOUR_GHOST);
    draw_circle(self, top, interest_threshold_m(record->level), SMALL_CIRCLE_SIDES, COLOUR_THRESHOLD);
}

static void draw_areas(explanation *self, const shown_thing *driver)
{
    xyz foot = foot_of(&driver->state, driver->model);
    double speed_m_s = xy_length(xy_of(driver->state.velocity));
    draw_circle(self, foot, interest_sensitive_m(driver->model, speed_m_s), CIRCLE_SIDES, COLOUR_SENSITIVE);
    draw_circle(self, foot, interest_area_m(driver->model), CIRCLE_SIDES, COLOUR_AREA);
}

void explanation_draw(explanation *self, const neighbours *others, const motion_state *viewer, scene *frame)
{
    self->lines.count = 0;
    /* A spectator has no wheels on the ground, so its net lies at the height of the first thing. */
    const shown_thing *grounded = frame->car != NULL ? &frame->car->thing : frame->things;
    if (frame->car != NULL || frame->thing_count > 0)
        draw_surface(self, others, xyz_at(xy_of(viewer->position), foot_of(&grounded->state, grounded->model).z));
    if (frame->car != NULL)
        draw_areas(self, &frame->car->thing);
    for (size_t i = 0; i < frame->thing_count; i++) {
        const shown_thing *thing = &frame->things[i];
        if (xy_distance(xy_of(thing->state.position), xy_of(viewer->position)) > EXPLAINED_M)
            continue;
        draw_ghost(self, neighbours_newest_record(others, thing->id), thing->model, viewer->t);
        xyz foot = foot_of(&thing->state, thing->model);
        double lag_s = neighbours_lag_at(others, xy_of(foot));
        if (thing->slice_count == 0)
            draw_line(self, foot, xyz_add(foot, (xyz){0, 0, NET_M_PER_S * lag_s}), COLOUR_DEEP_PAST);
        if (thing->is_driver)
            draw_areas(self, thing);
    }
    frame->lines = self->lines.items;
    frame->line_count = self->lines.count;
}
