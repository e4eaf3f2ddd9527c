/* `causeway-hub import` and `check`, on real extracts and on generated towns. */
#include "base/array.h"
#include "import/resolve.h"
#include "support/driving/lane_rules.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <string.h>

/* Lengths and counts that were measured from the files by other means. */
typedef struct known_map {
    const char *name, *side;
    double road_km, buildings;
} known_map;

static const known_map cities[] = {
    {"dublin.osm.pbf", "left", 395.1, 30386},    {"helsinki.osm.pbf", "right", 80.6, 1498},
    {"monaco.osm.pbf", "right", 68.7, 1151},     {"austin.osm.pbf", "right", 27.8, 393},
    {"chiang-mai.osm.pbf", "left", 141.6, 2056}, {"reisterstown.osm.pbf", "right", 1211.6, 27567},
};

static const known_map extracts[] = {
    {"junctions/perth-peanut-roundabout.osm.pbf", "left", 2.2, 20},
    {"junctions/atlanta-tiny-roundabout.osm.pbf", "right", 0.6, 18},
    {"junctions/seattle-dual-carriageway.osm.pbf", "right", 7.4, 36},
    {"junctions/seattle-slip-lane.osm.pbf", "right", 3.4, 13},
    {"junctions/manchester-kingsway.osm.pbf", "left", 2.7, 10},
    {"junctions/arizona-interchange.osm.pbf", "right", 8.5, 8},
    {"junctions/bristol-split-islands.osm.pbf", "left", 1.0, 33},
    {"junctions/leeds-signals.osm.pbf", "left", 9.4, 56},
    {"junctions/taipei-dual-crossing.osm.pbf", "right", 5.3, 61},
    {"junctions/tempe-light-rail.osm.pbf", "right", 2.2, 13},
    {"junctions/fremantle-placement.osm.pbf", "left", 2.2, 36},
    {"as-saved/website-export.osm", "left", 11.6, 682},
    {"as-saved/overpass-ways-first.osm", "left", 689.5, 0},
    {"as-saved/josm-edited.osm", "right", 3.6, 2},
};

static const char *city_path(void)
{
    return scratch_path("out.city");
}

static city *open_city(const char *path)
{
    error err;
    city *town = city_open(path, &err);
    assert_that(town != NULL, "%s", err.message);
    return town;
}

static const char *hash_of(const char *path)
{
    city *town = open_city(path);
    const char *hash = text_of("%s", town->hash);
    city_close(town);
    return hash;
}

static double length_between_centres_m(const city *town, const city_road *road)
{
    const city_point *points = town->points + road->line.first;
    return xy_distance(xy_of(town->junctions[road->from_junction].centre), xy_of(points[0].at)) + road->length_m +
           xy_distance(xy_of(points[road->line.count - 1].at), xy_of(town->junctions[road->to_junction].centre));
}

static json_t *import_soundly(const char *map, const char *side)
{
    json_t *summary =
        json_loads(assert_runs(COMMAND("causeway-hub", "import", map, "-o", city_path(), "--json")).out, 0, NULL);
    assert_string_equal(json_string_value(json_object_get(summary, "side")), side);
    city *town = open_city(city_path());
    assert_lanes_are_sound(town);
    /* The summary's length is the map's, so the roads that were really built are measured too. */
    double built_m = 0;
    for (const city_road *road = town->roads; road < town->roads + town->road_count; road++)
        built_m += length_between_centres_m(town, road);
    assert_between(built_m / 1000 / json_number_at(summary, "road_km"), 0.9, 1.1);
    city_close(town);
    return summary;
}

static json_t *import_known(const known_map *map)
{
    json_t *summary = import_soundly(reference_path_or_skip(text_of("maps/%s", map->name)), map->side);
    assert_near(json_number_at(summary, "road_km"), map->road_km, 0.1 * map->road_km);
    assert_near(json_number_at(summary, "buildings"), map->buildings, 0.06 * map->buildings);
    return summary;
}

TEST(real_cities_import_whole_and_connected)
{
    for (size_t i = 0; i < COUNT_OF(cities); i++) {
        json_t *summary = import_known(&cities[i]);
        assert_between(json_number_at(summary, "connected_share"), 0.85, 1);
        json_decref(summary);
    }
}

TEST(hard_junctions_and_files_as_saved_import_whole)
{
    for (size_t i = 0; i < COUNT_OF(extracts); i++)
        json_decref(import_known(&extracts[i]));
}

TEST(real_files_with_no_roads_say_why)
{
    assert_refuses(COMMAND("causeway-hub", "import", reference_path_or_skip("maps/as-saved/overpass-timeout.osm"), "-o",
                           city_path()),
                   1, "timed out");
    assert_refuses(COMMAND("causeway-hub", "import", reference_path_or_skip("maps/as-saved/overpass-out-geom.osm"),
                           "-o", city_path()),
                   1, "only relations");
}

TEST(generated_towns_import_on_their_side_with_every_lane_connected)
{
    for (int seed = 0; seed < 4; seed++) {
        const char *side = seed % 2 ? "left" : "right";
        assert_runs(COMMAND("causeway-hub", "generate", "--seed", text_of("%d", seed), "--side", side, "-o",
                            scratch_path("town.osm")));
        json_t *summary = import_soundly(scratch_path("town.osm"), side);
        assert_between(json_number_at(summary, "connected_share"), 0.999, 1);
        assert_between(json_number_at(summary, "signalled_junctions"), 5, json_number_at(summary, "junctions"));
        json_decref(summary);
    }
}

static const char *village_xml(void)
{
    sketch plan = sketch_begin(IN_ENGLAND);
    sketch_way(&plan, "-100,0 0,0 100,0 absent", "highway=primary&name=High Street");
    sketch_way(&plan, "0,0 0,100", "highway=residential");
    sketch_way(&plan, "20,20 30,20 30,30 20,30 20,20", "building=yes");
    return sketch_to_xml(&plan);
}

TEST(the_summary_states_the_side_the_ground_and_each_repair)
{
    const char *map = scratch_file("village.osm", village_xml());
    const char *summary = assert_runs(COMMAND("causeway-hub", "import", map, "-o", city_path())).out;
    assert_true(strstr(summary, "left, going by where it lies") && strstr(summary, "flat") &&
                strstr(summary, "cut there (way 1)"));
    assert_non_null(
        strstr(assert_runs(COMMAND("causeway-hub", "import", map, "--side", "right", "-o", city_path())).out,
               "right, going by --side"));
}

TEST(a_city_compiles_again_from_the_map_inside_it)
{
    const char *map = scratch_file("village.osm", village_xml());
    assert_runs(COMMAND("causeway-hub", "import", map, "--side", "right", "--bbox", "-1.51,52.49,-1.4995,52.51", "-o",
                        city_path()));
    assert_runs(COMMAND("causeway-hub", "import", city_path(), "-o", scratch_path("again.city")));
    assert_string_equal(hash_of(city_path()), hash_of(scratch_path("again.city")));
    assert_runs(COMMAND("causeway-hub", "check", scratch_path("again.city")));
}

TEST(a_missing_empty_or_cut_off_map_gets_one_line_and_spoils_nothing)
{
    const char *whole = village_xml();
    const char *map = scratch_file("village.osm", whole);
    assert_runs(COMMAND("causeway-hub", "import", map, "-o", city_path()));
    const char *hash = hash_of(city_path());
    const char *cases[][2] = {
        {scratch_path("absent.osm"), "No such file"},
        {scratch_file("empty.osm", ""), "is empty"},
        {scratch_file("cut.osm", text_of("%.400s", whole)), "cut off"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refuses(COMMAND("causeway-hub", "import", cases[i][0], "-o", city_path()), 1, cases[i][1]);
    assert_string_equal(hash_of(city_path()), hash);
    assert_refuses(COMMAND("causeway-hub", "import", map, "-o", map), 1, "village.osm");
    assert_refuses(COMMAND("causeway-hub", "import", map, "--bbox", "1,2,0,3", "-o", city_path()), 2,
                   "west,south,east,north");
    assert_refuses(COMMAND("causeway-hub", "check", map), 1, "import it");
    assert_int_equal(truncate(city_path(), 10000), 0);
    assert_refuses(COMMAND("causeway-hub", "check", city_path()), 1, "damaged");
}

TEST(a_file_the_size_of_a_country_is_refused_at_once_and_names_the_flag)
{
    const char *map = scratch_file("country.osm", "<osm>                ");
    assert_int_equal(truncate(map, INT64_C(5) << 30), 0);
    assert_refuses(COMMAND("causeway-hub", "import", map, "-o", city_path()), 1, "--bbox");
}

TEST(a_map_is_compiled_once_and_again_after_it_changes)
{
    error err;
    const char *map = scratch_file("village.osm", village_xml());
    g_autofree char *first = city_resolve(map, &err);
    g_autofree char *second = city_resolve(map, &err);
    g_autofree char *itself = city_resolve(first, &err);
    g_autofree char *changed = city_resolve(scratch_file("village.osm", text_of("%s\n", village_xml())), &err);
    assert_string_equal(first, second);
    assert_string_equal(first, itself);
    assert_string_not_equal(first, changed);
    assert_string_equal(hash_of(first), hash_of(changed));
    assert_null(city_resolve("harbor", &err));
    assert_non_null(strstr(err.message, "harbour or pad"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_cities_import_whole_and_connected),
        cmocka_unit_test(hard_junctions_and_files_as_saved_import_whole),
        cmocka_unit_test(real_files_with_no_roads_say_why),
        cmocka_unit_test(generated_towns_import_on_their_side_with_every_lane_connected),
        cmocka_unit_test(the_summary_states_the_side_the_ground_and_each_repair),
        cmocka_unit_test(a_city_compiles_again_from_the_map_inside_it),
        cmocka_unit_test(a_missing_empty_or_cut_off_map_gets_one_line_and_spoils_nothing),
        cmocka_unit_test(a_file_the_size_of_a_country_is_refused_at_once_and_names_the_flag),
        cmocka_unit_test(a_map_is_compiled_once_and_again_after_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
