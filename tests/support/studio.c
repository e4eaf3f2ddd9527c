#include "support/studio.h"

#include "city/lookup.h"
#include "city/route.h"
#include "import/resolve.h"
#include "support/testing.h"

#include <glib.h>

enum {
    WIDTH_PX = 640,
    HEIGHT_PX = 360,
    OWN_COLOUR = 0x2050a0
};

static const double MORNING_HOUR = 10, WHEELBASE_M = 4, START_REACH_M = 2000;

static char *resolve(const char *city_name)
{
    error err;
    char *path = city_resolve(city_name, &err);
    assert_that(path != NULL, "%s", err.message);
    return path;
}

renderer *studio_open(const char *city_name, renderer_options options)
{
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    if (options.width_px == 0 && (options.layout == NULL || options.layout->width_px == 0)) {
        options.width_px = WIDTH_PX;
        options.height_px = HEIGHT_PX;
    }
    options.has_no_vsync = true;
    g_autofree char *path = city_name != NULL ? resolve(city_name) : NULL;
    error err;
    renderer *studio = renderer_open(&options, &err);
    assert_that(studio != NULL && renderer_set_city(studio, path, &err), "%s", err.message);
    return studio;
}

city *studio_city(const char *city_name)
{
    g_autofree char *path = resolve(city_name);
    error err;
    city *town = city_open(path, &err);
    assert_that(town != NULL, "%s", err.message);
    return town;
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

double picture_difference(const picture *a, const picture *b, int tolerance)
{
    assert_that(a->width == b->width && a->height == b->height, "one picture is %dx%d, and the other %dx%d", a->width,
                a->height, b->width, b->height);
    size_t pixels = (size_t)a->width * (size_t)a->height;
    size_t different = 0;
    for (size_t i = 0; i < 3 * pixels; i += 3)
        different += abs(a->rgb[i] - b->rgb[i]) > tolerance || abs(a->rgb[i + 1] - b->rgb[i + 1]) > tolerance ||
                     abs(a->rgb[i + 2] - b->rgb[i + 2]) > tolerance;
    return (double)different / (double)pixels;
}

tour tour_make(const city *town, double length_m, uint64_t seed)
{
    city_place start = city_start_place(town, 0);
    lane_query query = {start.at, xy_from_heading(start.heading_rad), START_REACH_M, LANE_CORE, true};
    uint32_t lane = city_nearest_lane(town, &query).lane;
    assert_that(lane != CITY_NONE, "the city has no lane to tour");

    random_source random = {seed};
    ARRAY(city_point) points = {0};
    for (double covered_m = 0; covered_m < length_m + 2 * WHEELBASE_M;) {
        city_line line = city_line_of(town, town->lanes[lane].line);
        for (uint32_t i = points.count == 0 ? 0 : 1; i < line.count; i++)
            ARRAY_PUSH(&points, line.points[i]);
        covered_m += line_length_m(line);
        lane = city_random_successor(town, lane, &random);
    }
    line_measure(points.items, (uint32_t)points.count);
    return (tour){points.items, (uint32_t)points.count};
}

city_place tour_place(const tour *self, double along_m)
{
    city_line line = {self->points, self->count};
    xyz back = line_pose_at(line, along_m).at;
    xyz front = line_pose_at(line, along_m + WHEELBASE_M).at;
    return (city_place){xyz_mix(back, front, 0.5), xy_heading(xy_of(xyz_sub(front, back)))};
}
