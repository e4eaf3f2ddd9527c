/* A drive that was rewound, as the JSON, the debrief and the pupil's progress give it. All that is bad about it lies in
 * the 15 s that were taken back, so each figure would show if that counted. */

#include "pupils/pupils.h"
#include "support/class/scripted_car.h"
#include "support/class/tape.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

#define REWOUND_TO_S 25.0
#define PAUSED_AT_S 40.0
#define RESUMED_AT_S 42.0
#define REWOUND_S (PAUSED_AT_S - REWOUND_TO_S)
#define STANDING_S (SCRIPT_LASTS_S - (RESUMED_AT_S - REWOUND_TO_S))
#define WEAVE_M 0.2
#define RASH_M_S 18.0

static void misbehave(double s, drive_sample *sample)
{
    sample->motion.velocity = (xyz){s < 30 ? RASH_M_S : SCRIPTED_M_S, 0, 0};
    sample->steer_deg = 5 * sin(2 * WEAVE_RAD_S * s);
    sample->lane_offset_m = 1;
}

static void drive_twice(double s, drive_sample *sample)
{
    sample->throttle = 0.5;
    sample->brake = s > 51 && s < 53 ? 0.3 : 0;
    sample->collisions = s > 35;
    sample->lane_offset_m = WEAVE_M * sin(2 * M_PI * s);
    if (s > REWOUND_TO_S + 0.1 && s < PAUSED_AT_S)
        misbehave(s, sample);
    if (s < PAUSED_AT_S)
        return;
    sample->attempt = 1;
    sample->is_paused = s < RESUMED_AT_S;
    sample->world_t = SCRIPT_BEGINS_T + REWOUND_TO_S + fmax(0, s - RESUMED_AT_S);
}

static void add_fault(const scripted_car *car, double s, const char *kind, const char *severity)
{
    scripted_car_run_to(car, s);
    classroom_command(car->room, "{\"do\":\"add_fault\",\"station\":%u,\"fault\":\"%s\",\"severity\":\"%s\"}",
                      scripted_car_id(car), kind, severity);
}

static void show_hazard(const scripted_car *car, double s)
{
    scripted_car_announce(car, s - 0.5, "hazard", "{'hazard':'child'}");
    scripted_car_announce(car, s, "hazard_shown", "{'hazard':'child'}");
}

static const char *recording_path(void)
{
    return scratch_path("school/recordings/twice.recording");
}

static int record_drive(G_GNUC_UNUSED void **state)
{
    error err;
    g_free(data_folder_open(scratch_path("school"), &err));
    tape *kept = tape_open(recording_path());
    classroom *room = classroom_create(
        &(classroom_options){.seed = 1, .city = straight_map(), .add_parts = tape_join_school, .context = kept});
    scripted_car car = {.start = straight_lane_at(room, -600, NULL), .amend = drive_twice};
    scripted_car_join(&car, room, "Learner");
    classroom_command(room, "{\"do\":\"examine\",\"ignore\":[\"collision\",\"speeding\",\"harsh_braking\"]}");
    add_fault(&car, 10, "stall", "minor");
    show_hazard(&car, REWOUND_TO_S - 1);
    add_fault(&car, 36, "red_light", "dangerous");
    scripted_car_run_to(&car, PAUSED_AT_S);
    classroom_command(room, "{\"do\":\"rewind\",\"world_t\":%f,\"paused\":true}", SCRIPT_BEGINS_T + REWOUND_TO_S);
    scripted_car_run_to(&car, RESUMED_AT_S);
    classroom_command(room, "{\"do\":\"resume\"}");
    show_hazard(&car, 50);
    add_fault(&car, 55, "kerb", "minor");
    scripted_car_run_to(&car, SCRIPT_LASTS_S + 2);
    json_auto_t *now = school_state(classroom_school(room));
    assert_measure(item_of(now, "stations", 0), "faults", 2.0);
    classroom_free(room);
    tape_finish(kept);
    return 0;
}

static void assert_stands(const json_t *drive)
{
    assert_measure(drive, "duration_s", STANDING_S);
    assert_measure(drive, "distance_m", STANDING_S * SCRIPTED_M_S);
    assert_measure(drive, "faults", 2.0);
    assert_measure(drive, "collisions", 0.0);
}

TEST(a_drivers_figures_leave_out_what_was_rewound_and_each_attempts_keep_it)
{
    json_auto_t *drivers = report_drivers(COMMAND(recording_path()));
    const json_t *drive = json_array_get(drivers, 0);
    assert_stands(drive);
    assert_measure(drive, "rewound_s", REWOUND_S);
    assert_measure(drive, "serious_faults", 0.0);
    assert_measure(drive, "max_speed", SCRIPTED_M_S);
    assert_measure(drive, "max_braking_m_s2", 0.0);
    assert_measure(drive, "sdlp_m", WEAVE_M / M_SQRT2);
    assert_measure(drive, "reversals_per_min", 0.0);
    assert_measure(drive, "hazards_answered_share", 1.0);
    for (size_t index = 0; index < 3; index++)
        assert_int_equal(json_flag_or(item_of(drive, "fault_list", index), "rewound", false), index == 1);
    assert_true(json_flag_or(item_of(drive, "hazards", 0), "rewound", false));

    const json_t *first = item_of(drive, "parts", 0);
    assert_measure(first, "duration_s", PAUSED_AT_S);
    assert_measure(first, "max_speed", RASH_M_S);
    assert_measure(first, "serious_faults", 1.0);
    assert_measure(first, "collisions", 1.0);
    assert_measure(first, "hazards_answered_share", 0.0);
    assert_measure(item_of(drive, "parts", 1), "duration_s", SCRIPT_LASTS_S - RESUMED_AT_S);
}

TEST(the_debrief_grades_what_stands_and_names_what_was_rewound)
{
    assert_runs(COMMAND("causeway-hub", "report", recording_path(), "-o", scratch_path("twice.html")));
    const char *page = strstr(text_of_file(scratch_path("twice.html")), "<body>");
    assert_holds(page, "2 minor faults. Rewound: 1 dangerous fault; no response to 1 hazard.");
    assert_holds(page, "0:15 of driving was rewound");
    assert_holds(page, "No faults on retry</strong><small></small><small>Rewound: Red light");
    assert_holds(page, "<ol class=\"practice\"><li><strong>Red light");
    assert_lacks(page, "Not yet safe</strong>");
}

TEST(the_pupils_progress_agrees_with_the_debrief)
{
    error err;
    json_auto_t *drives = pupils_progress(scratch_path("school"), "Learner", &err);
    assert_stands(json_array_get(drives, 0));
}

TEST(a_dismissed_fault_leaves_the_pupils_progress)
{
    const char *folder = scratch_path("lenient");
    assert_runs(COMMAND("cp", "-r", scratch_path("school"), folder));
    json_auto_t *drivers = report_drivers(COMMAND(recording_path()));
    json_auto_t *details =
        json_pack("{sO}", "event", json_object_get(item_of(json_array_get(drivers, 0), "fault_list", 0), "event"));
    error err;
    assert_true(recording_add_event(text_of("%s/recordings/twice.recording", folder),
                                    &(recorded_event){.kind = "dismissal", .details = details}, &err));
    json_auto_t *drives = pupils_progress(folder, "Learner", &err);
    assert_measure(json_array_get(drives, 0), "faults", 1.0);
}

/* A lesson, and then one that is rewound to its start and then to 5 s. */
TEST(bare_telemetry_loses_only_what_later_attempts_drove_again)
{
    const struct {
        int attempt, from_s, to_s, metres_a_second;
    } runs[] = {{0, 0, 30, 1}, {0, 0, 20, 50}, {1, 0, 8, 2}, {2, 5, 10, 4}};
    g_autoptr(GString) rows = g_string_new("t,world_t,attempt,speed\n");
    int step = 0;
    for (size_t run = 0; run < COUNT_OF(runs); run++)
        for (int tick = 100 * runs[run].from_s; tick < 100 * runs[run].to_s; tick++)
            g_string_append_printf(rows, "%.2f,%.2f,%d,%d\n", step++ / 100.0, tick / 100.0, runs[run].attempt,
                                   runs[run].metres_a_second);
    json_auto_t *drivers = report_drivers(COMMAND(scratch_file("rewound.csv", rows->str)));
    assert_measure(json_array_get(drivers, 0), "distance_m", 30 * 1 + 5 * 2 + 5 * 4.0);
    assert_measure(json_array_get(drivers, 0), "rewound_s", 20 + 3.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drivers_figures_leave_out_what_was_rewound_and_each_attempts_keep_it),
        cmocka_unit_test(the_debrief_grades_what_stands_and_names_what_was_rewound),
        cmocka_unit_test(the_pupils_progress_agrees_with_the_debrief),
        cmocka_unit_test(a_dismissed_fault_leaves_the_pupils_progress),
        cmocka_unit_test(bare_telemetry_loses_only_what_later_attempts_drove_again),
    };
    return cmocka_run_group_tests(tests, record_drive, NULL);
}
