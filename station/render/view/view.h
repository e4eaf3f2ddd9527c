/* One view of one frame, a screen or a mirror: what everything that draws in three dimensions goes by.
 *
 * While a view is drawn, its framebuffer, its viewport and the uniform block of assets/shaders/view.glsl are bound.
 * Depth testing and writing are on, back faces are culled (fronts are anticlockwise) and blending is off: whoever
 * changes one of these puts it back. Texture units 0 to 3 are free for any use. */
#pragma once

#include "base/error.h"
#include "view/lens.h"
#include "view/tunnels.h"

#include <epoxy/gl.h>

typedef enum quality {
    QUALITY_AUTOMATIC,
    QUALITY_LOW,
    QUALITY_MEDIUM,
    QUALITY_HIGH,
} quality;

typedef enum view_kind {
    VIEW_SCREEN,
    VIEW_DOOR_MIRROR, /* sees the flank of the driver's own car */
    VIEW_REAR_MIRROR,
    VIEW_SHADOW, /* from the sun, into a depth buffer: draw only still things that cast a shadow, such as trees */
} view_kind;

/* Each is #defined in a shader's variant, under its name without LOOK_. */
typedef enum look {
    LOOK_FINE = 1 << 0,   /* above low quality: there is time to light each pixel, and there are shadows */
    LOOK_LAMPS = 1 << 1,  /* dark enough for street lamps and headlamps to light things */
    LOOK_WET = 1 << 2,    /* there is rain or fog; sun_light.w says how wet things are */
    LOOK_DEPTH = 1 << 3,  /* VIEW_SHADOW: the colour is not kept */
    LOOK_FADING = 1 << 4, /* add it to a view's looks for a draw whose fragments call fade_apply */
    LOOK_VARIANTS = 1 << 5,
} look;

typedef struct draw_counts {
    size_t triangles, draw_calls;
} draw_counts;

enum {
    VIEW_PLANE_COUNT = 4
};

typedef struct view {
    view_kind kind;
    quality quality;
    unsigned looks;
    double t;            /* the scene's */
    xyz eye;             /* in the world */
    xyz anchor;          /* a point in whole metres near the eye: shaders place things relative to it */
    double range_m;      /* the haze hides all that is farther */
    double focal_px;     /* something 1 m wide at 1 m covers this many pixels */
    double tolerance_px; /* the error that a level of detail may have; 0 asks for full detail and everything in range */
    bool has_no_fades;   /* change levels and appear at once, which only a test of popping wants */
    bool is_underground; /* the eye is lower than any ground, so what lies behind a crack is earth, not sky */
    double darkness;     /* 0 by day to 1 at night: street lamps glow by this much */
    xyz towards_sun;     /* unit */
    double sunshine;     /* 0 with no direct sun to 1: how dark a shadow is */
    double mirror_fade;  /* the share of the inside mirror's pixels that are drawn */
    draw_counts *counts; /* add what you draw */

    struct {
        xyz normal; /* inwards */
        double offset_m;
    } planes[VIEW_PLANE_COUNT];
    const struct horizon *horizon; /* what buildings hide; may be NULL */
    const tunnel_mouths *mouths;   /* those in sight; NULL where the eye may be in a tunnel itself */
} view;

/* Sets the eye, the focal length and the planes, and leaves no horizon or mouths. */
void view_aim(view *self, const lens *through, int width_px);

/* False when the ball is out of range, outside the frustum or behind buildings. */
bool view_sees(const view *self, xyz centre, double radius_m);

/* The same for an upright box. */
bool view_sees_box(const view *self, xyz low, xyz high);

/* For a ball in a tunnel, which buildings do not hide. */
bool view_sees_in_tunnel(const view *self, xyz centre, double radius_m);

/* The frustum's test alone. */
bool view_frames_box(const view *self, xyz low, xyz high);

static inline double distance_to_box(xyz point, xyz low, xyz high)
{
    xyz nearest = {clamp(point.x, low.x, high.x), clamp(point.y, low.y, high.y), clamp(point.z, low.z, high.z)};
    return xyz_length(xyz_sub(point, nearest));
}

static inline void view_count_draw(const view *self, size_t triangles)
{
    self->counts->triangles += triangles;
    self->counts->draw_calls++;
}

/* A shader that includes view.glsl, in each variant that comes to be needed. */
typedef struct view_shader {
    const char *name;
    GLuint programs[LOOK_VARIANTS];
} view_shader;

/* Compiles one variant, to find a missing or broken file at the start. `name` must last. */
bool view_shader_open(view_shader *self, const char *name, error *err);
void view_shader_close(view_shader *self);

/* Makes the variant current, compiling it if need be, and returns it. Pass a view's `looks`. */
GLuint view_shader_use(view_shader *self, unsigned looks);

/* Light that falls on the ground and on whatever stands there, for the renderer to add up after dark. */
typedef struct light_pool {
    xyz source;
    xy beam;        /* the unit direction of a pair of headlamps; zero for a lamp that shines all round */
    double reach_m; /* about 20 for a street lamp and 40 for headlamps */
    float colour[3];
} light_pool;

typedef enum mirror_place {
    MIRROR_LEFT,
    MIRROR_REAR,
    MIRROR_RIGHT,
    MIRROR_COUNT
} mirror_place;

/* The driver's place in a car: x forward, y left and z up from the centre of gravity. The renderer draws each glass, as
 * an upright rectangle that faces the eye squarely; its housing belongs to the cockpit. */
typedef struct seat_layout {
    xyz eye;
    struct {
        xyz centre;
        double width_m, height_m;
    } mirrors[MIRROR_COUNT];
} seat_layout;
