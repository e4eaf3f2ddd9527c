#include "support/picture/popping.h"

#include "city/scenery.h"

#include <glib.h>

static const double UNLIMITED_RANGE_M = 6000, EYE_HEIGHT_M = 1.2, FASTEST_TURN_RAD_S = 0.5;

typedef struct film {
    const popping_drive *drive;
    ARRAY(city_place) places; /* one a frame */
    picture *references;
} film;

/* Slows for corners, as a driver does. */
static void plan_places(film *self)
{
    const popping_drive *drive = self->drive;
    city *town = studio_city(drive->city_name);
    tour route = tour_make(town, drive->length_m, 1);
    city_close(town);

    double stride_m = drive->speed_m_s * drive->frame_s;
    for (double along_m = 0; along_m < drive->length_m;) {
        city_place place = tour_place(&route, along_m);
        ARRAY_PUSH(&self->places, place);
        double turn_rad = fabs(angle_wrap(tour_place(&route, along_m + stride_m).heading_rad - place.heading_rad));
        along_m += stride_m / fmax(turn_rad / (FASTEST_TURN_RAD_S * drive->frame_s), 1);
    }
    free(route.points);
}

static scene scene_of(const film *self, size_t frame)
{
    city_place place = self->places.items[frame];
    scene shown = studio_scene(xyz_add(place.at, (xyz){0, 0, EYE_HEIGHT_M}), place.heading_rad, 0);
    shown.t = (double)frame * self->drive->frame_s;
    return shown;
}

static renderer *begin_filming(const film *self, renderer_options options)
{
    options.width_px = self->drive->width_px;
    options.height_px = self->drive->height_px;
    options.quality = self->drive->quality;
    options.waits_for_sectors = true;
    renderer *studio = studio_open(self->drive->city_name, options);
    scene first = scene_of(self, 0);
    renderer_wait_until_loaded(studio, &first);
    return studio;
}

static picture take_frame(const film *self, renderer *studio, size_t frame)
{
    scene shown = scene_of(self, frame);
    renderer_draw(studio, &shown);
    return renderer_read_picture(studio);
}

static double largest_step(const film *self, renderer_options options)
{
    renderer *studio = begin_filming(self, options);
    double step = 0;
    double last_difference = 0;
    for (size_t frame = 0; frame < self->places.count; frame++) {
        picture taken = take_frame(self, studio, frame);
        double difference = picture_difference(&taken, &self->references[frame]);
        if (frame > 0)
            step = fmax(step, fabs(difference - last_difference));
        last_difference = difference;
        g_free(taken.rgb);
    }
    renderer_close(studio);
    return step;
}

static size_t count_sectors_crossed(const film *self)
{
    size_t count = 1;
    for (size_t frame = 1; frame < self->places.count; frame++) {
        xyz from = scene_of(self, frame - 1).camera.position;
        xyz to = scene_of(self, frame).camera.position;
        count += scenery_square_of(from.x) != scenery_square_of(to.x) ||
                 scenery_square_of(from.y) != scenery_square_of(to.y);
    }
    return count;
}

popping popping_measure(const popping_drive *drive)
{
    film self = {.drive = drive};
    plan_places(&self);

    self.references = g_new0(picture, self.places.count);
    renderer *studio =
        begin_filming(&self, (renderer_options){.has_full_detail = true, .draw_distance_m = UNLIMITED_RANGE_M});
    for (size_t frame = 0; frame < self.places.count; frame++)
        self.references[frame] = take_frame(&self, studio, frame);
    renderer_close(studio);

    popping found = {.frame_count = self.places.count, .sectors_crossed = count_sectors_crossed(&self)};
    found.faded_step = largest_step(&self, (renderer_options){0});
    found.unfaded_step = largest_step(&self, (renderer_options){.has_no_fades = true});
    for (size_t frame = 0; frame < self.places.count; frame++)
        g_free(self.references[frame].rgb);
    g_free(self.references);
    ARRAY_FREE(&self.places);
    return found;
}
