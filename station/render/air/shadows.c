#include "air/shadows.h"

#include <string.h>

/* A map serves to its reach from the eye, and is wider by the way that the eye may go before it is drawn again. */
static const struct {
    double reach_m, slack_m;
} CASCADES[SHADOW_CASCADES] = {{50, 14}, {260, 60}};

static const double HALF_DEPTH_M = 500;
static const double SUN_STEP_RAD = 0.001;
static const double CITY_SETTLING_S = 1.5; /* sectors change often, and seldom in a way that shadows show */
static const float SLOPE_BIAS = 1.5F, CONSTANT_BIAS = 4;

static double half_width_m(size_t cascade)
{
    return CASCADES[cascade].reach_m + CASCADES[cascade].slack_m;
}

void shadows_close(shadows *self)
{
    glDeleteTextures(1, &self->texture);
    glDeleteFramebuffers(1, &self->framebuffer);
    *self = (shadows){0};
}

void shadows_forget(shadows *self)
{
    for (size_t i = 0; i < SHADOW_CASCADES; i++)
        self->cascades[i].is_drawn = false;
}

static void make_maps(shadows *self, int size_px)
{
    shadows_close(self);
    self->size_px = size_px;
    glGenTextures(1, &self->texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW_MAPS);
    glBindTexture(GL_TEXTURE_2D_ARRAY, self->texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT16, size_px, size_px, SHADOW_CASCADES, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_SHORT, NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glActiveTexture(GL_TEXTURE0);
    glGenFramebuffers(1, &self->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

/* Centred on a whole texel, so that a map drawn again has its shadows' edges just where they were. */
static pose pose_from_sun(const view *frame, double texel_m)
{
    xyz light = xyz_scale(frame->towards_sun, -1);
    pose from_sun = pose_make(frame->eye, xy_heading(xy_of(light)), asin(light.z), 0);
    from_sun.at = pose_point(&from_sun, (xyz){0, -remainder(xyz_dot(frame->eye, from_sun.left), texel_m),
                                              -remainder(xyz_dot(frame->eye, from_sun.up), texel_m)});
    return from_sun;
}

/* From points relative to the anchor, to -1..1 across the map and in depth, or with `is_for_lookup` to 0..1. */
static void find_matrix(const pose *from_sun, size_t cascade, xyz anchor, bool is_for_lookup, float matrix[4][4])
{
    double scale = is_for_lookup ? 0.5 : 1;
    const xyz axes[] = {xyz_scale(from_sun->left, -scale / half_width_m(cascade)),
                        xyz_scale(from_sun->up, scale / half_width_m(cascade)),
                        xyz_scale(from_sun->forward, scale / HALF_DEPTH_M)};
    memset(matrix, 0, sizeof(float[4][4]));
    for (size_t row = 0; row < 3; row++) {
        matrix[0][row] = (float)axes[row].x;
        matrix[1][row] = (float)axes[row].y;
        matrix[2][row] = (float)axes[row].z;
        matrix[3][row] = (float)(xyz_dot(axes[row], xyz_sub(anchor, from_sun->at)) + 1 - scale);
    }
    matrix[3][3] = 1;
}

static view view_from_sun(const view *frame, const pose *from_sun, size_t cascade)
{
    view seen_by = *frame;
    seen_by.kind = VIEW_SHADOW;
    seen_by.looks = LOOK_DEPTH;
    seen_by.range_m = fmin(2 * half_width_m(cascade), frame->range_m);
    seen_by.horizon = NULL;
    for (size_t i = 0; i < VIEW_PLANE_COUNT; i++) {
        xyz normal = xyz_scale(i < 2 ? from_sun->left : from_sun->up, i % 2 == 0 ? 1 : -1);
        seen_by.planes[i].normal = normal;
        seen_by.planes[i].offset_m = half_width_m(cascade) - xyz_dot(normal, from_sun->at);
    }
    return seen_by;
}

static void draw_cascade(shadows *self, size_t cascade, const view *frame, shadow_casters *draw, void *context,
                         view_block block)
{
    const pose *from_sun = &self->cascades[cascade].from_sun;
    view seen_by = view_from_sun(frame, from_sun, cascade);
    find_matrix(from_sun, cascade, frame->anchor, false, block.view_projection);

    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, self->texture, 0, (GLint)cascade);
    glViewport(0, 0, self->size_px, self->size_px);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(SLOPE_BIAS, CONSTANT_BIAS);
    draw(context, &seen_by, &block);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

static bool no_longer_covers(const shadow_cascade *self, size_t cascade, const view *frame)
{
    return !self->is_drawn || xyz_length(xyz_sub(frame->eye, self->from_sun.at)) > CASCADES[cascade].slack_m;
}

static bool is_out_of_date(const shadow_cascade *self, const view *frame, unsigned city_version)
{
    return xyz_length(xyz_add(frame->towards_sun, self->from_sun.forward)) > SUN_STEP_RAD ||
           (city_version != self->city_version && fabs(frame->t - self->drawn_t) > CITY_SETTLING_S);
}

void shadows_update(shadows *self, int size_px, const view *frame, unsigned city_version, shadow_casters *draw,
                    void *context, view_block *block)
{
    if (self->size_px != size_px)
        make_maps(self, size_px);
    bool has_drawn = false;
    for (size_t i = 0; i < SHADOW_CASCADES; i++) {
        shadow_cascade *cascade = &self->cascades[i];
        if (no_longer_covers(cascade, i, frame) || (!has_drawn && is_out_of_date(cascade, frame, city_version))) {
            *cascade =
                (shadow_cascade){true, pose_from_sun(frame, 2 * half_width_m(i) / size_px), city_version, frame->t};
            draw_cascade(self, i, frame, draw, context, *block);
            has_drawn = true;
        }
        find_matrix(&cascade->from_sun, i, frame->anchor, true, block->shadows[i]);
    }
    block->shadow_reach = block_vector_of((xyz){CASCADES[0].reach_m, CASCADES[1].reach_m, 1.0 / size_px}, 0);
}
