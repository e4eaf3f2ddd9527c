#include "render/mirrors.h"

#include "view/view_block.h"

#include <cglm/cglm.h>
#include <string.h>

/* In heights of the screen. */
static const double INSET_HEIGHTS[MIRROR_COUNT] = {[MIRROR_LEFT] = 0.17, [MIRROR_REAR] = 0.105, [MIRROR_RIGHT] = 0.17};
static const double INSET_MARGIN = 0.012;
static const double DOOR_INSET_BOTTOM = 0.19; /* above the card with a lesson's next direction */

static const float INSET_RIM = 0.045F; /* in heights of the glass */
static const double MOST_LOOK_WITH_INSETS_RAD = 0.35;
static const double OFF_AXIS_STRETCH = 1.2; /* a screen magnifies what is near its edge */
enum {
    LEAST_IMAGE_PX = 8,
    MOST_IMAGE_PX = 1024
};

bool mirrors_open(mirrors *self, error *err)
{
    glGenVertexArrays(1, &self->no_arrays);
    return view_shader_open(&self->shader, "mirror", err);
}

void mirrors_close(mirrors *self)
{
    for (size_t i = 0; i < MIRROR_COUNT; i++)
        surface_free(&self->each[i].image);
    view_shader_close(&self->shader);
    glDeleteVertexArrays(1, &self->no_arrays);
}

static size_t corners_on_screens(const mirror *glass, const screen_lenses *screens)
{
    size_t count = 0;
    for (size_t corner = 0; corner < 4; corner++) {
        /* A corner in the gap between two screens counts. */
        bool is_past_left_edge = false;
        bool is_short_of_right_edge = false;
        for (size_t i = 0; i < screens->count; i++) {
            xyz at = lens_project(&screens->lenses[i], glass->optics.corners[corner]);
            is_past_left_edge |= at.z > 0 && fabs(at.y) <= 1 && at.x >= -1;
            is_short_of_right_edge |= at.z > 0 && fabs(at.y) <= 1 && at.x <= 1;
        }
        count += is_past_left_edge && is_short_of_right_edge;
    }
    return count;
}

static double aspect_of(const mirror *glass)
{
    return glass->optics.through.right / glass->optics.through.top;
}

static double height_in_place_px(const seat_layout *seat, mirror_place place, const screen_lenses *screens)
{
    double focal_px = screens->height_px / (screens->lenses[0].top - screens->lenses[0].bottom);
    return OFF_AXIS_STRETCH * focal_px * seat->mirrors[place].height_m /
           xyz_length(xyz_sub(seat->mirrors[place].centre, seat->eye));
}

static double nearer_end_x(const mirror *glass, const screen_lenses *ahead)
{
    const lens *centre = &ahead->lenses[ahead->count / 2];
    double left = lens_project(centre, glass->optics.corners[0]).x,
           right = lens_project(centre, glass->optics.corners[1]).x;
    return glass->is_inset ? 0 : fabs(left) < fabs(right) ? left : right;
}

void mirrors_arrange(mirrors *self, const scene *shown, const seat_layout *seat, const screen_lenses *screens,
                     const screen_lenses *ahead, int samples)
{
    pose car = camera_car_pose(shown->car);
    for (mirror_place place = 0; place < MIRROR_COUNT; place++) {
        mirror *glass = &self->each[place];
        glass->optics = camera_mirror(&car, seat, place);
        bool is_out_of_reach = corners_on_screens(glass, ahead) < 4;
        glass->is_inset = is_out_of_reach && fabs(shown->camera.look_rad) < MOST_LOOK_WITH_INSETS_RAD;
        glass->is_shown = glass->is_inset || corners_on_screens(glass, screens) > 0;

        double height_px =
            is_out_of_reach ? INSET_HEIGHTS[place] * screens->height_px : height_in_place_px(seat, place, ahead);
        height_px = clamp(height_px, LEAST_IMAGE_PX, MOST_IMAGE_PX);
        surface_resize(&glass->image, (surface_format){.width = (int)(height_px * aspect_of(glass)),
                                                       .height = (int)height_px,
                                                       .samples = samples,
                                                       .has_depth = true});
    }
    self->inside_x = nearer_end_x(&self->each[MIRROR_REAR], ahead);
}

void mirrors_hide(mirrors *self)
{
    for (size_t i = 0; i < MIRROR_COUNT; i++)
        self->each[i].is_shown = self->each[i].is_inset = false;
    self->inside_x = 0;
}

static void draw_quad(mirrors *self, const view *seen_by, const mirror *glass, vec4 corners[4], float rim, double fade)
{
    GLuint program = view_shader_use(&self->shader, LOOK_FADING);
    glUniform1f(glGetUniformLocation(program, "fade"), (float)fade);
    glUniform4fv(glGetUniformLocation(program, "corners"), 4, corners[0]);
    glUniform2f(glGetUniformLocation(program, "shape"), (float)aspect_of(glass), rim);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, glass->image.texture);
    glBindVertexArray(self->no_arrays);
    view_blend_quads(seen_by, 1, GL_ONE_MINUS_SRC_ALPHA);
}

void mirrors_draw_glass(mirrors *self, const view *seen_by, float view_projection[4][4])
{
    mat4 matrix;
    memcpy(matrix, view_projection, sizeof matrix);
    for (const mirror *glass = self->each; glass < self->each + MIRROR_COUNT; glass++) {
        if (!glass->is_shown)
            continue;
        vec4 corners[4];
        for (size_t i = 0; i < 4; i++) {
            xyz at = xyz_sub(glass->optics.corners[i], seen_by->anchor);
            glm_mat4_mulv(matrix, (vec4){(float)at.x, (float)at.y, (float)at.z, 1}, corners[i]);
        }
        draw_quad(self, seen_by, glass, corners, 0, glass == &self->each[MIRROR_REAR] ? seen_by->mirror_fade : 1);
    }
}

void mirrors_draw_insets(mirrors *self, const view *seen_by, const screen_lenses *screens, size_t screen)
{
    const size_t homes[MIRROR_COUNT] = {0, screens->count / 2, screens->count - 1};
    double screen_aspect = (double)screens->width_px / screens->height_px;
    for (mirror_place place = 0; place < MIRROR_COUNT; place++) {
        const mirror *glass = &self->each[place];
        if (!glass->is_inset || homes[place] != screen)
            continue;
        /* In shares of the screen, from its bottom left. */
        xy size = {INSET_HEIGHTS[place] * aspect_of(glass) / screen_aspect, INSET_HEIGHTS[place]};
        double margin = INSET_MARGIN / screen_aspect;
        xy corner = {mix(margin, 1 - margin - size.x, (double)place / (int)MIRROR_RIGHT),
                     place == MIRROR_REAR ? 1 - INSET_MARGIN - size.y : DOOR_INSET_BOTTOM};
        vec4 corners[4];
        for (size_t i = 0; i < 4; i++) {
            xy at = xy_add(corner, (xy){i & 1 ? size.x : 0, i & 2 ? size.y : 0});
            glm_vec4_copy((vec4){(float)(2 * at.x - 1), (float)(2 * at.y - 1), -1, 1}, corners[i]);
        }
        draw_quad(self, seen_by, glass, corners, INSET_RIM, 1);
    }
}
