/* Every measure against its closed form, as the JSON, measures.csv and the debrief give it. The recorded class has a
 * follower that weaves, on a slow link, behind a leader that surges. */

#include "city/line.h"
#include "support/class/learner_rig.h"
#include "support/class/scripted_car.h"
#include "support/class/tape.h"
#include "support/drive_logs.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

#define SLOW_LINK_S 0.2
#define GAP_M 30.0
#define SURGE_M 10.0
#define WEAVE_M 0.3
#define SWING_DEG 5.0

static const char follower_name[] = "<script>李明 O'Néill, \"Jo\"", leader_name[] = "=1+1";

typedef struct fixture {
    const char *path;
    double margin_m; /* between a centred car and its lane's edge */
    json_t *drivers;
} fixture;

typedef struct closed_form {
    const char *key;
    double value;
} closed_form;

/* From 0.5, the accelerator is under 0.05 after 0.18 s. The brake is past 0.05 after 0.05 s. */
static void answer(drive_sample *sample, double since_lifting_s, double since_braking_s)
{
    if (since_lifting_s > 0 && since_lifting_s < 4) {
        sample->throttle = fmax(0, 0.5 - 2.5 * since_lifting_s);
        sample->brake = clamp(since_braking_s, 0, 0.3);
    }
}

static void work_followers_controls(double s, drive_sample *sample)
{
    sample->steer_deg = SWING_DEG * sin(2 * WEAVE_RAD_S * s);
    sample->throttle = 0.5;
    answer(sample, s - 21, s - 21.5);
    answer(sample, s - 51, s - 51.2);
    sample->collisions = (uint32_t)((s > 33) + (s > 44) + (s > 58.9));
}

/* The wheel goes over at 50° a second from 1 s after the leader's hazard shows. */
static void work_leaders_controls(double s, drive_sample *sample)
{
    sample->steer_deg = clamp(50 * (s - 16), 0, 40);
    sample->throttle = 0.5;
    /* A crash, of which the verdict comes late, and which is no braking. */
    sample->collisions = s > 45.3;
    if (s > 45 && s < 45.015)
        sample->motion.velocity = xyz_scale(sample->motion.velocity, 0.5);
}

static void add_fault(const scripted_car *car, const char *members)
{
    classroom_command(car->room, "{\"do\":\"add_fault\",\"station\":%u,%s}", scripted_car_id(car), members);
}

static void teach(const scripted_car *follower, const scripted_car *leader)
{
    const struct {
        const scripted_car *car;
        double s;
        const char *kind, *details;
    } plan[] = {
        {follower, 5, "detection", "{'response_ms':400}"},
        {follower, 8, "detection", "{'response_ms':600}"},
        {follower, 9, "detection", "{'response_ms':50}"},
        {follower, 10, "segment", "{'name':'middle'}"},
        {follower, 11, "detection", "{'response_ms':2600}"},
        {follower, 12, "detection", "{'response_ms':null}"},
        {follower, 13, "peripheral", "{'side':'left','response_ms':null}"},
        {follower, 14, "peripheral", "{'side':'right','response_ms':700}"},
        {leader, 14.5, "hazard", "{'hazard':'pulling_out','side':'right'}"},
        {leader, 15, "hazard_shown", "{'hazard':'pulling_out'}"},
        {follower, 16, "peripheral", "{'side':'left','response_ms':1200}"},
        {follower, 17, "peripheral", "{'side':'right','response_ms':900}"},
        {follower, 20, "hazard", "{'hazard':'child','side':'right'}"},
        {follower, 20.5, "hazard_shown", "{'hazard':'child'}"},
        {follower, 30, "segment", "{'name':''}"},
        {follower, 31, "meeting", "{'gap_s':2,'pet_s':1.25}"},
        {follower, 32, "meeting", "{'gap_s':5,'pet_s':3}"},
        {follower, 35, "sickness", "{'rating':4}"},
        {follower, 36, "sickness", "{'rating':2}"},
        {follower, 40, "hazard", "{'hazard':'door','side':'left'}"},
        {follower, 40.2, "hazard_shown", "{'hazard':'door'}"},
        {follower, 46, "hazard", "{'hazard':'ambulance','side':'left'}"},
        {follower, 49, "hazard", "{'hazard':'cyclist','side':'left'}"},
        {follower, 50, "hazard_shown", "{'hazard':'cyclist'}"},
        {follower, 59, "hazard", "{'hazard':'child','side':'right'}"},
        {follower, 59.5, "hazard_shown", "{'hazard':'child'}"},
    };
    scripted_car_run_to(follower, 0);
    classroom_command(follower->room, "{\"do\":\"examine\",\"ignore\":[\"collision\"]}");
    for (size_t index = 0; index < COUNT_OF(plan); index++)
        scripted_car_announce(plan[index].car, plan[index].s, plan[index].kind, plan[index].details);
    add_fault(follower, "\"severity\":\"serious\",\"text\":\"<b>Phone</b>\"");
    add_fault(follower, "\"fault\":\"stall\"");
    add_fault(follower, "\"fault\":\"red_light\",\"severity\":\"dangerous\"");
    assert_holds(classroom_refusal(follower->room, text_of("{\"do\":\"add_fault\",\"station\":%u,\"fault\":\"stal\"}",
                                                           scripted_car_id(follower))),
                 "stall");
    scripted_car_run_to(follower, SCRIPT_LASTS_S + 2);
}

static int record_class(void **state)
{
    fixture *self = *state = g_new0(fixture, 1);
    self->path = scratch_path("class.recording");
    tape *kept = tape_open(self->path);
    classroom *room = classroom_create(&(classroom_options){
        .seed = 1, .step_s = 0.002, .city = straight_map(), .add_parts = tape_join_school, .context = kept});
    double lane_width_m = 0;
    scripted_car follower = {.start = straight_lane_at(room, -600, &lane_width_m),
                             .weave_m = WEAVE_M,
                             .mode = TIME_UNSYNCHRONISED,
                             .delay_s = SLOW_LINK_S,
                             .amend = work_followers_controls};
    self->margin_m = (lane_width_m - SCRIPTED_WIDTH_M) / 2;
    scripted_car leader = {.start = straight_lane_at(room, -600 + GAP_M + SCRIPTED_LENGTH_M, NULL),
                           .surge_m = SURGE_M,
                           .weave_m = self->margin_m + 0.1,
                           .amend = work_leaders_controls};
    scripted_car_join(&follower, room, follower_name);
    scripted_car_join(&leader, room, leader_name);
    teach(&follower, &leader);
    classroom_free(room);
    tape_finish(kept);
    self->drivers = report_drivers(COMMAND(self->path));
    return 0;
}

static int release(void **state)
{
    json_decref(((fixture *)*state)->drivers);
    g_free(*state);
    return 0;
}

/* The gap is mean + surge × cos, and its least quotient by the closing speed has this form. */
static double least_ttc_s(double mean_gap_m)
{
    return sqrt(square(mean_gap_m) - square(SURGE_M)) / (SURGE_M * SURGE_RAD_S);
}

static void add_forms(json_t *forms, const char *name, const closed_form *list, size_t count)
{
    for (size_t index = 0; index < count; index++)
        json_object_set_new(forms, list[index].key, json_pack("{sssf}", "name", name, "value", list[index].value));
}

/* For each measure's key, the `name` of a driver and the `value` that it must have. */
static json_t *closed_forms(const fixture *self)
{
    const double shown_m = GAP_M - SCRIPTED_M_S * SLOW_LINK_S, surge_m_s = SURGE_M * SURGE_RAD_S;
    const closed_form of_follower[] = {
        {"duration_s", SCRIPT_LASTS_S},
        {"distance_m", SCRIPT_LASTS_S * SCRIPTED_M_S},
        {"faults", 3},
        {"serious_faults", 2},
        {"collisions", 3},
        {"sdlp_m", WEAVE_M / M_SQRT2},
        {"min_tlc_s", sqrt(square(self->margin_m) - square(WEAVE_M)) / (WEAVE_M * WEAVE_RAD_S)},
        {"reversals_per_min", 24},
        {"mean_time_gap_s", GAP_M / SCRIPTED_M_S},
        {"min_time_gap_s", (GAP_M - SURGE_M) / SCRIPTED_M_S},
        {"mean_headway_s", (GAP_M + SCRIPTED_LENGTH_M) / SCRIPTED_M_S},
        {"min_headway_s", (GAP_M - SURGE_M + SCRIPTED_LENGTH_M) / SCRIPTED_M_S},
        {"min_ttc_s", least_ttc_s(GAP_M)},
        {"shown_mean_time_gap_s", shown_m / SCRIPTED_M_S},
        {"shown_min_time_gap_s", (shown_m - SURGE_M) / SCRIPTED_M_S},
        {"shown_mean_headway_s", (shown_m + SCRIPTED_LENGTH_M) / SCRIPTED_M_S},
        {"shown_min_headway_s", (shown_m - SURGE_M + SCRIPTED_LENGTH_M) / SCRIPTED_M_S},
        {"shown_min_ttc_s", least_ttc_s(shown_m)},
        {"hazards_answered_share", 2.0 / 3},
        {"throttle_release_s", (0.68 + 1.18) / 2},
        {"brake_reaction_s", (1.05 + 1.25) / 2},
        {"right_hazards_answered_share", 1},
        {"right_throttle_release_s", 0.68},
        {"right_brake_reaction_s", 1.05},
        {"left_hazards_answered_share", 0.5},
        {"left_throttle_release_s", 1.18},
        {"left_brake_reaction_s", 1.25},
        {"detection_hit_share", 0.4},
        {"detection_response_s", 0.5},
        {"left_target_hit_share", 0.5},
        {"left_target_response_s", 1.2},
        {"right_target_hit_share", 1},
        {"right_target_response_s", 0.8},
        {"meeting_gap_s", 3.5},
        {"min_pet_s", 1.25},
        {"max_sickness", 4},
    };
    const closed_form of_leader[] = {
        {"mean_speed", SCRIPTED_M_S},
        {"max_speed", SCRIPTED_M_S + surge_m_s},
        {"speed_sd", surge_m_s / M_SQRT2},
        {"max_braking_m_s2", surge_m_s * SURGE_RAD_S},
        {"over_limit_share", 0.5 + asin((SCRIPTED_M_S - 50 / 3.6) / surge_m_s) / M_PI},
        {"lane_departures", 12},
    };
    json_t *forms = json_object();
    add_forms(forms, follower_name, of_follower, COUNT_OF(of_follower));
    add_forms(forms, leader_name, of_leader, COUNT_OF(of_leader));
    return forms;
}

static size_t row_of_whole_drive(const table *rows, const json_t *drive)
{
    size_t row = 0;
    while (cell_number(rows, row, "driver") != measure_in(drive, "driver") || *cell_text(rows, row, "segment") != '\0')
        row++;
    return row;
}

TEST(every_measure_has_a_closed_form_and_matches_it_in_the_json_and_the_export)
{
    const fixture *self = *state;
    assert_runs(COMMAND("causeway-hub", "export", self->path, "-o", scratch_path("tables")));
    table *rows = read_export(scratch_path("tables"), "measures.csv");
    json_auto_t *forms = closed_forms(self);
    const int first_measure = table_column(rows, "duration_s");
    size_t checked = 0;
    for (const char *key; (key = table_column_name(rows, first_measure + (int)checked)) != NULL; checked++) {
        const json_t *form = json_object_get(forms, key);
        /* A weave has no mean, and system.report checks a steady offset. */
        double tolerance = form != NULL ? fabs(measure_in(form, "value")) / 100 : WEAVE_M / 100;
        assert_that(form != NULL || strcmp(key, "mean_offset_m") == 0, "%s has no closed form here", key);
        const json_t *drive = item_named(self->drivers, json_text_or(form, "name", follower_name));
        double value = json_number_or(form, "value", 0),
               exported = cell_number(rows, row_of_whole_drive(rows, drive), key);
        assert_that(fabs(measure_in(drive, key) - value) <= tolerance && fabs(exported - value) <= tolerance,
                    "%s is %g in the JSON and %g in the export, and not %g", key, measure_in(drive, key), exported,
                    value);
    }
    assert_int_equal(checked, json_object_size(forms) + 1);
    assert_string_equal(cell_text(rows, row_of_whole_drive(rows, item_named(self->drivers, leader_name)), "name"),
                        "'=1+1");
    table_free(rows);
}

TEST(each_hazard_encounter_and_segment_has_its_own_figures)
{
    const json_t *drive = item_named(((fixture *)*state)->drivers, follower_name);
    const json_t *child = item_of(drive, "hazards", 0), *door = item_of(drive, "hazards", 1);
    assert_measure(child, "shown_t", SCRIPT_BEGINS_T + 20.5);
    assert_measure(child, "speed", SCRIPTED_M_S);
    assert_measure(child, "throttle_release_s", 0.68);
    assert_measure(child, "brake_reaction_s", 1.05);
    assert_true(json_is_null(json_object_get(child, "steer_reaction_s")) && !json_flag_or(child, "collided", true));
    assert_true(json_flag_or(door, "no_response", false) && json_flag_or(door, "collided", false));
    const json_t *unseen = item_of(drive, "hazards", 2), *last = item_of(drive, "hazards", 4);
    assert_true(json_is_null(json_object_get(unseen, "shown_t")) && !json_flag_or(unseen, "no_response", true));
    assert_true(json_flag_or(last, "cut_short", false) && !json_flag_or(last, "no_response", true));

    assert_measure(item_of(item_named(((fixture *)*state)->drivers, leader_name), "hazards", 0), "steer_reaction_s",
                   1.3);

    assert_int_equal(json_array_size(json_object_get(drive, "encounters")), 3);
    for (size_t index = 0; index < 3; index++)
        assert_measure(item_of(drive, "encounters", index), "min_ttc_s", least_ttc_s(GAP_M));
    assert_measure(drive, "lane_departures", 0.0);
    assert_measure(drive, "over_limit_share", 1.0);

    const json_t *segment = item_of(drive, "parts", 1);
    assert_string_equal(text_in(segment, "segment"), "middle");
    assert_measure(segment, "distance_m", 20 * SCRIPTED_M_S);
    assert_measure(segment, "hazards_answered_share", 1.0);
    assert_measure(segment, "collisions", 0.0);
}

static void add_event(const char *path, uint32_t driver, const char *kind, json_t *details)
{
    error err;
    assert_true(recording_add_event(
        path, &(recorded_event){.stage = 1, .driver = driver, .kind = kind, .details = details}, &err));
    json_decref(details);
}

TEST(the_debrief_gives_the_figures_in_peoples_units_and_keeps_their_words_as_text)
{
    const fixture *self = *state;
    const char *path = scratch_path("amended.recording");
    assert_runs(COMMAND("cp", self->path, path));
    const json_t *drive = item_named(self->drivers, follower_name);
    uint32_t number = (uint32_t)measure_in(drive, "driver");
    add_event(path, 0, "dismissal",
              json_pack("{sI}", "event", (json_int_t)measure_in(item_of(drive, "fault_list", 1), "event")));
    add_event(path, number, "note", json_pack("{ss}", "text", "{{name}} & <i>more</i>"));
    json_auto_t *pair = report_drivers(COMMAND(path, "--driver", text_of("%u", number), "--against-driver",
                                               text_of("%u", 3 - number), "-o", scratch_path("pair.html")));
    assert_measure(json_array_get(pair, 0), "faults", 2.0);
    const char *page = strstr(text_of_file(scratch_path("pair.html")), "<body>");
    const char *const wanted[] = {"side by side",   "&lt;script&gt;李明",
                                  "&lt;b&gt;Phone", "{{name}} &amp; &lt;i&gt;more",
                                  "no response",    "Dismissed",
                                  "Long Road",      "1 dangerous and 1 serious fault; no response to 1 hazard."};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_holds(page, wanted[i]);
    const char *const rows[][2] = {{"Time driven", "1:00"},        {"Distance", "0.90\u00a0km"},
                                   {"Mean speed", "54\u00a0km/h"}, {"Weaving (SDLP)", "0.21\u00a0m"},
                                   {"Hazards answered", "67%"},    {"Mean time to brake", "1.15\u00a0s"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_holds(page, text_of("<td>%s</td><td class=\"figure\">%s</td>", rows[i][0], rows[i][1]));
    const char *const unwanted[] = {"<script", "<b>", "<i>", "http", "nan ", "Mnan", "{{#", "{{/"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        assert_lacks(page, unwanted[i]);
}

/* The straight movement through the crossroads that goes that way. */
static const city_lane *movement_towards(const city *town, xy way)
{
    for (const city_lane *lane = town->lanes; lane < town->lanes + town->lane_count; lane++)
        if (lane_is_movement(lane) && lane->conflicts.count > 0 && lane->turn == TURN_STRAIGHT &&
            xy_dot(line_pose_at(city_line_of(town, lane->line), 0).forward, way) > 0.9)
            return lane;
    test_fail(__FILE__, __LINE__, "the crossroads cannot be crossed");
}

/* Two cars at one steady speed, of which the second reaches the shared stretch `gap_s` after the first. */
TEST(a_meeting_is_timed_from_bumper_to_bumper)
{
    const double gap_s = 2.4, run_up_m = 150;
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-400,0 0,0 400,0", "highway=primary&maxspeed=60&lanes=2");
    sketch_way(&plan, "0,-400 0,0 0,400", "highway=tertiary&maxspeed=60&lanes=2");
    const char *lesson = scenario_written(
        "{'version':1,'title':'At the "
        "crossroads','wait_for':2,'seats':[{'start':{'x':-160,'y':-2,'towards':'east'},'route':[{'x':"
        "300,'y':-2}]},"
        "{'start':{'x':2,'y':-200,'towards':'north'},'route':[{'x':2,'y':300}]}],"
        "'events':[{'for':'all','when':{'time_s':3},'do':[{'do':'meet','gap_s':2,'by':['advice']}]}]}");
    const char *path = scratch_path("meeting.recording");
    tape *kept = tape_open(path);
    classroom *room =
        classroom_create(&(classroom_options){.city = scratch_file("cross.osm", sketch_to_xml(&plan)),
                                              .load = text_of("{\"lesson\":\"%s\",\"traffic\":0}", lesson),
                                              .add_parts = tape_join_school,
                                              .context = kept});
    const city *town = school_stage_at(classroom_school(room), 0)->city->town;
    const city_lane *east = movement_towards(town, (xy){1, 0}), *north = movement_towards(town, (xy){0, 1});
    const city_conflict *shared = &town->conflicts[east->conflicts.first];
    while (&town->lanes[shared->other] != north)
        shared++;
    xy east_mouth = xy_of(line_pose_at(city_line_of(town, east->line), shared->from_m).at),
       north_mouth = xy_of(line_pose_at(city_line_of(town, north->line), shared->other_from_m).at);
    scripted_car first = {.start = {east_mouth.x - run_up_m, east_mouth.y}},
                 second = {.start = {north_mouth.x, north_mouth.y - run_up_m - gap_s * SCRIPTED_M_S},
                           .heading_rad = M_PI_2};
    double pet_s = gap_s - (shared->to_m - shared->from_m + SCRIPTED_LENGTH_M) / SCRIPTED_M_S;
    scripted_car_join(&first, room, "Main road");
    classroom_run(room, 0.5);
    scripted_car_join(&second, room, "Side road");
    scripted_car_run_to(&first, 18);
    classroom_free(room);
    tape_finish(kept);

    /* The recording keeps the lesson, with its title. */
    scenario_written("{}");
    json_auto_t *drivers = report_drivers(COMMAND(path, "-o", scratch_path("meeting.html")));
    assert_holds(text_of_file(scratch_path("meeting.html")), "At the crossroads ·");
    assert_runs(COMMAND("causeway-hub", "replay", "--verify", path));
    for (size_t index = 0; index < 2; index++) {
        assert_measure(json_array_get(drivers, index), "meeting_gap_s", gap_s);
        assert_measure(json_array_get(drivers, index), "min_pet_s", pet_s);
    }
}

TEST(a_lesson_that_is_driven_to_its_end_is_graded_on_all_that_it_examined)
{
    const char *lesson = scenario_written("{'version':1,'title':'Short','ignore':['kerb'],"
                                          "'events':[{'when':{'time_s':3},'do':[{'do':'finish'}]}]}");
    const char *path = scratch_path("finished.recording");
    tape *kept = tape_open(path);
    classroom *room = classroom_create(&(classroom_options){.city = straight_map(),
                                                            .load = text_of("{\"lesson\":\"%s\"}", lesson),
                                                            .add_parts = tape_join_school,
                                                            .context = kept});
    scripted_car car = {.start = straight_lane_at(room, -600, NULL)};
    scripted_car_join(&car, room, "Learner");
    scripted_car_run_to(&car, 6);
    classroom_free(room);
    tape_finish(kept);

    assert_runs(COMMAND("causeway-hub", "export", path, "-o", scratch_path("finished")));
    assert_holds(text_of_file(scratch_path("finished/events.csv")), "lesson_end");
    json_auto_t *drivers = report_drivers(COMMAND(path));
    json_auto_t *expected = json_pack("[s]", "kerb");
    assert_true(json_equal(json_object_get(json_array_get(drivers, 0), "unexamined"), expected));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_measure_has_a_closed_form_and_matches_it_in_the_json_and_the_export),
        cmocka_unit_test(each_hazard_encounter_and_segment_has_its_own_figures),
        cmocka_unit_test(the_debrief_gives_the_figures_in_peoples_units_and_keeps_their_words_as_text),
        cmocka_unit_test(a_meeting_is_timed_from_bumper_to_bumper),
        cmocka_unit_test(a_lesson_that_is_driven_to_its_end_is_graded_on_all_that_it_examined),
    };
    return cmocka_run_group_tests(tests, record_class, release);
}
