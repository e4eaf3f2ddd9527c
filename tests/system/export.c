#include "city/box.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <expat.h>
#include <string.h>

#define NAME "Rue <d'Œuf> \"ถนน\""

/* A street 300 m long, with a tower 40 m high whose south-west corner is 100 m east and 50 m north of its middle. */
static const char *small_map(void)
{
    sketch drawn = sketch_begin(IN_GERMANY);
    sketch_way(&drawn, "-150,0 150,0", "highway=tertiary&maxspeed=30&name=" NAME);
    sketch_way(&drawn, "100,50 120,50 120,70 100,70 100,50", "building=office&height=40");
    return scratch_file("small.osm", sketch_to_xml(&drawn));
}

/* For the caller to g_free. */
static char *exported(const char *name)
{
    assert_runs(COMMAND("causeway-hub", "export", small_map(), "-o", scratch_path(name)));
    char *text = NULL;
    assert_that(g_file_get_contents(scratch_path(name), &text, NULL, NULL), "%s was not written", name);
    return text;
}

TEST(an_obj_has_y_up_and_minus_z_north_and_a_group_a_sector)
{
    g_autofree char *text = exported("small.OBJ");
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    long vertex_count = 0;
    long first_of_group = 1;
    int group_count = 0;
    plan_box roof = EMPTY_BOX;
    for (char **line = lines; *line != NULL; line++) {
        char *rest = *line;
        if (g_str_has_prefix(*line, "g sector_")) {
            group_count++;
            first_of_group = vertex_count + 1;
        } else if (g_str_has_prefix(*line, "v ")) {
            vertex_count++;
            double x = strtod(rest + 1, &rest);
            double y = strtod(rest, &rest);
            roof = y > 39 ? box_with(roof, (xy){x, strtod(rest, NULL)}) : roof;
        }
        while (**line == 'f' && (rest = strchr(rest + 1, ' ')) != NULL)
            assert_between((double)strtol(rest, NULL, 10), (double)first_of_group, (double)vertex_count);
    }
    assert_int_equal(group_count, 4);
    assert_near(roof.low.x, 100, 0.05);
    assert_near(roof.high.x, 120, 0.05);
    assert_near(roof.low.y, -70, 0.05);
    assert_near(roof.high.y, -50, 0.05);
}

TEST(geojson_puts_the_street_where_the_map_did)
{
    g_autofree char *text = exported("small.geojson");
    json_t *collection = json_loads(text, 0, NULL);
    size_t road_count = 0;
    size_t lane_count = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(collection, "features")); i++) {
        json_t *feature = json_array_get(json_object_get(collection, "features"), i);
        json_t *properties = json_object_get(feature, "properties");
        lane_count += g_strcmp0(json_string_value(json_object_get(properties, "kind")), "lane") == 0;
        if (g_strcmp0(json_string_value(json_object_get(properties, "kind")), "road") != 0)
            continue;
        road_count++;
        assert_string_equal(json_string_value(json_object_get(properties, "name")), NAME);
        assert_near(json_number_at(properties, "limit_kmh"), 30, 0);
        json_t *start = json_array_get(json_object_get(json_object_get(feature, "geometry"), "coordinates"), 0);
        /* At 51 degrees north, a degree of longitude is 70.2 km. The road starts beyond its turning place. */
        assert_near(json_number_value(json_array_get(start, 0)), 10 - 140 / 70200.0, 10 / 70200.0);
        assert_near(json_number_value(json_array_get(start, 1)), 51, 1e-6);
    }
    assert_int_equal(road_count, 1);
    assert_int_equal(lane_count, 2);
    json_decref(collection);
}

static void collect_text(void *collected, const char *text, int length)
{
    g_string_append_len(collected, text, length);
}

TEST(a_plan_is_well_formed_with_north_up_and_names_as_text)
{
    g_autofree char *text = exported("small.svg");
    g_autoptr(GString) words = g_string_new(NULL);
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, words);
    XML_SetCharacterDataHandler(parser, collect_text);
    assert_int_equal(XML_Parse(parser, text, (int)strlen(text), true), XML_STATUS_OK);
    XML_ParserFree(parser);
    assert_non_null(strstr(words->str, NAME));

    const char *buildings = strstr(text, "id=\"buildings\"");
    const char *roof = buildings != NULL ? strstr(buildings, " d=\"M") : NULL;
    assert_that(roof != NULL, "the plan has no building");
    char *rest;
    assert_near(strtod(roof + strlen(" d=\"M"), &rest), 110, 10.05);
    assert_near(strtod(rest + 1, NULL), -60, 10.05);
}

/* The only paint is a zebra crossing, with an unmarked bridge this far east of it. */
static bool plan_shows_crossing(int bridge_x_m)
{
    sketch drawn = sketch_begin(IN_GERMANY);
    sketch_node(&drawn, "50,50", "highway=crossing&crossing=zebra");
    sketch_way(&drawn, "-300,50 50,50 300,50", "highway=residential&parking:both=no");
    sketch_way(&drawn, text_of("%d,-300 %d,300", 50 + bridge_x_m, 50 + bridge_x_m),
               "highway=service&width=9&bridge=yes");
    const char *path = scratch_path("bridge.svg");
    assert_runs(COMMAND("causeway-hub", "export", scratch_file("bridge.osm", sketch_to_xml(&drawn)), "-o", path));
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return strstr(text, "id=\"markings\">\n</g>") == NULL;
}

TEST(a_plan_shows_no_paint_through_a_bridge)
{
    assert_true(plan_shows_crossing(30));
    assert_false(plan_shows_crossing(0));
}

TEST(wrong_requests_get_one_line_and_leave_no_file)
{
    const char *plan = scratch_path("refused.svg");
    assert_refuses(COMMAND("causeway-hub", "export", "harbour", "-o", scratch_path("plan.dxf")), 2, ".geojson");
    assert_refuses(COMMAND("causeway-hub", "export", "harbour"), 2, "-o");
    assert_refuses(COMMAND("causeway-hub", "export", scratch_path("absent.city"), "-o", plan), 1, "absent.city");
    assert_false(g_file_test(plan, G_FILE_TEST_EXISTS));
    const char *input = scratch_file("map.svg", "<osm/>");
    assert_refuses(COMMAND("causeway-hub", "export", input, "-o", input), 1, "map.svg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_obj_has_y_up_and_minus_z_north_and_a_group_a_sector),
        cmocka_unit_test(geojson_puts_the_street_where_the_map_did),
        cmocka_unit_test(a_plan_is_well_formed_with_north_up_and_names_as_text),
        cmocka_unit_test(a_plan_shows_no_paint_through_a_bridge),
        cmocka_unit_test(wrong_requests_get_one_line_and_leave_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
