/* Every measure against a closed form: on bare CSV, and on a recorded class whose two cars move by formula. */

#include "report/report.h"
#include "city/lookup.h"
#include "cockpit/sampling.h"
#include "record/scribe.h"
#include "recording/writer.h"
#include "report/measures.h"
#include "report/wording.h"
#include "support/classroom.h"
#include "support/places.h"
#include "support/process.h"
#include "support/sketch.h"
#include "support/testing.h"
#include "sync/time_mode.h"

#include <string.h>

#define assert_measure(object, key, expected)                                                                          \
    test_between(__FILE__, __LINE__, key, measure_in(object, key), (expected)-fabs(expected) / 100,                    \
                 (expected) + fabs(expected) / 100)
#define assert_holds(text, phrase) assert_that(strstr(text, phrase) != NULL, "there is no \"%s\"", phrase)
#define assert_lacks(text, phrase) assert_that(strstr(text, phrase) == NULL, "there is \"%s\"", phrase)

#define SPEED_M_S 15.0
#define CAR_M 4.298
#define CAR_WIDTH_M 1.674
#define SLOW_LINK_S 0.2
#define SETS_OUT_T 2.0
#define DRIVE_S 60.0
#define WEAVE_RAD_S (2 * M_PI / 10)
#define SURGE_RAD_S (2 * M_PI / 20)

static const char hostile_name[] = "<script>李明 O'Néill, \"Jo\"";

static json_t *report_on(const char *const *words)
{
    json_auto_t *whole = json_loads(assert_runs(words).out, 0, NULL);
    return json_incref(json_object_get(whole, "drivers"));
}

static const char *contents_of(const char *path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text_of("%s", text);
}

/* Forwards and backwards, the filter's gain is 1 / (1 + (f / 0.6)^4). */
static json_t *measure_steering(double amplitude_deg, double frequency_hz, double rate_hz)
{
    g_autoptr(GString) rows = g_string_new("t,steer\n");
    for (int i = 0; i <= 300 * rate_hz; i++)
        g_string_append_printf(rows, "%.4f,%.4f\n", i / rate_hz,
                               20 + amplitude_deg * sin(2 * M_PI * frequency_hz * i / rate_hz));
    return report_on(COMMAND("causeway-hub", "report", "--json", scratch_file("steering.csv", rows->str)));
}

TEST(reversals_are_the_swings_that_the_filter_leaves_above_three_degrees)
{
    const struct {
        double amplitude_deg, frequency_hz, rate_hz, expected;
    } cases[] = {{10, 0.2, 100, 24},  {10, 0.2, 10, 24},     {3.06, 0.6, 100, 72},
                 {2.94, 0.6, 100, 0}, {26.5, 1.2, 100, 144}, {24.5, 1.2, 100, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_auto_t *drivers = measure_steering(cases[i].amplitude_deg, cases[i].frequency_hz, cases[i].rate_hz);
        assert_near(measure_in(json_array_get(drivers, 0), "reversals_per_min"), cases[i].expected,
                    fmax(cases[i].expected / 100, 0.5 * (cases[i].expected == 0)));
        assert_true(json_is_null(json_object_get(json_array_get(drivers, 0), "sdlp_m")));
    }
}

TEST(bare_telemetry_gives_speeds_and_lane_keeping_without_pauses_or_lane_changes)
{
    g_autoptr(GString) rows = g_string_new("t;world_t;Speed;lane_offset\r\n");
    for (int i = 0; i <= 22000; i++) {
        double t = i / 100.0, world_t = t < 50 ? t : fmax(50, t - 20);
        double crossing_m =
            fabs(world_t - 100) < 2.5 ? copysign(1.75 * (1 - fabs(world_t - 100) / 2.5), 100 - world_t) : 0;
        g_string_append_printf(rows, "%.2f;%.2f;%.5f;%.5f\r\n", t, world_t, 12 + 4 * sin(SURGE_RAD_S * world_t),
                               0.1 + 0.3 * sin(M_PI * world_t) + crossing_m);
    }
    const char *path = scratch_file("drive.csv", g_strdelimit(rows->str, ".", ','));
    json_auto_t *drivers =
        report_on(COMMAND("causeway-hub", "report", path, "--json", "-o", scratch_path("bare.html")));
    const json_t *drive = json_array_get(drivers, 0);
    assert_measure(drive, "duration_s", 200.0);
    assert_measure(drive, "distance_m", 2400.0);
    assert_measure(drive, "mean_speed", 12.0);
    assert_measure(drive, "max_speed", 16.0);
    assert_measure(drive, "speed_sd", 4 / M_SQRT2);
    assert_measure(drive, "max_braking_m_s2", 4 * SURGE_RAD_S);
    assert_measure(drive, "sdlp_m", 0.3 / M_SQRT2);
    assert_measure(drive, "mean_offset_m", 0.1);
    assert_true(json_is_null(json_object_get(drive, "faults")));
    assert_holds(contents_of(scratch_path("bare.html")), "not a validated test of fitness to drive");
}

TEST(a_file_that_cannot_be_measured_is_refused_and_left_alone)
{
    const char *backwards = scratch_file("backwards.csv", "t,speed\n1,2\n0,2\n");
    assert_refuses(COMMAND("causeway-hub", "report", backwards), 1, "line 3");
    assert_refuses(COMMAND("causeway-hub", "report", scratch_file("nan.csv", "t,speed\n0,2\n1,nan\n")), 1, "line 3");
    assert_refuses(COMMAND("causeway-hub", "report", scratch_file("other.csv", "t,pulse\n0,60\n1,61\n")), 1,
                   "nothing to measure");
    assert_refuses(COMMAND("causeway-hub", "report", backwards, "-o", backwards), 1, "backwards.csv");
    assert_refuses(COMMAND("causeway-hub", "report", backwards, "-o", scratch_path("never.html")), 1, "line 3");
    assert_false(g_file_test(scratch_path("never.html"), G_FILE_TEST_EXISTS));
    assert_refuses(COMMAND("causeway-hub", "report"), 2, "name a recording");
}

typedef struct scripted_car {
    classroom *room;
    pupil *station;
    double lane_y, ahead_m, surge_m, weave_m;
    time_mode mode;
    int samples;
    entity_record record;
    int told;
} scripted_car;

static drive_sample scripted_sample(const scripted_car *self, double s)
{
    double surge_rad = SURGE_RAD_S * s, weave_rad = WEAVE_RAD_S * s;
    bool is_answering = s > 21 && s < 25;
    cockpit_sample car = {.world_t = SETS_OUT_T + s,
                          .motion = {.t = SETS_OUT_T + s,
                                     .position = {-600 + SPEED_M_S * s + self->ahead_m + self->surge_m * cos(surge_rad),
                                                  self->lane_y + self->weave_m * sin(weave_rad), 0.5},
                                     .velocity = {SPEED_M_S - self->surge_m * SURGE_RAD_S * sin(surge_rad),
                                                  self->weave_m * WEAVE_RAD_S * cos(weave_rad), 0},
                                     .acceleration = {-self->surge_m * square(SURGE_RAD_S) * cos(surge_rad), 0}},
                          .applied = {.steer_deg = 5 * sin(2 * weave_rad),
                                      .throttle = is_answering ? fmax(0, 0.5 - 2.5 * (s - 21)) : 0.5,
                                      .brake = is_answering ? clamp(s - 21.5, 0, 0.3) : 0},
                          .readings = {.is_engine_running = true, .gear = 3},
                          .time_mode = self->mode};
    return sample_of_car(&car, 0, school_stage_at(classroom_school(self->room), 0)->city->town);
}

static const entity_record *step_car(void *context, double monotonic_s)
{
    scripted_car *self = context;
    double s = self->samples * SAMPLE_PERIOD_S;
    if (SETS_OUT_T + s > classroom_hub_t(self->room) + 1e-6 || s > DRIVE_S)
        return NULL;
    drive_sample sample = scripted_sample(self, s);
    session_add_sample(self->station->session, &sample, monotonic_s);
    self->record = entity_record_quantise(&(entity_record){.id = 1, .state = sample.motion});
    return self->samples++ % 5 == 0 ? &self->record : NULL;
}

static void ignore_news(void *context, const news *item)
{
    (void)context;
    (void)item;
}

static void count_tellings(void *context, note order)
{
    scripted_car *self = context;
    self->told += order.kind == ORDER_SAY;
}

/* On this thread, since a recorder's own would fall behind simulated time. */
typedef struct tape {
    recording_writer *writer;
    uint64_t batches;
} tape;

static void write_batch(void *context, recording_batch *batch)
{
    tape *self = context;
    error err;
    assert_that(recording_writer_add(self->writer, batch, &err), "%s", err.message);
    recording_batch_empty(batch);
    self->batches++;
}

static uint64_t count_batches(void *context)
{
    return ((const tape *)context)->batches;
}

static void add_scribe(void *context, school *host)
{
    scribe_join_school(host, (scribe_outlet){context, write_batch, count_batches});
}

static classroom *open_room(tape *kept, scripted_car *follower, scripted_car *leader, double *lane_width_m)
{
    sketch plan = sketch_begin(IN_GERMANY);
    sketch_way(&plan, "-700,0 700,0", "highway=primary&maxspeed=50&lanes=2&name=Long Road");
    classroom *room = classroom_create(&(classroom_options){.seed = 1,
                                                            .step_s = 0.002,
                                                            .city = scratch_file("straight.osm", sketch_to_xml(&plan)),
                                                            .add_parts = kept != NULL ? add_scribe : NULL,
                                                            .context = kept});
    const city *town = school_stage_at(classroom_school(room), 0)->city->town;
    lane_match lane = city_nearest_lane(town, &(lane_query){.forward = {1, 0}});
    *lane_width_m = town->lanes[lane.lane].width_m;
    scripted_car *cars[] = {follower, leader};
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        cars[i]->room = room;
        cars[i]->lane_y = lane.foot.pose.at.y;
        cars[i]->station =
            classroom_add(room, &(pupil_options){.name = i == 0 ? hostile_name : "=1+1",
                                                 .quality = {.delay_s = i == 0 ? SLOW_LINK_S : 0},
                                                 .pilot = {cars[i], ignore_news, step_car, count_tellings}});
    }
    classroom_run(room, SETS_OUT_T);
    return room;
}

static seat *seat_named(classroom *room, const char *name)
{
    seat *first = school_seat_at(classroom_school(room), 0);
    return strcmp(first->name, name) == 0 ? first : school_seat_at(classroom_school(room), 1);
}

static void announce_at(classroom *room, double s, const char *kind, const char *details)
{
    classroom_run(room, SETS_OUT_T + s - classroom_hub_t(room));
    g_autofree char *text = g_strdelimit(g_strdup(details), "'", '"');
    school_announce(classroom_school(room), (happening){.kind = kind,
                                                        .seat = seat_named(room, hostile_name),
                                                        .t = SETS_OUT_T + s,
                                                        .details = json_loads(text, 0, NULL)});
}

static void teach(classroom *room)
{
    announce_at(room, 5, "detection", "{'response_ms':400}");
    announce_at(room, 8, "detection", "{'response_ms':600}");
    announce_at(room, 9, "detection", "{'response_ms':50}");
    announce_at(room, 10, "segment", "{'name':'middle'}");
    announce_at(room, 12, "detection", "{'response_ms':null}");
    announce_at(room, 13, "peripheral", "{'side':'left','response_ms':null}");
    announce_at(room, 14, "peripheral", "{'side':'right','response_ms':700}");
    announce_at(room, 20, "hazard", "{'hazard':'child','side':'right'}");
    announce_at(room, 20.5, "hazard_shown", "{'hazard':'child'}");
    announce_at(room, 30, "segment", "{'name':''}");
    announce_at(room, 35, "sickness", "{'rating':4}");
    announce_at(room, 40, "hazard", "{'hazard':'door','side':'left'}");
    announce_at(room, 40.2, "hazard_shown", "{'hazard':'door'}");
    uint32_t id = seat_named(room, hostile_name)->identity.id;
    classroom_command(room, "{\"do\":\"add_fault\",\"station\":%u,\"severity\":\"serious\",\"text\":\"<b>Phone</b>\"}",
                      id);
    classroom_command(room, "{\"do\":\"add_fault\",\"station\":%u,\"fault\":\"stall\"}", id);
    assert_holds(classroom_refusal(room, text_of("{\"do\":\"add_fault\",\"station\":%u,\"fault\":\"stal\"}", id)),
                 "stall");
    classroom_run(room, 22);
}

static const json_t *driver_named(const json_t *drivers, const char *name)
{
    return json_array_get(drivers, strcmp(text_in(json_array_get(drivers, 0), "name"), name) == 0 ? 0 : 1);
}

static void check_following(const json_t *drive)
{
    double lag_m = SPEED_M_S * SLOW_LINK_S;
    assert_measure(drive, "mean_time_gap_s", 30 / SPEED_M_S);
    assert_measure(drive, "min_time_gap_s", 20 / SPEED_M_S);
    assert_measure(drive, "mean_headway_s", (30 + CAR_M) / SPEED_M_S);
    assert_measure(drive, "min_headway_s", (20 + CAR_M) / SPEED_M_S);
    assert_measure(drive, "min_ttc_s", sqrt(square(30) - square(10)) / (10 * SURGE_RAD_S));
    assert_measure(drive, "shown_mean_time_gap_s", (30 - lag_m) / SPEED_M_S);
    assert_measure(drive, "shown_mean_headway_s", (30 - lag_m + CAR_M) / SPEED_M_S);
    assert_measure(drive, "shown_min_time_gap_s", (20 - lag_m) / SPEED_M_S);
    assert_measure(drive, "shown_min_ttc_s", sqrt(square(30 - lag_m) - square(10)) / (10 * SURGE_RAD_S));
    assert_int_equal(json_array_size(json_object_get(drive, "encounters")), 3);
}

static void check_responses(const json_t *drive)
{
    assert_measure(drive, "throttle_release_s", 0.68);
    assert_measure(drive, "brake_reaction_s", 1.05);
    assert_measure(drive, "right_brake_reaction_s", 1.05);
    assert_measure(drive, "hazards_answered_share", 0.5);
    assert_measure(drive, "left_hazards_answered_share", 0.0);
    assert_measure(drive, "detection_hit_share", 0.5);
    assert_measure(drive, "detection_response_s", 0.5);
    assert_measure(drive, "left_target_hit_share", 0.0);
    assert_measure(drive, "right_target_response_s", 0.7);
    assert_measure(drive, "max_sickness", 4.0);
    const json_t *segment = json_array_get(json_object_get(drive, "parts"), 1);
    assert_string_equal(text_in(segment, "segment"), "middle");
    assert_measure(segment, "distance_m", 20 * SPEED_M_S);
    assert_measure(segment, "hazards_answered_share", 1.0);
}

static void check_amended_debrief(const char *path, const json_t *drive)
{
    error err;
    uint32_t number = (uint32_t)measure_in(drive, "driver");
    json_auto_t *dismissal = json_pack(
        "{sI}", "event", (json_int_t)measure_in(json_array_get(json_object_get(drive, "fault_list"), 1), "event"));
    json_auto_t *remark = json_pack("{ss}", "text", "{{name}} & <i>more</i>");
    assert_true(
        recording_add_event(path, &(recorded_event){.stage = 1, .kind = "dismissal", .details = dismissal}, &err));
    assert_true(recording_add_event(
        path, &(recorded_event){.stage = 1, .driver = number, .kind = "note", .details = remark}, &err));
    json_auto_t *pair =
        report_on(COMMAND("causeway-hub", "report", path, "--json", "--driver", text_of("%u", number),
                          "--against-driver", text_of("%u", 3 - number), "-o", scratch_path("pair.html")));
    assert_measure(json_array_get(pair, 0), "faults", 1.0);
    const char *page = contents_of(scratch_path("pair.html"));
    const char *const wanted[] = {
        "side by side", "&lt;script&gt;李明", "&lt;b&gt;Phone", "{{name}} &amp; &lt;i&gt;more",
        "no response",  "Dismissed",          "Long Road"};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_holds(page, wanted[i]);
    const char *const unwanted[] = {"<script", "<b>", "<i>", "http", "nan ", "Mnan", "{{#", "{{/"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        assert_lacks(strstr(page, "<body>"), unwanted[i]);
}

TEST(a_recorded_drive_is_measured_as_it_was_and_as_it_was_shown)
{
    const char *path = scratch_path("class.recording");
    scripted_car follower = {.weave_m = 0.3, .mode = TIME_UNSYNCHRONISED},
                 leader = {.ahead_m = 30 + CAR_M, .surge_m = 10};
    double lane_width_m = 0;
    error err;
    tape kept = {.writer = recording_writer_create(path, "", &err)};
    assert_that(kept.writer != NULL, "%s", err.message);
    classroom *room = open_room(&kept, &follower, &leader, &lane_width_m);
    double margin_m = (lane_width_m - CAR_WIDTH_M) / 2;
    leader.weave_m = margin_m + 0.1;
    teach(room);
    classroom_free(room);
    assert_true(recording_writer_finish(kept.writer, &err));

    json_auto_t *drivers = report_on(COMMAND("causeway-hub", "report", path, "--json"));
    const json_t *drive = driver_named(drivers, hostile_name);
    assert_measure(drive, "distance_m", DRIVE_S * SPEED_M_S);
    assert_measure(drive, "over_limit_share", 1.0);
    assert_measure(drive, "sdlp_m", 0.3 / M_SQRT2);
    assert_measure(drive, "reversals_per_min", 24.0);
    assert_measure(drive, "min_tlc_s", sqrt(square(margin_m) - square(0.3)) / (0.3 * WEAVE_RAD_S));
    assert_measure(drive, "lane_departures", 0.0);
    assert_measure(driver_named(drivers, "=1+1"), "lane_departures", 12.0);
    assert_measure(drive, "faults", 2.0);
    check_following(drive);
    check_responses(drive);
    check_amended_debrief(path, drive);

    FILE *stream = fopen(scratch_path("measures.csv"), "w");
    assert_that(stream != NULL && measures_write_csv(path, stream, &err), "no measures were written");
    fclose(stream);
    assert_holds(contents_of(scratch_path("measures.csv")), ",\"'=1+1\",");
}

/* At 1.1 s the gap is lawful, but a station that plays records as they arrive shows it 0.2 s shorter. */
TEST(the_examiner_judges_by_what_was_shown_and_tells_if_asked)
{
    const time_mode modes[] = {TIME_CAUSAL, TIME_UNSYNCHRONISED};
    for (int is_late = 0; is_late <= 1; is_late++) {
        scripted_car follower = {.mode = modes[is_late]}, leader = {.ahead_m = 1.1 * SPEED_M_S + CAR_M};
        double lane_width_m = 0;
        classroom *room = open_room(NULL, &follower, &leader, &lane_width_m);
        classroom_command(room, "{\"do\":\"examine\",\"tell\":true}");
        classroom_run(room, 10);
        json_auto_t *now = school_state(classroom_school(room));
        const json_t *station = driver_named(json_object_get(now, "stations"), hostile_name);
        assert_int_equal((int)measure_in(station, "faults"), is_late);
        assert_string_equal(text_in(json_object_get(station, "last_fault"), "fault"), is_late ? "too_close" : "");
        assert_int_equal(follower.told, is_late);
        classroom_free(room);
    }
}

TEST(driving_alone_ends_with_a_debrief)
{
    outcome drive = assert_runs(COMMAND("causeway-station", "--city", "pad", "--headless", "--autopilot", "--duration",
                                        "1.5", "--name", "Rig 1"));
    g_autofree char *path = g_strstrip(g_strdup(strchr(drive.out, '/')));
    assert_holds(contents_of(path), "<bdi>Rig 1</bdi>");

    assert_runs(COMMAND("causeway-station", "--city", "pad", "--headless", "--autopilot", "--duration", "1.5", "--name",
                        "Rig 1", "--debrief", scratch_path("named.html")));
    assert_holds(contents_of(scratch_path("named.html")), "<bdi>Rig 1</bdi>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reversals_are_the_swings_that_the_filter_leaves_above_three_degrees),
        cmocka_unit_test(bare_telemetry_gives_speeds_and_lane_keeping_without_pauses_or_lane_changes),
        cmocka_unit_test(a_file_that_cannot_be_measured_is_refused_and_left_alone),
        cmocka_unit_test(a_recorded_drive_is_measured_as_it_was_and_as_it_was_shown),
        cmocka_unit_test(the_examiner_judges_by_what_was_shown_and_tells_if_asked),
        cmocka_unit_test(driving_alone_ends_with_a_debrief),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
