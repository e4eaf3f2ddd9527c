#include "osm/map.h"

#include "base/random.h"
#include "osm/tags.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <string.h>

#define NODES                                                                                                          \
    "<node id='1' lat='53.0' lon='-6.0'/>\n<node id='2' lat='53.001' lon='-6.0'/>\n"                                   \
    "<node id='3' lat='53.001' lon='-6.002'/>\n"
#define TAGS "<tag k='highway' v='primary'/><tag k='name' v='Sr\xC3\xA1id &amp; Co'/>"
#define WAY "<way id='7'><nd ref='1'/><nd ref='2'/><nd ref='3'/>" TAGS "</way>\n"
#define CLEAN "<osm>\n" NODES WAY "</osm>\n"

/* The canonical form of the map, or NULL with the reason in `err`. */
static GBytes *try_reading(osm_input input, error *err)
{
    osm_map map;
    repairs report = {0};
    GBytes *source = osm_map_read(&map, &input, &report, err) ? g_bytes_ref(map.source) : NULL;
    osm_map_free(&map);
    ARRAY_FREE(&report);
    return source;
}

static osm_input from_text(const char *text)
{
    return (osm_input){.path = "map.osm", .bytes = text, .size = strlen(text)};
}

static void assert_reads_as_clean(osm_input input)
{
    error err;
    g_autoptr(GBytes) clean = try_reading(from_text(CLEAN), &err);
    g_autoptr(GBytes) source = try_reading(input, &err);
    assert_that(source != NULL, "%s", err.message);
    assert_true(g_bytes_equal(clean, source));
}

static void assert_refused(osm_input input, const char *phrase)
{
    error err;
    assert_null(try_reading(input, &err));
    assert_that(strstr(err.message, phrase) && strstr(err.message, input.path), "it says: %s", err.message);
}

TEST(xml_gives_one_map_however_it_was_saved)
{
    static const char *const forms[] = {
        "\xEF\xBB\xBF<?xml version='1.0'?>\r\n<osm>\r\n" NODES "\r\n" WAY "</osm>\r\n",
        "<osm><note>Overpass</note>" WAY NODES "</osm>",
        "<osm>" NODES WAY NODES "<way id='7'><nd ref='1'/><nd ref='2'/><nd ref='3'/></way></osm>",
        "<osm><way id='7'><bounds minlat='53'/><nd ref='1' lat='53' lon='-6'/><nd ref='2' lat='53.001' lon='-6'/>"
        "<nd ref='3' lat='53.001' lon='-6.002'/>" TAGS "</way></osm>",
        "<osm>" NODES "<node id='-4' action='delete' lat='1' lon='1'/>" WAY
        "<way id='8' action='delete'><nd ref='1'/><nd ref='3'/>" TAGS "</way><node id='9' visible='false'/></osm>",
        "<?xml version='1.0' encoding='ISO-8859-1'?><osm>" NODES
        "<way id='7' user='A' uid='1'><nd ref='1'/><nd ref='2'/>"
        "<nd ref='3'/><tag k='name' v='Sr\xE1id &amp; Co'/><tag k='highway' v='primary '/><tag k='fixme' "
        "v='?'/></way></osm>",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_reads_as_clean(from_text(forms[i]));
}

enum {
    FILLER_LINES = 30000 /* over a megabyte, so that the reader cuts it in many places */
};

/* `line` is repeated between `before` and `after`. */
static osm_input long_text(const char *before, const char *line, const char *after)
{
    g_autoptr(GString) text = g_string_new(before);
    for (int i = 0; i < FILLER_LINES; i++)
        g_string_append(text, line);
    return from_text(text_of("%s%s", text->str, after));
}

TEST(a_long_file_means_the_same_wherever_the_reader_cuts_it)
{
    const char *stray = "<node id='1' lat='53.5' lon='-6.5'/>\r\n";
    assert_reads_as_clean(long_text("<osm>", stray, NODES WAY "</osm>"));
    assert_reads_as_clean(long_text("<osm>" NODES WAY "<!--", stray, "--></osm>"));
    assert_reads_as_clean(long_text("<osm>" NODES WAY "<![CDATA[", stray, "]]></osm>"));
    assert_reads_as_clean(long_text("<osm>" NODES WAY "<meta>", stray, "</meta></osm>"));
    assert_reads_as_clean(long_text("<!DOCTYPE osm [<!ATTLIST node action CDATA 'delete'>]><osm>" WAY
                                    "<node action='' id='1' lat='53' lon='-6'/>"
                                    "<node action='' id='2' lat='53.001' lon='-6'/>"
                                    "<node action='' id='3' lat='53.001' lon='-6.002'/>",
                                    stray, "</osm>"));
    assert_refused(long_text("<osm>\n", stray, "<node id='x'/></osm>"), text_of("line %d: an id", FILLER_LINES + 2));
    assert_refused(long_text("<osm>\n", stray, "<way "), text_of("cut off at line %d;", FILLER_LINES + 2));
}

TEST(compressed_files_are_known_by_their_content)
{
    const char *path = scratch_file("packed.osm", CLEAN);
    assert_runs(COMMAND("gzip", path));
    assert_int_equal(rename(text_of("%s.gz", path), path), 0);
    assert_reads_as_clean((osm_input){.path = path});
}

TEST(the_kept_map_reads_back_as_itself)
{
    error err;
    g_autoptr(GBytes) source = try_reading(from_text(CLEAN), &err);
    assert_reads_as_clean(
        (osm_input){.path = "kept", .bytes = g_bytes_get_data(source, NULL), .size = g_bytes_get_size(source)});
}

TEST(pbf_as_another_program_writes_it_gives_the_same_map)
{
    g_autofree char *osmium = g_find_program_in_path("osmium");
    if (!osmium)
        skip();
    static const char *const formats[] = {"pbf", "pbf,pbf_dense_nodes=false", "pbf,pbf_compression=none", "osm.bz2"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        assert_runs(COMMAND("osmium", "cat", "-O", scratch_file("clean.osm", "<osm version='0.6'>" NODES WAY "</osm>"),
                            "-f", formats[i], "-o", scratch_path("other")));
        assert_reads_as_clean((osm_input){.path = scratch_path("other")});
    }
}

TEST(a_file_that_is_no_map_says_why)
{
    assert_refused((osm_input){.path = scratch_path("absent.osm")}, "No such file");
    assert_refused((osm_input){.path = scratch_file("empty.osm", "")}, "is empty");
    assert_refused(from_text("<osm>\n" NODES "<way id="), "cut off at line 5");
    assert_refused(from_text("<osm>\n<node id='1' lat='53,1' lon='6'/></osm>"), "line 2: lat and lon");
    assert_refused(from_text("<osm>" NODES WAY "<remark>runtime error: Query timed out</remark></osm>"), "timed out");
    assert_refused(from_text("<!DOCTYPE html><html></html>"), "web page");
    assert_refused(from_text("{\"elements\": []}"), "JSON");
    assert_refused(from_text("<osmChange/>"), "list of edits");
    assert_refused(from_text("<osm/>"), "no map data");
    assert_refused(from_text("<osm>" WAY "</osm>"), "without their nodes");
    assert_refused(from_text("<osm>" NODES "</osm>"), "no roads");
    assert_refused(from_text("<osm>" NODES "<node id='3' lat='43' lon='-6'/>" WAY "</osm>"), "--bbox");
}

TEST(damaged_pbf_is_refused_or_read_but_never_crashes)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_node(&plan, "0,0", "highway=stop");
    sketch_way(&plan, "0,0 50,0 50,50", "highway=primary&name=A");
    sketch_way(&plan, "0,9 9,9 9,19 0,9", "");
    sketch_relation(&plan, "way 2 outer", "type=multipolygon&building=yes");
    error err;
    g_autoptr(GBytes) source = try_reading(from_text(sketch_to_xml(&plan)), &err);
    size_t size = g_bytes_get_size(source);
    assert_refused((osm_input){.path = "cut.pbf", .bytes = g_bytes_get_data(source, NULL), .size = size - 1},
                   "cut off");
    random_source random = {1};
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
        g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(source, NULL), size);
        bytes[random_below(&random, (uint32_t)size)] = (uint8_t)random_bits(&random);
        g_autoptr(GBytes) read = try_reading((osm_input){.path = "damaged.pbf", .bytes = bytes, .size = size}, &err);
        refused += read == NULL;
    }
    assert_between(refused, 100, 999);
}

static double ring_area_m2(const osm_map *map, uint32_t ring)
{
    osm_span span = map->rings.items[ring];
    const xy *points = map->ring_points.items + span.first;
    double area_m2 = 0;
    for (uint32_t i = 0; i < span.count; i++)
        area_m2 += xy_cross(points[i], points[(i + 1) % span.count]) / 2;
    return area_m2;
}

TEST(a_multipolygon_is_joined_from_ways_in_any_direction_and_role)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-99,-9 99,-9", "highway=primary");
    sketch_way(&plan, "0,0 0,30 40,30", "");
    sketch_way(&plan, "0,0 40,0 40,30", "");
    sketch_way(&plan, "10,10 20,10 20,20 10,20 10,10", "");
    sketch_way(&plan, "60,0 70,0 70,20 60,20", "");
    sketch_relation(&plan, "way 4 outer&way 2 outer&way 5 outer&way 3 &way 99 outer", "type=multipolygon&building=yes");
    repairs report = {0};
    osm_map map = sketch_to_map(&plan, &report);
    assert_int_equal(map.areas.count, 2);
    assert_int_equal(map.areas.items[0].rings.count, 2);
    assert_near(ring_area_m2(&map, 0), 1200, 2);
    assert_near(ring_area_m2(&map, 1), -100, 1);
    assert_near(ring_area_m2(&map, 2), 200, 1);
    assert_true(repairs_mention(&report, "ring_closed") && repairs_mention(&report, "members_missing"));
    osm_map_free(&map);
    ARRAY_FREE(&report);
}

TEST(a_way_is_split_where_its_nodes_are_absent)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "0,0 100,0 100,0 absent 300,0 350,0 absent 500,0", "highway=primary");
    repairs report = {0};
    osm_map map = sketch_to_map(&plan, &report);
    assert_int_equal(map.ways.count, 2);
    assert_near(map.road_length_m, 150, 0.05);
    assert_true(!map.ways.items[0].is_cut_at_start && map.ways.items[0].is_cut_at_end &&
                repairs_mention(&report, "way_cut"));
    osm_map_free(&map);
    ARRAY_FREE(&report);
}

TEST(a_box_keeps_what_touches_it_and_cuts_roads_just_beyond)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-900,0 -300,0 0,0 300,0 900,0", "highway=primary");
    sketch_way(&plan, "50,20 150,20 150,40 50,40 50,20", "building=yes");
    sketch_way(&plan, "5000,0 5000,100", "highway=primary");
    lat_lon low = projection_to_globe(&plan.origin, (xy){-100, -100});
    lat_lon high = projection_to_globe(&plan.origin, (xy){100, 100});
    osm_input input = from_text(sketch_to_xml(&plan));
    input.box = &(osm_box){low.longitude_deg, low.latitude_deg, high.longitude_deg, high.latitude_deg};
    osm_map map;
    repairs report = {0};
    error err;
    assert_true(osm_map_read(&map, &input, &report, &err));
    assert_near(map.road_length_m, 600, 0.05);
    assert_near(ring_area_m2(&map, 0), 2000, 3);
    assert_int_equal(osm_find_way(&map, 3), OSM_ABSENT);
    osm_map_free(&map);
    ARRAY_FREE(&report);
    input.box = &(osm_box){0, 0, 1, 1};
    assert_refused(input, "inside --bbox");
}

TEST(numbers_and_lengths_are_read_as_mappers_spell_them)
{
    static const struct {
        const char *text;
        double metres;
    } lengths[] = {{"12.13 m", 12.13}, {"2,5", 2.5}, {"16'6\"", 5.0292}, {"30 ft", 9.144},
                   {"3E2", 3},         {"+1", 1},    {"-1;0", -1}};
    double value = 0;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_true(osm_parse_length(lengths[i].text, &value));
        assert_near(value, lengths[i].metres, 1e-9);
    }
    assert_false(osm_parse_number("nan", &value) || osm_parse_number("", &value) || osm_parse_number(NULL, &value));
    assert_true(osm_value_in("b", "a|b|c") && !osm_value_in("a|b", "a|b") && !osm_value_in("ye", "yes") &&
                !osm_value_in("", "a"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xml_gives_one_map_however_it_was_saved),
        cmocka_unit_test(a_long_file_means_the_same_wherever_the_reader_cuts_it),
        cmocka_unit_test(compressed_files_are_known_by_their_content),
        cmocka_unit_test(the_kept_map_reads_back_as_itself),
        cmocka_unit_test(pbf_as_another_program_writes_it_gives_the_same_map),
        cmocka_unit_test(a_file_that_is_no_map_says_why),
        cmocka_unit_test(damaged_pbf_is_refused_or_read_but_never_crashes),
        cmocka_unit_test(a_multipolygon_is_joined_from_ways_in_any_direction_and_role),
        cmocka_unit_test(a_way_is_split_where_its_nodes_are_absent),
        cmocka_unit_test(a_box_keeps_what_touches_it_and_cuts_roads_just_beyond),
        cmocka_unit_test(numbers_and_lengths_are_read_as_mappers_spell_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
