#include "models/glows.h"

#include "shapes/mesh.h"

#define LEAST_HALO_PX 3.5
#define FAINTEST 0.01
#define HALO_LEAD_M 0.35    /* a halo stands this far in front of its lamp, clear of the bodywork */
#define SHADOW_LIFT_M 0.035 /* above the road's paint */
#define SHADOW_SOFTNESS_M 0.3
#define LONGEST_SHADOW 2.5 /* in heights */
#define CONTACT_DARKNESS 0.72
#define CAST_DARKNESS 0.42
#define DROP_DISTANCE_M 1.5 /* where drops are drawn: past the view's near plane, and before all but the cockpit */

/* The numbers are those of glow.frag. */
typedef enum glow_kind {
    GLOW_HALO,
    GLOW_SHADOW,
    GLOW_DROP
} glow_kind;

static sprite *add_facing(sprites *glows, const view *seen_by, xyz towards, double distance_m, double radius_m)
{
    xyz right = xyz_unit(xyz_cross(towards, (xyz){0, 0, 1}));
    xyz centre = xyz_add(xyz_sub(seen_by->eye, seen_by->anchor), xyz_scale(towards, distance_m));
    return sprites_add(glows, centre, xyz_scale(right, radius_m), xyz_scale(xyz_cross(right, towards), radius_m));
}

void glows_add_halo(sprites *glows, const view *seen_by, const halo *glare)
{
    xyz ray = xyz_sub(glare->at, seen_by->eye), towards = xyz_unit(ray);
    double distance_m = xyz_length(ray);
    double head_on = xyz_length(glare->facing) > 0 ? smoothstep(-xyz_dot(towards, glare->facing) * 1.15) : 1;
    double radius_m = hypot(glare->radius_m, LEAST_HALO_PX * distance_m / seen_by->focal_px);
    double strength = glare->strength * head_on * sqrt(glare->radius_m / radius_m);
    if (strength < FAINTEST || distance_m < 2 * HALO_LEAD_M)
        return;
    sprite *glow = add_facing(glows, seen_by, towards, distance_m - HALO_LEAD_M, radius_m);
    colour_to_floats(glare->colour, glow->colour);
    glow->colour[3] = (float)strength;
    glow->detail[0] = GLOW_HALO;
}

static void add_patch(sprites *glows, const view *seen_by, xyz centre, xyz along, xyz aside, double darkness)
{
    double along_m = xyz_length(along) + SHADOW_SOFTNESS_M, aside_m = xyz_length(aside) + SHADOW_SOFTNESS_M;
    sprite *patch = sprites_add(glows, xyz_add(xyz_sub(centre, seen_by->anchor), (xyz){0, 0, SHADOW_LIFT_M}),
                                xyz_scale(xyz_unit(along), along_m), xyz_scale(xyz_unit(aside), aside_m));
    patch->colour[3] = (float)darkness;
    patch->detail[0] = GLOW_SHADOW;
    patch->detail[1] = (float)fmax(along_m / (2 * SHADOW_SOFTNESS_M), 1);
    patch->detail[2] = (float)fmax(aside_m / (2 * SHADOW_SOFTNESS_M), 1);
}

/* The patch that a body casts is its footprint, stretched along whichever of its axes the sun shines down more and
 * sheared along the other. The shader drops it where the body itself stands in shade. */
static void add_cast_patch(sprites *glows, const view *seen_by, const pose *foot, xyz size_m, double darkness)
{
    xyz sun = seen_by->towards_sun;
    double reach = size_m.z / 2 / fmax(sun.z, 1 / LONGEST_SHADOW);
    xy cast = {-xyz_dot(sun, foot->forward) * reach, -xyz_dot(sun, foot->left) * reach};
    xyz along = {size_m.x / 2 + fabs(cast.x) * 0.6, 0, 0},
        aside = {cast.x * 0.4 * copysign(1, cast.y), size_m.y / 2 + fabs(cast.y) * 0.8, 0};
    if (size_m.z > size_m.x) {
        along = xyz_at(xy_add_scaled(cast, xy_unit(cast), size_m.x / 4), 0);
        aside = xyz_at(xy_scale(xy_left(xy_unit(cast)), size_m.y / 4), 0);
    }
    add_patch(glows, seen_by, pose_point(foot, xyz_at(xy_scale(cast, 0.8), 0)), pose_direction(foot, along),
              pose_direction(foot, aside), darkness);
    ARRAY_LAST(&glows->gathered).detail[3] = 1;
}

void glows_add_shadow(sprites *glows, const view *seen_by, const pose *foot, xyz size_m, double strength,
                      double sunshine)
{
    if (strength < FAINTEST)
        return;
    double bulk = fmin(size_m.y, 1);
    add_patch(glows, seen_by, foot->at, xyz_scale(foot->forward, size_m.x / 2),
              xyz_scale(foot->left, size_m.y * bulk / 2), CONTACT_DARKNESS * bulk * strength);
    if (sunshine > 0)
        add_cast_patch(glows, seen_by, foot, size_m, CAST_DARKNESS * sunshine * strength);
}

void glows_add_drop(sprites *glows, const view *seen_by, xyz towards, double radius_rad, double strength)
{
    sprite *drop = add_facing(glows, seen_by, towards, DROP_DISTANCE_M, radius_rad * DROP_DISTANCE_M);
    drop->colour[3] = (float)strength;
    drop->detail[0] = GLOW_DROP;
}
