#include "faces/pattern.h"

#include "base/translate.h"
#include "draw/screens.h"
#include "faces/sheet.h"

#include <stdio.h>

#define EYE_HEIGHT_M 1.2
#define GRID_STEP_M 2.0
#define WALL_M 10.0
#define RULER_M 0.1
#define LINE_PX 2.0

enum {
    GRID_LINES_A_SIDE = 15,
    LABEL_SIZE = 32
};

typedef struct projector {
    canvas *surface;
    screen_rectangle screen;
} projector;

/* Across and up the screen from 0 to 1, each times z, which is the depth in shares of the screen's own. */
static xyz project(const screen_rectangle *screen, xyz point)
{
    xyz normal = xyz_cross(screen->across, screen->up);
    double depth = xyz_dot(point, normal) / xyz_dot(screen->corner, normal);
    xyz from_corner = xyz_sub(point, xyz_scale(screen->corner, depth));
    return (xyz){xyz_dot(from_corner, screen->across) / xyz_dot(screen->across, screen->across),
                 xyz_dot(from_corner, screen->up) / xyz_dot(screen->up, screen->up), depth};
}

static xy to_pixels(xyz projected, xy size)
{
    return (xy){projected.x / projected.z * size.x, (1 - projected.y / projected.z) * size.y};
}

static void draw_line(const projector *self, xyz from, xyz to, uint32_t colour)
{
    static const xyz edges[] = {{1, 0, 0}, {-1, 0, 1}, {0, 1, 0}, {0, -1, 1}}; /* positive on the inner side */
    xyz a = project(&self->screen, from);
    xyz b = project(&self->screen, to);
    double first = 0;
    double last = 1;
    for (size_t i = 0; i < sizeof edges / sizeof edges[0]; i++) {
        double inside_a = xyz_dot(edges[i], a);
        double inside_b = xyz_dot(edges[i], b);
        if (inside_a < 0 && inside_b < 0)
            return;
        if (inside_a < 0)
            first = fmax(first, inside_a / (inside_a - inside_b));
        else if (inside_b < 0)
            last = fmin(last, inside_a / (inside_a - inside_b));
    }
    xy size = canvas_size(self->surface);
    if (first < last)
        canvas_line(self->surface, to_pixels(xyz_mix(a, b, first), size), to_pixels(xyz_mix(a, b, last), size), LINE_PX,
                    colour);
}

static void draw_room(const projector *self)
{
    double reach_m = GRID_LINES_A_SIDE * GRID_STEP_M;
    for (int line = -GRID_LINES_A_SIDE; line <= GRID_LINES_A_SIDE; line++) {
        double at_m = line * GRID_STEP_M;
        draw_line(self, (xyz){-reach_m, at_m, -EYE_HEIGHT_M}, (xyz){reach_m, at_m, -EYE_HEIGHT_M}, COLOUR_FAINT);
        draw_line(self, (xyz){at_m, -reach_m, -EYE_HEIGHT_M}, (xyz){at_m, reach_m, -EYE_HEIGHT_M}, COLOUR_FAINT);
    }
    xy corner = {WALL_M, WALL_M};
    for (int wall = 0; wall < 4; wall++, corner = xy_left(corner)) {
        draw_line(self, xyz_at(corner, 0), xyz_at(xy_left(corner), 0), COLOUR_NOTICE);
        draw_line(self, xyz_at(corner, -EYE_HEIGHT_M), xyz_at(corner, WALL_M), COLOUR_GOOD);
        for (int way = -1; way <= 1; way += 2) {
            draw_line(self, xyz_at(corner, way * WALL_M / 4), xyz_at(xy_left(corner), way * WALL_M / 4), COLOUR_GOOD);
            draw_line(self, xyz_at(corner, way * WALL_M / 4), xyz_at(xy_left(corner), -way * WALL_M / 4),
                      COLOUR_ACTIVE);
        }
    }
}

static void draw_ruler(const projector *self, size_t screen)
{
    static const double tick_px = 8, bottom_share = 0.93, label_share = 0.03, number_share = 0.1;
    xy size = canvas_size(self->surface);
    xy middle = {size.x / 2, size.y * bottom_share};
    double half_px = RULER_M / xyz_length(self->screen.across) * size.x / 2;
    canvas_line(self->surface, (xy){middle.x - half_px, middle.y}, (xy){middle.x + half_px, middle.y}, LINE_PX,
                COLOUR_INK);
    for (int side = -1; side <= 1; side += 2)
        canvas_line(self->surface, (xy){middle.x + side * half_px, middle.y - tick_px},
                    (xy){middle.x + side * half_px, middle.y + tick_px}, LINE_PX, COLOUR_INK);
    canvas_text(self->surface, (xy){middle.x, middle.y + tick_px},
                (text_style){size.y * label_share, .align = TEXT_CENTRE}, TR("100 mm"));
    char number[LABEL_SIZE];
    snprintf(number, sizeof number, "%zu", screen + 1);
    canvas_text(self->surface, (xy){middle.x, middle.y - size.y * (number_share + 2 * label_share)},
                (text_style){size.y * number_share, .align = TEXT_CENTRE, .is_bold = true}, number);
}

void pattern_draw(canvas *surface, const screen_layout *layout, size_t screen)
{
    xy size = canvas_size(surface);
    projector self = {surface, screens_place(layout, screen, size.x / size.y)};
    canvas_fill(surface, (canvas_box){-1, -1, size.x + 2, size.y + 2}, 0, COLOUR_PAPER);
    draw_room(&self);
    draw_ruler(&self, screen);
}
