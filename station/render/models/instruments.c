#include "models/instruments.h"

#include "artwork/dials.h"
#include "models/texture.h"
#include "motion/controls.h"
#include "scene/rhythms.h"
#include "shapes/mesh.h"

#include <string.h>

#define FLAT_WIDTH_SHARE 0.5 /* of the viewport's height */
#define NIGHT_DIMMING 0.3
#define FIGURE_ADVANCE 0.7 /* of a figure's cell */
#define MOST_SHOWN_SPEED 999

enum {
    MIDDLE_X_PX = DIALS_WIDTH_PX / 2,
    ARROW_OFFSET_PX = 112,
    ARROW_Y_PX = 46,
    SPEED_Y_PX = 148,
    SPEED_SIZE_PX = 104,
    GEAR_Y_PX = 284,
    NEEDLE_HUB_X_PX = (2 * DIAL_LAMP_COUNT + 1) * DIAL_CELL_PX / 2
};

/* Lays pieces of the picture on a face, whose pixels run `right` and `down` from `corner`. */
typedef struct fitter {
    sprites *pieces;
    xyz corner, right, down;
    float brightness;
} fitter;

typedef struct piece {
    xy from_px, half_size_px; /* its middle in the picture */
    xy to_px;                 /* its middle on the face */
    xy axis;                  /* where its own x points on the face, and how much it is enlarged */
} piece;

bool instruments_open(instruments *self, error *err)
{
    return sprites_open(&self->pieces, "instruments", err) && instruments_set_units(self, false, err);
}

bool instruments_set_units(instruments *self, bool uses_mph, error *err)
{
    if (self->texture != 0 && uses_mph == self->uses_mph)
        return true;
    cairo_t *art = dials_paint(uses_mph, err);
    if (art == NULL)
        return false;
    glDeleteTextures(1, &self->texture);
    self->texture = texture_create(art);
    self->uses_mph = uses_mph;
    artwork_free(art);
    return true;
}

void instruments_close(instruments *self)
{
    sprites_close(&self->pieces);
    glDeleteTextures(1, &self->texture);
}

static xyz on_face(const fitter *self, xy way_px)
{
    return xyz_add(xyz_scale(self->right, way_px.x), xyz_scale(self->down, way_px.y));
}

static void fit(const fitter *self, piece laid)
{
    sprite *added = sprites_add(self->pieces, xyz_add(self->corner, on_face(self, laid.to_px)),
                                on_face(self, xy_scale(laid.axis, laid.half_size_px.x)),
                                on_face(self, xy_scale(xy_left(laid.axis), -laid.half_size_px.y)));
    added->colour[0] = added->colour[1] = added->colour[2] = self->brightness;
    added->detail[0] = (float)(laid.from_px.x / DIALS_WIDTH_PX);
    added->detail[1] = (float)(laid.from_px.y / DIALS_HEIGHT_PX);
    added->detail[2] = (float)(laid.half_size_px.x / DIALS_WIDTH_PX);
    added->detail[3] = (float)(-laid.half_size_px.y / DIALS_HEIGHT_PX);
}

static void fit_cell(const fitter *self, int row_y_px, size_t cell, xy to_px, double size_px)
{
    const double half_px = DIAL_CELL_PX / 2.0;
    fit(self, (piece){{(double)cell * DIAL_CELL_PX + half_px, row_y_px + half_px},
                      {half_px - 1, half_px - 1},
                      to_px,
                      {size_px / DIAL_CELL_PX, 0}});
}

static void fit_figures(const fitter *self, const char *figures, xy middle_px, double size_px)
{
    size_t count = strlen(figures);
    for (size_t i = 0; i < count; i++) {
        double x_px = middle_px.x + ((double)i - (double)(count - 1) / 2) * size_px * FIGURE_ADVANCE;
        fit_cell(self, DIAL_FIGURES_Y_PX, strcspn(DIAL_FIGURES, (char[]){figures[i], '\0'}), (xy){x_px, middle_px.y},
                 size_px);
    }
}

static void fit_needle(const fitter *self, int dial_x_px, double share_of_scale)
{
    const xy half_size_px = {DIAL_RADIUS_PX * 0.56, DIAL_CELL_PX * 0.45};
    const double hub_to_middle_px = half_size_px.x - half_size_px.y;
    xy out = xy_from_heading(DIAL_SWEEP_RAD * (clamp(share_of_scale, 0, 1) - 0.5) - M_PI / 2);
    fit(self, (piece){{NEEDLE_HUB_X_PX + hub_to_middle_px, DIAL_LAMPS_Y_PX + DIAL_CELL_PX / 2.0},
                      half_size_px,
                      xy_add_scaled((xy){dial_x_px, DIAL_Y_PX}, out, hub_to_middle_px),
                      out});
}

static void fit_gear(const fitter *self, const scene_car *car)
{
    char figures[sizeof "D99"];
    if (car->gear > GEAR_NEUTRAL)
        g_snprintf(figures, sizeof figures, "%s%d", car->is_automatic ? "D" : "", car->gear);
    else
        g_strlcpy(figures, car->gear == GEAR_NEUTRAL ? "N" : "R", sizeof figures);
    fit_figures(self, figures, (xy){MIDDLE_X_PX, GEAR_Y_PX}, DIAL_CELL_PX);
}

static void fit_lamps(const fitter *self, const scene_car *car, double t)
{
    unsigned lamps = car->thing.state.lamps;
    const struct {
        bool is_on;
        xy at_px;
    } shown[DIAL_LAMP_COUNT] = {
        [DIAL_LAMP_LEFT] = {(lamps & LAMP_LEFT) != 0 && indicator_is_lit(t),
                            {MIDDLE_X_PX - ARROW_OFFSET_PX, ARROW_Y_PX}},
        [DIAL_LAMP_RIGHT] = {(lamps & LAMP_RIGHT) != 0 && indicator_is_lit(t),
                             {MIDDLE_X_PX + ARROW_OFFSET_PX, ARROW_Y_PX}},
        [DIAL_LAMP_HEADLAMPS] = {(lamps & LAMP_HEAD) != 0, {MIDDLE_X_PX, ARROW_Y_PX}},
        [DIAL_LAMP_HANDBRAKE] = {car->has_handbrake_on, {MIDDLE_X_PX - 1.3 * DIAL_CELL_PX, GEAR_Y_PX}},
        [DIAL_LAMP_BATTERY] = {car->is_stalled, {MIDDLE_X_PX + 1.3 * DIAL_CELL_PX, GEAR_Y_PX}},
    };
    for (dial_lamp which = 0; which < DIAL_LAMP_COUNT; which++)
        if (shown[which].is_on)
            fit_cell(self, DIAL_LAMPS_Y_PX, which, shown[which].at_px,
                     DIAL_CELL_PX * (which <= DIAL_LAMP_RIGHT ? 1.2 : 0.95));
}

/* `face` comes with `right` and `down` each as long as half of it is wide. */
static void lay_out(instruments *self, const scene_car *car, double t, fitter face, xyz middle)
{
    const xy half_face_px = {DIALS_WIDTH_PX / 2.0, DIALS_FACE_HEIGHT_PX / 2.0};
    face.pieces = &self->pieces;
    face.right = xyz_scale(face.right, 1 / half_face_px.x);
    face.down = xyz_scale(face.down, 1 / half_face_px.x);
    face.corner = xyz_sub(middle, on_face(&face, half_face_px));
    fit(&face, (piece){half_face_px, half_face_px, half_face_px, {1, 0}});

    double speed = fmin(fabs(car->speed_m_s) * (self->uses_mph ? MPH_PER_M_S : KMH_PER_M_S), MOST_SHOWN_SPEED);
    char figures[sizeof "999"];
    g_snprintf(figures, sizeof figures, "%ld", lround(speed));
    fit_figures(&face, figures, (xy){MIDDLE_X_PX, SPEED_Y_PX}, SPEED_SIZE_PX);
    fit_needle(&face, SPEED_DIAL_X_PX, speed / dial_top_speed(self->uses_mph));
    fit_needle(&face, REV_DIAL_X_PX, car->engine_rpm / DIAL_TOP_RPM);
    fit_gear(&face, car);
    fit_lamps(&face, car, t);
    texture_bind(0, GL_TEXTURE_2D, self->texture);
}

static void draw_pieces(instruments *self, bool is_flat, draw_counts *counts)
{
    glUniform1i(glGetUniformLocation(view_shader_use(&self->pieces.shader, 0), "is_flat"), is_flat);
    sprites_draw(&self->pieces, 0, counts);
}

void instruments_draw(instruments *self, const scene_car *car, const view *seen_by, const pose *panel)
{
    if (!view_sees(seen_by, panel->at, xyz_length(panel->left)))
        return;
    fitter face = {.right = xyz_scale(panel->left, -1),
                   .down = xyz_scale(panel->up, -1),
                   .brightness = (float)(1 - NIGHT_DIMMING * seen_by->darkness)};
    lay_out(self, car, seen_by->t, face, xyz_sub(panel->at, seen_by->anchor));
    draw_pieces(self, false, seen_by->counts);
}

void instruments_draw_flat(instruments *self, const scene_car *car, double t, int width_px, int height_px)
{
    const double margin = 0.03;
    xy half_width = {FLAT_WIDTH_SHARE * height_px / width_px, FLAT_WIDTH_SHARE}; /* in each axis of clip space */
    xyz middle = {1 - margin - half_width.x, margin - 1 + half_width.y * DIALS_FACE_HEIGHT_PX / DIALS_WIDTH_PX, 0};
    lay_out(self, car, t, (fitter){.right = {half_width.x, 0, 0}, .down = {0, -half_width.y, 0}, .brightness = 1},
            middle);
    GLboolean tests_depth = glIsEnabled(GL_DEPTH_TEST);
    glDisable(GL_DEPTH_TEST);
    draw_pieces(self, true, &(draw_counts){0});
    if (tests_depth)
        glEnable(GL_DEPTH_TEST);
}
