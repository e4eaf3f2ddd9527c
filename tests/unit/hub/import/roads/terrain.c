#include "roads/terrain.h"

#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"

#include <string.h>

#define TOWN ((lat_lon){46.5, -7.5})

enum {
    TILE_SIDE = 121,
    GRID_SIDE = 41,
    VOID_HEIGHT = -32768
};

/* Whole metres at every sample of both files. */
static double slope_height_m(lat_lon place)
{
    return 500 + 1200 * (place.latitude_deg - 46) + 2400 * (place.longitude_deg + 8);
}

static const char *write_tile(const char *name)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int row = 0; row < TILE_SIDE; row++)
        for (int column = 0; column < TILE_SIDE; column++) {
            lat_lon place = {47 - row / (TILE_SIDE - 1.0), -8 + column / (TILE_SIDE - 1.0)};
            uint16_t height = GUINT16_TO_BE((uint16_t)lround(slope_height_m(place)));
            g_byte_array_append(bytes, (const guint8 *)&height, sizeof height);
        }
    assert_true(g_file_set_contents(scratch_path(name), (const char *)bytes->data, bytes->len, NULL));
    return scratch_path(name);
}

static const char *write_esri_grid(void)
{
    g_autoptr(GString) text = g_string_new("\xEF\xBB\xBFNCOLS 41\r\nnrows 41\r\nxllcorner -7.5205\r\nyllcenter "
                                           "46.48\r\ncellsize 0.001\r\nNODATA_value -32768\r\n");
    for (int row = 0; row < GRID_SIDE; row++)
        for (int column = 0; column < GRID_SIDE; column++) {
            bool is_void = row == GRID_SIDE / 2 && column == GRID_SIDE / 2;
            g_string_append_printf(text, "%.2f%s",
                                   is_void ? VOID_HEIGHT
                                           : slope_height_m((lat_lon){46.52 - row * 0.001, -7.52 + column * 0.001}),
                                   column + 1 < GRID_SIDE ? " " : "\r\n");
        }
    return scratch_file("slope.asc", text->str);
}

static osm_map town_map(void)
{
    sketch plan = sketch_begin(TOWN);
    sketch_way(&plan, "-900,-900 900,900", "highway=primary");
    repairs report = {0};
    return sketch_to_map(&plan, &report);
}

static void assert_is_the_slope(const terrain *land, const osm_map *map)
{
    static const xy points[] = {{0, 0}, {300, 10}, {-250, 333}};
    assert_false(terrain_is_flat(land));
    for (size_t i = 0; i < COUNT_OF(points); i++)
        assert_near(terrain_height(land, points[i]), slope_height_m(projection_to_globe(&map->origin, points[i])),
                    0.05);
}

TEST(both_formats_give_the_slope_that_they_sample_and_voids_are_filled)
{
    osm_map map = town_map();
    const char *paths[] = {write_tile("N46W008.hgt"), write_esri_grid()};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        error err;
        terrain *land = terrain_create(&map, (const char *[]){paths[i], NULL}, &err);
        assert_that(land != NULL, "%s", err.message);
        assert_is_the_slope(land, &map);

        size_t size = 0;
        const void *samples = terrain_samples(land, &size);
        terrain *restored = terrain_create(&map, NULL, &err);
        assert_true(terrain_is_flat(restored) && !terrain_restore_samples(restored, samples, size - 1));
        assert_true(terrain_restore_samples(restored, samples, size));
        assert_is_the_slope(restored, &map);
        terrain_free(restored);
        terrain_free(land);
    }
    osm_map_free(&map);
}

TEST(a_grid_that_will_not_do_says_why)
{
    const char *cases[][2] = {
        {write_tile("N10E010.hgt"), "--elevation N46W008.hgt"},
        {write_tile("hills.hgt"), "in its name"},
        {scratch_file("short.hgt", "12345"), "cut off"},
        {scratch_file("metres.asc", "ncols 2 nrows 2 xllcorner 400000 yllcorner 5000000 cellsize 30 1 2 3 4"),
         "not in degrees"},
        {scratch_file("cut.asc", "ncols 2 nrows 2 xllcorner -8 yllcorner 46 cellsize 0.4 1 2 3"), "row 2, column 2"},
        {scratch_file("huge.asc", "ncols 2e9 nrows 2e9 xllcorner -8 yllcorner 46 cellsize 0.1 1"), "cut off"},
        {scratch_file("odd.asc", "ncols 2 colour 2"), "\"colour\""},
    };
    osm_map map = town_map();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        error err;
        assert_null(terrain_create(&map, (const char *[]){cases[i][0], NULL}, &err));
        assert_that(strstr(err.message, cases[i][1]), "it says: %s", err.message);
    }
    osm_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_formats_give_the_slope_that_they_sample_and_voids_are_filled),
        cmocka_unit_test(a_grid_that_will_not_do_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
