#include "view/view.h"

#include "base/array.h"
#include "base/log.h"
#include "draw/shader.h"
#include "view/horizon.h"

#include <glib.h>

void view_aim(view *self, const lens *through, int width_px)
{
    static const double CORNERS[VIEW_PLANE_COUNT][2] = {{-1, -1}, {-1, 1}, {1, 1}, {1, -1}};
    self->eye = through->from.at;
    self->focal_px = width_px / (through->right - through->left);
    self->horizon = NULL;
    self->mouths = NULL;
    for (size_t i = 0; i < VIEW_PLANE_COUNT; i++) {
        const double *from = CORNERS[i];
        const double *to = CORNERS[(i + 1) % VIEW_PLANE_COUNT];
        xyz normal = xyz_unit(xyz_cross(lens_ray(through, from[0], from[1]), lens_ray(through, to[0], to[1])));
        self->planes[i].normal = normal;
        self->planes[i].offset_m = -xyz_dot(normal, self->eye);
    }
}

static double inside_plane_m(const view *self, size_t plane, xyz point)
{
    return xyz_dot(self->planes[plane].normal, point) + self->planes[plane].offset_m;
}

bool view_sees(const view *self, xyz centre, double radius_m)
{
    for (size_t i = 0; i < VIEW_PLANE_COUNT; i++)
        if (inside_plane_m(self, i, centre) < -radius_m)
            return false;
    xyz ray = xyz_sub(centre, self->eye);
    if (xyz_dot(ray, ray) > square(self->range_m + radius_m))
        return false;
    xyz reach = {radius_m, radius_m, radius_m};
    return self->horizon == NULL || !horizon_hides(self->horizon, xyz_sub(centre, reach), xyz_add(centre, reach));
}

bool view_frames_box(const view *self, xyz low, xyz high)
{
    for (size_t i = 0; i < VIEW_PLANE_COUNT; i++) {
        xyz normal = self->planes[i].normal;
        xyz innermost = {normal.x > 0 ? high.x : low.x, normal.y > 0 ? high.y : low.y, normal.z > 0 ? high.z : low.z};
        if (inside_plane_m(self, i, innermost) < 0)
            return false;
    }
    return true;
}

bool view_sees_box(const view *self, xyz low, xyz high)
{
    return view_frames_box(self, low, high) && distance_to_box(self->eye, low, high) <= self->range_m &&
           (self->horizon == NULL || !horizon_hides(self->horizon, low, high));
}

bool view_sees_in_tunnel(const view *self, xyz centre, double radius_m)
{
    xyz reach = {radius_m, radius_m, radius_m}, low = xyz_sub(centre, reach), high = xyz_add(centre, reach);
    return view_frames_box(self, low, high) && distance_to_box(self->eye, low, high) <= self->range_m &&
           (self->mouths == NULL || tunnel_mouths_reveal(self->mouths, self->eye, low, high));
}

static GLuint load_variant(const char *name, unsigned looks, error *err)
{
    static const char *const NAMES[] = {"FINE", "LAMPS", "WET", "DEPTH", "FADING"};
    _Static_assert(1 << COUNT_OF(NAMES) == LOOK_VARIANTS, "each look has a name");
    g_autoptr(GString) defines = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (looks >> i & 1U)
            g_string_append_printf(defines, "#define %s\n", NAMES[i]);
    return shader_load(name, defines->str, err);
}

bool view_shader_open(view_shader *self, const char *name, error *err)
{
    *self = (view_shader){.name = name, .programs = {load_variant(name, 0, err)}};
    return self->programs[0] != 0;
}

void view_shader_close(view_shader *self)
{
    for (size_t i = 0; i < LOOK_VARIANTS; i++)
        if (self->programs[i] != 0 && (i == 0 || self->programs[i] != self->programs[0]))
            glDeleteProgram(self->programs[i]);
    *self = (view_shader){0};
}

GLuint view_shader_use(view_shader *self, unsigned looks)
{
    if (self->programs[looks] == 0) {
        error err;
        self->programs[looks] = load_variant(self->name, looks, &err);
        if (self->programs[looks] == 0) {
            /* A plainer picture is better than a drive that ends at dusk. */
            log_notice("%s", err.message);
            self->programs[looks] = self->programs[0];
        }
    }
    glUseProgram(self->programs[looks]);
    return self->programs[looks];
}
