#include "base/clock.h"
#include "base/json_file.h"
#include "motion/outline.h"
#include "sound/sound.h"
#include "support/class/hazard_trial.h"
#include "support/class/lesson_run.h"
#include "support/driving/sketch.h"
#include "support/microphone.h"
#include "support/places.h"
#include "support/testing.h"

#define HEAD "{'version':1,'title':'Trial',"
#define EASTWARD "'start':{'x':-2400,'y':-2,'towards':'east'}"
#define STEADY_STEP_S 0.005

static lesson_room *open_avenue(double step_s, const char *text)
{
    return lesson_room_open(avenue_map(), step_s, "{'lesson':'%s'}", scenario_written(text));
}

static double number_of(const lesson_room *trial, const char *kind, size_t number, const char *key)
{
    return json_number_or(lesson_room_find(trial, kind, number), key, NAN);
}

static const json_t *event_named(const lesson_room *trial, const char *name)
{
    const json_t *found;
    for (size_t number = 0; (found = lesson_room_find(trial, "event", number)) != NULL; number++)
        if (strcmp(json_text_or(found, "name", ""), name) == 0)
            break;
    return found;
}

TEST(each_hazard_shows_within_a_tenth_of_a_second_of_its_time)
{
    for (size_t kind = 0; kind < HAZARD_TRIAL_KINDS; kind++)
        for (int speed_kmh = 20; speed_kmh <= 70; speed_kmh += 25)
            for (int delay_ms = 0; delay_ms <= 200; delay_ms += 200) {
                const char *name = HAZARD_TRIAL_NAMES[kind];
                hazard_trial trial = hazard_trial_run(name, "kerb", 2.5, speed_kmh, delay_ms / 1000.0);
                bool has_actor = strcmp(name, "tyre_burst") != 0;
                assert_that(fabs(trial.reported_s - 2.5) < 0.1 && (!has_actor || fabs(trial.seen_s - 2.5) < 0.1),
                            "%s at %d km/h and %d ms: seen at %.3f s, reported at %.3f s", name, speed_kmh, delay_ms,
                            trial.seen_s, trial.reported_s);
            }
}

TEST(hazards_from_the_left_and_the_right_are_matched)
{
    const char *const kinds[] = {"child", "ambulance"}, *const sides[] = {"left", "right"};
    for (size_t index = 0; index < 4; index++) {
        hazard_trial trial = hazard_trial_run(kinds[index / 2], sides[index % 2], 3, 50, 0);
        assert_string_equal(trial.side, sides[index % 2]);
        assert_near(trial.seen_s, 3, 0.1);
    }
}

static void note_touch(void *context, const tutor_frame *frame, const tutor_display *shown)
{
    (void)shown;
    outline own = outline_of_body(frame->model, xy_of(frame->own.position), xy_from_heading(frame->own.heading_rad));
    for (const shown_thing *thing = frame->things; thing < frame->things + frame->thing_count; thing++) {
        outline other =
            outline_of_body(thing->model, xy_of(thing->state.position), xy_from_heading(thing->state.heading_rad));
        *(bool *)context |= outlines_overlap(&own, &other, &(overlap){0});
    }
}

/* The debrief marks a driver down for not responding. The street has bays, so that nothing stands in the lane. */
TEST(a_driver_who_does_nothing_hits_the_hazard)
{
    const char *const kinds[] = {"child", "braking_leader", "red_light_runner", "pulling_out",
                                 "door",  "cyclist",        "ambulance"};
    for (size_t index = 0; index < 2 * COUNT_OF(kinds); index++) {
        const char *kind = kinds[index / 2], *side = index % 2 == 0 ? "kerb" : "far";
        lesson_room *trial = lesson_room_open(
            avenue_with_bays_map(), STEADY_STEP_S, "{'lesson':'%s'}",
            scenario_written(text_of(HEAD "'seats':[{" EASTWARD
                                          "}],'events':[{'do':[{'do':'hazard','kind':'%s','side':'%s'}]}]}",
                                     kind, side)));
        bool is_hit = false;
        lesson_room_add(
            trial, &(learner_rig_options){.steady_m_s = 14, .delay_s = 0.1, .watch = note_touch, .context = &is_hit});
        assert_true(lesson_room_await(trial, "hazard_shown", 1, 300));
        classroom_run(trial->room, 8);
        assert_that(is_hit, "%s from the %s side is no danger", kind, side);
        lesson_room_close(trial);
    }
}

static void note_vehicle(void *context, const tutor_frame *frame, const tutor_display *shown)
{
    (void)shown;
    for (const shown_thing *thing = frame->things; thing < frame->things + frame->thing_count; thing++)
        if (thing->model <= BODY_CYCLIST && isnan(((shown_thing *)context)->state.position.x))
            *(shown_thing *)context = *thing;
}

/* The street has a parking lane only from x = 0 on, which is 300 m from the start. */
TEST(a_hazard_s_vehicle_stands_on_the_road_and_not_on_the_pavement)
{
    sketch map = sketch_begin(IN_GERMANY);
    sketch_way(&map, "-600,0 0,0", "highway=residential&lanes=2&sidewalk=both");
    sketch_way(&map, "0,0 600,0", "highway=residential&lanes=2&sidewalk=both&parking:both=lane");
    const char *path = scratch_file("bays.osm", sketch_to_xml(&map));
    const struct {
        const char *kind;
        int start_x;
    } cases[] = {{"child", -300}, {"door", -300}, {"pulling_out", -300}, {"cyclist", -590}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        lesson_room *trial = lesson_room_open(
            path, STEADY_STEP_S, "{'lesson':'%s'}",
            scenario_written(text_of(HEAD "'seats':[{'start':{'x':%d,'y':-2,'towards':'east'}}],'events':["
                                          "{'do':[{'do':'hazard','kind':'%s'}]},"
                                          "{'name':'over','when':{'hazards_over':true},'do':[{'do':'hold'}]}]}",
                                     cases[index].start_x, cases[index].kind)));
        shown_thing first = {.state.position.x = NAN};
        lesson_room_add(trial, &(learner_rig_options){.steady_m_s = 14, .watch = note_vehicle, .context = &first});
        assert_true(lesson_room_await(trial, "event", 1, 60));
        assert_between(number_of(trial, "event", 0, "t") - number_of(trial, "hazard_shown", 0, "t"), 3, 9);
        const city *town = school_stage_at(classroom_school(trial->room), 0)->city->town;
        const city_road *road = &town->roads[first.state.position.x > 0];
        double wheels_m = first.model == BODY_CYCLIST ? 0 : body_shape_of(first.model)->width_m / 2;
        assert_between(-first.state.position.y + wheels_m, 2, road->half_width_m);
        lesson_room_close(trial);
    }
}

static void note_van(void *context, const tutor_frame *frame, const tutor_display *shown)
{
    (void)shown;
    for (const shown_thing *thing = frame->things; thing < frame->things + frame->thing_count; thing++)
        if (thing->model == BODY_VAN)
            *(shown_thing *)context = *thing;
}

/* Where the van of a child's hazard stands, for a driver who starts at x = -2400. */
static double van_x_m(const char *map, const char *more_members, const char *more_seats)
{
    lesson_room *trial = lesson_room_open(
        map, STEADY_STEP_S, "{'lesson':'%s'}",
        scenario_written(text_of(HEAD "'seats':[{" EASTWARD "}%s],'events':[{'seat':1,'when':{'time_s':3},'do':["
                                      "{'do':'hazard','kind':'child'%s}]}]}",
                                 more_seats, more_members)));
    shown_thing first = {.state.position.x = NAN};
    lesson_room_add(trial, &(learner_rig_options){.steady_m_s = 14, .watch = note_van, .context = &first});
    if (*more_seats != '\0')
        lesson_room_add(trial, &(learner_rig_options){.steady_m_s = 0.01});
    assert_true(lesson_room_await(trial, "hazard_shown", 1, 200));
    lesson_room_close(trial);
    return first.state.position.x;
}

TEST(a_hazard_is_not_put_down_on_another_driver)
{
    double alone_m = van_x_m(avenue_map(), "", "");
    double shared_m = van_x_m(avenue_map(), "", text_of(",{'start':{'x':%.0f,'y':-2,'towards':'east'}}", alone_m));
    assert_between(shared_m - alone_m, 20, 200);
}

TEST(a_hazard_with_a_place_is_not_drawn_away_by_a_distant_bay)
{
    sketch map = sketch_begin(IN_GERMANY);
    sketch_way(&map, "-2500,0 -1200,0", "highway=primary&lanes=2&sidewalk=both&parking:both=no");
    sketch_way(&map, "-1200,0 2500,0", "highway=primary&lanes=2&sidewalk=both&parking:both=lane");
    const char *path = scratch_file("distant.osm", sketch_to_xml(&map));
    assert_between(van_x_m(path, "", ""), -1200, -1000);
    assert_between(van_x_m(path, ",'place':{'x':-2000,'y':-2}", ""), -2010, -1900);
}

/* The avenue has pavements, and nowhere to park. */
TEST(with_no_bay_a_hazard_s_vehicle_stands_against_the_kerb_and_the_autopilot_gets_by)
{
    const char *const kinds[] = {"child", "door", "pulling_out", "braking_leader"};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        lesson_room *trial = open_avenue(
            VEHICLE_STEP_S,
            text_of(HEAD
                    "'seats':[{" EASTWARD ",'speed_kmh':50,'route':[{'find':'straight_on','beyond_m':600}]}],"
                    "'events':[{'do':[{'do':'hazard','kind':'%s'}]},{'when':{'arrived':true},'do':[{'do':'finish'}]}]}",
                    kinds[index]));
        shown_thing first = {.state.position.x = NAN};
        lesson_room_add(trial, &(learner_rig_options){.seed = 1, .watch = note_vehicle, .context = &first});
        assert_true(lesson_room_await(trial, "end", 1, 200));
        assert_int_equal(lesson_room_count(trial, "hazard_shown"), 1);
        assert_string_equal(lesson_run_blemishes(trial), "");
        const city_road *avenue = school_stage_at(classroom_school(trial->room), 0)->city->town->roads;
        while (avenue->class != ROAD_PRIMARY)
            avenue++;
        double outer_m = -first.state.position.y + body_shape_of(first.model)->width_m / 2;
        assert_between(outer_m, avenue->half_width_m - 0.3, avenue->half_width_m);
        lesson_room_close(trial);
    }
}

/* At 10 m/s from x = -2400, with the front bumper 1.8 m ahead of the centre. */
TEST(triggers_fire_by_time_place_arrival_speed_event_and_instructor)
{
    lesson_room *trial = open_avenue(
        STEADY_STEP_S, HEAD
        "'seats':[{" EASTWARD "}],'events':["
        "{'name':'time','when':{'time_s':2},'do':[{'do':'say','text':'Two'}]},"
        "{'name':'place','when':{'place':{'x':-2300,'y':-2},'within_m':30},'do':[{'do':'segment','name':'s'}]},"
        "{'name':'arrival','when':{'place':{'x':-2300,'y':-2},'arriving_in_s':5},'do':[{'do':'segment','name':'t'}]},"
        "{'name':'after','when':{'after':'time','delay_s':1.5},'do':[{'do':'command','command':"
        "{'do':'mark','station':'seat:this','text':'here'}}]},"
        "{'name':'fast','when':{'faster_than_kmh':40},'do':[{'do':'hold'}]},"
        "{'name':'asked','when':{'instructor':true},'do':[{'do':'command','command':{'do':'conditions','fog':0.5}}]}]"
        "}");
    learner_rig *driver = lesson_room_add(trial, &(learner_rig_options){.steady_m_s = 10});
    classroom_run(trial->room, 10);
    double timed_x = json_number_or(event_named(trial, "time"), "x", 0);
    assert_between(timed_x, -2380, -2377); /* the lesson begins when the hub has heard of the car */
    assert_near(json_number_or(event_named(trial, "after"), "x", 0), timed_x + 15, 0.3);
    assert_near(json_number_or(event_named(trial, "place"), "x", 0), -2330, 0.5);
    assert_near(json_number_or(event_named(trial, "arrival"), "x", 0), -2351.8, 0.5);
    assert_int_equal(lesson_room_count(trial, "event"), 4);
    assert_near(number_of(trial, "mark", 0, "station"), learner_rig_id(driver), 0);
    assert_non_null(strstr(learner_rig_heard(driver), "Two\n"));

    assert_non_null(strstr(classroom_refusal(trial->room, "{\"do\":\"trigger\",\"event\":\"fast\"}"), "no event"));
    classroom_command(trial->room, "{\"do\":\"trigger\",\"event\":\"asked\"}");
    assert_true(lesson_room_await(trial, "conditions", 1, 1));
    lesson_room_close(trial);
}

TEST(a_rewind_plays_a_hazard_again_at_the_same_place)
{
    lesson_room *trial = open_avenue(
        VEHICLE_STEP_S, HEAD "'seats':[{" EASTWARD ",'speed_kmh':60,'route':[{'find':'straight_on','beyond_m':900}]}],"
                             "'events':[{'do':[{'do':'hazard','kind':'child'}]}]}");
    lesson_room_add(trial, &(learner_rig_options){.seed = 1});
    assert_true(lesson_room_await(trial, "hazard_shown", 1, 90));
    classroom_command(trial->room, "{\"do\":\"rewind\",\"world_t\":%f,\"paused\":false}",
                      number_of(trial, "hazard", 0, "world_t") - 4);
    assert_true(lesson_room_await(trial, "hazard_shown", 2, 10));
    assert_near(number_of(trial, "hazard_shown", 1, "x"), number_of(trial, "hazard_shown", 0, "x"), 3);
    assert_near(number_of(trial, "hazard_shown", 1, "arrival_s"), number_of(trial, "hazard_shown", 0, "arrival_s"),
                0.3);
    assert_int_equal(lesson_room_count(trial, "wrong_turn"), 0);
    lesson_room_close(trial);
}

TEST(a_lesson_that_is_loaded_again_has_its_hazard_timed_again)
{
    const char *path =
        scenario_written(HEAD "'seats':[{" EASTWARD "}],'events':[{'do':[{'do':'hazard','kind':'door'}]}]}");
    lesson_room *trial = lesson_room_open(avenue_map(), STEADY_STEP_S, "{'lesson':'%s'}", path);
    lesson_room_add(trial, &(learner_rig_options){.steady_m_s = 14});
    for (size_t run = 0; run < 3; run++) {
        assert_true(lesson_room_await(trial, "hazard_shown", run + 1, 60));
        assert_near(number_of(trial, "hazard_shown", run, "arrival_s"), 3, 0.1);
        classroom_command(trial->room, "{\"do\":\"load\",\"lesson\":\"%s\"}", path);
    }
    lesson_room_close(trial);
}

TEST(the_instructor_fires_a_hazard_in_a_free_drive_and_a_burst_tyre_pulls_that_way)
{
    lesson_room *trial = lesson_room_open(avenue_map(), VEHICLE_STEP_S, "{}");
    learner_rig *driver = lesson_room_add(trial, &(learner_rig_options){.seed = 1});
    classroom_run(trial->room, 1);
    unsigned id = learner_rig_id(driver);
    assert_non_null(strstr(
        classroom_refusal(trial->room, text_of("{\"do\":\"hazard\",\"station\":%u,\"kind\":\"dog\"}", id)), "child, "));
    classroom_command(trial->room, "{\"do\":\"hazard\",\"station\":%u,\"kind\":\"tyre_burst\",\"side\":\"left\"}", id);
    assert_true(lesson_room_await(trial, "hazard_shown", 1, 200));
    double before_deg = learner_rig_read(driver).applied.steer_deg;
    classroom_run(trial->room, 1);
    assert_between(learner_rig_read(driver).applied.steer_deg - before_deg, -90, -1);
    classroom_run(trial->room, 20);
    assert_non_null(strstr(learner_rig_heard(driver), "The tyre has been changed"));
    lesson_room_close(trial);
}

TEST(guidance_names_the_turn_and_finds_a_new_route_when_it_is_missed)
{
    lesson_room *trial = open_avenue(STEADY_STEP_S, HEAD "'seats':[{" EASTWARD ",'route':[{'x':-2000,'y':100}]}]}");
    learner_rig *driver = lesson_room_add(trial, &(learner_rig_options){.steady_m_s = 10});
    assert_true(lesson_room_await(trial, "wrong_turn", 1, 60));
    assert_between(number_of(trial, "wrong_turn", 0, "x"), -2000, -1965);
    classroom_run(trial->room, 25);
    assert_that(
        g_pattern_match_simple(
            "In 150 metres: Turn left into Street 2\nTurn left into Street 2\n*new route.\n*Turn * into Street 3*",
            learner_rig_heard(driver)),
        "%s", learner_rig_heard(driver));
    lesson_room_close(trial);
}

typedef struct responder {
    learner_rig *driver;
    double onset_t;
    stimulus_kind before, lit;
} responder;

/* It answers the red light after 400 ms, and targets on the left after 700 ms. It neglects the right. */
static void respond(void *context, const tutor_frame *frame, const tutor_display *shown)
{
    responder *self = context;
    if (shown->stimulus != self->before && shown->stimulus != STIMULUS_NONE) {
        self->onset_t = frame->own.t;
        self->lit = shown->stimulus;
    }
    self->before = shown->stimulus;
    if (self->lit != STIMULUS_NONE && self->lit != STIMULUS_RIGHT &&
        frame->own.t >= self->onset_t + (self->lit == STIMULUS_LEFT ? 0.7 : 0.4)) {
        learner_rig_press(self->driver);
        self->lit = STIMULUS_NONE;
    }
}

static lesson_room *run_task(const char *action, responder *hand)
{
    lesson_room *trial =
        open_avenue(STEADY_STEP_S, text_of(HEAD "'seats':[{" EASTWARD "}],'events':[{'do':[{'do':'%s'}]}]}", action));
    hand->driver = lesson_room_add(
        trial, &(learner_rig_options){
                   .delay_s = 0.2, .steady_m_s = 10, .leaves_button_alone = true, .watch = respond, .context = hand});
    classroom_run(trial->room, 100);
    return trial;
}

TEST(the_detection_task_keeps_to_iso_17488_whatever_the_link)
{
    responder hand = {0};
    lesson_room *trial = run_task("detection_task", &hand);
    assert_between((double)lesson_room_count(trial, "detection"), 100 / 5.0 - 1, 100 / 3.0);
    for (size_t number = 1; number < lesson_room_count(trial, "detection"); number++) {
        assert_between(number_of(trial, "detection", number, "response_ms"), 400, 430);
        assert_between(number_of(trial, "detection", number, "t") - number_of(trial, "detection", number - 1, "t"), 3,
                       5.03);
    }
    lesson_room_close(trial);
}

TEST(peripheral_targets_are_balanced_and_reported_by_side)
{
    responder hand = {0};
    lesson_room *trial = run_task("peripheral_targets", &hand);
    double lefts = 0, count = (double)lesson_room_count(trial, "peripheral");
    for (size_t number = 0; number < lesson_room_count(trial, "peripheral"); number++) {
        const json_t *target = lesson_room_find(trial, "peripheral", number);
        bool is_left = strcmp(json_text_or(target, "side", ""), "left") == 0;
        lefts += is_left;
        assert_near(json_number_or(target, "response_ms", 0), is_left ? 715 : 0, 15);
    }
    assert_between(count, 9, 17);
    assert_near(lefts, count / 2, 0.5);
    lesson_room_close(trial);
}

TEST(a_sickness_rating_at_the_limit_stops_the_drive)
{
    lesson_room *trial = open_avenue(
        VEHICLE_STEP_S, HEAD "'seats':[{" EASTWARD ",'speed_kmh':50,'route':[{'find':'straight_on','beyond_m':900}]}],"
                             "'events':[{'every_s':8,'do':[{'do':'ask_sickness','stop_at':5}]}]}");
    learner_rig *driver = lesson_room_add(trial, &(learner_rig_options){.seed = 1, .leaves_button_alone = true});
    for (size_t round = 0; round < 2; round++) {
        classroom_run(trial->room, round == 0 ? 1 : 4);
        assert_int_equal(lesson_room_count(trial, "lesson_end"), 0);
        for (size_t press = 0; press <= 4 + round; press++) {
            learner_rig_press(driver);
            classroom_run(trial->room, 0.2);
        }
        assert_true(lesson_room_await(trial, "sickness", round + 1, 5));
        assert_near(number_of(trial, "sickness", round, "rating"), 4.0 + (double)round, 0);
    }
    assert_true(lesson_room_await(trial, "end", 1, 20));
    assert_string_equal(json_text_or(lesson_room_find(trial, "lesson_end", 0), "outcome", ""), "sickness");
    assert_int_equal(lesson_room_count(trial, "fault"), 0);
    lesson_room_close(trial);
}

TEST(each_means_of_pacing_brings_two_drivers_together)
{
    static const char *const means[] = {"barrier", "advice", "signal", "lead_car"};
    for (size_t index = 0; index < COUNT_OF(means); index++) {
        lesson_room *trial = open_avenue(
            VEHICLE_STEP_S,
            text_of(HEAD
                    "'wait_for':2,'seats':[{'start':{'x':-2470,'y':-2,'towards':'east'},'route':[{'x':-2150,'y':-2}]},"
                    "{'start':{'x':-2248,'y':-140,'towards':'north'},'route':[{'x':-2248,'y':100}]}],'events':[{'for':'"
                    "all','do':"
                    "[{'do':'meet','gap_s':8,'by':['%s']}]}]}",
                    means[index]));
        learner_rig *first = lesson_room_add(trial, &(learner_rig_options){.name = "Main road", .seed = 1});
        classroom_run(trial->room, 3);
        assert_near(learner_rig_read(first).motion.position.x, -2470, 0.2);
        lesson_room_add(trial, &(learner_rig_options){.name = "Side road", .seed = 2, .delay_s = 0.05});
        assert_true(lesson_room_await(trial, "meeting", 2, 90));
        double gap_s = number_of(trial, "meeting", 0, "gap_s");
        print_message("%s: gap %.2f s, post-encroachment time %.2f s\n", means[index], gap_s,
                      number_of(trial, "meeting", 0, "pet_s"));
        assert_near(gap_s, 8, 1.5);
        assert_between(number_of(trial, "meeting", 0, "pet_s"), gap_s - 1, gap_s + 8);
        assert_string_equal(json_text_or(lesson_room_find(trial, "meeting", 0), "gave_way", ""), "Side road");
        lesson_room_close(trial);
    }
}

TEST(the_examiner_is_watching_these_lessons_unless_told_not_to)
{
    for (int is_off = 0; is_off <= 1; is_off++) {
        lesson_room *trial = open_avenue(
            VEHICLE_STEP_S,
            text_of(HEAD "'examiner':'%s','seats':[{" EASTWARD ",'speed_kmh':70}],'events':[{'do':"
                         "[{'do':'command','command':{'do':'examine','station':'seat:1','limit_kmh':20}}]}]}",
                    is_off ? "off" : "quiet"));
        lesson_room_add(trial, &(learner_rig_options){.seed = 1});
        assert_int_equal(lesson_room_await(trial, "fault", 1, 20), !is_off);
        lesson_room_close(trial);
    }
}

TEST(a_text_is_spoken)
{
    enum {
        FRAMES = MICROPHONE_HZ / 10
    };
    sound *speakers = microphone_open();
    sound_speak(speakers, "--help: turn left");
    static float frames[FRAMES][2];
    double loud_s = 0;
    for (double began_s = clock_now_s(); loud_s < 0.5 && clock_now_s() < began_s + 30; clock_sleep(0.01)) {
        microphone_record(frames, FRAMES);
        double energy = 0;
        for (size_t frame = 0; frame < FRAMES; frame++)
            energy += square(frames[frame][0]);
        loud_s += sqrt(energy / FRAMES) > 0.01 ? 0.1 : 0;
    }
    sound_close(speakers);
    assert_between(loud_s, 0.5, 0.7);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_hazard_shows_within_a_tenth_of_a_second_of_its_time),
        cmocka_unit_test(hazards_from_the_left_and_the_right_are_matched),
        cmocka_unit_test(a_driver_who_does_nothing_hits_the_hazard),
        cmocka_unit_test(a_hazard_s_vehicle_stands_on_the_road_and_not_on_the_pavement),
        cmocka_unit_test(a_hazard_is_not_put_down_on_another_driver),
        cmocka_unit_test(a_hazard_with_a_place_is_not_drawn_away_by_a_distant_bay),
        cmocka_unit_test(with_no_bay_a_hazard_s_vehicle_stands_against_the_kerb_and_the_autopilot_gets_by),
        cmocka_unit_test(triggers_fire_by_time_place_arrival_speed_event_and_instructor),
        cmocka_unit_test(a_rewind_plays_a_hazard_again_at_the_same_place),
        cmocka_unit_test(a_lesson_that_is_loaded_again_has_its_hazard_timed_again),
        cmocka_unit_test(the_instructor_fires_a_hazard_in_a_free_drive_and_a_burst_tyre_pulls_that_way),
        cmocka_unit_test(guidance_names_the_turn_and_finds_a_new_route_when_it_is_missed),
        cmocka_unit_test(the_detection_task_keeps_to_iso_17488_whatever_the_link),
        cmocka_unit_test(peripheral_targets_are_balanced_and_reported_by_side),
        cmocka_unit_test(a_sickness_rating_at_the_limit_stops_the_drive),
        cmocka_unit_test(each_means_of_pacing_brings_two_drivers_together),
        cmocka_unit_test(the_examiner_is_watching_these_lessons_unless_told_not_to),
        cmocka_unit_test(a_text_is_spoken),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
