#include "markings/symbols.h"

#define TOOTH_WIDTH_M 0.5
#define TOOTH_LENGTH_M 0.7
#define TOOTH_SPACING_M 0.7
#define ZEBRA_STRIPE_M 0.5
#define KERB_ROOM_M 0.2
#define ZIGZAG_STEP_M 2.0
#define ZIGZAG_SWING_M 0.22
#define THIN_LINE_M 0.12
#define DISC_LIFT_M 0.02

enum {
    DISC_POINTS = 16
};

typedef struct shape {
    uint32_t count;
    xy corners[4];
} shape;

/* x is forward and y is to the left. The shapes of a turn to the right are those of one to the left, mirrored. */
static const shape stem = {4, {{-2.3, -0.09}, {0.1, -0.09}, {0.1, 0.09}, {-2.3, 0.09}}};
static const shape ahead[] = {{4, {{0.1, -0.09}, {0.9, -0.09}, {0.9, 0.09}, {0.1, 0.09}}},
                              {3, {{0.9, -0.36}, {2.3, 0}, {0.9, 0.36}}}};
static const shape to_left[] = {{4, {{-0.6, 0.09}, {0.1, 0.09}, {0.6, 0.5}, {-0.1, 0.5}}},
                                {3, {{-0.7, 0.5}, {1.2, 0.5}, {0.45, 0.95}}}};

static void paint_shapes(const brush *tool, xy place, int direction, const shape *shapes, size_t count,
                         bool is_mirrored)
{
    for (const shape *next = shapes; next < shapes + count; next++) {
        xy corners[COUNT_OF(next->corners)];
        for (uint32_t i = 0; i < next->count; i++) {
            xy corner = next->corners[is_mirrored ? next->count - 1 - i : i];
            corners[i] = (xy){corner.x, is_mirrored ? -corner.y : corner.y};
        }
        brush_shape(tool, place, direction, corners, next->count);
    }
}

void paint_arrow(const brush *tool, xy place, int direction, uint32_t turns)
{
    if (turns & 1U << TURN_BACK)
        turns |= 1U << (tool->site->town->side == DRIVE_ON_LEFT ? TURN_RIGHT : TURN_LEFT);
    paint_shapes(tool, place, direction, &stem, 1, false);
    if (turns & 1U << TURN_STRAIGHT)
        paint_shapes(tool, place, direction, ahead, COUNT_OF(ahead), false);
    if (turns & 1U << TURN_LEFT)
        paint_shapes(tool, place, direction, to_left, COUNT_OF(to_left), false);
    if (turns & 1U << TURN_RIGHT)
        paint_shapes(tool, place, direction, to_left, COUNT_OF(to_left), true);
}

void paint_give_way(const brush *tool, const marking_code *code, double along_m, int direction, double left_m,
                    double right_m)
{
    if (!code->has_give_way_teeth) {
        brush_across(tool, code->give_way, along_m, left_m, right_m);
        return;
    }
    static const xy tooth[] = {{0, -TOOTH_WIDTH_M / 2}, {0, TOOTH_WIDTH_M / 2}, {-TOOTH_LENGTH_M, 0}};
    int count = (int)((left_m - right_m) / TOOTH_SPACING_M);
    for (int i = 0; i < count; i++)
        brush_shape(tool, (xy){along_m, mix(right_m, left_m, (i + 0.5) / count)}, direction, tooth, COUNT_OF(tooth));
}

void paint_give_way_triangle(const brush *tool, xy place, int direction)
{
    static const shape outline[] = {
        {4, {{1.3, -0.52}, {1.9, -0.62}, {1.9, 0.62}, {1.3, 0.52}}},
        {4, {{-1.9, 0}, {1.3, -0.52}, {1.3, -0.37}, {-1, 0}}},
        {4, {{-1.9, 0}, {-1, 0}, {1.3, 0.37}, {1.3, 0.52}}},
    };
    paint_shapes(tool, place, direction, outline, COUNT_OF(outline), false);
}

void paint_crossing(const brush *tool, const marking_code *code, const city_crossing *crossing, double half_width_m)
{
    double from_m = crossing->along_m - crossing->width_m / 2;
    double to_m = from_m + crossing->width_m;
    double edge_m = half_width_m - KERB_ROOM_M;
    if (crossing->kind == CROSSING_SIGNALLED && !code->has_striped_signal_crossings) {
        static const line_style studs = {.width_m = 0.14, .mark_m = 0.14, .gap_m = 0.4};
        line_style style = tool->site->town->style == STYLE_BRITISH ? studs : (line_style){.width_m = THIN_LINE_M};
        brush_across(tool, style, greater(from_m, 0), edge_m, -edge_m);
        brush_across(tool, style, lesser(to_m, line_length_m(tool->line) - THIN_LINE_M), edge_m, -edge_m);
        return;
    }
    int count = (int)lrint(edge_m / ZEBRA_STRIPE_M);
    for (int i = 0; i < count; i++) {
        double left_m = mix(-edge_m, edge_m, (i + 0.5) / count);
        brush_stripe(tool, (xy){from_m, left_m}, (xy){to_m, left_m}, ZEBRA_STRIPE_M);
    }
}

void paint_zigzag(const brush *tool, double left_m, double from_m, double to_m)
{
    int count = (int)((to_m - from_m) / ZIGZAG_STEP_M);
    for (int i = 0; i < count; i++) {
        double swing_m = i % 2 == 0 ? ZIGZAG_SWING_M : -ZIGZAG_SWING_M;
        brush_stripe(tool, (xy){mix(from_m, to_m, (double)i / count), left_m + swing_m},
                     (xy){mix(from_m, to_m, (i + 1.0) / count), left_m - swing_m}, THIN_LINE_M);
    }
}

void paint_disc(site *place, xyz middle, double radius_m)
{
    for (int i = 0; i < DISC_POINTS; i++) {
        xyz at = xyz_add(middle, xyz_at(xy_scale(xy_from_heading(2 * M_PI * i / DISC_POINTS), radius_m), DISC_LIFT_M));
        mesher_add_vertex(&place->levels[0], (finish){MATERIAL_PAINT, WHITE_PAINT, 0}, at, (xyz){0, 0, 1}, (xy){0, 0});
    }
    mesher_add_fan(&place->levels[0], RUN_PAINT, DISC_POINTS);
}
