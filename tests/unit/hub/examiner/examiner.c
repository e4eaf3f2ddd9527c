#include "city/lookup.h"
#include "city/signals.h"
#include "support/driving/exam.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"

#include <string.h>

#define EAST 0.0
#define NORTH (M_PI / 2)
#define WEST M_PI

static outing *town;

/* A main road runs east along y = 0. From the south it is met by a stop sign at x = 0, a give-way sign at 200 and
 * lights at 400. A one-way road of two lanes runs east along y = -200, and a lane with no stated limit along y = 200.
 */
static int lay_out_town(void **state)
{
    (void)state;
    const char *side = "highway=residential&maxspeed=50&lanes=2&sidewalk=both";
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_node(&plan, "0,-12", "highway=stop&direction=forward");
    sketch_node(&plan, "200,-12", "highway=give_way&direction=forward");
    sketch_node(&plan, "400,0", "highway=traffic_signals");
    sketch_node(&plan, "-100,0", "highway=crossing&crossing=zebra");
    sketch_way(&plan, "-600,0 -100,0 0,0 200,0 400,0 600,0",
               "highway=primary&maxspeed=50&lanes=2&sidewalk=both&name=High Street");
    sketch_way(&plan, "0,-200 0,-12 0,0", side);
    sketch_way(&plan, "200,-200 200,-12 200,0", side);
    sketch_way(&plan, "400,-200 400,0 400,200", side);
    sketch_way(&plan, "-600,-200 0,-200 200,-200 400,-200", "highway=primary&maxspeed=50&lanes=2&oneway=yes");
    sketch_way(&plan, "-600,200 400,200", "highway=residential&lanes=2");
    town = outing_open(scratch_file("exam.osm", sketch_to_xml(&plan)));
    return 0;
}

static int close_town(void **state)
{
    (void)state;
    outing_close(town);
    return 0;
}

static lane_match lane_near(xy place, double heading_rad)
{
    return city_nearest_lane(
        town->town,
        &(lane_query){.at = xyz_at(place, 0), .forward = xy_from_heading(heading_rad), .is_roads_only = true});
}

static exam *start_at(xy place, double heading_rad, void (*habit)(exam *, controls *))
{
    lane_match match = lane_near(place, heading_rad);
    exam *test = exam_begin(town, BODY_HATCHBACK, (city_place){match.foot.pose.at, heading_rad}, 1);
    test->habit = habit;
    return test;
}

static exam *start_on_main_road(void (*habit)(exam *, controls *))
{
    return start_at((xy){-560, -2}, EAST, habit);
}

/* Returns the first fault. */
static fault expect(exam *test, double duration_s, const char *names)
{
    exam_run(test, duration_s);
    assert_that(strcmp(exam_faults(test), names) == 0, "marked \"%s\" (%s), not \"%s\"", exam_faults(test),
                test->faults.count > 0 ? ARRAY_LAST(&test->faults).text : "", names);
    fault first = test->faults.count > 0 ? test->faults.items[0] : (fault){0};
    exam_end(test);
    return first;
}

static double speed_of(const exam *test)
{
    return xyz_length(test->car->body.velocity);
}

static void hold_speed(const exam *test, controls *input, double kmh)
{
    input->throttle = clamp(kmh / KMH_PER_M_S - speed_of(test), 0, 0.8);
    input->brake = 0;
}

static bool is_between(const exam *test, double from_s, double to_s)
{
    return test->driven_s > from_s && test->driven_s < to_s;
}

/* Where it is, as metres ahead of the car and to its left; and its velocity in the same frame. */
static void put_other(exam *test, body_model model, xy place, xy velocity)
{
    xy forward = test->car->body.level_forward;
    xy moving = xy_to_world(velocity, forward);
    motion_state motion = {.position = xyz_add(test->car->body.position, xyz_at(xy_to_world(place, forward), 0)),
                           .velocity = xyz_at(moving, 0),
                           .heading_rad = xy_length(moving) > 0 ? xy_heading(moving) : test->car->body.heading_rad};
    test->others.count = 0;
    ARRAY_PUSH(&test->others, (road_user){7, model, motion});
}

static void drive_at_chosen_speed(exam *test, controls *input)
{
    hold_speed(test, input, test->memory);
}

static exam *at_speed(exam *test, double kmh)
{
    test->habit = drive_at_chosen_speed;
    test->memory = kmh;
    return test;
}

TEST(speeding_is_graded_by_how_far_over_the_limit_it_is)
{
    expect(at_speed(start_on_main_road(NULL), 54), 20, "");
    fault slight = expect(at_speed(start_on_main_road(NULL), 61), 20, "speeding");
    assert_int_equal(slight.severity, SEVERITY_MINOR);
    assert_false(slight.rests_on_guess);
    assert_non_null(strstr(slight.text, "limit is 50 km/h"));
    assert_int_equal(expect(at_speed(start_on_main_road(NULL), 72), 20, "speeding").severity, SEVERITY_SERIOUS);
}

static void speed_up_to_a_higher_limit(exam *test, controls *input)
{
    input->brake = 0;
    input->throttle = 0.8;
    if (speed_of(test) * KMH_PER_M_S > 72)
        test->memory = 1;
    if (test->memory > 0)
        examiner_set_brief(test->judge, (examiner_brief){.limit_m_s = 100});
}

TEST(speeding_that_ends_before_it_levels_off_is_marked_too)
{
    exam *test = start_on_main_road(speed_up_to_a_higher_limit);
    fault found = expect(test, 12, "speeding");
    assert_int_equal(found.severity, SEVERITY_SERIOUS);
    assert_non_null(strstr(found.text, "limit is 50 km/h"));
}

TEST(speeding_against_a_guessed_limit_says_so_and_stays_minor)
{
    fault found = expect(at_speed(start_at((xy){-560, 198}, EAST, NULL), 90), 25, "speeding");
    assert_true(found.rests_on_guess);
    assert_non_null(strstr(found.text, "guess"));
    assert_int_equal(found.severity, SEVERITY_MINOR);
}

static exam *approach_red_light(void)
{
    exam *test = start_at((xy){402, -50}, NORTH, NULL);
    const city_signal_group *lights =
        &town->town->signal_groups[town->town->lanes[lane_near((xy){402, -50}, NORTH).lane].signal_group];
    test->world_t = lights->cycle_s + lights->green_from_s + lights->green_s + lights->amber_s;
    test->memory = lights->cycle_s + lights->green_from_s + 1;
    exam_head_for(test, (xy){402, 100}, NORTH);
    return test;
}

TEST(a_red_light_is_marked_at_its_line)
{
    expect(approach_red_light(), 90, "");
    exam *test = approach_red_light();
    test->green_t = test->memory;
    assert_between(expect(test, 20, "red_light").place.y, -20, -5);
}

static exam *turn_right_from(double x, void (*habit)(exam *, controls *))
{
    exam *test = start_at((xy){x + 2, -60}, NORTH, habit);
    exam_head_for(test, (xy){x + 100, -2}, EAST);
    return test;
}

TEST(rolling_through_a_stop_sign_is_a_missed_stop)
{
    expect(turn_right_from(0, NULL), 30, "");
    assert_int_equal(expect(at_speed(turn_right_from(0, NULL), 9), 35, "missed_stop").severity, SEVERITY_MINOR);
}

static double metres_short_of_main_road(const exam *test)
{
    return -test->car->body.position.y;
}

/* A car comes along the main road, and keeps 25 m back from where the two paths meet. */
static void meet_car_on_main_road(exam *test, controls *input)
{
    (void)input;
    test->others.count = 0;
    if (test->driven_s < 25 && metres_short_of_main_road(test) > 1.9) {
        motion_state coming = {.position = lane_near((xy){180, -2}, EAST).foot.pose.at, .velocity = {13, 0, 0}};
        ARRAY_PUSH(&test->others, (road_user){7, BODY_SALOON, coming});
    }
}

TEST(pulling_out_in_front_of_a_car_is_not_giving_way)
{
    expect(turn_right_from(200, meet_car_on_main_road), 45, "");
    exam *test = turn_right_from(200, meet_car_on_main_road);
    test->is_blind = true;
    expect(test, 25, "give_way");
}

static void meet_walker_on_zebra(exam *test, controls *input)
{
    (void)input;
    double short_m = -100 - test->car->body.position.x;
    if (test->others.count == 0 && short_m < 12)
        put_other(test, BODY_PEDESTRIAN, (xy){short_m, 3.6}, (xy){0, -1.2});
}

TEST(passing_someone_on_a_zebra_is_not_giving_way)
{
    exam *test = start_at((xy){-200, -2}, EAST, meet_walker_on_zebra);
    test->is_blind = true;
    assert_non_null(strstr(expect(test, 15, "give_way").text, "zebra"));
}

static void stray_by_chosen_metres(exam *test, controls *input)
{
    hold_speed(test, input, 45);
    double until_s = fabs(test->memory) > 3 ? 20 : 14;
    test->misjudged_m =
        approach(test->misjudged_m, is_between(test, 10, until_s) ? test->memory : 0, 1.2 * VEHICLE_STEP_S);
}

static exam *straying(exam *test, double left_m)
{
    test->habit = stray_by_chosen_metres;
    test->memory = left_m;
    return test;
}

TEST(straying_is_a_drift_a_kerb_or_the_wrong_side_by_how_far_it_goes)
{
    expect(straying(start_on_main_road(NULL), 0.6), 30, "");
    expect(straying(start_on_main_road(NULL), 1.5), 30, "drifting");
    expect(straying(start_on_main_road(NULL), -1.6), 30, "kerb");
    expect(straying(start_on_main_road(NULL), 3.2), 30, "wrong_side");
}

TEST(passing_a_standing_car_on_the_other_side_is_no_fault)
{
    exam *test = start_on_main_road(NULL);
    put_other(test, BODY_VAN, (xy){60, 0}, (xy){0});
    exam_run(test, 50);
    assert_true(test->distance_m > 100);
    expect(test, 0, "");
}

static void go_straight_slowly(exam *test, controls *input)
{
    *input = (controls){0};
    hold_speed(test, input, 20);
}

TEST(driving_against_a_one_way_road_is_the_wrong_way)
{
    expect(start_at((xy){-100, -202}, WEST, go_straight_slowly), 15, "wrong_way");
}

static void follow_at_chosen_gap(exam *test, controls *input)
{
    (void)input;
    put_other(test, BODY_HATCHBACK, (xy){4.3 + 2 + test->memory * speed_of(test), 0}, (xy){speed_of(test), 0});
}

TEST(following_is_too_close_under_a_second)
{
    const double gaps_s[] = {1.0, 0.6, 0.2};
    for (size_t i = 0; i < COUNT_OF(gaps_s); i++) {
        exam *test = start_on_main_road(follow_at_chosen_gap);
        test->is_blind = true;
        test->memory = gaps_s[i];
        assert_int_equal(expect(test, 20, i == 0 ? "" : "too_close").severity,
                         i == 2 ? SEVERITY_SERIOUS : SEVERITY_MINOR);
    }
}

static void never_signal(exam *test, controls *input)
{
    (void)test;
    input->buttons &= ~(1U << BUTTON_INDICATE_LEFT | 1U << BUTTON_INDICATE_RIGHT);
}

static void look_only_at_first(exam *test, controls *input)
{
    if (test->driven_s > 5)
        input->buttons &= ~(1U << BUTTON_LOOK_LEFT | 1U << BUTTON_LOOK_RIGHT);
}

static void never_look(exam *test, controls *input)
{
    (void)test;
    input->buttons &= ~(1U << BUTTON_LOOK_LEFT | 1U << BUTTON_LOOK_RIGHT);
}

/* It keeps right up to the first junction, and changes to the left lane after it. */
static exam *change_lane(void (*habit)(exam *, controls *))
{
    exam *test = start_at((xy){-150, -202}, EAST, habit);
    exam_head_for(test, (xy){100, -202}, EAST);
    ARRAY_PUSH(&test->route, town->town->lanes[ARRAY_LAST(&test->route)].left);
    outing_follow(town, &town->cars[0], test->route.items, test->route.count);
    return test;
}

TEST(turns_and_changes_of_lane_need_a_signal)
{
    assert_non_null(strstr(expect(turn_right_from(200, never_signal), 25, "no_indicator").text, "right"));
    expect(change_lane(NULL), 30, "");
    expect(change_lane(never_signal), 30, "no_indicator");
}

TEST(looks_are_marked_only_where_the_driver_can_make_them)
{
    expect(change_lane(look_only_at_first), 30, "no_look");
    expect(change_lane(never_look), 30, "");
    exam *test = start_on_main_road(never_look);
    examiner_set_brief(test->judge, (examiner_brief){.wants_looks = true});
    expect(test, 8, "no_look");
}

static void dither_at_line(exam *test, controls *input)
{
    if (metres_short_of_main_road(test) < 25 && speed_of(test) < 0.1 && test->memory < 12) {
        test->memory += VEHICLE_STEP_S;
        *input = (controls){
            .steer_deg = input->steer_deg, .brake = 0.5, .buttons = input->buttons & ~(1U << BUTTON_REVERSE)};
        outing_follow(test->trip, &test->trip->cars[0], test->route.items, test->route.count);
    }
}

TEST(waiting_with_the_way_clear_is_hesitation)
{
    assert_non_null(strstr(expect(turn_right_from(0, dither_at_line), 45, "hesitation").text, "1"));
}

static void press_both_pedals(exam *test, controls *input)
{
    if (is_between(test, 12, 13))
        input->throttle = input->brake = 0.45;
}

static void stamp_on_throttle(exam *test, controls *input)
{
    if (is_between(test, 12, 12.002))
        put_other(test, BODY_VAN, (xy){30, 0}, (xy){0});
    if (is_between(test, 12, 13))
        input->throttle = test->driven_s > 12.5;
}

TEST(both_pedals_or_the_accelerator_in_an_emergency_is_the_wrong_pedal)
{
    expect(start_on_main_road(press_both_pedals), 16, "wrong_pedal");
    exam *test = start_on_main_road(stamp_on_throttle);
    test->is_blind = true;
    assert_int_equal(expect(test, 13, "wrong_pedal").severity, SEVERITY_DANGEROUS);
}

static void stamp_on_brake(exam *test, controls *input)
{
    if (is_between(test, 12, 13))
        *input = (controls){.brake = 1};
}

TEST(braking_hard_is_harsh_unless_there_is_a_hazard)
{
    expect(start_on_main_road(stamp_on_brake), 15, "harsh_braking");
    exam *test = start_on_main_road(stamp_on_brake);
    examiner_expect_emergency(test->judge, 11);
    expect(test, 15, "");
}

static void drop_clutch(exam *test, controls *input)
{
    *input = (controls){.clutch = test->driven_s < 1, .brake = 1, .has_lever = true, .lever_gear = 1};
}

TEST(dropping_the_clutch_stalls)
{
    exam *test = start_on_main_road(drop_clutch);
    vehicle before = *test->car;
    vehicle_init(test->car, &before.spec, &(vehicle_options){.gearbox = GEARBOX_MANUAL});
    vehicle_place(test->car, town->cars[0].land, before.body.position, EAST, 0);
    expect(test, 3, "stall");
}

static void stand(exam *test, controls *input)
{
    (void)test;
    *input = (controls){.brake = 1};
}

static exam *park(xy off_centre, double askew_deg)
{
    exam *test = start_on_main_road(stand);
    examiner_expect_parking(
        test->judge, (parking_bay){xy_add(xy_of(test->car->body.position), off_centre), radians(askew_deg), 6, 2.4});
    return test;
}

TEST(parking_is_poor_when_askew_or_over_the_lines)
{
    expect(park((xy){0, 0.2}, 2), 5, "");
    expect(park((xy){20, 0}, 0), 5, "");
    assert_non_null(strstr(expect(park((xy){0, 0}, 15), 5, "parking").text, "15 degrees"));
    assert_non_null(strstr(expect(park((xy){0, 0.86}, 0), 5, "parking").text, "0.5 m"));
}

TEST(a_collision_is_the_fault_of_whoever_drove_into_it)
{
    exam *test = at_speed(start_on_main_road(NULL), 20);
    test->is_blind = true;
    put_other(test, BODY_VAN, (xy){30, 0}, (xy){0});
    fault found = expect(test, 9, "collision");
    assert_int_equal(found.severity, SEVERITY_DANGEROUS);
    assert_non_null(strstr(found.text, "vehicle"));

    test = start_on_main_road(stand);
    put_other(test, BODY_VAN, (xy){-8, 0}, (xy){3, 0});
    exam_run(test, 1.5);
    assert_int_equal(test->touches, 1);
    expect(test, 0, "");
}

TEST(what_a_lesson_ignores_is_not_marked)
{
    exam *test = at_speed(start_on_main_road(NULL), 72);
    examiner_set_brief(test->judge, (examiner_brief){.ignored = 1U << FAULT_SPEEDING});
    expect(test, 20, "");
}

TEST(the_autopilot_drives_through_traffic_with_no_fault)
{
    outing *harbour = outing_open("harbour");
    for (uint64_t seed = 1; seed <= 3; seed++)
        expect(exam_of_autopilot(harbour, seed, 60, 100), 0, "");
    outing_close(harbour);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speeding_is_graded_by_how_far_over_the_limit_it_is),
        cmocka_unit_test(speeding_that_ends_before_it_levels_off_is_marked_too),
        cmocka_unit_test(speeding_against_a_guessed_limit_says_so_and_stays_minor),
        cmocka_unit_test(a_red_light_is_marked_at_its_line),
        cmocka_unit_test(rolling_through_a_stop_sign_is_a_missed_stop),
        cmocka_unit_test(pulling_out_in_front_of_a_car_is_not_giving_way),
        cmocka_unit_test(passing_someone_on_a_zebra_is_not_giving_way),
        cmocka_unit_test(straying_is_a_drift_a_kerb_or_the_wrong_side_by_how_far_it_goes),
        cmocka_unit_test(passing_a_standing_car_on_the_other_side_is_no_fault),
        cmocka_unit_test(driving_against_a_one_way_road_is_the_wrong_way),
        cmocka_unit_test(following_is_too_close_under_a_second),
        cmocka_unit_test(turns_and_changes_of_lane_need_a_signal),
        cmocka_unit_test(looks_are_marked_only_where_the_driver_can_make_them),
        cmocka_unit_test(waiting_with_the_way_clear_is_hesitation),
        cmocka_unit_test(both_pedals_or_the_accelerator_in_an_emergency_is_the_wrong_pedal),
        cmocka_unit_test(braking_hard_is_harsh_unless_there_is_a_hazard),
        cmocka_unit_test(dropping_the_clutch_stalls),
        cmocka_unit_test(parking_is_poor_when_askew_or_over_the_lines),
        cmocka_unit_test(a_collision_is_the_fault_of_whoever_drove_into_it),
        cmocka_unit_test(what_a_lesson_ignores_is_not_marked),
        cmocka_unit_test(the_autopilot_drives_through_traffic_with_no_fault),
    };
    return cmocka_run_group_tests(tests, lay_out_town, close_town);
}
