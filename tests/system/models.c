/* What a driver must be able to read from road users, signs, signals and instruments, found in real frames. */
#include "artwork/signs.h"
#include "city/signals.h"
#include "support/driving/sketch.h"
#include "support/picture/studio.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

enum {
    WIDTH_PX = 480,
    HEIGHT_PX = 270,
    PLAIN_CHANGE = 40 /* in a channel */
};

static const unsigned LIMITS[] = {20, 30, 50, 60, 80, 90};

/* Where one picture is plainly brighter than another, and by what colour. */
typedef struct brightening {
    int count;
    xy middle;
    xyz colour;
} brightening;

static xyz colour_at(const picture *frame, int x, int y)
{
    const uint8_t *rgb = picture_pixel(frame, x, y);
    return (xyz){rgb[0], rgb[1], rgb[2]};
}

/* Frees `after`. */
static brightening compare(const picture *before, picture after)
{
    brightening found = {0};
    for (int y = 0; y < after.height; y++)
        for (int x = 0; x < after.width; x++) {
            xyz gain = xyz_sub(colour_at(&after, x, y), colour_at(before, x, y));
            if (fmax(gain.x, fmax(gain.y, gain.z)) < PLAIN_CHANGE)
                continue;
            found.count++;
            found.middle = xy_add(found.middle, (xy){x + 0.5, y + 0.5});
            found.colour = xyz_add(found.colour, gain);
        }
    g_free(after.rgb);
    found.middle = xy_scale(found.middle, 1 / fmax(found.count, 1));
    return found;
}

static renderer *open_studio(const char *map, renderer_options options)
{
    options.width_px = WIDTH_PX;
    options.height_px = HEIGHT_PX;
    options.quality = options.quality != QUALITY_AUTOMATIC ? options.quality : QUALITY_LOW;
    options.has_no_mirrors = true;
    return studio_open(map, options);
}

/* A street that runs east through a signalled crossroads, with a new limit every 100 m after it. West of Greenwich,
 * limits are in mph. */
static const char *draw_map(lat_lon origin, const char *name)
{
    const char *unit = origin.longitude_deg < 0 ? " mph" : "";
    const char *plain = text_of("highway=secondary&lit=no&maxspeed=40%s", unit);
    sketch map = sketch_begin(origin);
    sketch_node(&map, "0,0", "highway=traffic_signals");
    sketch_way(&map, "0,-100 0,0 0,100", plain);
    sketch_way(&map, "-100,0 0,0 100,0", plain);
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++)
        sketch_way(&map, text_of("%zu00,0 %zu00,0", i + 1, i + 2),
                   text_of("highway=secondary&lit=no&maxspeed=%u%s", LIMITS[i], unit));
    return scratch_file(name, sketch_to_xml(&map));
}

/* One that faces west, with its position in the world. */
static scenery_fixture find_fixture(const city *town, fixture_kind kind, unsigned value)
{
    error err;
    scenery_index index;
    scenery_fixture found = {.kind = FIXTURE_KIND_COUNT};
    assert_true(scenery_load_index(town, &index, &err));
    for (uint32_t sector = 0; sector < index.sectors.count; sector++) {
        scenery_contents contents;
        assert_true(scenery_load_contents(town, sector, &contents, &err));
        for (size_t i = 0; i < contents.fixtures.count; i++) {
            const scenery_fixture *next = &contents.fixtures.items[i];
            if (next->kind != kind || next->value != value || cosf(next->heading_rad) > -0.9F)
                continue;
            found = *next;
            found.position[0] += (float)scenery_sector_origin(&index.sectors.items[sector]).x;
            found.position[1] += (float)scenery_sector_origin(&index.sectors.items[sector]).y;
        }
        scenery_contents_free(&contents);
    }
    scenery_index_free(&index);
    assert_that(found.kind == kind, "no fixture of kind %d and value %u", kind, value);
    return found;
}

static scene looking_east_at(const scenery_fixture *seen, double distance_m, double height_m)
{
    return studio_scene((xyz){seen->position[0] - distance_m, seen->position[1], seen->position[2] + height_m}, 0, 0);
}

TEST(every_vehicle_shows_its_brakes_indicators_and_lamps_where_they_belong)
{
    renderer *studio = open_studio(NULL, (renderer_options){0});
    for (body_model body = 0; body <= BODY_BUS; body++)
        for (int is_oncoming = 0; is_oncoming <= 1; is_oncoming++) {
            shown_thing car =
                studio_thing(1, body, 0x303840, (xyz){body == BODY_BUS ? 13 : 8, 0, 0}, is_oncoming * M_PI);
            scene shown = studio_scene((xyz){0, 0, 1.2}, 0, 0);
            shown.things = &car;
            shown.thing_count = 1;
            picture dark = studio_take(studio, &shown);

            car.state.lamps = is_oncoming ? LAMP_HEAD : LAMP_BRAKE;
            brightening both = compare(&dark, studio_take(studio, &shown));
            assert_between(both.count, 30, 2000);
            assert_near(both.middle.x, WIDTH_PX / 2.0, 3);
            assert_that(is_oncoming == (both.colour.y > 0.7 * both.colour.x), "white in front, and red behind");

            car.state.lamps = LAMP_LEFT;
            int flashes = 0;
            for (int step = 0; step < 4; step++) {
                shown.t += 0.18;
                brightening amber = compare(&dark, studio_take(studio, &shown));
                flashes += amber.count > 0;
                if (amber.count > 0)
                    assert_between((amber.middle.x - WIDTH_PX / 2.0) * (is_oncoming ? 1 : -1), 20, 80);
            }
            assert_between(flashes, 1, 3);
            g_free(dark.rgb);
        }
    renderer_close(studio);
}

/* How well the middle of a frame matches a face that is `size_px` across: a correlation of green, within the ring. */
static double likeness(const picture *frame, cairo_t *face, double size_px)
{
    cairo_t *expected = artwork_create(frame->width, frame->height);
    cairo_translate(expected, (frame->width - size_px) / 2, (frame->height - size_px) / 2);
    cairo_scale(expected, size_px / SIGN_FACE_PX, size_px / SIGN_FACE_PX);
    cairo_set_source_surface(expected, cairo_get_target(face), 0, 0);
    cairo_paint(expected);
    const uint32_t *pixels = artwork_pixels(expected);
    double count = 0, product = 0;
    xy sum = {0}, squares = {0};
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++) {
            if (hypot(x + 0.5 - frame->width / 2.0, y + 0.5 - frame->height / 2.0) > size_px * 0.27)
                continue;
            xy pair = {picture_pixel(frame, x, y)[1], pixels[y * frame->width + x] >> 8 & 0xff};
            count++;
            sum = xy_add(sum, pair);
            squares = xy_add(squares, (xy){square(pair.x), square(pair.y)});
            product += pair.x * pair.y;
        }
    artwork_free(expected);
    return (count * product - sum.x * sum.y) /
           sqrt((count * squares.x - square(sum.x)) * (count * squares.y - square(sum.y)));
}

static void assert_reads_as(const picture *frame, const sign_writer *writer, unsigned limit, double size_px)
{
    double right = 0, best_wrong = 0;
    for (unsigned guess = 10; guess <= 90; guess += 10) {
        cairo_t *face = sign_writer_paint(writer, SIGN_SPEED_LIMIT, guess);
        double *score = guess == limit ? &right : &best_wrong;
        *score = fmax(*score, likeness(frame, face, size_px));
        artwork_free(face);
    }
    assert_that(right > 0.9 && right > best_wrong + 0.02, "%u matches by %.3f, and another by %.3f", limit, right,
                best_wrong);
}

/* The pixels are those of a 1280 by 720 screen that spans 62 degrees. */
TEST(speed_limits_can_be_told_apart_at_40_m_by_day_and_by_night)
{
    const double focal_px = 640 / tan(radians(31)), distance_m = 40, face_m = 1.1, face_height_m = 2.6;
    const char *map = draw_map(IN_GERMANY, "limits.osm");
    city *town = studio_city(map);
    renderer *studio = open_studio(map, (renderer_options){.fov_deg = 2 * degrees(atan(WIDTH_PX / 2.0 / focal_px))});
    sign_writer writer;
    error err;
    assert_true(sign_writer_open(&writer, &err));
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        scenery_fixture sign = find_fixture(town, FIXTURE_SIGN, LIMITS[i]);
        scene shown = looking_east_at(&sign, distance_m, face_height_m);
        shown.conditions.hour = i % 2 == 0 ? 12 : 0;
        picture frame = studio_take(studio, &shown);
        assert_reads_as(&frame, &writer, LIMITS[i], face_m * focal_px / distance_m);
        g_free(frame.rgb);
    }
    sign_writer_close(&writer);
    renderer_close(studio);
    city_close(town);
}

static double fixed_world_t(const void *context, xy place)
{
    (void)place;
    return *(const double *)context;
}

TEST(a_signal_lights_red_above_amber_above_green_by_the_worlds_time)
{
    static const bool lit[][3] = {[SIGNAL_RED] = {true, false, false},
                                  [SIGNAL_RED_AMBER] = {true, true, false},
                                  [SIGNAL_GREEN] = {false, false, true},
                                  [SIGNAL_AMBER] = {false, true, false}};
    const double distance_m = 3, lens_gap_px = 0.34 * (WIDTH_PX / 2.0) / distance_m;
    const char *map = draw_map(IN_ENGLAND, "signals.osm");
    city *town = studio_city(map);
    renderer *studio = open_studio(map, (renderer_options){.fov_deg = 90});
    scenery_fixture head = find_fixture(town, FIXTURE_SIGNAL, 0);
    double world_t = 0;
    scene shown = looking_east_at(&head, distance_m, 2.85);
    shown.world_t_at = fixed_world_t;
    shown.world_t_context = &world_t;
    unsigned aspects_seen = 0;
    for (int step = 0; step < 4; step++) {
        signal_state signal = city_signal_at(town, town->lanes[head.movement].signal_group, world_t);
        picture frame = studio_take(studio, &shown);
        for (int bulb = 0; bulb < 3; bulb++) {
            xyz colour = colour_at(&frame, WIDTH_PX / 2, HEIGHT_PX / 2 + (int)lround((bulb - 1) * lens_gap_px));
            assert_that(lit[signal.aspect][bulb] == ((bulb == 2 ? colour.y : colour.x) > 200), "aspect %d, bulb %d",
                        signal.aspect, bulb);
        }
        g_free(frame.rgb);
        aspects_seen |= 1U << signal.aspect;
        world_t += signal.remaining_s + 0.1;
    }
    assert_int_equal(town->style, STYLE_BRITISH);
    assert_int_equal(aspects_seen, 0xf);
    renderer_close(studio);
    city_close(town);
}

/* Where the speedometer's needle has got to. */
static brightening needle_at(renderer *studio, scene_car *car, double speed_m_s)
{
    scene shown = studio_seat_scene(car);
    car->speed_m_s = 0;
    picture still = studio_take(studio, &shown);
    car->speed_m_s = speed_m_s;
    picture moving = studio_take(studio, &shown);
    for (int y = 0; y < HEIGHT_PX; y++) /* leaves out the figures in the middle */
        memset(&moving.rgb[(size_t)y * WIDTH_PX * 3], 0, (size_t)(WIDTH_PX * 0.57) * 3);
    brightening needle = compare(&still, moving);
    g_free(still.rgb);
    assert_between(needle.count, 8, 100);
    return needle;
}

/* A sum over the large figures in the middle of the panel, weighted so that no two numbers are likely to match. */
static double brightness_of_figures(const picture *frame)
{
    double sum = 0;
    for (int y = 220; y < 232; y++)
        for (int x = 0; x < 24; x++)
            sum += colour_at(frame, WIDTH_PX / 2 - 12 + x, y).y * x;
    return sum;
}

TEST(the_speedometer_reads_in_the_countrys_units_and_the_driver_sits_on_its_side)
{
    static const struct {
        lat_lon place;
        double half_scale_m_s, sixty_m_s; /* 100 and 60 km/h, or 60 mph */
        double passenger_side;            /* 1 for the right of the picture */
    } countries[] = {{{51.0, 10.0}, 27.78, 16.67, 1}, {{52.5, -1.5}, 26.82, 26.82, -1}};
    double sixties[COUNT_OF(countries)];
    for (size_t i = 0; i < COUNT_OF(countries); i++) {
        renderer *studio =
            open_studio(draw_map(countries[i].place, text_of("units-%zu.osm", i)), (renderer_options){.fov_deg = 66});
        scene_car car = studio_car((xyz){-200, 0, 0}, 0);
        car.thing.colour = 0x000040;
        xy quarter = needle_at(studio, &car, countries[i].half_scale_m_s * 0.5).middle;
        xy half = needle_at(studio, &car, countries[i].half_scale_m_s).middle;
        xy three_quarters = needle_at(studio, &car, -countries[i].half_scale_m_s * 1.5).middle;
        assert_between(three_quarters.x - quarter.x, 12, 40);
        assert_near(half.x, (quarter.x + three_quarters.x) / 2, 1.5);
        assert_near(quarter.y, three_quarters.y, 2); /* less of it shows over a figure */
        ;

        scene shown = studio_seat_scene(&car);
        car.speed_m_s = countries[i].sixty_m_s;
        picture blue = studio_take(studio, &shown);
        sixties[i] = brightness_of_figures(&blue);
        car.thing.colour = 0xff0000;
        brightening bonnet = compare(&blue, studio_take(studio, &shown));
        assert_between((bonnet.middle.x - WIDTH_PX / 2.0) * countries[i].passenger_side, 20, WIDTH_PX / 2.0);
        g_free(blue.rgb);
        renderer_close(studio);
    }
    assert_between(sixties[0], 150000, INFINITY);
    assert_near(sixties[1], sixties[0], sixties[0] * 0.005);
}

enum {
    RETREAT_FRAMES = 36
};

/* A car moves off from 11 m to 26 m, within which it changes level in a frame of this size. */
static void film_retreat(renderer_options options, picture frames[RETREAT_FRAMES])
{
    renderer *studio = open_studio(NULL, options);
    for (int i = 0; i < RETREAT_FRAMES; i++) {
        shown_thing car = studio_thing(1, BODY_SALOON, 0xd0d0d0, (xyz){11 * pow(1.025, i), 0, 0}, 1.1);
        scene shown = studio_scene((xyz){0, 0, 1.2}, 0, 0);
        shown.things = &car;
        shown.thing_count = 1;
        frames[i] = studio_take(studio, &shown);
    }
    renderer_close(studio);
}

static int largest_pop_px(renderer_options options, const picture full_detail[RETREAT_FRAMES])
{
    picture frames[RETREAT_FRAMES];
    film_retreat(options, frames);
    int largest = 0, before = 0;
    for (int i = 0; i < RETREAT_FRAMES; i++) {
        int wrong = compare(&full_detail[i], frames[i]).count;
        largest = i > 0 ? MAX(largest, abs(wrong - before)) : 0;
        before = wrong;
    }
    return largest;
}

TEST(a_car_changes_level_without_popping_and_pops_when_fades_are_off)
{
    picture full_detail[RETREAT_FRAMES];
    film_retreat((renderer_options){.has_full_detail = true}, full_detail);
    int faded_px = largest_pop_px((renderer_options){0}, full_detail);
    int abrupt_px = largest_pop_px((renderer_options){.has_no_fades = true}, full_detail);
    print_message("largest step: %d px with fades, %d px without\n", faded_px, abrupt_px);
    assert_between(faded_px, 0, 0.002 * WIDTH_PX * HEIGHT_PX);
    assert_between(abrupt_px, 3 * faded_px + 1, INFINITY);
    for (int i = 0; i < RETREAT_FRAMES; i++)
        g_free(full_detail[i].rgb);
}

/* Stopped at the line, the head by the kerb is just where the inside mirror hangs. */
TEST(a_signal_can_be_read_from_the_seat_wherever_the_car_stops)
{
    const char *map = draw_map((lat_lon){52.5, 13.4}, "mirror.osm");
    city *town = studio_city(map);
    scenery_fixture head = find_fixture(town, FIXTURE_SIGNAL, 0);
    uint32_t group = town->lanes[head.movement].signal_group;
    double green_t = 0, red_t = 0;
    while (city_signal_at(town, group, green_t).aspect != SIGNAL_GREEN)
        green_t++;
    while (city_signal_at(town, group, red_t).aspect != SIGNAL_RED)
        red_t++;
    renderer *studio = studio_open(map, (renderer_options){.width_px = WIDTH_PX, .height_px = HEIGHT_PX});
    for (int short_m = 6; short_m <= 12; short_m++) {
        scene_car car = studio_car((xyz){head.position[0] - (float)short_m, head.position[1] + 2.4, 0}, 0);
        scene shown = studio_seat_scene(&car);
        shown.t = green_t;
        picture green = studio_take(studio, &shown);
        shown.t = red_t;
        picture red = studio_take(studio, &shown);
        /* The red lens is 2 m above the eye and 2.8 m to its right, and the view is 72 degrees wide. */
        double scale = WIDTH_PX / 2.0 / tan(radians(36)) / (short_m + 0.4);
        xy bulb = {WIDTH_PX / 2.0 + 2.76 * scale, HEIGHT_PX / 2.0 - 2.1 * scale};
        int reddened = 0;
        for (int y = MAX((int)bulb.y - 12, 0); y < (int)bulb.y + 12; y++)
            for (int x = (int)bulb.x - 12; x < (int)bulb.x + 12; x++)
                reddened += colour_at(&red, x, y).x > colour_at(&green, x, y).x + 3 * PLAIN_CHANGE;
        assert_that(reddened >= 12, "from %d m only %d pixels turn red", short_m, reddened);
        g_free(green.rgb);
        g_free(red.rgb);
    }
    renderer_close(studio);
    city_close(town);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_can_be_read_from_the_seat_wherever_the_car_stops),
        cmocka_unit_test(every_vehicle_shows_its_brakes_indicators_and_lamps_where_they_belong),
        cmocka_unit_test(speed_limits_can_be_told_apart_at_40_m_by_day_and_by_night),
        cmocka_unit_test(a_signal_lights_red_above_amber_above_green_by_the_worlds_time),
        cmocka_unit_test(the_speedometer_reads_in_the_countrys_units_and_the_driver_sits_on_its_side),
        cmocka_unit_test(a_car_changes_level_without_popping_and_pops_when_fades_are_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
