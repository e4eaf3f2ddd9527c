/* The commands and the console on a usual lesson, and on a recording ten times as long. The lesson is eight drivers for
 * 30 minutes among 300 road users, with a fault each a minute and three rewinds. The long one is that lesson ten times
 * over on one stage, with its clocks moved on. An argument names a lesson that was recorded before. */

#include "recording/database.h"
#include "support/bench.h"
#include "support/class/recorded_class.h"
#include "support/places.h"
#include "support/reports.h"
#include "support/request_cost.h"
#include "telemetry/formats.h"

#include <glib/gstdio.h>
#include <signal.h>

#define PATIENCE_S 1800.0
#define IDLE_S 0.2
#define REWOUND_S 15.0

enum {
    TIMES = 10,
    REWIND_EVERY = 10,
    SEEKS = 10,
};

/* One copy's distance from the original. */
typedef struct shift {
    double t;
    uint32_t attempts;
} shift;

static void record_lesson(const char *path, const char *town, size_t driver_count, int spells, double spell_s)
{
    recorded_class *lesson = recorded_class_open(&(recorded_class_options){
        .path = path, .city = town, .load = "{\"traffic\": 300}", .driver_count = driver_count});
    for (int spell = 0; spell < spells; spell++) {
        recorded_class_run(lesson, spell_s);
        for (size_t index = 0; index < driver_count; index++)
            classroom_command(lesson->room, "{\"do\":\"add_fault\",\"station\":%u,\"text\":\"One hand on the wheel\"}",
                              class_member_id(&lesson->members[index]));
        if (spell % REWIND_EVERY == REWIND_EVERY / 2)
            classroom_command(lesson->room, "{\"do\":\"rewind\",\"world_t\":%f}",
                              stage_world_t(school_stage_at(classroom_school(lesson->room), 0)) - REWOUND_S);
    }
    recorded_class_end(lesson);
    recorded_class_free(lesson);
}

static void copy_samples(database *from, database *to, column_coder *coder, shift by)
{
    drive_sample *samples = g_new(drive_sample, MOST_SAMPLES_IN_BLOCK);
    byte_array packed = {0};
    sqlite3_stmt *rows = database_query(from, "SELECT digest, data, driver FROM samples", NULL);
    while (database_next(from, rows)) {
        size_t size = 0;
        const uint8_t *block = row_block(rows, &size);
        size_t count = columns_count(&sample_format, block, size);
        assert_true(columns_decode(coder, &sample_format, block, size, samples));
        for (drive_sample *sample = samples; sample < samples + count; sample++) {
            sample->motion.t = time_as_kept(sample->motion.t + by.t);
            sample->world_t += by.t;
            sample->attempt += by.attempts;
        }
        packed.count = 0;
        columns_encode(coder, &sample_format, samples, count, &packed);
        database_run(to, "INSERT INTO samples VALUES (?, ?, ?, ?, ?)",
                     SQL_VALUES(SQL_WHOLE(row_whole(rows, 2)), SQL_REAL(samples[0].motion.t),
                                SQL_REAL(samples[count - 1].motion.t), SQL_BLOCK(packed)));
    }
    ARRAY_FREE(&packed);
    g_free(samples);
}

static void copy_tracks(database *from, database *to, column_coder *coder, shift by)
{
    track_point *points = g_new(track_point, MOST_POINTS_IN_BLOCK);
    byte_array packed = {0};
    sqlite3_stmt *rows = database_query(from, "SELECT digest, data, page FROM tracks", NULL);
    while (database_next(from, rows)) {
        size_t size = 0;
        const uint8_t *block = row_block(rows, &size);
        size_t count = columns_count(&track_format, block, size);
        assert_true(columns_decode(coder, &track_format, block, size, points));
        for (size_t index = 0; index < count; index++)
            points[index].record.state.t += by.t;
        packed.count = 0;
        columns_encode(coder, &track_format, points, count, &packed);
        database_run(to, "INSERT INTO tracks VALUES (1, ?, ?, ?)",
                     SQL_VALUES(SQL_WHOLE(row_whole(rows, 2) + lround(by.t / TRACK_PAGE_S)), SQL_BLOCK(packed)));
    }
    ARRAY_FREE(&packed);
    g_free(points);
}

static void copy_lists(database *to, shift by, shift lesson)
{
    const char *const statements[] = {
        "INSERT INTO attempts SELECT driver, attempt + ?2, first_t + ?1, last_t + ?1, first_world_t + ?1,"
        " last_world_t + ?1, sample_count, distance_m FROM attempts WHERE first_t < ?3",
        "INSERT INTO settings SELECT stage, t + ?1, world_t + ?1, attempt + ?2, is_paused, hour, rain, fog"
        " FROM settings WHERE t < ?3",
        "INSERT INTO events SELECT NULL, t + ?1, world_t + ?1, attempt + ?2, stage, driver, kind, x, y, z, details,"
        " is_added FROM events WHERE t < ?3",
        "UPDATE stages SET last_t = last_t + ?3"};
    for (size_t index = 0; index < COUNT_OF(statements); index++)
        database_run(to, statements[index], SQL_VALUES(SQL_REAL(by.t), SQL_WHOLE(by.attempts), SQL_REAL(lesson.t)));
}

static void lengthen(const char *usual_path, const char *path)
{
    assert_runs(COMMAND("cp", usual_path, path));
    error err;
    database from, to;
    database_open(&from, usual_path, DATABASE_READ, &err);
    database_open(&to, path, DATABASE_CHANGE, &err);
    shift lesson = {(double)database_number(&from, "SELECT max(page) + 1 FROM tracks", NULL) * TRACK_PAGE_S,
                    (uint32_t)database_number(&from, "SELECT max(attempt) + 1 FROM attempts", NULL)};
    column_coder *coder = column_coder_create();
    database_run(&to, "BEGIN", NULL);
    for (uint32_t copy = 1; copy < TIMES; copy++) {
        shift by = {copy * lesson.t, copy * lesson.attempts};
        copy_samples(&from, &to, coder, by);
        copy_tracks(&from, &to, coder, by);
        copy_lists(&to, by, lesson);
    }
    database_run(&to, "COMMIT", NULL);
    assert_that(database_is_well(&from, &err) && database_is_well(&to, &err), "%s", err.message);
    column_coder_free(coder);
    database_close(&from);
    database_close(&to);
}

static const char *path_of(const char *name)
{
    return scratch_path(text_of("school/recordings/%s" RECORDING_SUFFIX, name));
}

static outcome run(const char *command, const char *name, const char *const *flags)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "causeway-hub", command, path_of(name), NULL);
    g_strv_builder_addv(builder, (const char **)flags);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    process child = process_start((const char *const *)words);
    outcome result = process_wait(&child, PATIENCE_S);
    assert_that(result.status == 0, "%s", result.err);
    return result;
}

static void measure_command(const char *title, const char *command, const char *const *flags)
{
    outcome usual = run(command, "usual", flags), tenfold = run(command, "long", flags);
    bench_row(text_of("%s, s of CPU", title), tenfold.cpu_s, usual.cpu_s, "");
    bench_row("  its peak memory, MiB", tenfold.peak_mib, usual.peak_mib, "");
}

static void measure_request(const costed_hub *on, const char *title, const char *path, int repeats)
{
    hub_cost usual = request_cost(on, text_of("%s&recording=usual", path), NULL, repeats);
    hub_cost tenfold = request_cost(on, text_of("%s&recording=long", path), NULL, repeats);
    bench_row(text_of("%s, ms of CPU", title), MS_PER_S * tenfold.hub_s, MS_PER_S * usual.hub_s, "");
}

static void measure(void)
{
    bench_table("Ten lessons in one recording", "One lesson");
    measure_command("check, which decodes it all once", "check", COMMAND(NULL));
    measure_command("report", "report", COMMAND("-o", scratch_path("debrief.html")));
    measure_command("report --driver", "report", COMMAND("-o", scratch_path("debrief.html"), "--driver", "1"));
    measure_command("export", "export", COMMAND("-o", scratch_path("tables")));
    measure_command("replay, from start to a moment", "replay",
                    COMMAND("--listen", "127.0.0.1", "--port", "0", "--from", "1000", "--duration", "0.1"));

    running_hub hub = hub_start(COMMAND("--city", "pad", "--data", scratch_path("school")));
    costed_hub on = costed_hub_watch(hub, IDLE_S);
    request_cost(&on, "map?stage=1&recording=usual", NULL, 1);
    measure_request(&on, "The console's contents", "recording?", 1);
    measure_request(&on, "The console's moment of a replay", "replay?stage=1&t=1000", SEEKS);
    measure_request(&on, "The console's debrief", "debrief?driver=1", 1);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "--record") == 0) {
        record_lesson(argv[2], argv[3], MOST_IN_RECORDED_CLASS, 30, 60);
        return EXIT_SUCCESS;
    }
    g_mkdir_with_parents(scratch_path("school/recordings"), 0700);
    if (bench_is_short(argc, argv)) {
        record_lesson(path_of("usual"), "pad", 1, 1, 2);
    } else if (argc > 1) {
        assert_runs(COMMAND("cp", argv[1], path_of("usual")));
    } else {
        const char *town = scratch_path("town.osm");
        assert_runs(COMMAND("causeway-hub", "generate", "--seed", "77", "--size", "3", "-o", town));
        /* In a child, because the peak memory of whatever this program starts is at least its own. */
        process recorder = process_start(COMMAND("/proc/self/exe", "--record", path_of("usual"), town));
        assert_int_equal(process_wait(&recorder, PATIENCE_S).status, 0);
    }
    lengthen(path_of("usual"), path_of("long"));
    measure();
    return EXIT_SUCCESS;
}
