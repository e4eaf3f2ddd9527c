#include "rules/profile.h"

#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"

static customs customs_of(const osm_map *map)
{
    customs place;
    error err;
    assert_that(customs_work_out(&place, map, NULL, &err), "%s", err.message);
    return place;
}

/* Its name and reference are not to be read. */
static road_profile profile_at(lat_lon where, surroundings around, const char *tags)
{
    sketch plan = sketch_begin(where);
    sketch_way(&plan, "0,0 100,0", tags);
    repairs report = {0};
    osm_map map = sketch_to_map(&plan, &report);
    customs place = customs_of(&map);
    road_profile profile = road_profile_of(&map, map.ways.items, around, &place, &report);
    customs_free(&place);
    osm_map_free(&map);
    ARRAY_FREE(&report);
    return profile;
}

static road_profile profile_in_town(lat_lon where, const char *tags)
{
    return profile_at(where, (surroundings){INFINITY, false}, tags);
}

static country_customs local_customs(sketch *plan)
{
    repairs report = {0};
    osm_map map = sketch_to_map(plan, &report);
    customs place = customs_of(&map);
    customs_free(&place);
    osm_map_free(&map);
    ARRAY_FREE(&report);
    return place.local;
}

TEST(lanes_are_counted_each_way)
{
    static const struct {
        const char *tags;
        int forward, backward;
    } roads[] = {
        {"residential", 1, 1},
        {"motorway", 2, 0},
        {"primary&oneway=-1&lanes=3", 0, 3},
        {"primary&junction=roundabout", 1, 0},
        {"primary&lanes=4", 2, 2},
        {"primary&lanes=3&lanes:backward=2", 1, 2},
        {"primary&lanes=5&lanes:both_ways=1", 2, 2},
        {"primary&lanes=1.5", 1, 1},
        {"primary&oneway=yes&lanes=2; 3; 2", 2, 0},
        {"primary&oneway=yes&lanes=2&turn:lanes=left||right", 3, 0},
        {"primary&oneway=alternating&lanes=9000", 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(roads); i++) {
        road_profile road = profile_in_town(IN_GERMANY, text_of("highway=%s", roads[i].tags));
        assert_that(road.halves[0].lane_count == roads[i].forward && road.halves[1].lane_count == roads[i].backward,
                    "%s has %d and %d", roads[i].tags, road.halves[0].lane_count, road.halves[1].lane_count);
    }
}

TEST(limits_are_read_in_every_spelling_and_guesses_are_marked)
{
    const struct {
        lat_lon where;
        const char *tags;
        double kmh;
        bool is_guessed;
    } roads[] = {
        {IN_GERMANY, "maxspeed=70", 70, false},
        {IN_GERMANY, "maxspeed=50; 40", 50, false},
        {IN_GERMANY, "maxspeed=RU:urban", 60, false},
        {IN_GERMANY, "maxspeed=DE:zone30", 30, false},
        {IN_GERMANY, "zone:traffic=DE:rural", 100, false},
        {IN_GERMANY, "maxspeed=50&maxspeed:forward=30", 30, false},
        {IN_GERMANY, "maxspeed=0", 50, true},
        {IN_ENGLAND, "maxspeed=20 mph", 32.19, false},
        {IN_ENGLAND, "maxspeed:type=GB:nsl_single", 96.56, false},
        {IN_ENGLAND, "lit=yes", 48.28, true},
        {IN_KANSAS, "maxspeed=unposted", 56.33, true},
    };
    for (size_t i = 0; i < COUNT_OF(roads); i++) {
        road_profile road = profile_in_town(roads[i].where, text_of("highway=primary&%s", roads[i].tags));
        assert_near(road.halves[0].limit_m_s * KMH_PER_M_S, roads[i].kmh, 0.01);
        assert_that(((road.flags & ROAD_LIMIT_GUESSED) != 0) == roads[i].is_guessed, "%s", roads[i].tags);
    }
}

TEST(a_road_in_open_country_has_its_limit_and_no_pavement)
{
    road_profile road = profile_at(IN_GERMANY, (surroundings){INFINITY, true}, "highway=secondary");
    assert_near(road.halves[0].limit_m_s * KMH_PER_M_S, 100, 0.01);
    assert_true(road.halves[0].pavement_m == 0 && road.halves[1].pavement_m == 0);
}

TEST(things_at_the_kerb_go_on_the_side_that_the_tag_names)
{
    const char *tags = "highway=primary&lanes=4&busway:left=lane&cycleway:right=lane&sidewalk=left&parking:left=lane";
    for (int left_half = 0; left_half < 2; left_half++) {
        road_profile road = profile_in_town(left_half == 0 ? IN_ENGLAND : IN_GERMANY, tags);
        const road_half *left = &road.halves[left_half];
        const road_half *right = &road.halves[!left_half];
        assert_int_equal(left->bus_lanes, left_half == 0 ? 1 : 2);
        assert_true(left->pavement_m > 0 && left->parking_m > 0 && left->cycle_m == 0);
        assert_true(right->bus_lanes == 0 && right->pavement_m == 0 && right->parking_m == 0 && right->cycle_m > 0);
    }
}

TEST(a_guessed_width_fits_between_the_walls)
{
    road_profile roomy = profile_in_town(IN_GERMANY, "highway=residential");
    road_profile narrow = profile_at(IN_GERMANY, (surroundings){3.6F, false}, "highway=residential");
    road_profile alley = profile_at(IN_GERMANY, (surroundings){2, false}, "highway=service");
    assert_true(roomy.halves[0].parking_m + roomy.halves[1].parking_m > 0);
    assert_between(road_half_width_m(&narrow), 2.5, 2.7);
    assert_between(road_half_width_m(&alley), 1.5, 2);
}

TEST(the_side_comes_from_the_region_when_the_map_shows_none)
{
    static const lat_lon on_left[] = {{51.5, -0.1},   {35.7, 139.7}, {-33.9, 151.2}, {19.1, 72.9}, {-26.2, 28.0},
                                      {13.75, 100.5}, {-1.3, 36.8},  {22.3, 114.17}, {-6.2, 106.8}};
    static const lat_lon on_right[] = {{48.86, 2.35}, {50.95, 1.85}, {40.7, -74.0},   {37.57, 126.98}, {35.18, 129.07},
                                       {21.0, 105.8}, {16.8, 96.2},  {22.55, 114.06}, {6.5, 3.4}};
    for (size_t i = 0; i < COUNT_OF(on_left) + COUNT_OF(on_right); i++) {
        bool is_left = i < COUNT_OF(on_left);
        sketch plan = sketch_begin(is_left ? on_left[i] : on_right[i - COUNT_OF(on_left)]);
        sketch_way(&plan, "0,0 100,0", "highway=residential");
        assert_that((local_customs(&plan).side == DRIVE_ON_LEFT) == is_left, "at latitude %g",
                    plan.origin.latitude_deg);
    }
}

TEST(the_maps_own_evidence_overrules_the_region)
{
    sketch dual = sketch_begin(IN_GERMANY);
    sketch_way(&dual, "0,10 500,10", "highway=primary&oneway=yes&name=A");
    sketch_way(&dual, "500,0 0,0", "highway=primary&oneway=yes&name=A");
    assert_int_equal(local_customs(&dual).side, DRIVE_ON_LEFT);

    sketch rings = sketch_begin(IN_ENGLAND);
    sketch_way(&rings, "0,0 20,0 30,15 20,30 0,30 -10,15 0,0", "highway=primary&junction=roundabout");
    sketch_way(&rings, "100,0 120,0 130,15 120,30 100,30 90,15 100,0", "highway=primary&junction=roundabout");
    assert_int_equal(local_customs(&rings).side, DRIVE_ON_RIGHT);

    sketch tagged = sketch_begin(IN_GERMANY);
    sketch_way(&tagged, "0,0 100,0", "highway=primary&driving_side=left");
    assert_int_equal(local_customs(&tagged).side, DRIVE_ON_LEFT);
}

TEST(one_street_driven_on_the_other_side_does_not_turn_a_town)
{
    sketch plan = sketch_begin(IN_ENGLAND);
    for (int i = 0; i < 10; i++)
        sketch_way(&plan, text_of("0,%d 100,%d", 50 * i, 50 * i),
                   i == 0 ? "highway=service&driving_side=right" : "highway=residential");
    assert_int_equal(local_customs(&plan).side, DRIVE_ON_LEFT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_are_counted_each_way),
        cmocka_unit_test(limits_are_read_in_every_spelling_and_guesses_are_marked),
        cmocka_unit_test(a_road_in_open_country_has_its_limit_and_no_pavement),
        cmocka_unit_test(things_at_the_kerb_go_on_the_side_that_the_tag_names),
        cmocka_unit_test(a_guessed_width_fits_between_the_walls),
        cmocka_unit_test(the_side_comes_from_the_region_when_the_map_shows_none),
        cmocka_unit_test(the_maps_own_evidence_overrules_the_region),
        cmocka_unit_test(one_street_driven_on_the_other_side_does_not_turn_a_town),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
