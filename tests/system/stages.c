/* Two real cockpits, one on a slow link, go through four stages: a drive that is rewound, another city, and a world for
 * each, of which one is rewound. The recording, its report, export and replay must keep them all apart. */

#include "recording/recording.h"
#include "replay/playback.h"
#include "support/class/recorded_class.h"
#include "support/class/scripted_car.h"
#include "support/drive_logs.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

#include <glib.h>

#define SLOW_LINK_S 0.2

enum {
    SEATS = 2,
    DRIVES = 3 * SEATS,
};

typedef struct fixture {
    recorded_class *lesson;
    const char *path;
    recording *source;
    json_t *drivers;
} fixture;

static int record_class(void **state)
{
    fixture *self = *state = g_new0(fixture, 1);
    self->path = scratch_path("class" RECORDING_SUFFIX);
    recorded_class *lesson = self->lesson = recorded_class_open(
        &(recorded_class_options){.path = self->path, .city = "pad", .driver_count = SEATS, .keeps_truth = true});
    classroom *room = lesson->room;
    channel_set_quality(lesson->members[1].pupil->up, (channel_quality){.delay_s = SLOW_LINK_S});
    channel_set_quality(lesson->members[1].pupil->down, (channel_quality){.delay_s = SLOW_LINK_S});
    recorded_class_run(lesson, 9);
    classroom_command(room, "{\"do\":\"pause\"}");
    recorded_class_run(lesson, 1);
    classroom_command(room, "{\"do\":\"add_fault\",\"station\":%u,\"text\":\"In the pause\"}",
                      class_member_id(lesson->members));
    recorded_class_run(lesson, 1);
    classroom_command(room, "{\"do\":\"rewind\",\"world_t\":3,\"paused\":false}");
    recorded_class_run(lesson, 3);

    classroom_command(room, "{\"do\":\"examine\",\"limit_kmh\":5,\"ignore\":[\"speeding\"]}");
    recorded_class_run(lesson, 1);

    classroom_command(room, "{\"do\":\"load\",\"city\":\"%s\",\"traffic\":0}", straight_map());
    recorded_class_run(lesson, 5);
    classroom_command(room, "{\"do\":\"rewind\",\"world_t\":2}");
    recorded_class_run(lesson, 4);

    double first_world = json_number_value(
        item_of(classroom_command(room, "{\"do\":\"load\",\"separately\":true,\"traffic\":0}"), "worlds", 0));
    recorded_class_run(lesson, 5);
    classroom_command(room, "{\"do\":\"mark\",\"world\":%.0f,\"text\":\"Only the first\"}", first_world);
    classroom_command(room, "{\"do\":\"rewind\",\"world\":%.0f,\"world_t\":2}", first_world);
    recorded_class_run(lesson, 4);
    recorded_class_end(lesson);

    error err;
    self->source = recording_open(self->path, &err);
    assert_that(self->source != NULL, "%s", err.message);
    self->drivers = report_drivers(COMMAND(self->path, "-o", scratch_path("class.html")));
    assert_int_equal(json_array_size(self->drivers), DRIVES);
    return 0;
}

static int release(void **state)
{
    fixture *self = *state;
    json_decref(self->drivers);
    recording_close(self->source);
    recorded_class_free(self->lesson);
    g_free(self);
    return 0;
}

static const class_member *member_of(const fixture *self, const recorded_driver *who)
{
    return &self->lesson->members[who->id == self->lesson->members[0].id ? 0 : 1];
}

/* From the places that the station itself had, where the report goes by speeds. */
static double true_distance_m(const class_member *member, uint32_t stage_number, uint32_t attempt)
{
    double distance_m = 0;
    for (size_t index = 1; index < member->samples.count; index++) {
        const drive_sample *to = &member->samples.items[index], *from = to - 1;
        if (from->stage == stage_number && to->stage == stage_number && from->attempt == attempt &&
            to->attempt == attempt)
            distance_m += xy_distance(xy_of(from->motion.position), xy_of(to->motion.position));
    }
    return distance_m;
}

TEST(each_attempt_of_each_drive_is_measured_by_itself)
{
    const fixture *self = *state;
    assert_runs(COMMAND("causeway-hub", "export", self->path, "-o", scratch_path("measured")));
    table *rows = read_export(scratch_path("measured"), "measures.csv");
    size_t row = 0;
    for (uint32_t number = 1; number <= DRIVES; number++) {
        const recorded_driver *who = recording_find_driver(self->source, number);
        const json_t *drive = json_array_get(self->drivers, number - 1);
        size_t attempts = number == DRIVES ? 1 : 2;
        assert_int_equal(who->attempt_count, attempts);
        assert_int_equal(json_array_size(json_object_get(drive, "parts")), attempts);
        for (uint32_t attempt = 0; attempt < attempts; attempt++, row++) {
            double distance_m = true_distance_m(member_of(self, who), who->stage->number, attempt);
            assert_between(distance_m, 2, 100);
            assert_measure(item_of(drive, "parts", attempt), "distance_m", distance_m);
            assert_true(cell_number(rows, row, "driver") == number && cell_number(rows, row, "attempt") == attempt);
            assert_near(cell_number(rows, row, "distance_m"), distance_m, distance_m / 100);
        }
        /* The car goes back to a lower speed, which is no braking. */
        assert_between(measure_in(drive, "max_braking_m_s2"), 0, 3);
    }
    assert_int_equal(table_row_count(rows), row);
    table_free(rows);
}

TEST(no_drive_has_a_sample_of_another)
{
    const fixture *self = *state;
    assert_runs(COMMAND("causeway-hub", "export", self->path, "-o", scratch_path("tables")));
    table *rows = read_export(scratch_path("tables"), "telemetry.csv");
    for (size_t row = 0; row < table_row_count(rows); row++) {
        bool is_first = row == 0 || cell_number(rows, row, "driver") != cell_number(rows, row - 1, "driver");
        if (is_first) {
            assert_true(cell_number(rows, row, "attempt") == 0 && cell_number(rows, row, "speed") < 0.1);
        } else {
            assert_near(cell_number(rows, row, "sample"), cell_number(rows, row - 1, "sample") + 1, 0);
            if (cell_number(rows, row, "attempt") == cell_number(rows, row - 1, "attempt"))
                assert_between(xy_distance(cell_place(rows, row), cell_place(rows, row - 1)), 0, 0.3);
        }
    }
    size_t made = 0;
    for (const class_member *member = self->lesson->members; member < self->lesson->members + SEATS; member++)
        for (size_t index = 0; index < member->samples.count; index++)
            made += member->samples.items[index].stage != 0;
    assert_int_equal(table_row_count(rows), made);
    table_free(rows);

    table *drivers = read_export(scratch_path("tables"), "drivers.csv");
    for (size_t row = 0; row < DRIVES; row++)
        assert_holds(cell_text(drivers, row, "city"), row < SEATS ? "pad" : "straight");
    assert_true(cell_number(drivers, DRIVES - 1, "world") != cell_number(drivers, DRIVES - 2, "world"));
    table_free(drivers);
    assert_runs(COMMAND("causeway-hub", "replay", "--verify", self->path));
}

static const char *debrief_of_driver(const fixture *self, int number)
{
    json_decref(report_drivers(COMMAND(self->path, "--driver", text_of("%d", number), "-o", scratch_path("one.html"))));
    return text_of_file(scratch_path("one.html"));
}

TEST(a_debrief_has_its_own_city_marks_and_attempts)
{
    const fixture *self = *state;
    const json_t *first = json_array_get(self->drivers, 0);
    assert_string_equal(text_in(item_of(first, "fault_list", 0), "text"), "In the pause");
    assert_measure(item_of(first, "fault_list", 0), "attempt", 0.0);
    assert_measure(item_of(first, "parts", 0), "faults", 1.0);
    assert_measure(item_of(first, "parts", 1), "faults", 0.0);
    /* The pad states no limit, and the instructor set one in the second attempt. */
    assert_true(json_is_null(json_object_get(item_of(first, "parts", 0), "over_limit_share")));
    assert_measure(item_of(first, "parts", 1), "over_limit_share", 1.0);

    const char *on_pad = debrief_of_driver(self, 1), *rewound = debrief_of_driver(self, DRIVES - 1),
               *left_alone = debrief_of_driver(self, DRIVES);
    assert_holds(on_pad, "· Pad ·");
    assert_holds(rewound, "· Straight ·");
    assert_holds(rewound, "Only the first");
    assert_holds(rewound, "Attempt 2</th>");
    assert_lacks(rewound, "In the pause");
    assert_lacks(left_alone, "Only the first");
    assert_lacks(left_alone, "Attempt");
}

static void add_playback(void *source, school *host)
{
    error err;
    json_auto_t *load = playback_join_school(host, source, (playback_options){0}, &err);
    assert_that(load != NULL, "%s", err.message);
}

typedef struct census {
    size_t drivers;
    xy place; /* of the first station's car */
} census;

static void count_driver(void *context, const entity_identity *identity, const entity_record *record)
{
    census *self = context;
    self->drivers += identity->is_driver;
    if (strcmp(identity->name, "Rig 1") == 0)
        self->place = xy_of(record->state.position);
}

/* Stands the replay still, and sees that it shows that stage's city and drivers at their places. */
static void assert_shows(const fixture *self, classroom *room, uint32_t driver, size_t driver_count)
{
    classroom_command(room, "{\"do\":\"replay\",\"rate\":0}");
    classroom_run(room, 0.5);
    json_auto_t *now = school_state(classroom_school(room));
    assert_int_equal((uint32_t)json_number_at(now, "replay.driver"), driver);
    const recorded_driver *who = recording_find_driver(self->source, driver);
    error err;
    g_autofree char *city_path = recording_city_path(self->source, who->stage, &err);
    assert_string_equal(school_stage_at(classroom_school(room), 0)->city->path, city_path);

    census seen = {0};
    world_visit_entities(classroom_world(room), count_driver, &seen);
    const drive_sample *truth = self->lesson->members[0].samples.items;
    while (truth->motion.t < json_number_at(now, "replay.t"))
        truth++;
    assert_int_equal(seen.drivers, driver_count);
    assert_between(xy_distance(seen.place, xy_of(truth->motion.position)), 0, 0.2);
}

TEST(a_replay_follows_its_driver_into_each_city_and_world_and_back)
{
    const fixture *self = *state;
    classroom *room =
        classroom_create(&(classroom_options){.city = "pad", .add_parts = add_playback, .context = self->source});
    classroom_command(room, "{\"do\":\"replay\",\"t\":13,\"rate\":1}");
    classroom_run(room, 4);
    assert_shows(self, room, SEATS + 1, SEATS);
    classroom_command(room, "{\"do\":\"replay\",\"rate\":4}");
    classroom_run(room, 2);
    assert_shows(self, room, 2 * SEATS + 1, 1);
    classroom_command(room, "{\"do\":\"replay\",\"driver\":1,\"t\":5}");
    assert_shows(self, room, 1, SEATS);
    classroom_free(room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_attempt_of_each_drive_is_measured_by_itself),
        cmocka_unit_test(no_drive_has_a_sample_of_another),
        cmocka_unit_test(a_debrief_has_its_own_city_marks_and_attempts),
        cmocka_unit_test(a_replay_follows_its_driver_into_each_city_and_world_and_back),
    };
    return cmocka_run_group_tests(tests, record_class, release);
}
