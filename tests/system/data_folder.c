/* A school's data folder: erasing and exporting a pupil, the index, pruning, and backups. */

#include "pupils/pupils.h"

#include "recording/erasure.h"
#include "support/class/eventful_class.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

#include <glib/gstdio.h>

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
    const eventful_class *self = *state;
    const char *folder = eventful_class_copy(self, "erasing");
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    error err;
    json_auto_t *erased = pupils_find(folder, eventful_names[3], &err);
    json_auto_t *drives = pupils_progress(folder, "p3", &err);
    assert_int_equal(json_array_size(drives), 1);
    assert_between(json_number_at(json_array_get(drives, 0), "distance_m"), 1, 1000);
    assert_true(file_holds(path, eventful_names[3]) && file_holds(path, "No belt"));
    json_auto_t *expected = results_of(path);
    json_array_remove(expected, 2 * EVENTFUL_DRIVERS - 1);

    assert_refuses(COMMAND("causeway-hub", "pupils", "erase", eventful_names[3], "--data", folder), 1, "--yes");
    assert_runs(COMMAND("causeway-hub", "pupils", "erase", eventful_names[3], "--yes", "--data", folder));
    assert_false(file_holds(path, eventful_names[3]) || file_holds(path, text_in(erased, "id")) ||
                 file_holds(path, "No belt"));
    assert_false(file_holds(text_of("%s/pupils.json", folder), eventful_names[3]));
    json_auto_t *results = results_of(path);
    assert_true(json_equal(results, expected));
    assert_runs(COMMAND("causeway-hub", "check", path));
    assert_refuses(COMMAND("causeway-hub", "replay", "--verify", path), 1, "erased");
}

TEST(a_pupils_export_holds_nobody_else_and_no_name_in_a_files_name)
{
    const eventful_class *self = *state;
    const char *zip = scratch_path("pupil.zip");
    const char *folder = scratch_path("pupil");
    assert_runs(COMMAND("causeway-hub", "pupils", "export", eventful_names[0], "-o", zip, "--data", self->folder));
    g_mkdir(folder, 0700);
    assert_runs(COMMAND("cmake", "-E", "chdir", folder, "cmake", "-E", "tar", "xf", zip));
    assert_string_equal(
        assert_runs(COMMAND("ls", text_of("%s/class", folder))).out,
        "class.recording\ndebrief.html\ndrivers.csv\nevents.csv\nmeasures.csv\ntelemetry.csv\ntiming.csv\n");
    assert_true(file_holds(text_of("%s/class/drivers.csv", folder), eventful_names[0]));
    assert_false(file_holds(text_of("%s/class/debrief.html", folder), eventful_names[0]));
    assert_int_equal(process_run(COMMAND("grep", "-rF", "-e", eventful_names[1], "-e", "Néill", "-e", eventful_names[3],
                                         "-e", "No belt", folder))
                         .status,
                     1);
}

TEST(a_backup_does_not_bring_back_those_who_were_erased_since)
{
    const char *folder = eventful_class_copy(*state, "forgetting");
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    const char *old_zip = scratch_path("old.zip"), *new_zip = scratch_path("new.zip");
    error err;
    json_auto_t *others = pupils_progress(folder, "P2", &err);
    recording *source = open_recording(path);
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
        assert_int_equal(
            process_run(COMMAND("grep", "-rF", "-e", eventful_names[3], "-e", "No belt", targets[index])).status, 1);
        assert_refuses(COMMAND("causeway-hub", "pupils", "progress", guest, "--data", targets[index]), 1, "no pupil");
        json_auto_t *restored = pupils_progress(targets[index], "P2", &err);
        assert_true(json_array_size(restored) == 1 && json_equal(restored, others));
    }
}

static double faults_of(const char *folder, const char *who)
{
    error err;
    json_auto_t *drives = pupils_progress(folder, who, &err);
    assert_int_equal(json_array_size(drives), 1);
    return json_number_at(json_array_get(drives, 0), "faults");
}

/* Makes the recording old enough to be indexed, and indexes it. */
static void settle(const char *folder)
{
    assert_runs(COMMAND("touch", "--date", "2020-01-01", text_of("%s/recordings/class" RECORDING_SUFFIX, folder)));
    json_decref(recordings_list(folder));
    assert_true(file_holds(text_of("%s/index.sqlite", folder), eventful_names[3]));
}

TEST(the_index_notices_a_change_and_survives_damage)
{
    const char *folder = eventful_class_copy(*state, "indexed");
    const char *path = text_of("%s/recordings/class" RECORDING_SUFFIX, folder);
    double faults = faults_of(folder, "P0");
    settle(folder);
    assert_true(faults_of(folder, "P0") == faults);

    error err;
    json_auto_t *details = json_pack("{ss}", "fault", "kerb");
    recorded_event added = {.stage = 1, .driver = EVENTFUL_DRIVERS + 1, .kind = "fault", .details = details};
    assert_true(recording_add_event(path, &added, &err));
    assert_runs(COMMAND("touch", "--date", "2020-01-02", path));
    assert_true(faults_of(folder, "P0") == faults + 1);

    scratch_file("indexed/index.sqlite", "Dear sir, this is no index at all.");
    assert_true(faults_of(folder, "P0") == faults + 1);
    settle(folder);
    GStatBuf status;
    assert_true(g_stat(text_of("%s/index.sqlite", folder), &status) == 0 && (status.st_mode & 0777) == 0600);
}

static void delete_recording(const char *folder, const char *name)
{
    assert_runs(COMMAND("causeway-hub", "recordings", "delete", name, "--yes", "--data", folder));
}

TEST(the_index_keeps_nothing_of_an_erased_pupil_or_a_deleted_recording)
{
    const char *folder = eventful_class_copy(*state, "forgetful");
    settle(folder);
    error err;
    json_auto_t *erased = pupils_find(folder, "P3", &err);
    assert_true(pupils_erase(folder, "P3", &err));
    assert_false(folder_holds(folder, eventful_names[3]) || folder_holds(folder, text_in(erased, "id")));

    folder = eventful_class_copy(*state, "emptied");
    settle(folder);
    delete_recording(folder, "class");
    assert_false(file_holds(text_of("%s/index.sqlite", folder), eventful_names[3]));
}

TEST(a_name_in_a_lessons_title_or_words_is_erased_too)
{
    const char *path =
        eventful_class_changed(*state, "titled",
                               "UPDATE events SET details = '{\"title\":\"For Pupil "
                               "Z\",\"do\":[{\"do\":\"say\",\"text\":\"Go, Pupil Z\"}]}' WHERE kind = 'mark'");
    error err;
    assert_true(file_holds(path, "Pupil Z") && recording_erase(path, (person){"", "Pupil Z"}, &err));
    assert_true(!file_holds(path, "Pupil Z") && file_holds(path, "For (erased)") && file_holds(path, "Go, (erased)"));
}

TEST(neither_a_damaged_recording_nor_a_drive_from_before_the_list_brings_a_pupil_back)
{
    const char *folder = scratch_path("unlisted"), *zip = scratch_path("unlisted.zip");
    eventful_class_changed(*state, "unlisted",
                           "UPDATE drivers SET name = 'Pupil Z', station = 'Pupil Z' WHERE number = 1");
    scratch_file("unlisted/recordings/broken" RECORDING_SUFFIX, "Pupil Z");
    assert_runs(COMMAND("causeway-hub", "backup", "-o", zip, "--data", folder));
    assert_runs(COMMAND("causeway-hub", "pupils", "add", "Pupil Z", "--data", folder));
    error err;
    delete_recording(folder, "class");
    delete_recording(folder, "broken");
    assert_true(pupils_erase(folder, "Pupil Z", &err));
    assert_refuses(COMMAND("causeway-hub", "restore", zip, "--data", folder), 1, "broken.recording");
    assert_int_equal(process_run(COMMAND("grep", "-rF", "Pupil Z", folder)).status, 1);
    assert_runs(COMMAND("causeway-hub", "check", text_of("%s/recordings/class" RECORDING_SUFFIX, folder)));
}

TEST(a_guest_whose_erasure_met_a_damaged_recording_is_not_brought_back)
{
    const char *folder = scratch_path("halted"), *zip = scratch_path("halted.zip");
    eventful_class_changed(*state, "halted", "UPDATE drivers SET name = 'Guest Z', pupil = '' WHERE number = 1");
    assert_runs(COMMAND("causeway-hub", "backup", "-o", zip, "--data", folder));
    scratch_file("halted/recordings/broken" RECORDING_SUFFIX, "no recording");
    assert_refuses(COMMAND("causeway-hub", "pupils", "erase", "Guest Z", "--yes", "--data", folder), 1, "broken");
    delete_recording(folder, "broken");
    delete_recording(folder, "class");
    assert_runs(COMMAND("causeway-hub", "restore", zip, "--data", folder));
    assert_true(folder_holds(folder, eventful_names[3]));
    assert_false(folder_holds(folder, "Guest Z"));
}

TEST(pruning_deletes_only_what_began_before_the_day)
{
    const char *folder = scratch_path("pruning");
    const char *old =
        eventful_class_changed(*state, "pruning", "UPDATE session SET began = '2020-03-01T23:59:59+09:00'");
    const char *damaged = scratch_file("pruning/recordings/damaged" RECORDING_SUFFIX, "Dear sir");
    assert_refuses(COMMAND("causeway-hub", "recordings", "prune", "2020-02-30", "--data", folder), 1, "no day");
    assert_refuses(COMMAND("causeway-hub", "recordings", "prune", "2020-03-02", "--data", folder), 1, "--yes");
    assert_refuses(
        COMMAND("causeway-hub", "recordings", "delete", ((eventful_class *)*state)->path, "--yes", "--data", folder), 1,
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
    const eventful_class *self = *state;
    const char *source = eventful_class_copy(self, "source");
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
    assert_int_equal(json_array_size(pupils), EVENTFUL_DRIVERS + 1);
    json_auto_t *before = pupils_progress(source, "P2", &err);
    json_auto_t *after = pupils_progress(target, "P2", &err);
    assert_true(json_array_size(after) == 1 && json_equal(before, after));
    assert_true(file_holds(mine, "mine") && file_holds(scratch_path("target/scenarios/école.json"), "theirs"));
    assert_refuses(COMMAND("causeway-hub", "restore", mine, "--data", target), 1, "no backup");
    assert_refuses(COMMAND("causeway-hub", "pupils", "add", "Bo", "--code", "p2", "--data", target), 1,
                   "another pupil");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(erasing_a_pupil_leaves_no_trace_and_the_others_results),
        cmocka_unit_test(a_pupils_export_holds_nobody_else_and_no_name_in_a_files_name),
        cmocka_unit_test(a_backup_does_not_bring_back_those_who_were_erased_since),
        cmocka_unit_test(the_index_notices_a_change_and_survives_damage),
        cmocka_unit_test(the_index_keeps_nothing_of_an_erased_pupil_or_a_deleted_recording),
        cmocka_unit_test(a_name_in_a_lessons_title_or_words_is_erased_too),
        cmocka_unit_test(neither_a_damaged_recording_nor_a_drive_from_before_the_list_brings_a_pupil_back),
        cmocka_unit_test(a_guest_whose_erasure_met_a_damaged_recording_is_not_brought_back),
        cmocka_unit_test(pruning_deletes_only_what_began_before_the_day),
        cmocka_unit_test(a_backup_restores_what_a_folder_lacks_and_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, eventful_class_record, eventful_class_release);
}
