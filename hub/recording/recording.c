/* Opening a recording, and its lists. */
#include "base/json_file.h"
#include "recording/cities.h"
#include "recording/reader.h"

bool path_holds_recording(const char *path)
{
    database file;
    error ignored;
    database_open(&file, path, DATABASE_READ, &ignored);
    bool is_marked =
        file.connection != NULL && database_number(&file, "PRAGMA application_id", NULL) == RECORDING_APPLICATION_ID;
    database_close(&file);
    return is_marked;
}

char *recording_name(const char *path)
{
    char *name = g_filename_display_basename(path);
    if (g_str_has_suffix(name, RECORDING_SUFFIX))
        name[strlen(name) - strlen(RECORDING_SUFFIX)] = '\0';
    return name;
}

static const char *keep_text(recording *self, sqlite3_stmt *row, int index)
{
    g_autofree char *text = row_text(row, index);
    return g_string_chunk_insert_const(self->texts, text);
}

static void read_session(recording *self)
{
    self->contents = (recording_contents){.path = self->file.path, .began = ""};
    sqlite3_stmt *rows = database_query(&self->file, "SELECT began FROM session LIMIT 1", NULL);
    while (database_next(&self->file, rows))
        self->contents.began = keep_text(self, rows, 0);
}

static void read_stages(recording *self)
{
    sqlite3_stmt *rows = database_query(
        &self->file,
        "SELECT number, world, city_name, lesson, first_t, last_t, city, lane_count FROM stages ORDER BY number", NULL);
    while (database_next(&self->file, rows)) {
        ARRAY_PUSH(&self->stages,
                   (recorded_stage){row_whole(rows, 0), row_whole(rows, 1), keep_text(self, rows, 2),
                                    keep_text(self, rows, 3), row_real(rows, 4), row_real(rows, 5), NULL, ""});
        ARRAY_PUSH(&self->extras,
                   (stage_extras){.city_hash = keep_text(self, rows, 6), .lane_count = row_whole(rows, 7)});
    }
}

static stage_extras *extras_of(const recording *self, const recorded_stage *stage)
{
    return &self->extras.items[stage - self->stages.items];
}

static void read_settings(recording *self)
{
    sqlite3_stmt *rows = database_query(
        &self->file, "SELECT stage, t, world_t, attempt, is_paused, hour, rain, fog FROM settings ORDER BY t, rowid",
        NULL);
    while (database_next(&self->file, rows)) {
        const recorded_stage *stage = recording_find_stage(self, row_whole(rows, 0));
        world_clock clock = {row_real(rows, 1), row_real(rows, 2), (uint16_t)row_whole(rows, 3),
                             row_whole(rows, 4) != 0, row_whole(rows, 0)};
        world_conditions conditions = {.hour = clamp(row_real(rows, 5), 0, HOURS_PER_DAY),
                                       .rain = clamp(row_real(rows, 6), 0, 1),
                                       .fog = clamp(row_real(rows, 7), 0, 1)};
        if (stage != NULL)
            ARRAY_PUSH(&extras_of(self, stage)->settings, (setting_entry){stage->number, clock, conditions});
    }
}

static void begin_driver(recording *self, sqlite3_stmt *row)
{
    recorded_driver who = {.number = row_whole(row, 0),
                           .id = row_whole(row, 1),
                           .stage = recording_find_stage(self, row_whole(row, 2)),
                           .name = keep_text(self, row, 3),
                           .pupil = keep_text(self, row, 4),
                           .station = keep_text(self, row, 5),
                           .model = (body_model)row_whole(row, 6),
                           .first_t = row_real(row, 8)};
    if (who.stage == NULL || row_whole(row, 6) >= BODY_COUNT)
        database_note_damage(&self->file, "a driver has no stage or no car");
    ARRAY_PUSH(&self->drivers, who);
}

/* An attempt that only waited in its pause has taken nothing's place. */
static void note_rewind(recording *self)
{
    recorded_attempt *newest = &ARRAY_LAST(&self->attempts);
    for (size_t back = 1; back <= ARRAY_LAST(&self->drivers).attempt_count; back++) {
        recorded_attempt *earlier = newest - back;
        if (earlier->attempt < newest->attempt && newest->last_world_t > newest->first_world_t)
            earlier->rewound_to_world_t = fmin(earlier->rewound_to_world_t, newest->first_world_t);
    }
}

static void read_drivers(recording *self)
{
    sqlite3_stmt *rows = database_query(&self->file,
                                        "SELECT number, id, stage, name, pupil, station, model, attempt, first_t,"
                                        " last_t, first_world_t, last_world_t, sample_count, distance_m"
                                        " FROM drivers JOIN attempts ON driver = number ORDER BY number, first_t",
                                        NULL);
    while (database_next(&self->file, rows)) {
        if (self->drivers.count == 0 || ARRAY_LAST(&self->drivers).number != row_whole(rows, 0))
            begin_driver(self, rows);
        ARRAY_PUSH(&self->attempts, (recorded_attempt){row_whole(rows, 7), row_real(rows, 8), row_real(rows, 9),
                                                       row_real(rows, 10), row_real(rows, 11), INFINITY});
        note_rewind(self);
        recorded_driver *who = &ARRAY_LAST(&self->drivers);
        who->attempt_count++;
        who->last_t = fmax(who->last_t, row_real(rows, 9));
        who->sample_count += row_whole(rows, 12);
        who->distance_m += row_real(rows, 13);
    }
    const recorded_attempt *next = self->attempts.items;
    for (size_t index = 0; index < self->drivers.count; index++) {
        self->drivers.items[index].attempts = next;
        next += self->drivers.items[index].attempt_count;
    }
}

static void note_scenario(recording *self, const recorded_event *event)
{
    const recorded_stage *found = recording_find_stage(self, event->stage);
    if (found == NULL)
        return;
    recorded_stage *stage = &self->stages.items[found - self->stages.items];
    stage->scenario = event->details;
    stage->title = json_text_or(json_object_get(event->details, "script"), "title", "");
}

static void read_events(recording *self)
{
    sqlite3_stmt *rows =
        database_query(&self->file,
                       "SELECT number, t, world_t, attempt, stage, driver, kind, x, y, z, details, is_added FROM events"
                       " ORDER BY t, number",
                       NULL);
    while (database_next(&self->file, rows)) {
        g_autofree char *details = row_text(rows, 10);
        recorded_event event = {.number = sqlite3_column_int64(rows, 0),
                                .t = row_real(rows, 1),
                                .world_t = row_real(rows, 2),
                                .attempt = row_whole(rows, 3),
                                .stage = row_whole(rows, 4),
                                .driver = row_whole(rows, 5),
                                .kind = keep_text(self, rows, 6),
                                .has_place = sqlite3_column_type(rows, 7) != SQLITE_NULL,
                                .is_added = row_whole(rows, 11) != 0,
                                .details = json_loads(details, 0, NULL)};
        event.place = (xyz){row_real(rows, 7), row_real(rows, 8), row_real(rows, 9)};
        if (!json_is_object(event.details))
            database_note_damage(&self->file, "an event's details");
        if (strcmp(event.kind, "scenario") == 0)
            note_scenario(self, &event);
        ARRAY_PUSH(&self->events, event);
    }
}

static void sum_up(recording *self)
{
    recording_contents *contents = &self->contents;
    contents->stages = self->stages.items;
    contents->stage_count = self->stages.count;
    contents->drivers = self->drivers.items;
    contents->driver_count = self->drivers.count;
    contents->events = self->events.items;
    contents->event_count = self->events.count;
    contents->first_t = self->stages.count > 0 ? self->stages.items[0].first_t : 0;
    contents->last_t = contents->first_t;
    for (size_t index = 0; index < self->stages.count; index++)
        contents->last_t = fmax(contents->last_t, self->stages.items[index].last_t);
    self->blocks = g_new0(sample_block, self->drivers.count);
}

static recording *open_still(const char *path, bool wants_events, error *err)
{
    recording *self = g_new0(recording, 1);
    self->coder = column_coder_create();
    self->texts = g_string_chunk_new(BUFSIZ);
    if (database_open(&self->file, path, DATABASE_READ, err)) {
        database_run(&self->file, "BEGIN", NULL);
        read_session(self);
        read_stages(self);
        read_settings(self);
        read_drivers(self);
        if (wants_events)
            read_events(self);
        sum_up(self);
        if (database_is_well(&self->file, err))
            return self;
    }
    recording_close(self);
    return NULL;
}

static recording *let_go(recording *self)
{
    if (self != NULL)
        database_run(&self->file, "COMMIT", NULL);
    return self;
}

recording *recording_open_still(const char *path, error *err)
{
    return open_still(path, true, err);
}

recording *recording_open(const char *path, error *err)
{
    return let_go(open_still(path, true, err));
}

recording *recording_open_without_events(const char *path, error *err)
{
    return let_go(open_still(path, false, err));
}

void recording_close(recording *self)
{
    if (self == NULL)
        return;
    for (size_t index = 0; index < self->extras.count; index++)
        ARRAY_FREE(&self->extras.items[index].settings);
    for (size_t index = 0; index < self->drivers.count; index++)
        ARRAY_FREE(&self->blocks[index]);
    for (size_t index = 0; index < self->events.count; index++)
        json_decref(self->events.items[index].details);
    for (size_t index = 0; index < PAGES_HELD; index++)
        track_page_release(&self->pages[index]);
    ARRAY_FREE(&self->stages);
    ARRAY_FREE(&self->extras);
    ARRAY_FREE(&self->drivers);
    ARRAY_FREE(&self->attempts);
    ARRAY_FREE(&self->events);
    g_free(self->blocks);
    g_string_chunk_free(self->texts);
    column_coder_free(self->coder);
    database_close(&self->file);
    g_free(self);
}

const recording_contents *recording_contents_of(const recording *self)
{
    return &self->contents;
}

const recorded_driver *recording_find_driver(const recording *self, uint32_t number)
{
    for (size_t index = 0; index < self->drivers.count; index++)
        if (self->drivers.items[index].number == number)
            return &self->drivers.items[index];
    return NULL;
}

const recorded_stage *recording_find_stage(const recording *self, uint32_t number)
{
    for (size_t index = 0; index < self->stages.count; index++)
        if (self->stages.items[index].number == number)
            return &self->stages.items[index];
    return NULL;
}

char *recording_city_path(recording *self, const recorded_stage *stage, error *err)
{
    return cities_unpack(&self->file, extras_of(self, stage)->city_hash, err);
}

static setting_entry setting_at(const recording *self, const recorded_stage *stage, double t)
{
    const stage_extras *extras = extras_of(self, stage);
    if (extras->settings.count == 0)
        return (setting_entry){.clock.t = stage->first_t, .conditions = DEFAULT_CONDITIONS};
    size_t index = extras->settings.count - 1;
    while (index > 0 && extras->settings.items[index].clock.t > t)
        index--;
    return extras->settings.items[index];
}

world_conditions recording_conditions_at(const recording *self, const recorded_stage *stage, double t)
{
    return setting_at(self, stage, t).conditions;
}

world_clock recording_clock_at(const recording *self, const recorded_stage *stage, double t)
{
    return setting_at(self, stage, t).clock;
}

static double optional_real(sqlite3_stmt *row, int index)
{
    return sqlite3_column_type(row, index) != SQLITE_NULL ? row_real(row, index) : NAN;
}

bool recording_visit_timing(recording *self, void (*visit)(void *context, const recorded_timing *timing), void *context,
                            error *err)
{
    sqlite3_stmt *rows = database_query(
        &self->file, "SELECT driver, t, frame_rate, frame_ms, tick_late_ms, rtt_ms FROM timing ORDER BY driver, t",
        NULL);
    while (database_next(&self->file, rows))
        visit(context, &(recorded_timing){row_whole(rows, 0), row_real(rows, 1), optional_real(rows, 2),
                                          optional_real(rows, 3), optional_real(rows, 4), row_real(rows, 5)});
    return database_is_well(&self->file, err);
}
