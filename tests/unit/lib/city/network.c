/* A city's file, and the questions asked of its network. */
#include "city/lookup.h"
#include "city/route.h"
#include "city/signals.h"
#include "city/store.h"
#include "support/chance.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"

#include <sqlite3.h>
#include <string.h>

static city *grid_town(void)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_node(&plan, "100,100", "highway=traffic_signals");
    for (int at = 0; at <= 300; at += 100) {
        sketch_way(&plan, text_of("0,%d 100,%d 200,%d 300,%d", at, at, at, at),
                   at == 100 ? "highway=primary&lanes=4&name=\xE6\x9D\x8E" : "highway=residential");
        sketch_way(&plan, text_of("%d,0 %d,100 %d,200 %d,300", at, at, at, at),
                   at == 200 ? "highway=tertiary&oneway=yes" : "highway=tertiary");
    }
    return sketch_to_network(&plan);
}

static const char *save(const city *town, const char *name, bool has_extra_first)
{
    error err;
    city_writer *writer = city_writer_begin(scratch_path(name), &err);
    assert_that(writer != NULL, "%s", err.message);
    if (has_extra_first)
        city_writer_put(writer, "extra", 7, "words", 5);
    city_writer_put_network(writer, town);
    if (!has_extra_first)
        city_writer_put(writer, "extra", 7, "words", 5);
    assert_that(city_writer_finish(writer, &err), "%s", err.message);
    return scratch_path(name);
}

static city *reopen(const char *path)
{
    error err;
    city *town = city_open(path, &err);
    assert_that(town != NULL, "%s", err.message);
    return town;
}

static void edit(const char *path, const char *statement)
{
    sqlite3 *database = NULL;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, statement, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

static void assert_not_opened(const char *path, const char *phrase)
{
    error err;
    assert_null(city_open(path, &err));
    assert_that(strstr(err.message, phrase), "it says: %s", err.message);
}

TEST(a_city_comes_back_from_its_file_with_one_hash_whatever_the_order_of_parts)
{
    city *made = grid_town();
    city *first = reopen(save(made, "first.city", true));
    city *second = reopen(save(made, "second.city", false));
    assert_string_equal(first->hash, second->hash);
    assert_int_equal(first->point_count, made->point_count);
    for (uint32_t i = 0; i < made->point_count; i++) {
        assert_near(xyz_length(xyz_sub(first->points[i].at, made->points[i].at)), 0, 0.001);
        assert_near(first->points[i].along_m, made->points[i].along_m, 0.01);
    }
    assert_memory_equal(first->conflicts, made->conflicts, made->conflict_count * sizeof(city_conflict));
    assert_string_equal(city_text(first, 1), "\xE6\x9D\x8E");

    error err;
    city_part part;
    assert_true(city_verify(first, &err) && city_load_part(first, "extra", 8, &part, &err) && !part.bytes);
    assert_true(city_load_part(first, "extra", 7, &part, &err) && part.size == 5);
    assert_memory_equal(part.bytes, "words", 5);
    g_free(part.bytes);
    city_close(made);
    city_close(first);
    city_close(second);
}

TEST(a_foreign_newer_or_damaged_file_is_refused)
{
    city *made = grid_town();
    assert_not_opened(scratch_file("text.city", "hello"), "not a compiled city");
    edit(save(made, "newer.city", true), "PRAGMA user_version = 2");
    assert_not_opened(scratch_path("newer.city"), "newer Causeway");
    edit(save(made, "bare.city", true), "DELETE FROM parts WHERE kind = 'lanes'");
    assert_not_opened(scratch_path("bare.city"), "damaged (lanes)");
    assert_int_equal(truncate(save(made, "cut.city", true), 9000), 0);
    assert_not_opened(scratch_path("cut.city"), "damaged");

    edit(save(made, "changed.city", true), "UPDATE parts SET data = x'00' WHERE kind = 'extra'");
    city *changed = reopen(scratch_path("changed.city"));
    error err;
    city_part part;
    assert_false(city_verify(changed, &err) || city_load_part(changed, "extra", 7, &part, &err));
    city_close(changed);

    made->lanes[3].next.first = made->lane_count;
    assert_not_opened(save(made, "index.city", true), "damaged (lanes)");
    made->roads[0].limit_m_s = NAN;
    assert_not_opened(save(made, "nan.city", true), "damaged (roads)");
    city_close(made);
}

TEST(the_nearest_lane_is_the_one_that_a_search_of_all_finds)
{
    city *town = grid_town();
    random_source random = {3};
    for (int i = 0; i < 2000; i++) {
        xy point = {random_between(&random, -200, 200), random_between(&random, -200, 200)};
        double least_m = INFINITY;
        for (uint32_t lane = 0; lane < town->lane_count; lane++)
            least_m = fmin(least_m, line_nearest(city_line_of(town, town->lanes[lane].line), point).distance_m);
        lane_match match = city_nearest_lane(town, &(lane_query){.at = xyz_at(point, 0), .reach_m = 30});
        assert_true(least_m > 30 ? match.lane == CITY_NONE : match.foot.distance_m == least_m);
    }
    assert_int_equal(city_nearest_lane(town, &(lane_query){.at = {NAN, 1e300, 0}}).lane, CITY_NONE);
    city_close(town);
}

TEST(core_lanes_have_routes_between_them_and_can_be_roamed)
{
    city *town = grid_town();
    random_source random = {5};
    city_route route = {0};
    uint32_t roaming = city_random_lane(town, &random);
    for (int trip = 0; trip < 200; trip++) {
        uint32_t from = city_random_lane(town, &random);
        uint32_t to = city_random_lane(town, &random);
        assert_true(city_find_route(town, from, to, (route_options){0}, &route));
        assert_true(route.items[0] == from && ARRAY_LAST(&route) == to);
        for (size_t i = 1; i < route.count; i++)
            assert_true(route.items[i] - town->lanes[route.items[i - 1]].next.first <
                        town->lanes[route.items[i - 1]].next.count);
        roaming = city_random_successor(town, roaming, &random);
        assert_true(town->lanes[roaming].flags & LANE_CORE);
    }
    ARRAY_FREE(&route);
    city_close(town);
}

TEST(a_route_goes_straight_along_a_straight_road)
{
    city *town = grid_town();
    uint32_t from = city_nearest_lane(town, &(lane_query){.at = {-100, -55, 0}}).lane;
    uint32_t to = city_nearest_lane(town, &(lane_query){.at = {100, -51, 0}}).lane;
    city_route route = {0};
    assert_true(city_find_route(town, from, to, (route_options){.may_change_lanes = true}, &route));
    assert_int_equal(route.count, 6); /* three stretches, two junctions and one change of lane */
    ARRAY_FREE(&route);
    city_close(town);
}

TEST(drivers_start_near_each_other_in_their_own_places)
{
    city *town = grid_town();
    assert_between(xyz_length(xyz_sub(city_start_place(town, 0).at, city_start_place(town, 1).at)), 6, 12);
    for (uint32_t driver = 0; driver < 64; driver++) {
        city_place place = city_start_place(town, driver);
        lane_match match = city_nearest_lane(town, &(lane_query){.at = place.at});
        assert_true(match.foot.distance_m < 0.01 &&
                    xy_dot(match.foot.pose.forward, xy_from_heading(place.heading_rad)) > 0.99);
        for (uint32_t other = 0; other < driver; other++)
            assert_true(xyz_length(xyz_sub(place.at, city_start_place(town, other).at)) > 5);
    }
    city_close(town);
}

TEST(a_signal_goes_through_its_aspects_on_time)
{
    city town = {.style = STYLE_BRITISH,
                 .signal_groups = &(city_signal_group){.cycle_s = 60, .green_from_s = 50, .green_s = 20, .amber_s = 3}};
    static const struct {
        double world_s;
        signal_state state;
    } moments[] = {{0, {SIGNAL_GREEN, 10}},
                   {11, {SIGNAL_AMBER, 2}},
                   {13, {SIGNAL_RED, 35.5}},
                   {49, {SIGNAL_RED_AMBER, 1}},
                   {6050, {SIGNAL_GREEN, 20}}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        assert_int_equal(city_signal_at(&town, 0, moments[i].world_s).aspect, moments[i].state.aspect);
        assert_near(city_signal_at(&town, 0, moments[i].world_s).remaining_s, moments[i].state.remaining_s, 1e-9);
    }
    town.style = STYLE_AMERICAN;
    assert_int_equal(city_signal_at(&town, 0, 49).aspect, SIGNAL_RED);
}

/* At 45 degrees on WGS 84, a degree of latitude is 111,132 m and one of longitude is 78,847 m. */
TEST(the_projection_has_the_published_lengths_and_goes_back)
{
    projection plane = projection_at((lat_lon){45, 179.999});
    assert_near(projection_to_plane(&plane, (lat_lon){45.01, 179.999}).y, 1111.32, 0.02);
    assert_near(projection_to_plane(&plane, (lat_lon){45, -179.991}).x, 788.47, 0.02);
    xy far = {150000, -90000};
    assert_near(xy_distance(projection_to_plane(&plane, projection_to_globe(&plane, far)), far), 0, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_city_comes_back_from_its_file_with_one_hash_whatever_the_order_of_parts),
        cmocka_unit_test(a_foreign_newer_or_damaged_file_is_refused),
        cmocka_unit_test(the_nearest_lane_is_the_one_that_a_search_of_all_finds),
        cmocka_unit_test(core_lanes_have_routes_between_them_and_can_be_roamed),
        cmocka_unit_test(a_route_goes_straight_along_a_straight_road),
        cmocka_unit_test(drivers_start_near_each_other_in_their_own_places),
        cmocka_unit_test(a_signal_goes_through_its_aspects_on_time),
        cmocka_unit_test(the_projection_has_the_published_lengths_and_goes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
