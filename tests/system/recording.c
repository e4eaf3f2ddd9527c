/* What one recording holds, and what `check`, `export` and `replay` make of it. */

#include "recording/hindsight.h"

#include "base/histogram.h"
#include "replay/playback.h"
#include "support/class/eventful_class.h"
#include "support/drive_logs.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"
#include "sync/ghost.h"

#include <glib/gstdio.h>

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
    const eventful_class *self = *state;
    recording *source = open_recording(self->path);
    const recording_contents *contents = recording_contents_of(source);
    assert_int_equal(contents->driver_count, 2 * EVENTFUL_DRIVERS);
    for (const class_member *member = self->lesson->members; member < self->lesson->members + EVENTFUL_DRIVERS;
         member++) {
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
        assert_true((longest_silence_s > EVENTFUL_OUTAGE_S - 1) == (member == &self->lesson->members[CUT_OFF_MEMBER]));
    }
    recording_close(source);
}

TEST(both_attempts_are_kept_with_the_clock_and_weather_of_each)
{
    const eventful_class *self = *state;
    recording *source = open_recording(self->path);
    const recorded_driver *who = recording_find_driver(source, EVENTFUL_DRIVERS + 1);
    assert_string_equal(who->name, eventful_names[0]);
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
    const eventful_class *self = *state;
    recording *source = open_recording(self->path);
    histogram rebuilt_m = {0}, true_m = {0};
    for (uint32_t index = 0; index < EVENTFUL_DRIVERS; index++)
        compare_sightings(source, &self->lesson->members[index],
                          recording_find_driver(source, EVENTFUL_DRIVERS + 1 + index), self->rewound_t, &rebuilt_m,
                          &true_m);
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
    const eventful_class *self = *state;
    error err;
    const char *noted = eventful_class_changed(self, "noted", "SELECT 1");
    json_auto_t *details = json_pack("{ss}", "text", "Well done");
    assert_true(
        recording_add_event(noted, &(recorded_event){.t = 5, .driver = 1, .kind = "note", .details = details}, &err));
    json_auto_t *found =
        json_loads(assert_runs(COMMAND("causeway-hub", "replay", "--verify", "--json", noted)).out, 0, NULL);
    assert_between(json_number_at(found, "samples"), EVENTFUL_DRIVERS * 3400, EVENTFUL_DRIVERS * 3600);
    assert_between(json_number_at(found, "records"), 1000, 1e5);

    const char *thinned = eventful_class_changed(self, "thinned", "DELETE FROM tracks WHERE page = 1");
    assert_refuses(COMMAND("causeway-hub", "replay", "--verify", thinned), 1, "from t = 10");
    const char *lenient = eventful_class_changed(self, "lenient", "DELETE FROM events WHERE kind = 'fault'");
    assert_refuses(COMMAND("causeway-hub", "replay", "--verify", lenient), 1, "is not reproduced");
}

TEST(damage_and_newer_formats_are_refused_and_left_alone)
{
    const eventful_class *self = *state;
    assert_runs(COMMAND("causeway-hub", "check", self->path));
    const char *const changes[] = {
        "UPDATE samples SET data = substr(data, 2) WHERE rowid = (SELECT max(rowid) FROM samples)",
        "DELETE FROM samples WHERE driver = 6",
        "UPDATE tracks SET digest = 0",
        "UPDATE city_pieces SET data = x'00'",
        "DELETE FROM journal WHERE position = 0",
        "UPDATE events SET details = '['"};
    for (size_t index = 0; index < COUNT_OF(changes); index++)
        assert_refuses(COMMAND("causeway-hub", "check",
                               eventful_class_changed(self, text_of("damaged%zu", index), changes[index])),
                       1, "is damaged");

    const char *newer = eventful_class_changed(self, "newer", "PRAGMA user_version = 2");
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
    const eventful_class *self = *state;
    const char *folder = scratch_path("tables");
    assert_runs(COMMAND("causeway-hub", "export", self->path, "-o", folder, "--others"));
    table *drivers = read_export(folder, "drivers.csv");
    for (size_t index = 0; index < EVENTFUL_DRIVERS; index++)
        assert_string_equal(cell_text(drivers, EVENTFUL_DRIVERS + index, "name"),
                            index == 1 ? "'=1+1" : eventful_names[index]);
    table *measures = read_export(folder, "measures.csv");
    table *events = read_export(folder, "events.csv");
    assert_has_no_formula(measures, "name");
    assert_has_no_formula(events, "text");
    assert_true(file_holds(text_of("%s/events.csv", folder), "\"'=A1 李明 is close behind\""));
    assert_true(file_holds(text_of("%s/others.csv", folder), ",shown,"));

    table *telemetry = read_export(folder, "telemetry.csv");
    size_t made = 0;
    for (size_t index = 0; index < EVENTFUL_DRIVERS; index++)
        made += self->lesson->members[index].samples.count;
    assert_int_equal(table_row_count(telemetry), made);
    const drive_sample *last = &ARRAY_LAST(&self->lesson->members[EVENTFUL_DRIVERS - 1].samples);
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

static void add_playback(void *source, school *host)
{
    error err;
    json_auto_t *load = playback_join_school(host, source, (playback_options){.driver = EVENTFUL_DRIVERS + 1}, &err);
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
    const eventful_class *self = *state;
    recording *source = open_recording(self->path);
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
        assert_between(xy_distance(place_of_driver(watcher, classroom_school(room), eventful_names[0]),
                                   xy_of(truth->motion.position)),
                       0, 0.05 + 0.3 * moments[index][1]);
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
        cmocka_unit_test(a_replay_shows_a_spectator_each_moment_that_is_sought),
    };
    return cmocka_run_group_tests(tests, eventful_class_record, eventful_class_release);
}
