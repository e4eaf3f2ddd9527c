/* The files in tests/samples were written by earlier releases. They are never made again: each must go on opening. */

#include "city/city.h"
#include "recording/hindsight.h"
#include "scenario/scenario.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

enum {
    USER_VERSION_LAST_BYTE = 63 /* in SQLite's file header */
};

static GString *contents_of(const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    assert_that(g_file_get_contents(path, &bytes, &size, NULL), "cannot read %s", path);
    return g_string_new_len(bytes, (gssize)size);
}

static const char *write_copy(const char *name, const GString *contents)
{
    const char *path = scratch_path(name);
    assert_true(g_file_set_contents(path, contents->str, (gssize)contents->len, NULL));
    return path;
}

static const char *sample(const char *name)
{
    g_autoptr(GString) contents = contents_of(source_path(text_of("tests/samples/%s", name)));
    return write_copy(name, contents);
}

TEST(the_city_of_version_1_opens_whole)
{
    error err;
    const char *path = sample("version-1.city");
    city *town = city_open(path, &err);
    assert_that(town != NULL && city_verify(town, &err), "%s", err.message);
    city_close(town);

    const char *plan_path = scratch_path("city.geojson");
    assert_runs(COMMAND("causeway-hub", "export", path, "-o", plan_path));
    g_autoptr(GString) plan = contents_of(plan_path);
    assert_non_null(strstr(plan->str, "Mill Lane"));
    assert_runs(COMMAND("causeway-hub", "export", path, "-o", scratch_path("city.obj")));
    assert_runs(COMMAND("causeway-hub", "import", path, "-o", scratch_path("again.city")));
}

/* "Kim" drove for two seconds, among traffic, in that city. */
TEST(the_recording_of_version_1_opens_whole)
{
    error err;
    const char *path = sample("version-1.recording");
    assert_that(recording_check(path, &err), "%s", err.message);
    recording *kept = recording_open(path, &err);
    assert_that(kept != NULL, "%s", err.message);
    const recording_contents *contents = recording_contents_of(kept);
    assert_int_equal(contents->driver_count, 1);
    const recorded_driver *driver = &contents->drivers[0];
    assert_string_equal(driver->name, "Kim");
    assert_near((double)driver->sample_count, 200, 5);

    hindsight *past = hindsight_open(kept, driver->stage);
    seen_things things;
    assert_true(hindsight_as_it_was(past, driver->last_t - 1, (sight_range){.reach_m = INFINITY}, &things, &err));
    assert_true(things.count > 1);
    hindsight_close(past);

    g_autofree char *city_path = recording_city_path(kept, driver->stage, &err);
    assert_that(city_path != NULL, "%s", err.message);
    assert_runs(COMMAND("causeway-hub", "check", city_path));
    recording_close(kept);
}

TEST(the_rig_file_and_the_scenario_of_version_1_open_whole)
{
    /* A key that was not read would be refused. */
    assert_runs(COMMAND("causeway-station", "--headless", "--duration=0", "--rig", sample("version-1.rig.ini"),
                        "--city", sample("version-1.city")));

    error err;
    scenario *lesson = scenario_load(sample("version-1.scenario.json"), NULL, &err);
    assert_that(lesson != NULL, "%s", err.message);
    assert_string_equal(lesson->title, "At the crossroads");
    assert_near(lesson->conditions.hour, 21.5, 0);
    scenario_free(lesson);
}

static void assert_refused_untouched(const char *name, const char *program, const char *verb, const char *flag)
{
    g_autoptr(GString) newer = contents_of(sample(name));
    if (g_string_replace(newer, "version = 1", "version = 99", 1) == 0)
        newer->str[USER_VERSION_LAST_BYTE] = 99;
    const char *path = write_copy(name, newer);
    assert_refuses(flag != NULL ? COMMAND(program, verb, "--duration=0", flag, path) : COMMAND(program, verb, path), 1,
                   "update Causeway");
    g_autoptr(GString) after = contents_of(path);
    assert_true(g_string_equal(after, newer));
}

TEST(a_file_from_a_newer_version_is_refused_and_left_untouched)
{
    assert_refused_untouched("version-1.city", "causeway-hub", "check", NULL);
    assert_refused_untouched("version-1.recording", "causeway-hub", "check", NULL);
    assert_refused_untouched("version-1.rig.ini", "causeway-station", "--headless", "--rig");

    g_autoptr(GString) newer = contents_of(sample("version-1.scenario.json"));
    g_string_replace(newer, "\"version\": 1", "\"version\": 99", 1);
    error err;
    assert_null(scenario_load(write_copy("newer.json", newer), NULL, &err));
    assert_non_null(strstr(err.message, "a newer Causeway"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_city_of_version_1_opens_whole),
        cmocka_unit_test(the_recording_of_version_1_opens_whole),
        cmocka_unit_test(the_rig_file_and_the_scenario_of_version_1_open_whole),
        cmocka_unit_test(a_file_from_a_newer_version_is_refused_and_left_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
