#include "lanes/network.h"

#include "base/random.h"
#include "city/lookup.h"
#include "city/signals.h"
#include "support/driving/lane_rules.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"

#include <string.h>

static city *finish(sketch *plan)
{
    city *town = sketch_to_network(plan);
    assert_that(town != NULL, "the sketch has no lanes");
    assert_lanes_are_sound(town);
    return town;
}

/* Roads are told apart by their references, since their names decide which is the main road. */
static bool is_on(const city *town, uint32_t lane, const char *reference)
{
    return strcmp(city_text(town, town->roads[town->lanes[lane].road].reference), reference) == 0;
}

/* The first, or NULL. */
static const city_lane *find_movement(const city *town, const char *from, const char *to)
{
    for (const city_lane *lane = town->lanes; lane < town->lanes + town->lane_count; lane++)
        if (lane_is_movement(lane) && is_on(town, lane->from, from) && is_on(town, lane->next.first, to))
            return lane;
    return NULL;
}

static const city_lane *movement(const city *town, const char *from, const char *to)
{
    const city_lane *found = find_movement(town, from, to);
    assert_that(found != NULL, "there is no way from %s to %s", from, to);
    return found;
}

static bool gives_way(const city *town, const city_lane *own, const city_lane *other)
{
    for (uint32_t i = own->conflicts.first; i < own->conflicts.first + own->conflicts.count; i++)
        if (&town->lanes[town->conflicts[i].other] == other)
            return town->conflicts[i].gives_way;
    test_fail(__FILE__, __LINE__, "the two movements do not conflict");
}

static uint32_t count_junctions(const city *town, junction_kind kind)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < town->junction_count; i++)
        count += town->junctions[i].kind == kind;
    return count;
}

/* Ways 1 to 4 are W, E, S and N, and all run inwards. */
static void add_crossroads(sketch *plan, const char *west_east, const char *south_north)
{
    sketch_way(plan, "-100,0 -10,0 0,0", text_of("%s&ref=W", west_east));
    sketch_way(plan, "100,0 10,0 0,0", text_of("%s&ref=E", west_east));
    sketch_way(plan, "0,-100 0,-10 0,0", text_of("%s&ref=S", south_north));
    sketch_way(plan, "0,100 0,10 0,0", text_of("%s&ref=N", south_north));
}

TEST(traffic_keeps_to_its_side_and_turns_across_give_way)
{
    for (int is_left = 0; is_left < 2; is_left++) {
        sketch plan = sketch_begin(is_left ? IN_ENGLAND : IN_GERMANY);
        add_crossroads(&plan, "highway=primary", "highway=tertiary");
        city *town = finish(&plan);
        const city_lane *onward = movement(town, "W", "E");
        assert_near(town->points[onward->line.first].at.y, is_left ? 1.625 : -1.625, 0.02);
        assert_int_equal(movement(town, "W", "N")->turn, TURN_LEFT);
        assert_true(gives_way(town, movement(town, "E", is_left ? "N" : "S"), onward));
        assert_true(gives_way(town, movement(town, "S", "N"), onward) &&
                    gives_way(town, movement(town, "N", "S"), onward));
        assert_int_equal(movement(town, "S", "N")->control, CONTROL_GIVE_WAY);
        assert_true(onward->flags & LANE_PRIORITY_GUESSED);
        assert_near(network_connected_share(town), 1, 1e-6);
        assert_true(onward->flags & LANE_CORE);
        city_close(town);
    }
}

TEST(stop_signs_on_the_map_beat_the_class_of_road)
{
    sketch plan = sketch_begin(IN_KANSAS);
    sketch_node(&plan, "-10,0", "highway=stop");
    sketch_node(&plan, "10,0", "highway=stop&direction=forward");
    add_crossroads(&plan, "highway=primary", "highway=residential");
    city *town = finish(&plan);
    assert_int_equal(movement(town, "W", "E")->control, CONTROL_STOP);
    assert_int_equal(movement(town, "S", "N")->control, CONTROL_PRIORITY);
    assert_true(gives_way(town, movement(town, "E", "W"), movement(town, "S", "N")));
    assert_false(movement(town, "W", "E")->flags & LANE_PRIORITY_GUESSED);
    city_close(town);
}

TEST(equal_streets_give_way_to_the_right_where_that_is_the_rule)
{
    sketch plan = sketch_begin(IN_GERMANY);
    add_crossroads(&plan, "highway=residential", "highway=residential");
    city *town = finish(&plan);
    assert_int_equal(count_junctions(town, JUNCTION_EQUAL), 1);
    assert_true(gives_way(town, movement(town, "W", "E"), movement(town, "S", "N")));
    assert_false(gives_way(town, movement(town, "W", "E"), movement(town, "N", "S")));
    city_close(town);
}

TEST(turn_restrictions_take_movements_away)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_node(&plan, "0,0", "");
    add_crossroads(&plan, "highway=primary", "highway=tertiary");
    sketch_relation(&plan, "way 1 from&node 1 via&way 4 to", "type=restriction&restriction=no_left_turn");
    sketch_relation(&plan, "way 3 from&node 1 via&way 2 to", "type=restriction&restriction=only_right_turn");
    sketch_relation(&plan, "way 2 from&node 1 via&way 3 to", "type=restriction&restriction:hgv=no_left_turn");
    city *town = finish(&plan);
    assert_true(!find_movement(town, "W", "N") && !find_movement(town, "S", "N") && !find_movement(town, "S", "W"));
    assert_true(find_movement(town, "W", "S") && find_movement(town, "S", "E") && find_movement(town, "E", "S"));
    city_close(town);
}

TEST(each_turn_lane_leads_only_where_its_arrows_point)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-100,0 0,0", "highway=primary&oneway=yes&turn:lanes=left|left;through|right&ref=W");
    sketch_way(&plan, "0,0 100,0", "highway=primary&oneway=yes&lanes=1&ref=E");
    sketch_way(&plan, "0,0 0,100", "highway=primary&oneway=yes&lanes=2&ref=N");
    sketch_way(&plan, "0,0 0,-100", "highway=primary&oneway=yes&lanes=1&ref=S");
    city *town = finish(&plan);
    const city_lane *middle = &town->lanes[movement(town, "W", "E")->from];
    assert_int_equal(middle->arrows, 1 << TURN_LEFT | 1 << TURN_STRAIGHT);
    assert_int_equal(middle->next.count, 2);
    assert_int_equal(movement(town, "W", "N")->from, middle->left);
    assert_int_equal(movement(town, "W", "S")->from, middle->right);
    assert_int_equal(town->lanes[middle->left].next.count + town->lanes[middle->right].next.count, 2);
    assert_int_equal(town->conflict_count, 0);
    city_close(town);
}

/* Ways 1, 2 are the eastbound carriageway; 3, 4 the westbound; 5, 6, 7 the side road. */
static void add_dual_carriageway(sketch *plan)
{
    const char *dual = "highway=primary&oneway=yes&lanes=2&name=Avenue";
    sketch_way(plan, "-150,-9 -20,-9 0,-9", text_of("%s&ref=W", dual));
    sketch_way(plan, "0,-9 150,-9", text_of("%s&ref=to E", dual));
    sketch_way(plan, "150,9 20,9 0,9", text_of("%s&ref=E", dual));
    sketch_way(plan, "0,9 -150,9", text_of("%s&ref=to W", dual));
    sketch_way(plan, "0,-100 0,-20 0,-9", "highway=tertiary&ref=S");
    sketch_way(plan, "0,-9 0,9", "highway=tertiary");
    sketch_way(plan, "0,9 0,100", "highway=tertiary&ref=N");
}

TEST(a_dual_carriageway_and_its_signals_make_one_junction)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_node(&plan, "-20,-9", "highway=traffic_signals");
    sketch_node(&plan, "20,9", "highway=traffic_signals");
    sketch_node(&plan, "0,-20", "highway=crossing&crossing=traffic_signals");
    add_dual_carriageway(&plan);
    city *town = finish(&plan);
    assert_int_equal(count_junctions(town, JUNCTION_SIGNALS), 1);
    assert_int_equal(town->junctions[movement(town, "S", "N")->junction].arms.count, 6);
    assert_int_equal(movement(town, "W", "to E")->control, CONTROL_SIGNAL);
    assert_int_equal(movement(town, "W", "N")->control, CONTROL_SIGNAL_GIVE_WAY);
    assert_true(town->crossing_count == 1 && town->crossings[0].kind == CROSSING_SIGNALLED);
    const city_lane *approach = &town->lanes[movement(town, "S", "N")->from];
    assert_true(approach->stop_m < town->crossings[0].along_m - town->crossings[0].width_m / 2);
    city_close(town);
}

TEST(a_u_turn_through_the_median_can_be_banned_by_way_of_a_way)
{
    for (int is_banned = 0; is_banned < 2; is_banned++) {
        sketch plan = sketch_begin(IN_GERMANY);
        add_dual_carriageway(&plan);
        if (is_banned)
            sketch_relation(&plan, "way 1 from&way 6 via&way 4 to", "type=restriction&restriction=no_u_turn");
        city *town = finish(&plan);
        assert_int_equal(find_movement(town, "W", "to W") == NULL, is_banned);
        assert_true(find_movement(town, "W", "N") && find_movement(town, "S", "to W"));
        assert_int_equal(movement(town, "E", "to W")->control, CONTROL_PRIORITY);
        city_close(town);
    }
}

TEST(entering_a_roundabout_gives_way_to_the_ring)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "16,0 11,11 0,16 -11,11 -16,0 -11,-11 0,-16 11,-11 16,0",
               "highway=residential&junction=roundabout&ref=ring");
    sketch_way(&plan, "-100,0 -16,0", "highway=primary&ref=W");
    sketch_way(&plan, "100,0 16,0", "highway=primary&ref=E");
    city *town = finish(&plan);
    assert_int_equal(count_junctions(town, JUNCTION_ROUNDABOUT), 2);
    assert_int_equal(movement(town, "W", "ring")->control, CONTROL_GIVE_WAY);
    assert_int_equal(movement(town, "ring", "E")->turn, TURN_RIGHT);
    assert_int_equal(movement(town, "ring", "ring")->control, CONTROL_PRIORITY);
    assert_int_equal(movement(town, "W", "ring")->flags & (LANE_CORE | LANE_PRIORITY_GUESSED), LANE_CORE);
    city_close(town);
}

TEST(a_car_swings_wide_to_leave_a_small_roundabout_just_after_another_arm)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "7,0 6.1,3.5 3.5,6.1 0,7 -3.5,6.1 -6.1,3.5 -7,0 -6.1,-3.5 -3.5,-6.1 0,-7 3.5,-6.1 6.1,-3.5 7,0",
               "highway=tertiary&junction=roundabout&ref=ring");
    sketch_way(&plan, "100,0 7,0", "highway=tertiary&ref=E");
    sketch_way(&plan, "70,100 0,7", "highway=tertiary&ref=N");
    sketch_way(&plan, "-100,0 -7,0", "highway=tertiary&ref=W");
    city *town = finish(&plan);
    assert_true(movement(town, "ring", "N")->flags & LANE_CORE);
    city_close(town);
}

TEST(a_slip_road_joins_the_near_lane_and_gives_way)
{
    sketch plan = sketch_begin(IN_ENGLAND);
    sketch_way(&plan, "-300,0 0,0", "highway=motorway&lanes=3&ref=before");
    sketch_way(&plan, "0,0 300,0", "highway=motorway&lanes=3&ref=after");
    sketch_way(&plan, "-250,50 0,0", "highway=motorway_link&ref=slip");
    city *town = finish(&plan);
    const city_lane *joining = movement(town, "slip", "after");
    assert_int_equal(town->lanes[joining->next.first].left, CITY_NONE);
    assert_int_equal(joining->control, CONTROL_GIVE_WAY);
    assert_true(gives_way(town, joining, movement(town, "before", "after")));
    city_close(town);
}

static double height_at(const city *town, xy point, xy forward)
{
    lane_match match =
        city_nearest_lane(town, &(lane_query){.at = xyz_at(point, 0), .forward = xy_scale(forward, 100)});
    assert_int_not_equal(match.lane, CITY_NONE);
    return match.foot.pose.at.z;
}

TEST(bridges_and_tunnels_pass_clear_by_ramps_and_the_other_road_stays_level)
{
    for (int sense = -1; sense <= 1; sense += 2) {
        sketch plan = sketch_begin(IN_GERMANY);
        sketch_way(&plan, "-300,0 300,0", "highway=primary");
        sketch_way(&plan, "0,-300 0,-20", "highway=tertiary");
        sketch_way(&plan, "0,-20 0,20", sense > 0 ? "highway=tertiary&bridge=yes" : "highway=tertiary&tunnel=yes");
        sketch_way(&plan, "0,20 0,300", "highway=tertiary");
        city *town = finish(&plan);
        assert_between(sense * height_at(town, (xy){1, 0}, (xy){0, 1}), 5.2, 6.5);
        assert_true(height_at(town, (xy){0, -1}, (xy){1, 0}) == 0 && height_at(town, (xy){1, 200}, (xy){0, 1}) == 0);
        assert_between(sense * (height_at(town, (xy){1, 40}, (xy){0, 1}) - height_at(town, (xy){1, 60}, (xy){0, 1})) /
                           20,
                       0.04, 0.08);
        city_close(town);
    }
}

TEST(carriageways_drawn_too_close_are_eased_apart)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-200,-2 200,-2", "highway=primary&oneway=yes&lanes=2");
    sketch_way(&plan, "200,2 -200,2", "highway=primary&oneway=yes&lanes=2");
    city *town = finish(&plan);
    double apart_m = line_nearest(city_line_of(town, town->roads[0].line),
                                  xy_of(line_pose_at(city_line_of(town, town->roads[1].line), 200).at))
                         .distance_m;
    assert_near(apart_m, town->roads[0].half_width_m + town->roads[1].half_width_m, 0.3);
    city_close(town);
}

TEST(a_one_way_drive_into_nothing_is_opened_so_that_a_car_can_come_back)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-100,0 0,0 100,0", "highway=primary&ref=street");
    sketch_way(&plan, "0,0 0,40", "highway=service&oneway=yes&ref=drive");
    city *town = finish(&plan);
    assert_true(movement(town, "drive", "drive")->flags & LANE_TIGHT);
    assert_false(movement(town, "street", "street")->flags & LANE_TIGHT);
    assert_int_equal(count_junctions(town, JUNCTION_TURNING_PLACE), 3);
    assert_near(network_connected_share(town), 1, 1e-6);
    city_close(town);
}

TEST(bollards_close_their_stretch_of_a_street)
{
    sketch plan = sketch_begin(IN_ENGLAND);
    sketch_node(&plan, "-10,0", "barrier=bollard");
    add_crossroads(&plan, "highway=residential", "highway=residential");
    city *town = finish(&plan);
    assert_int_equal(movement(town, "E", "W")->flags & (LANE_PRIVATE | LANE_CORE), LANE_PRIVATE);
    assert_int_equal(movement(town, "E", "N")->flags & (LANE_PRIVATE | LANE_CORE), LANE_CORE);
    city_close(town);
}

TEST(lanes_move_over_gently_where_the_layout_changes_and_the_width_does_not)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-100,0 0,0", "highway=primary&lanes=3&lanes:forward=2");
    sketch_way(&plan, "0,0 100,0", "highway=primary&lanes=3&lanes:forward=1");
    city *town = finish(&plan);
    for (uint32_t i = 0; i < town->lane_count; i++)
        assert_true(town->lanes[i].turn == TURN_BACK || !(town->lanes[i].flags & LANE_TIGHT));
    assert_int_equal(count_junctions(town, JUNCTION_JOIN), 1);
    city_close(town);
}

static void add_scribble(sketch *plan, random_source *random, uint32_t spacing_m)
{
    static const char *const kinds[] = {"residential",
                                        "service&oneway=yes",
                                        "primary&lanes=4",
                                        "motorway&bridge=yes",
                                        "tertiary&junction=roundabout",
                                        "trunk&oneway=-1&turn:lanes=left|reverse|none",
                                        "secondary&tunnel=yes&layer=-2",
                                        "primary&lanes=3&busway=lane"};
    static const char *const marks[] = {
        "", "", "", "", "highway=traffic_signals", "highway=stop", "highway=crossing", "highway=mini_roundabout"};
    g_autoptr(GString) places = g_string_new(NULL);
    for (uint32_t count = 2 + random_below(random, 4); count > 0; count--) {
        uint32_t column = random_below(random, 6);
        const char *place = text_of("%u,%u", spacing_m * column, spacing_m * random_below(random, 6));
        sketch_node(plan, place, marks[random_below(random, COUNT_OF(marks))]);
        g_string_append_printf(places, "%s%s", place, count > 1 ? " " : "");
    }
    sketch_way(plan, places->str, text_of("highway=%s", kinds[random_below(random, COUNT_OF(kinds))]));
}

TEST(any_tangle_of_roads_gives_sound_lanes)
{
    static const uint32_t spacings_m[] = {1, 4, 12, 40, 120};
    for (uint64_t seed = 0; seed < 150; seed++) {
        random_source random = {seed};
        sketch plan = sketch_begin(seed % 2 ? IN_ENGLAND : IN_GERMANY);
        sketch_way(&plan, "-90,0 0,0", "highway=primary");
        for (uint64_t i = 0; i <= seed % 12; i++)
            add_scribble(&plan, &random, spacings_m[seed % COUNT_OF(spacings_m)]);
        city_close(finish(&plan));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traffic_keeps_to_its_side_and_turns_across_give_way),
        cmocka_unit_test(stop_signs_on_the_map_beat_the_class_of_road),
        cmocka_unit_test(equal_streets_give_way_to_the_right_where_that_is_the_rule),
        cmocka_unit_test(turn_restrictions_take_movements_away),
        cmocka_unit_test(each_turn_lane_leads_only_where_its_arrows_point),
        cmocka_unit_test(a_dual_carriageway_and_its_signals_make_one_junction),
        cmocka_unit_test(a_u_turn_through_the_median_can_be_banned_by_way_of_a_way),
        cmocka_unit_test(entering_a_roundabout_gives_way_to_the_ring),
        cmocka_unit_test(a_car_swings_wide_to_leave_a_small_roundabout_just_after_another_arm),
        cmocka_unit_test(a_slip_road_joins_the_near_lane_and_gives_way),
        cmocka_unit_test(bridges_and_tunnels_pass_clear_by_ramps_and_the_other_road_stays_level),
        cmocka_unit_test(carriageways_drawn_too_close_are_eased_apart),
        cmocka_unit_test(a_one_way_drive_into_nothing_is_opened_so_that_a_car_can_come_back),
        cmocka_unit_test(bollards_close_their_stretch_of_a_street),
        cmocka_unit_test(lanes_move_over_gently_where_the_layout_changes_and_the_width_does_not),
        cmocka_unit_test(any_tangle_of_roads_gives_sound_lanes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
