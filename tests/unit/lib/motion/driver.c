/* The driver model on small maps, each with one thing to get right. */
#include "city/lookup.h"
#include "city/signals.h"
#include "motion/contact.h"
#include "support/driving/outing.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>

#define DEGREES_PER_M (1 / 111319.5)
#define HALF_LANE_M 1.5

typedef struct map_node {
    double x, y;
    const char *tags;
} map_node;

typedef struct map_way {
    int nodes[6]; /* from 1, ending at a 0 */
    const char *tags;
} map_way;

#define TAG(key, value) "<tag k='" key "' v='" value "'/>"
#define MAIN_ROAD TAG("highway", "primary") TAG("maxspeed", "50") TAG("lanes", "2")
#define SIDE_ROAD TAG("highway", "residential") TAG("maxspeed", "30") TAG("lanes", "2")

/* The maps are centred on the origin, so their metres are the city's. */
static outing *open_map(const char *name, const map_node *nodes, size_t node_count, const map_way *ways,
                        size_t way_count)
{
    g_autoptr(GString) xml = g_string_new("<osm version='0.6'>\n");
    for (size_t i = 0; i < node_count; i++)
        g_string_append_printf(xml, "<node id='%zu' lat='%.8f' lon='%.8f'>%s</node>\n", i + 1,
                               nodes[i].y * DEGREES_PER_M, nodes[i].x * DEGREES_PER_M,
                               nodes[i].tags ? nodes[i].tags : "");
    for (size_t i = 0; i < way_count; i++) {
        g_string_append_printf(xml, "<way id='%zu'>", i + 1);
        for (const int *node = ways[i].nodes; *node != 0; node++)
            g_string_append_printf(xml, "<nd ref='%d'/>", *node);
        g_string_append_printf(xml, "%s%s</way>\n", ways[i].tags, TAG("driving_side", "right"));
    }
    g_string_append(xml, "</osm>\n");
    return outing_open(scratch_file(name, xml->str));
}

static outing *open_crossroads(const char *name, const char *centre_tags, const char *south_tags)
{
    const map_node nodes[] = {{-400, 0, NULL}, {0, 0, centre_tags},  {400, 0, NULL},
                              {0, -200, NULL}, {0, -12, south_tags}, {0, 200, NULL}};
    const map_way ways[] = {{{1, 2, 3}, MAIN_ROAD}, {{4, 5, 2, 6}, SIDE_ROAD}};
    return open_map(name, nodes, G_N_ELEMENTS(nodes), ways, G_N_ELEMENTS(ways));
}

static lane_match lane_at(const outing *trip, double x, double y, double heading_rad)
{
    lane_query query = {.at = {x, y, 0}, .forward = xy_from_heading(heading_rad), .is_roads_only = true};
    lane_match match = city_nearest_lane(trip->town, &query);
    assert_that(match.lane != CITY_NONE, "no lane at %g, %g", x, y);
    return match;
}

static outing_car *add_at(outing *trip, double x, double y, double heading_rad, uint64_t seed)
{
    lane_match match = lane_at(trip, x, y, heading_rad);
    return outing_add(trip, (body_model)(seed % 3), outing_place_on(trip, match.lane, match.foot.along_m), seed);
}

static void send_to(const outing *trip, outing_car *one, double x, double y, double heading_rad, city_route *route)
{
    const chassis *body = &one->car.body;
    uint32_t from = lane_at(trip, body->position.x, body->position.y, body->heading_rad).lane;
    route_options options = {.may_change_lanes = true, .may_use_any_lane = true};
    assert_true(city_find_route(trip->town, from, lane_at(trip, x, y, heading_rad).lane, options, route));
    outing_follow(trip, one, route->items, route->count);
}

static double speed_of(const outing_car *one)
{
    return vehicle_read(&one->car).speed_m_s;
}

static void assert_clean(const outing_car *one)
{
    assert_that(!one->log.has_fault, "a fault at %.1f, %.1f", one->log.first_fault.x, one->log.first_fault.y);
    assert_int_equal(one->log.red_lights_run, 0);
    assert_between(one->log.most_cornering_m_s2, 0, 3.5);
    assert_between(one->log.most_braking_m_s2, 0, 4.5);
}

TEST(keeps_just_under_the_limit_indicates_and_stops_at_the_end_of_its_route)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    outing_car *one = add_at(trip, -350, -HALF_LANE_M, 0, 1);
    city_route route = {0};
    send_to(trip, one, HALF_LANE_M, 100, M_PI / 2, &route);
    outing_run(trip, 20);
    assert_between(speed_of(one) * KMH_PER_M_S, 44, 50);
    assert_int_equal(vehicle_motion(&one->car, 0).lamps, 0);
    while (one->car.body.position.x < -20)
        outing_run(trip, 0.1);
    assert_true(vehicle_motion(&one->car, 0).lamps & LAMP_LEFT);
    outing_run(trip, 15);
    assert_between(speed_of(one) * KMH_PER_M_S, 26, 30);
    assert_int_equal(vehicle_motion(&one->car, 0).lamps, 0);
    outing_run(trip, 30);
    assert_true(outing_has_arrived(one));
    assert_between(one->car.body.position.y, 170, 200);
    assert_near(one->log.speeding_s, 0, 0);
    assert_clean(one);
    ARRAY_FREE(&route);
    outing_close(trip);
}

TEST(never_runs_a_red_light_whenever_in_the_cycle_it_comes)
{
    outing *trip = open_crossroads("signals.osm", TAG("highway", "traffic_signals"), NULL);
    double cycle_s = trip->town->signal_groups[0].cycle_s;
    int stops = 0;
    for (uint64_t run = 0; run < 16; run++) {
        outing_clear(trip);
        trip->step = (uint64_t)(cycle_s * (double)run / 16 / VEHICLE_STEP_S);
        outing_car *one = add_at(trip, -130, -HALF_LANE_M, 0, run + 1);
        city_route route = {0};
        send_to(trip, one, 100, -HALF_LANE_M, 0, &route);
        while (one->car.body.position.x < 10 && one->log.duration_s < cycle_s + 30)
            outing_run(trip, 1);
        assert_true(one->car.body.position.x > 10);
        assert_clean(one);
        stops += one->log.longest_stand_s > 2;
        ARRAY_FREE(&route);
    }
    assert_between(stops, 3, 13);
    outing_close(trip);
}

TEST(stands_at_a_stop_sign_and_then_goes)
{
    outing *trip = open_crossroads("stop.osm", NULL, TAG("highway", "stop"));
    outing_car *one = add_at(trip, HALF_LANE_M, -80, M_PI / 2, 2);
    outing_run(trip, 5);
    while (speed_of(one) > 0.05 && one->log.duration_s < 40)
        outing_run(trip, 0.05);
    assert_between(one->car.body.position.y, -20, -5);
    outing_run(trip, 12);
    assert_true(xy_length(xy_of(one->car.body.position)) > 20);
    assert_clean(one);
    outing_close(trip);
}

TEST(gives_way_to_the_main_road_whenever_the_other_car_comes)
{
    outing *trip = open_crossroads("priority.osm", NULL, TAG("highway", "give_way"));
    for (int run = 0; run < 10; run++) {
        outing_clear(trip);
        city_route routes[2] = {{0}, {0}};
        outing_car *major = add_at(trip, -80 - 15 * run, -HALF_LANE_M, 0, 3);
        outing_car *minor = add_at(trip, HALF_LANE_M, -70, M_PI / 2, 4);
        send_to(trip, major, 100, -HALF_LANE_M, 0, &routes[0]);
        send_to(trip, minor, HALF_LANE_M, 100, M_PI / 2, &routes[1]);
        outing_run(trip, 30);
        assert_clean(major);
        assert_clean(minor);
        assert_between(major->log.most_braking_m_s2, 0, 1.5);
        assert_true(minor->car.body.position.y > 10);
        ARRAY_FREE(&routes[0]);
        ARRAY_FREE(&routes[1]);
    }
    outing_close(trip);
}

TEST(follows_a_slower_car_at_about_two_seconds)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    outing_car *behind = add_at(trip, -380, -HALF_LANE_M, 0, 5);
    outing_car *ahead = add_at(trip, -330, -HALF_LANE_M, 0, 6);
    driver_free(ahead->pilot);
    ahead->pilot = driver_create(trip->town, &(driver_options){.seed = 6, .top_speed_m_s = 7});
    outing_run(trip, 38);
    assert_near(speed_of(behind), 7, 0.3);
    assert_between((ahead->car.body.position.x - behind->car.body.position.x - 4.3) / 7, 1.8, 3);
    assert_clean(behind);
    outing_close(trip);
}

TEST(waits_behind_a_parked_car_and_passes_it_once_the_road_is_clear)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    outing_car *one = add_at(trip, -380, -HALF_LANE_M, 0, 8);
    add_at(trip, -300, -HALF_LANE_M, 0, 0);
    outing_car *oncoming = add_at(trip, -20, HALF_LANE_M, M_PI, 7);
    outing_run(trip, 20);
    assert_between(one->car.body.position.x, -310, -306);
    outing_run(trip, 32);
    assert_true(one->car.body.position.x > -270);
    assert_near(one->car.body.position.y, -HALF_LANE_M, 0.5);
    assert_clean(one);
    assert_int_equal(oncoming->log.touches, 0);
    outing_close(trip);
}

TEST(gets_beyond_a_blocked_road_by_the_recovery_button)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    outing_car *one = add_at(trip, -340, -HALF_LANE_M, 0, 9);
    add_at(trip, -300, -HALF_LANE_M, 0, 0);
    add_at(trip, -300, HALF_LANE_M, M_PI, 0);
    outing_run(trip, 60);
    assert_int_equal(one->log.recoveries, 1);
    assert_int_equal(one->log.touches, 0);
    assert_true(one->car.body.position.x > -280);
    outing_close(trip);
}

TEST(finds_the_road_from_the_verge_whichever_way_it_faces)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    for (uint64_t run = 0; run < 8; run++) {
        outing_clear(trip);
        city_place place = {{-200, run % 2 ? -40 : -3, 0}, (double)run * M_PI / 4 + 0.1};
        outing_car *one = outing_add(trip, (body_model)(run % 3), place, run + 1);
        outing_run(trip, 18 + (double)(run % 2) * 14);
        assert_int_equal(vehicle_read(&one->car).wheels_off_road, 0);
        assert_true(speed_of(one) > 2); /* it may be turning at the crossroads */
    }
    outing_close(trip);
}

TEST(keeps_driving_on_a_map_that_is_one_short_street)
{
    const map_node nodes[] = {{-60, 0, NULL}, {60, 0, NULL}};
    const map_way ways[] = {{{1, 2}, SIDE_ROAD}, {{1, 2}, SIDE_ROAD TAG("oneway", "yes")}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        outing *trip = open_map(text_of("street-%zu.osm", i), nodes, 2, &ways[i], 1);
        outing_car *one = outing_add(trip, BODY_VAN, city_start_place(trip->town, 0), 1);
        outing_run(trip, 180);
        assert_between(one->log.distance_m, 500, 1500);
        assert_between(one->log.longest_stand_s, 0, 6);
        outing_close(trip);
    }
}

TEST(hairpin_that_is_too_tight_is_taken_in_several_goes)
{
    const map_node nodes[] = {{-40, -5, NULL}, {40, 0, NULL}, {-40, 5, NULL}};
    const map_way way = {{1, 2, 3}, SIDE_ROAD};
    outing *trip = open_map("hairpin.osm", nodes, 3, &way, 1);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        outing_clear(trip);
        outing_car *one = add_at(trip, -15, 5, 0, seed);
        outing_run(trip, 10);
        while (one->car.body.position.x > 0 && one->log.duration_s < 90)
            outing_run(trip, 0.5);
        assert_between(one->log.duration_s, 10, 80);
        assert_int_equal(one->log.recoveries, 0);
        assert_between(one->log.reversals, 1, 4);
    }
    outing_close(trip);
}

TEST(stops_for_someone_who_walks_into_the_road)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    for (int run = 0; run < 8; run++) {
        outing_clear(trip);
        outing_car *one = add_at(trip, -380, -HALF_LANE_M, 0, 3);
        outing_run(trip, 15);
        xyz kerb = {one->car.body.position.x + 25 + 6 * run, -5, 0.95};
        road_user walker = {1, BODY_PEDESTRIAN, {.position = kerb, .velocity = {0, 1.3, 0}, .heading_rad = M_PI / 2}};
        for (int step = 0; step < 14000; step++) {
            walker.state.position.y += walker.state.velocity.y * VEHICLE_STEP_S;
            controls input = driver_step(one->pilot, &one->car, &(driver_view){.others = &walker, .other_count = 1});
            vehicle_step(&one->car, &input, one->land, 0);
            assert_false(vehicle_touch(&one->car, &walker, &(contact){0}));
        }
        assert_true(one->car.body.position.x > kerb.x);
    }
    outing_close(trip);
}

TEST(holds_its_lane_smoothly_at_130_in_the_dry_and_slows_in_the_rain)
{
    const map_node nodes[] = {{-2000, -40, NULL}, {0, 40, NULL}, {2000, -40, NULL}};
    const map_way way = {{1, 2, 3}, TAG("highway", "motorway") TAG("maxspeed", "130") TAG("lanes", "2")};
    outing *trip = open_map("motorway.osm", nodes, 3, &way, 1);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        outing_clear(trip);
        trip->wetness = seed == 3;
        outing_car *one = add_at(trip, -1900, -36, 0, seed);
        outing_run(trip, 50);
        assert_between(speed_of(one) * KMH_PER_M_S, seed == 3 ? 100 : 115, seed == 3 ? 115 : 130);
        outing_run(trip, 40);
        assert_between(sqrt(one->log.offset_m2_s / one->log.duration_s), 0.03, 0.2);
        assert_clean(one);
    }
    outing_close(trip);
}

TEST(starts_and_stops_on_a_steep_hill_without_rolling_back)
{
    const map_node nodes[] = {
        {-150, 0, NULL}, {150, 0, NULL}, {150, 1, TAG("causeway:hill", "24") TAG("causeway:radius", "250")}};
    const map_way way = {{1, 2}, SIDE_ROAD};
    outing *trip = open_map("hill.osm", nodes, 3, &way, 1);
    outing_car *one = add_at(trip, 20, -HALF_LANE_M, 0, 2);
    assert_between(one->car.body.pitch_rad, 0.1, 0.2);
    double start_m = one->car.body.position.x;
    for (int i = 0; i < 80; i++) {
        outing_run(trip, 0.1);
        assert_true(one->car.body.position.x > start_m - 0.1);
    }
    assert_between(speed_of(one) * KMH_PER_M_S, 24, 30);

    outing_clear(trip);
    one = add_at(trip, 90, HALF_LANE_M, M_PI, 2);
    add_at(trip, 0, HALF_LANE_M, M_PI, 0);
    outing_run(trip, 20);
    assert_between(one->car.body.position.x, 7, 11);
    assert_near(one->log.speeding_s, 0, 0);
    assert_clean(one);
    outing_close(trip);
}

TEST(same_seed_gives_the_same_drive)
{
    outing *trip = open_crossroads("plain.osm", NULL, NULL);
    const uint64_t seeds[] = {3, 3, 6};
    xyz ends[3];
    for (int i = 0; i < 3; i++) {
        outing_clear(trip);
        outing_car *one = add_at(trip, -100, -HALF_LANE_M, 0, seeds[i]);
        outing_run(trip, 20);
        ends[i] = one->car.body.position;
    }
    assert_near(xyz_length(xyz_sub(ends[0], ends[1])), 0, 0);
    assert_true(xyz_length(xyz_sub(ends[0], ends[2])) > 0.1);
    outing_close(trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_just_under_the_limit_indicates_and_stops_at_the_end_of_its_route),
        cmocka_unit_test(never_runs_a_red_light_whenever_in_the_cycle_it_comes),
        cmocka_unit_test(stands_at_a_stop_sign_and_then_goes),
        cmocka_unit_test(gives_way_to_the_main_road_whenever_the_other_car_comes),
        cmocka_unit_test(follows_a_slower_car_at_about_two_seconds),
        cmocka_unit_test(waits_behind_a_parked_car_and_passes_it_once_the_road_is_clear),
        cmocka_unit_test(gets_beyond_a_blocked_road_by_the_recovery_button),
        cmocka_unit_test(finds_the_road_from_the_verge_whichever_way_it_faces),
        cmocka_unit_test(keeps_driving_on_a_map_that_is_one_short_street),
        cmocka_unit_test(hairpin_that_is_too_tight_is_taken_in_several_goes),
        cmocka_unit_test(stops_for_someone_who_walks_into_the_road),
        cmocka_unit_test(holds_its_lane_smoothly_at_130_in_the_dry_and_slows_in_the_rain),
        cmocka_unit_test(starts_and_stops_on_a_steep_hill_without_rolling_back),
        cmocka_unit_test(same_seed_gives_the_same_drive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
