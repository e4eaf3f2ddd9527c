#include "support/picture/studio.h"

#include "support/testing.h"

#include <glib.h>

enum {
    WIDTH_PX = 640,
    HEIGHT_PX = 360,
    PLAINLY_APART = 48,
    OWN_COLOUR = 0x2050a0
};

static const double MORNING_HOUR = 10;

renderer *studio_open(const char *city_name, renderer_options options)
{
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    if (options.width_px == 0 && (options.layout == NULL || options.layout->width_px == 0)) {
        options.width_px = WIDTH_PX;
        options.height_px = HEIGHT_PX;
    }
    options.has_no_vsync = true;
    static city *town; /* of the one studio that may be open */
    city_close(town);
    town = city_name != NULL ? studio_city(city_name) : NULL;
    error err;
    renderer *studio = renderer_open(&options, &err);
    assert_that(studio != NULL && renderer_set_city(studio, town, &err), "%s", err.message);
    return studio;
}

scene studio_scene(xyz eye, double heading_rad, double pitch_rad)
{
    return (scene){.camera = {.kind = CAMERA_FREE, .position = eye, .heading_rad = heading_rad, .pitch_rad = pitch_rad},
                   .conditions.hour = MORNING_HOUR};
}

scene studio_seat_scene(const scene_car *car)
{
    return (scene){.camera.kind = CAMERA_SEAT, .conditions.hour = MORNING_HOUR, .car = car};
}

shown_thing studio_thing(uint32_t id, body_model model, uint32_t colour, xyz foot, double heading_rad)
{
    foot.z += body_shape_of(model)->centre_height_m;
    return (shown_thing){.id = id,
                         .name = "",
                         .model = model,
                         .colour = colour,
                         .state = {.position = foot, .heading_rad = heading_rad}};
}

scene_car studio_car(xyz foot, double heading_rad)
{
    return (scene_car){.thing = studio_thing(1, BODY_HATCHBACK, OWN_COLOUR, foot, heading_rad), .is_automatic = true};
}

picture studio_take(renderer *studio, const scene *shown)
{
    renderer_wait_until_loaded(studio, shown);
    renderer_draw(studio, shown);
    error err;
    GLenum fault = glGetError();
    assert_that(fault == GL_NO_ERROR, "OpenGL reports error 0x%x", fault);
    assert_that(renderer_check(studio, &err), "%s", err.message);
    return renderer_read_picture(studio);
}

void studio_save(renderer *studio, const scene *shown, const char *path)
{
    picture taken = studio_take(studio, shown);
    error err;
    bool is_saved = picture_save_png(&taken, path, &err);
    g_free(taken.rgb);
    assert_that(is_saved, "%s", err.message);
}

double picture_difference(const picture *a, const picture *b)
{
    assert_that(a->width == b->width && a->height == b->height, "one picture is %dx%d, and the other %dx%d", a->width,
                a->height, b->width, b->height);
    size_t pixels = (size_t)a->width * (size_t)a->height;
    double different = 0;
    for (size_t i = 0; i < 3 * pixels; i += 3) {
        int apart = 0;
        for (size_t channel = i; channel < i + 3; channel++)
            apart = MAX(apart, abs(a->rgb[channel] - b->rgb[channel]));
        different += MIN(apart, PLAINLY_APART);
    }
    return different / PLAINLY_APART / (double)pixels;
}
