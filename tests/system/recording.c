/* One class of four real cockpits is recorded, through an outage, a pause and a rewind. Each test then
 * reads it, or a copy, as a user would. */

#include "recording/hindsight.h"

#include "base/histogram.h"
#include "base/table.h"
#include "pupils/pupils.h"
#include "recording/database.h"
#include "recording/erasure.h"
#include "replay/playback.h"
#include "support/class/recorded_class.h"
#include "support/drive_logs.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"
#include "support/testing.h"
#include "sync/ghost.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

#define OUTAGE_S 10.0

enum {
    DRIVERS = 4,
    CUT_OFF = 1, /* the member whose link fails */
};

static const char *const names[DRIVERS] = {"<script>alert(1)</script>", "=1+1", "O'Néill, \"Jo\"", "李明"};

typedef struct fixture {
    recorded_class *lesson;
    const char *folder, *path;
    double rewound_t;
} fixture;

static void seat_pupils(const fixture *self)
{
    for (size_t index = 0; index < DRIVERS; index++) {
        error err;
        json_auto_t *wanted = json_pack("{ss ss}", "name", names[index], "code", text_of("P%zu", index));
        json_auto_t *saved = pupils_save(self->folder, wanted, &err);
        assert_that(saved != NULL, "%s", err.message);
        json_auto_t *command =
            json_pack("{ss si ss ss}", "do", "seat", "station", class_member_id(&self->lesson->members[index]), "pupil",
                      text_in(saved, "id"), "name", names[index]);
        g_autofree char *text = json_dumps(command, 0);
        classroom_command(self->lesson->room, "%s", text);
    }
}

static void set_link(const class_member *member, channel_quality quality)
{
    channel_set_quality(member->pupil->up, quality);
    channel_set_quality(member->pupil->down, quality);
}

static int record_class(void **state)
{
    fixture *self = *state = g_new0(fixture, 1);
    error err;
    g_autofree char *folder = data_folder_open(scratch_path("data"), &err);
    self->folder = text_of("%s", folder);
    self->path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    channel_quality rough = {.delay_s = 0.05, .jitter_s = 0.005, .loss_share = 0.01};
    recorded_class *lesson = self->lesson = recorded_class_open(&(recorded_class_options){.path = self->path,
                                                                                          .city = "harbour",
                                                                                          .load = "{\"traffic\": 80}",
                                                                                          .driver_count = DRIVERS,
                                                                                          .quality = rough,
                                                                                          .keeps_truth = true});
    recorded_class_run(lesson, 3);
    seat_pupils(self);
    recorded_class_run(lesson, 15);
    set_link(&lesson->members[CUT_OFF], (channel_quality){.loss_share = 1});
    recorded_class_run(lesson, OUTAGE_S);
    set_link(&lesson->members[CUT_OFF], rough);
    recorded_class_run(lesson, 3);

    classroom_command(lesson->room, "{\"do\":\"mark\",\"text\":\"=A1 李明 is close behind\"}");
    classroom_command(
        lesson->room,
        "{\"do\":\"add_fault\",\"station\":%u,\"fault\":\"other\",\"severity\":\"minor\",\"text\":\"No belt\"}",
        class_member_id(&lesson->members[3]));
    classroom_command(lesson->room, "{\"do\":\"pause\"}");
    recorded_class_run(lesson, 1);
    self->rewound_t = classroom_hub_t(lesson->room);
    classroom_command(lesson->room, "{\"do\":\"rewind\",\"world_t\":12}");
    classroom_command(lesson->room, "{\"do\":\"resume\"}");
    classroom_command(lesson->room, "{\"do\":\"conditions\",\"rain\":0.5}");
    recorded_class_run(lesson, 4);
    recorded_class_end(lesson);
    return 0;
}

static int release(void **state)
{
    recorded_class_free(((fixture *)*state)->lesson);
    g_free(*state);
    return 0;
}

static recording *open_or_fail(const char *path)
{
    error err;
    recording *source = recording_open(path, &err);
    assert_that(source != NULL, "%s", err.message);
    return source;
}

/* A data folder of its own, with the pupils and the recording. */
static const char *copy_folder(const fixture *self, const char *name)
{
    const char *copy = scratch_path(name);
    assert_runs(COMMAND("cp", "-r", self->folder, copy));
    return copy;
}

static const char *changed_copy(const fixture *self, const char *name, const char *sql)
{
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, copy_folder(self, name));
    database file;
    error err;
    database_open(&file, path, DATABASE_CHANGE, &err);
    database_run(&file, sql, NULL);
    assert_that(database_is_well(&file, &err), "%s", err.message);
    database_close(&file);
    return path;
}

static bool file_holds(const char *path, const char *text)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    assert_that(g_file_get_contents(path, &bytes, &size, NULL), "%s cannot be read", path);
    return memmem(bytes, size, text, strlen(text)) != NULL;
}

static void assert_same_sample(const drive_sample *kept, const drive_sample *made, size_t number)
{
    assert_int_equal(kept->number, number);
    assert_near(kept->motion.t, made->motion.t, 1e-6);
    assert_between(xyz_length(xyz_sub(kept->motion.position, made->motion.position)), 0, 1e-3);
    assert_near(kept->steer_deg, made->steer_deg, 0.006);
    assert_near(kept->throttle, made->throttle, 6e-4);
    assert_near(kept->lane_offset_m, made->lane_offset_m, 6e-4);
    assert_true(kept->attempt == made->attempt && kept->lane == made->lane && kept->gear == made->gear);
}

TEST(every_sample_that_a_station_made_is_there_despite_an_outage)
{
    const fixture *self = *state;
    recording *source = open_or_fail(self->path);
    const recording_contents *contents = recording_contents_of(source);
    assert_int_equal(contents->driver_count, 2 * DRIVERS);
    for (const class_member *member = self->lesson->members; member < self->lesson->members + DRIVERS; member++) {
        size_t count = 0;
        double longest_silence_s = 0;
        for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
            sample_run run = {0};
            error err;
            while (who->id == member->id && recording_samples_after(source, who, sample_run_last_t(run), &run, &err) &&
                   run.count > 0)
                for (size_t index = 0; index < run.count; index++, count++) {
                    assert_same_sample(&run.items[index], &member->samples.items[count], count);
                    longest_silence_s = fmax(longest_silence_s, run.items[index].unheard_s);
                }
        }
        assert_int_equal(count, member->samples.count);
        assert_true((longest_silence_s > OUTAGE_S - 1) == (member == &self->lesson->members[CUT_OFF]));
    }
    recording_close(source);
}

TEST(both_attempts_are_kept_with_the_clock_and_weather_of_each)
{
    const fixture *self = *state;
    recording *source = open_or_fail(self->path);
    const recorded_driver *who = recording_find_driver(source, DRIVERS + 1);
    assert_string_equal(who->name, names[0]);
    assert_int_equal(who->attempt_count, 2);
    assert_near(who->attempts[0].last_world_t, 31, 0.2);
    assert_near(who->attempts[1].first_world_t, 12, 0.2);
    assert_true(recording_clock_at(source, who->stage, self->rewound_t - 0.5).is_paused);
    world_clock after = recording_clock_at(source, who->stage, self->rewound_t + 2);
    assert_near(world_clock_at(&after, self->rewound_t + 2), 14, 0.05);
    assert_true(recording_conditions_at(source, who->stage, 20).rain == 0);
    assert_true(recording_conditions_at(source, who->stage, self->rewound_t + 1).rain == 0.5);
    recording_close(source);
}

static const shown_thing *find_thing(seen_things things, uint32_t id)
{
    for (size_t index = 0; index < things.count; index++)
        if (things.items[index].id == id)
            return &things.items[index];
    return NULL;
}

static void compare_sightings(recording *source, const class_member *member, const recorded_driver *who, double until_t,
                              histogram *rebuilt_m, histogram *true_m)
{
    const double reach_m = 60;
    hindsight *sight = hindsight_open(source, who->stage);
    for (const sighting *seen = member->sightings.items; seen < member->sightings.items + member->sightings.count;
         seen++) {
        error err;
        const drive_sample *at = recording_sample_at(source, who, seen->t + 1e-5, &err);
        xy place = xy_of(seen->shown.position);
        if (seen->t < who->first_t || seen->t > until_t || xy_distance(place, xy_of(at->motion.position)) > reach_m)
            continue;
        seen_things shown, were;
        assert_true(hindsight_as_shown(sight, who, at, reach_m, &shown, &err));
        assert_true(hindsight_as_it_was(sight, seen->t, (sight_range){place, reach_m}, &were, &err));
        const shown_thing *rebuilt = find_thing(shown, seen->id);
        const shown_thing *truth = find_thing(were, seen->id);
        histogram_add(rebuilt_m, rebuilt != NULL ? xy_distance(xy_of(rebuilt->state.position), place) : reach_m);
        histogram_add(true_m, truth != NULL ? xy_distance(xy_of(truth->state.position), place) : 0);
    }
    hindsight_close(sight);
}

TEST(what_a_station_showed_is_rebuilt_far_closer_than_the_truth_lies_to_it)
{
    const fixture *self = *state;
    recording *source = open_or_fail(self->path);
    histogram rebuilt_m = {0}, true_m = {0};
    for (uint32_t index = 0; index < DRIVERS; index++)
        compare_sightings(source, &self->lesson->members[index], recording_find_driver(source, DRIVERS + 1 + index),
                          self->rewound_t, &rebuilt_m, &true_m);
    print_message("%d sightings: rebuilt to %.3f m (p50) and %.3f m (p95); the truth is %.3f m away (p95)\n",
                  (int)rebuilt_m.count, histogram_percentile(&rebuilt_m, 50), histogram_percentile(&rebuilt_m, 95),
                  histogram_percentile(&true_m, 95));
    assert_between((double)rebuilt_m.count, 1000, 1e6);
    assert_between(histogram_percentile(&rebuilt_m, 95), 0, 0.15);
    assert_between(histogram_percentile(&true_m, 95), 0.5, 20);
    recording_close(source);
}

TEST(verifying_reproduces_the_session_and_notices_any_change)
{
    const fixture *self = *state;
    error err;
    const char *noted = changed_copy(self, "noted", "SELECT 1");
    json_auto_t *details = json_pack("{ss}", "text", "Well done");
    assert_true(
        recording_add_event(noted, &(recorded_event){.t = 5, .driver = 1, .kind = "note", .details = details}, &err));
    json_auto_t *found =
        json_loads(assert_runs(COMMAND("causeway-hub", "replay", "--verify", "--json", noted)).out, 0, NULL);
    assert_between(json_number_at(found, "samples"), DRIVERS * 3400, DRIVERS * 3600);
    assert_between(json_number_at(found, "records"), 1000, 1e5);

    const char *thinned = changed_copy(self, "thinned", "DELETE FROM tracks WHERE page = 1");
    assert_refuses(COMMAND("causeway-hub", "replay", "--verify", thinned), 1, "from t = 10");
    const char *lenient = changed_copy(self, "lenient", "DELETE FROM events WHERE kind = 'fault'");
    assert_refuses(COMMAND("causeway-hub", "replay", "--verify", lenient), 1, "is not reproduced");
}

TEST(damage_and_newer_formats_are_refused_and_left_alone)
{
    const fixture *self = *state;
    assert_runs(COMMAND("causeway-hub", "check", self->path));
    const char *const changes[] = {
        "UPDATE samples SET data = substr(data, 2) WHERE rowid = (SELECT max(rowid) FROM samples)",
        "DELETE FROM samples WHERE driver = 6",
        "UPDATE tracks SET digest = 0",
        "UPDATE city_pieces SET data = x'00'",
        "DELETE FROM journal WHERE position = 0",
        "UPDATE events SET details = '['"};
    for (size_t index = 0; index < COUNT_OF(changes); index++)
        assert_refuses(
            COMMAND("causeway-hub", "check", changed_copy(self, text_of("damaged%zu", index), changes[index])), 1,
            "is damaged");

    const char *newer = changed_copy(self, "newer", "PRAGMA user_version = 2");
    const char *before = assert_runs(COMMAND("sha256sum", newer)).out;
    assert_refuses(COMMAND("causeway-hub", "export", newer, "-o", scratch_path("none")), 1, "newer Causeway");
    assert_refuses(COMMAND("causeway-hub", "pupils", "erase", "P0", "--yes", "--data", scratch_path("newer")), 1,
                   "newer Causeway");
    assert_string_equal(assert_runs(COMMAND("sha256sum", newer)).out, before);
    assert_refuses(COMMAND("causeway-hub", "check", scratch_file("text.recording", "t,x,y\n")), 1,
                   "is not a recording");
}

static void assert_has_no_formula(const table *rows, const char *name)
{
    for (size_t row = 0; row < table_row_count(rows); row++)
        assert_true(*cell_text(rows, row, name) != '=');
}

TEST(the_export_has_every_sample_and_keeps_names_as_text)
{
    const fixture *self = *state;
    const char *folder = scratch_path("tables");
    assert_runs(COMMAND("causeway-hub", "export", self->path, "-o", folder, "--others"));
    table *drivers = read_export(folder, "drivers.csv");
    for (size_t index = 0; index < DRIVERS; index++)
        assert_string_equal(cell_text(drivers, DRIVERS + index, "name"), index == 1 ? "'=1+1" : names[index]);
    table *measures = read_export(folder, "measures.csv");
    table *events = read_export(folder, "events.csv");
    assert_has_no_formula(measures, "name");
    assert_has_no_formula(events, "text");
    assert_true(file_holds(text_of("%s/events.csv", folder), "\"'=A1 李明 is close behind\""));
    assert_true(file_holds(text_of("%s/others.csv", folder), ",shown,"));

    table *telemetry = read_export(folder, "telemetry.csv");
    size_t made = 0;
    for (size_t index = 0; index < DRIVERS; index++)
        made += self->lesson->members[index].samples.count;
    assert_int_equal(table_row_count(telemetry), made);
    const drive_sample *last = &ARRAY_LAST(&self->lesson->members[DRIVERS - 1].samples);
    assert_between(xy_distance(cell_place(telemetry, made - 1), xy_of(last->motion.position)), 0, 1e-3);
    assert_near(cell_number(telemetry, made - 1, "speed"), sample_speed_m_s(last), 2e-3);
    assert_near(cell_number(telemetry, made - 1, "steer"), last->steer_deg, 0.006);
    GStatBuf status;
    assert_true(g_stat(text_of("%s/telemetry.csv", folder), &status) == 0 && (status.st_mode & 0777) == 0600);
    table_free(drivers);
    table_free(measures);
    table_free(events);
    table_free(telemetry);
}

/* With the one mention of a pupil in a mark as it will be once that pupil is erased. */
static json_t *results_of(const char *path)
{
    g_autoptr(GString) text = g_string_new(assert_runs(COMMAND("causeway-hub", "report", path, "--json")).out);
    g_string_replace(text, "=A1 李明", "=A1 (erased)", 0);
    json_auto_t *summary = json_loads(text->str, 0, NULL);
    return json_incref(json_object_get(summary, "drivers"));
}

TEST(erasing_a_pupil_leaves_no_trace_and_the_others_results)
{
    const fixture *self = *state;
    const char *folder = copy_folder(self, "erasing");
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    error err;
    json_auto_t *erased = pupils_find(folder, names[3], &err);
    json_auto_t *drives = pupils_progress(folder, "p3", &err);
    assert_int_equal(json_array_size(drives), 1);
    assert_between(json_number_at(json_array_get(drives, 0), "faults"), 1, 10);
    assert_true(file_holds(path, names[3]) && file_holds(path, "No belt"));
    json_auto_t *expected = results_of(path);
    json_array_remove(expected, 2 * DRIVERS - 1);

    assert_refuses(COMMAND("causeway-hub", "pupils", "erase", names[3], "--data", folder), 1, "--yes");
    assert_runs(COMMAND("causeway-hub", "pupils", "erase", names[3], "--yes", "--data", folder));
    assert_false(file_holds(path, names[3]) || file_holds(path, text_in(erased, "id")) || file_holds(path, "No belt"));
    assert_false(file_holds(text_of("%s/pupils.json", folder), names[3]));
    json_auto_t *results = results_of(path);
    assert_true(json_equal(results, expected));
    assert_runs(COMMAND("causeway-hub", "check", path));
    assert_refuses(COMMAND("causeway-hub", "replay", "--verify", path), 1, "erased");
}

TEST(a_pupils_export_holds_nobody_else_and_no_name_in_a_files_name)
{
    const fixture *self = *state;
    const char *zip = scratch_path("pupil.zip");
    const char *folder = scratch_path("pupil");
    assert_runs(COMMAND("causeway-hub", "pupils", "export", names[0], "-o", zip, "--data", self->folder));
    g_mkdir(folder, 0700);
    assert_runs(COMMAND("cmake", "-E", "chdir", folder, "cmake", "-E", "tar", "xf", zip));
    assert_string_equal(
        assert_runs(COMMAND("ls", text_of("%s/class", folder))).out,
        "class.recording\ndebrief.html\ndrivers.csv\nevents.csv\nmeasures.csv\ntelemetry.csv\ntiming.csv\n");
    assert_true(file_holds(text_of("%s/class/drivers.csv", folder), names[0]));
    assert_false(file_holds(text_of("%s/class/debrief.html", folder), names[0]));
    assert_int_equal(
        process_run(COMMAND("grep", "-rF", "-e", names[1], "-e", "Néill", "-e", names[3], "-e", "No belt", folder))
            .status,
        1);
}

TEST(a_backup_does_not_bring_back_those_who_were_erased_since)
{
    const char *folder = copy_folder(*state, "forgetting");
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    const char *old_zip = scratch_path("old.zip"), *new_zip = scratch_path("new.zip");
    error err;
    json_auto_t *others = pupils_progress(folder, "P2", &err);
    recording *source = open_or_fail(path);
    const char *guest = text_of("%s", recording_contents_of(source)->drivers[0].name);
    recording_close(source);
    assert_runs(COMMAND("causeway-hub", "backup", "-o", old_zip, "--data", folder));
    assert_true(pupils_erase(folder, "P3", &err) && pupils_erase(folder, guest, &err));
    assert_runs(COMMAND("causeway-hub", "recordings", "delete", path, "--yes", "--data", folder));
    assert_runs(COMMAND("causeway-hub", "backup", "-o", new_zip, "--data", folder));

    const char *const targets[] = {folder, scratch_path("new disk")};
    for (size_t index = 0; index < COUNT_OF(targets); index++) {
        assert_runs(COMMAND("causeway-hub", "restore", new_zip, "--data", targets[index]));
        assert_runs(COMMAND("causeway-hub", "restore", old_zip, "--data", targets[index]));
        assert_int_equal(process_run(COMMAND("grep", "-rF", "-e", names[3], "-e", "No belt", targets[index])).status,
                         1);
        assert_refuses(COMMAND("causeway-hub", "pupils", "progress", guest, "--data", targets[index]), 1, "no pupil");
        json_auto_t *restored = pupils_progress(targets[index], "P2", &err);
        assert_true(json_array_size(restored) == 1 && json_equal(restored, others));
    }
}

static double faults_in(recording_index *index, const char *who)
{
    error err;
    json_auto_t *drives = recording_index_progress(index, who, &err);
    assert_int_equal(json_array_size(drives), 1);
    return json_number_at(json_array_get(drives, 0), "faults");
}

TEST(an_index_notices_a_dismissal_in_a_recording_that_it_knows)
{
    const char *folder = copy_folder(*state, "indexed");
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    assert_runs(COMMAND("touch", "--date", "2 hours ago", path));
    g_autoptr(recording_index) index = recording_index_create(folder);
    double faults = faults_in(index, "P3");
    assert_true(faults_in(index, "P3") == faults);

    database file;
    error err;
    database_open(&file, path, DATABASE_READ, &err);
    json_auto_t *details =
        json_pack("{sI}", "event",
                  (json_int_t)database_number(
                      &file, "SELECT number FROM events WHERE kind = 'fault' AND details LIKE '%No belt%'", NULL));
    database_close(&file);
    assert_true(recording_add_event(path, &(recorded_event){.kind = "dismissal", .details = details}, &err));
    assert_runs(COMMAND("touch", "--date", "1 hour ago", path));
    assert_true(faults_in(index, "P3") == faults - 1);
}

TEST(a_name_in_a_lessons_title_or_words_is_erased_too)
{
    const char *path = changed_copy(*state, "titled",
                                    "UPDATE events SET details = '{\"title\":\"For Pupil "
                                    "Z\",\"do\":[{\"do\":\"say\",\"text\":\"Go, Pupil Z\"}]}' WHERE kind = 'mark'");
    error err;
    assert_true(file_holds(path, "Pupil Z") && recording_erase(path, (person){"", "Pupil Z"}, &err));
    assert_true(!file_holds(path, "Pupil Z") && file_holds(path, "For (erased)") && file_holds(path, "Go, (erased)"));
}

TEST(neither_a_damaged_recording_nor_a_drive_from_before_the_list_brings_a_pupil_back)
{
    const char *folder = scratch_path("unlisted"), *zip = scratch_path("unlisted.zip");
    changed_copy(*state, "unlisted", "UPDATE drivers SET name = 'Pupil Z', station = 'Pupil Z' WHERE number = 1");
    scratch_file("unlisted/recordings/broken" RECORDING_SUFFIX, "Pupil Z");
    assert_runs(COMMAND("causeway-hub", "backup", "-o", zip, "--data", folder));
    assert_runs(COMMAND("causeway-hub", "pupils", "add", "Pupil Z", "--data", folder));
    error err;
    assert_true(recordings_delete(folder, "class", &err) && recordings_delete(folder, "broken", &err));
    assert_true(pupils_erase(folder, "Pupil Z", &err));
    assert_refuses(COMMAND("causeway-hub", "restore", zip, "--data", folder), 1, "broken.recording");
    assert_int_equal(process_run(COMMAND("grep", "-rF", "Pupil Z", folder)).status, 1);
    assert_runs(COMMAND("causeway-hub", "check", text_of("%s/recordings/class" RECORDING_SUFFIX, folder)));
}

TEST(pruning_deletes_only_what_began_before_the_day)
{
    const char *folder = scratch_path("pruning");
    const char *old = changed_copy(*state, "pruning", "UPDATE session SET began = '2020-03-01T23:59:59+09:00'");
    const char *damaged = scratch_file("pruning/recordings/damaged" RECORDING_SUFFIX, "Dear sir");
    assert_refuses(COMMAND("causeway-hub", "recordings", "prune", "2020-02-30", "--data", folder), 1, "no day");
    assert_refuses(COMMAND("causeway-hub", "recordings", "prune", "2020-03-02", "--data", folder), 1, "--yes");
    assert_refuses(
        COMMAND("causeway-hub", "recordings", "delete", ((fixture *)*state)->path, "--yes", "--data", folder), 1,
        "not in the list");
    assert_runs(COMMAND("causeway-hub", "recordings", "prune", "2020-03-01", "--yes", "--data", folder));
    assert_true(g_file_test(old, G_FILE_TEST_EXISTS));
    assert_runs(COMMAND("causeway-hub", "recordings", "prune", "2020-03-02", "--yes", "--data", folder));
    assert_true(!g_file_test(old, G_FILE_TEST_EXISTS) && g_file_test(damaged, G_FILE_TEST_EXISTS));
    assert_runs(COMMAND("causeway-hub", "recordings", "delete", "damaged", "--yes", "--data", folder));
    assert_string_equal(assert_runs(COMMAND("ls", text_of("%s/recordings", folder))).out, "");
}

TEST(a_backup_restores_what_a_folder_lacks_and_replaces_nothing)
{
    const fixture *self = *state;
    const char *source = copy_folder(self, "source");
    const char *target = scratch_path("target");
    const char *zip = scratch_path("backup.zip");
    g_mkdir(text_of("%s/scenarios", source), 0700);
    scratch_file("source/scenarios/école.json", "theirs");
    scratch_file("source/scenarios/mine.json", "theirs");
    assert_runs(COMMAND("causeway-hub", "backup", "-o", zip, "--data", source));
    assert_runs(COMMAND("causeway-hub", "pupils", "add", "Pupil Z", "--data", target));
    g_mkdir(text_of("%s/scenarios", target), 0700);
    const char *mine = scratch_file("target/scenarios/mine.json", "mine");
    for (int times = 0; times < 2; times++)
        assert_runs(COMMAND("causeway-hub", "restore", zip, "--data", target));

    error err;
    json_auto_t *pupils = pupils_list(target, &err);
    assert_int_equal(json_array_size(pupils), DRIVERS + 1);
    json_auto_t *before = pupils_progress(source, "P2", &err);
    json_auto_t *after = pupils_progress(target, "P2", &err);
    assert_true(json_array_size(after) == 1 && json_equal(before, after));
    assert_true(file_holds(mine, "mine") && file_holds(scratch_path("target/scenarios/école.json"), "theirs"));
    assert_refuses(COMMAND("causeway-hub", "restore", mine, "--data", target), 1, "no backup");
    assert_refuses(COMMAND("causeway-hub", "pupils", "add", "Bo", "--code", "p2", "--data", target), 1,
                   "another pupil");
}

static void add_playback(void *source, school *host)
{
    error err;
    json_auto_t *load = playback_join_school(host, source, (playback_options){.driver = DRIVERS + 1}, &err);
    assert_that(load != NULL, "%s", err.message);
}

static xy place_of_driver(const pupil *watcher, school *host, const char *name)
{
    for (size_t index = 0; index < watcher->known.entries.count; index++) {
        const ledger_entry *known = &watcher->known.entries.items[index];
        if (known->identity.is_driver && strcmp(known->identity.name, name) == 0)
            return xy_of(ghost_at(&known->record, school_time(host)).position);
    }
    test_fail(__FILE__, __LINE__, "%s is not shown", name);
}

TEST(a_replay_shows_a_spectator_each_moment_that_is_sought)
{
    const fixture *self = *state;
    recording *source = open_or_fail(self->path);
    classroom *room =
        classroom_create(&(classroom_options){.city = "harbour", .add_parts = add_playback, .context = source});
    const pupil *watcher =
        classroom_add(room, &(pupil_options){.is_spectator = true, .lap = {.radius_m = 10, .speed_m_s = 1}});
    classroom_run(room, 2);
    const class_member *member = &self->lesson->members[0];
    const double moments[][2] = {{25, 1}, {8, 0}, {14, 4}};
    for (size_t index = 0; index < COUNT_OF(moments); index++) {
        classroom_command(room, "{\"do\":\"replay\",\"t\":%f,\"rate\":%f}", moments[index][0], moments[index][1]);
        classroom_run(room, 1);
        double t = moments[index][0] + moments[index][1];
        const drive_sample *truth =
            &member->samples.items[lround((t - member->samples.items[0].motion.t) / SAMPLE_PERIOD_S)];
        assert_between(
            xy_distance(place_of_driver(watcher, classroom_school(room), names[0]), xy_of(truth->motion.position)), 0,
            0.05 + 0.3 * moments[index][1]);
        assert_near(stage_world_t(school_stage_at(classroom_school(room), 0)), t, 0.25);
    }
    assert_non_null(strstr(classroom_refusal(room, "{\"do\":\"replay\",\"driver\":99}"), "no driver 99"));
    classroom_free(room);
    recording_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_that_a_station_made_is_there_despite_an_outage),
        cmocka_unit_test(both_attempts_are_kept_with_the_clock_and_weather_of_each),
        cmocka_unit_test(what_a_station_showed_is_rebuilt_far_closer_than_the_truth_lies_to_it),
        cmocka_unit_test(verifying_reproduces_the_session_and_notices_any_change),
        cmocka_unit_test(damage_and_newer_formats_are_refused_and_left_alone),
        cmocka_unit_test(the_export_has_every_sample_and_keeps_names_as_text),
        cmocka_unit_test(erasing_a_pupil_leaves_no_trace_and_the_others_results),
        cmocka_unit_test(a_pupils_export_holds_nobody_else_and_no_name_in_a_files_name),
        cmocka_unit_test(a_backup_does_not_bring_back_those_who_were_erased_since),
        cmocka_unit_test(an_index_notices_a_dismissal_in_a_recording_that_it_knows),
        cmocka_unit_test(a_name_in_a_lessons_title_or_words_is_erased_too),
        cmocka_unit_test(neither_a_damaged_recording_nor_a_drive_from_before_the_list_brings_a_pupil_back),
        cmocka_unit_test(pruning_deletes_only_what_began_before_the_day),
        cmocka_unit_test(a_backup_restores_what_a_folder_lacks_and_replaces_nothing),
        cmocka_unit_test(a_replay_shows_a_spectator_each_moment_that_is_sought),
    };
    return cmocka_run_group_tests(tests, record_class, release);
}
