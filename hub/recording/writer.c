#include "recording/writer.h"

#include "recording/cities.h"
#include "recording/shelves.h"

/* A driver who has been silent this long has probably left, and need not be held in memory. */
#define IDLE_SHELF_S 30.0

struct recording_writer {
    database file;
    shelving shelving;
    ARRAY(sample_shelf) drivers;
    ARRAY(track_shelf) stages;
    journal_shelf journal;
};

static void release(recording_writer *self)
{
    for (size_t index = 0; index < self->drivers.count; index++)
        ARRAY_FREE(&self->drivers.items[index].samples);
    for (size_t index = 0; index < self->stages.count; index++)
        ARRAY_FREE(&self->stages.items[index].points);
    ARRAY_FREE(&self->drivers);
    ARRAY_FREE(&self->stages);
    ARRAY_FREE(&self->journal.bytes);
    ARRAY_FREE(&self->shelving.block);
    column_coder_free(self->shelving.coder);
    database_close(&self->file);
    g_free(self);
}

recording_writer *recording_writer_create(const char *path, const char *build, error *err)
{
    recording_writer *self = g_new0(recording_writer, 1);
    self->shelving = (shelving){.file = &self->file, .coder = column_coder_create()};
    if (database_open(&self->file, path, DATABASE_CREATE, err)) {
        g_autoptr(GDateTime) now = g_date_time_new_now_local();
        g_autofree char *began = g_date_time_format(now, "%FT%T%:z");
        database_run(&self->file, "INSERT INTO session (began, build) VALUES (?, ?)",
                     SQL_VALUES(SQL_TEXT(began), SQL_TEXT(build)));
        database_run(&self->file, "PRAGMA journal_mode = WAL", NULL);
        if (database_is_well(&self->file, err))
            return self;
    }
    release(self);
    return NULL;
}

static void begin_stage(recording_writer *self, const stage_entry *stage)
{
    g_autofree char *hash = cities_store(&self->file, stage->city_file, &stage->city);
    database_run(&self->file, "INSERT INTO stages VALUES (?, ?, ?, ?, ?, ?, ?7, ?7)",
                 SQL_VALUES(SQL_WHOLE(stage->number), SQL_WHOLE(stage->world), SQL_TEXT(hash),
                            SQL_TEXT(stage->city_name), SQL_TEXT(stage->lesson), SQL_WHOLE(stage->lane_count),
                            SQL_REAL(stage->t)));
    ARRAY_PUSH(&self->stages, (track_shelf){.stage = stage->number, .page = track_page_of(stage->t)});
}

static void begin_driver(database *file, const driver_entry *who)
{
    database_run(file, "INSERT INTO drivers VALUES (?, ?, ?, ?, ?, ?, ?)",
                 SQL_VALUES(SQL_WHOLE(who->number), SQL_WHOLE(who->id), SQL_WHOLE(who->stage), SQL_TEXT(who->name),
                            SQL_TEXT(who->pupil), SQL_TEXT(who->station), SQL_WHOLE(who->model)));
}

static void add_setting(database *file, const setting_entry *setting)
{
    const world_clock *clock = &setting->clock;
    database_run(file, "INSERT INTO settings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL_VALUES(SQL_WHOLE(setting->stage), SQL_REAL(clock->t), SQL_REAL(clock->world_t),
                            SQL_WHOLE(clock->attempt), SQL_WHOLE(clock->is_paused), SQL_REAL(setting->conditions.hour),
                            SQL_REAL(setting->conditions.rain), SQL_REAL(setting->conditions.fog)));
}

static void add_event(database *file, const event_entry *entry, bool is_added)
{
    const recorded_event *event = &entry->event;
    xyz place = event->has_place ? event->place : (xyz){NAN, NAN, NAN};
    database_run(file,
                 "INSERT INTO events SELECT NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
                 " WHERE ?5 = 0 OR ?5 IN (SELECT number FROM drivers)",
                 SQL_VALUES(SQL_REAL(event->t), SQL_REAL(event->world_t), SQL_WHOLE(event->attempt),
                            SQL_WHOLE(event->stage), SQL_WHOLE(event->driver), SQL_TEXT(entry->kind), SQL_REAL(place.x),
                            SQL_REAL(place.y), SQL_REAL(place.z), SQL_TEXT(entry->details), SQL_WHOLE(is_added)));
}

static void add_timing(database *file, const recorded_timing *timing)
{
    database_run(file, "INSERT INTO timing SELECT number, ?, ?, ?, ?, ? FROM drivers WHERE number = ?",
                 SQL_VALUES(SQL_REAL(timing->t), SQL_REAL(timing->frame_rate), SQL_REAL(timing->frame_ms),
                            SQL_REAL(timing->tick_late_ms), SQL_REAL(timing->rtt_ms), SQL_WHOLE(timing->driver)));
}

/* Adds the samples of the run's first attempt to that attempt's totals, and returns how many they are. A station that
 * outlived its hub hands in samples of that hub's clock first. The first attempt then begins so much earlier, and so
 * still spans the time driven. */
static size_t tally_attempt(database *file, uint32_t driver, sample_run samples)
{
    const drive_sample *first = samples.items;
    double distance_m = 0;
    size_t count = 0;
    for (; count < samples.count && first[count].attempt == first->attempt && first[count].world_t >= first->world_t;
         count++)
        distance_m += sample_distance_m(&first[count]);
    const drive_sample *last = &first[count - 1];
    database_run(file,
                 "INSERT INTO attempts SELECT number, ?, ?, ?, ?, ?, ?, ? FROM drivers WHERE number = ?"
                 " ON CONFLICT DO UPDATE SET last_t = ?3, last_world_t = ?5, sample_count = sample_count + ?6,"
                 " distance_m = distance_m + ?7,"
                 " first_world_t = first_world_t - iif(attempt = 0, max(0, last_world_t - ?4), 0)",
                 SQL_VALUES(SQL_WHOLE(first->attempt), SQL_REAL(time_as_kept(first->motion.t)),
                            SQL_REAL(time_as_kept(last->motion.t)), SQL_REAL(first->world_t), SQL_REAL(last->world_t),
                            SQL_WHOLE(count), SQL_REAL(distance_m), SQL_WHOLE(driver)));
    return count;
}

static sample_shelf *shelf_of_driver(recording_writer *self, uint32_t driver)
{
    for (size_t index = 0; index < self->drivers.count; index++)
        if (self->drivers.items[index].driver == driver)
            return &self->drivers.items[index];
    ARRAY_PUSH(&self->drivers, (sample_shelf){.driver = driver});
    return &ARRAY_LAST(&self->drivers);
}

static void add_samples(recording_writer *self, const recording_batch *batch)
{
    const drive_sample *next = batch->samples.items;
    for (size_t index = 0; index < batch->sample_runs.count; index++) {
        sample_entry run = batch->sample_runs.items[index];
        sample_shelf_add(shelf_of_driver(self, run.driver), &self->shelving, (sample_run){next, run.count});
        for (const drive_sample *end = next + run.count; next < end;)
            next += tally_attempt(&self->file, run.driver, (sample_run){next, (size_t)(end - next)});
    }
    for (size_t index = self->drivers.count; index-- > 0;) {
        sample_shelf *shelf = &self->drivers.items[index];
        if (shelf->samples.count > 0 && batch->t - ARRAY_LAST(&shelf->samples).motion.t < IDLE_SHELF_S) {
            sample_shelf_draft(shelf, &self->shelving);
            continue;
        }
        sample_shelf_seal(shelf, &self->shelving);
        ARRAY_FREE(&shelf->samples);
        *shelf = self->drivers.items[--self->drivers.count];
    }
}

static track_shelf *shelf_of_stage(recording_writer *self, uint32_t stage)
{
    for (size_t index = 0; index < self->stages.count; index++)
        if (self->stages.items[index].stage == stage)
            return &self->stages.items[index];
    return NULL;
}

static void add_tracks(recording_writer *self, const recording_batch *batch)
{
    for (size_t index = 0; index < batch->tracks.count; index++) {
        const track_entry *entry = &batch->tracks.items[index];
        track_shelf *shelf = shelf_of_stage(self, entry->stage);
        if (shelf == NULL)
            continue;
        track_shelf_turn_to(shelf, &self->shelving, track_point_heard_t(&entry->point));
        ARRAY_PUSH(&shelf->points, entry->point);
    }
    for (size_t index = 0; index < self->stages.count; index++) {
        track_shelf *shelf = &self->stages.items[index];
        track_shelf_turn_to(shelf, &self->shelving, batch->t);
        track_shelf_draft(shelf, &self->shelving);
        database_run(&self->file, "UPDATE stages SET last_t = ? WHERE number = ?",
                     SQL_VALUES(SQL_REAL(batch->t), SQL_WHOLE(shelf->stage)));
    }
}

static void end_stage(recording_writer *self, uint32_t stage)
{
    track_shelf *shelf = shelf_of_stage(self, stage);
    if (shelf == NULL)
        return;
    track_shelf_seal(shelf, &self->shelving);
    ARRAY_FREE(&shelf->points);
    *shelf = self->stages.items[--self->stages.count];
}

static bool commit(database *file, error *err)
{
    database_run(file, "COMMIT", NULL);
    /* Otherwise the lock would be held against whoever else writes notes. */
    if (!sqlite3_get_autocommit(file->connection))
        sqlite3_exec(file->connection, "ROLLBACK", NULL, NULL, NULL);
    return database_is_well(file, err);
}

bool recording_writer_add(recording_writer *self, const recording_batch *batch, error *err)
{
    database *file = &self->file;
    database_run(file, "BEGIN IMMEDIATE", NULL);
    if (!database_is_well(file, err))
        return false;
    for (size_t index = 0; index < batch->stages.count; index++)
        begin_stage(self, &batch->stages.items[index]);
    for (size_t index = 0; index < batch->drivers.count; index++)
        begin_driver(file, &batch->drivers.items[index]);
    for (size_t index = 0; index < batch->settings.count; index++)
        add_setting(file, &batch->settings.items[index]);
    for (size_t index = 0; index < batch->events.count; index++)
        add_event(file, &batch->events.items[index], false);
    for (size_t index = 0; index < batch->timings.count; index++)
        add_timing(file, &batch->timings.items[index]);
    add_samples(self, batch);
    add_tracks(self, batch);
    for (size_t index = 0; index < batch->ended_stages.count; index++)
        end_stage(self, batch->ended_stages.items[index]);
    byte_array_append(&self->journal.bytes, batch->journal.items, batch->journal.count);
    journal_shelf_draft(&self->journal, &self->shelving);
    return commit(file, err);
}

bool recording_writer_finish(recording_writer *self, error *err)
{
    database_run(&self->file, "BEGIN IMMEDIATE", NULL);
    for (size_t index = 0; index < self->drivers.count; index++)
        sample_shelf_seal(&self->drivers.items[index], &self->shelving);
    while (self->stages.count > 0)
        end_stage(self, self->stages.items[0].stage);
    journal_shelf_seal(&self->journal, &self->shelving);
    bool is_well = commit(&self->file, err);

    /* These fail while somebody is reading, which does no harm: the log beside the file then stays a part of it. */
    sqlite3_busy_timeout(self->file.connection, 0);
    sqlite3_wal_checkpoint(self->file.connection, NULL);
    sqlite3_exec(self->file.connection, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    release(self);
    return is_well;
}

bool recording_add_event(const char *path, const recorded_event *event, error *err)
{
    recording_batch batch = {0};
    recording_batch_add_event(&batch, event);
    database file;
    bool is_added = database_open(&file, path, DATABASE_CHANGE, err);
    if (is_added) {
        add_event(&file, &batch.events.items[0], true);
        is_added = database_is_well(&file, err) &&
                   (sqlite3_changes(file.connection) > 0 || error_set(err, "%s has no driver %u", path, event->driver));
    }
    database_close(&file);
    recording_batch_release(&batch);
    return is_added;
}
