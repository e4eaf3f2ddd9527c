#include "tables/rows.h"

#include "base/digits.h"
#include "base/stop.h"
#include "base/table.h"
#include "recording/hindsight.h"
#include "telemetry/sample_row.h"

#include <inttypes.h>

#define OTHERS_REACH_M 100.0

enum {
    SAMPLES_PER_OTHERS_ROW = 10
};

static void write_texts(FILE *stream, const char *const *texts)
{
    for (; *texts != NULL; texts++) {
        fputc(',', stream);
        if (**texts != '\0')
            table_write_text(stream, *texts);
    }
}

#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool write_drivers(const export_source *from, FILE *stream, G_GNUC_UNUSED error *err)
{
    const recording_contents *contents = recording_contents_of(from->file);
    fputs("driver,id,world,name,pupil,station,vehicle,city,lesson,session_began,first_t,last_t,attempts,samples,"
          "distance_m\n",
          stream);
    for (size_t index = 0; index < contents->driver_count; index++) {
        const recorded_driver *who = &contents->drivers[index];
        fprintf(stream, "%u,%u,%u", who->number, who->id, who->stage->world);
        write_texts(stream, TEXTS(who->name, who->pupil, who->station, body_shape_of(who->model)->name,
                                  who->stage->city_name, who->stage->lesson, contents->began));
        fprintf(stream, ",%.6f,%.6f,%zu,%zu,%.2f\n", who->first_t, who->last_t, who->attempt_count, who->sample_count,
                who->distance_m);
    }
    return true;
}

typedef struct sample_rows {
    const recorded_driver *who;
    char number[16];
    hindsight *sight;
    GString *text;
} sample_rows;

typedef bool sample_writer(sample_rows *self, const drive_sample *sample, error *err);

static bool write_driver(recording *source, sample_rows *rows, sample_writer *add, FILE *stream, error *err)
{
    sample_run run = {0};
    while (recording_samples_after(source, rows->who, sample_run_last_t(run), &run, err)) {
        if (run.count == 0)
            return true;
        if (stop_is_requested())
            return error_set(err, "the export was stopped, and nothing was written");
        g_string_truncate(rows->text, 0);
        for (size_t index = 0; index < run.count; index++)
            if (!add(rows, &run.items[index], err))
                return false;
        fwrite(rows->text->str, 1, rows->text->len, stream);
    }
    return false;
}

static bool write_each_sample(recording *source, sample_writer *add, FILE *stream, error *err)
{
    const recording_contents *contents = recording_contents_of(source);
    g_autoptr(GString) text = g_string_new(NULL);
    bool is_well = true;
    for (size_t index = 0; is_well && index < contents->driver_count; index++) {
        const recorded_driver *who = &contents->drivers[index];
        sample_rows rows = {.who = who, .sight = hindsight_open(source, who->stage), .text = text};
        g_snprintf(rows.number, sizeof rows.number, "%u", who->number);
        is_well = write_driver(source, &rows, add, stream, err);
        hindsight_close(rows.sight);
    }
    return is_well;
}

static bool add_telemetry(sample_rows *self, const drive_sample *sample, G_GNUC_UNUSED error *err)
{
    g_string_append(self->text, self->number);
    sample_row_append(self->text, sample);
    return true;
}

bool write_telemetry(const export_source *from, FILE *stream, error *err)
{
    fputs("driver," SAMPLE_ROW_HEADER, stream);
    return write_each_sample(from->file, add_telemetry, stream, err);
}

static void add_things(sample_rows *self, const drive_sample *sample, const char *view, seen_things things)
{
    GString *row = self->text;
    for (const shown_thing *thing = things.items; thing < things.items + things.count; thing++) {
        const motion_state *state = &thing->state;
        if (thing->id == self->who->id ||
            xy_distance(xy_of(state->position), xy_of(sample->motion.position)) > OTHERS_REACH_M)
            continue;
        g_string_append(row, self->number);
        append_real(row, ',', sample->motion.t, 6);
        g_string_append_printf(row, ",%s,%u,%s", view, thing->id, shown_thing_kind(thing));
        append_real(row, ',', state->t, 6);
        append_real(row, ',', state->position.x, 3);
        append_real(row, ',', state->position.y, 3);
        append_real(row, ',', state->position.z, 3);
        append_real(row, ',', angle_wrap(state->heading_rad), 4);
        append_real(row, ',', xy_length(xy_of(state->velocity)), 3);
        g_string_append_c(row, '\n');
    }
}

static bool add_others(sample_rows *self, const drive_sample *sample, error *err)
{
    if (sample->number % SAMPLES_PER_OTHERS_ROW != 0)
        return true;
    seen_things were, shown;
    sight_range range = {xy_of(sample->motion.position), OTHERS_REACH_M};
    if (!hindsight_as_it_was(self->sight, sample->motion.t, range, &were, err) ||
        !hindsight_as_shown(self->sight, self->who, sample, OTHERS_REACH_M, &shown, err))
        return false;
    add_things(self, sample, "was", were);
    add_things(self, sample, "shown", shown);
    return true;
}

bool write_others(const export_source *from, FILE *stream, error *err)
{
    fputs("driver,t,view,id,kind,shown_t,x,y,z,heading,speed\n", stream);
    return write_each_sample(from->file, add_others, stream, err);
}

static const char *detail(const recorded_event *event, const char *key)
{
    const char *text = json_string_value(json_object_get(event->details, key));
    return text != NULL ? text : "";
}

/* The member that says most about an event, such as which fault or which command it was. */
static const char *subject_of(const recorded_event *event)
{
    const char *own = detail(event, event->kind);
    return *own != '\0' ? own : detail(event, json_object_get(event->details, "do") != NULL ? "do" : "name");
}

/* NaN leaves the cell empty. */
static void write_optional(FILE *stream, double value, int decimals)
{
    fputc(',', stream);
    if (!isnan(value))
        fprintf(stream, "%.*f", decimals, value);
}

static void write_event(const recording *source, const recorded_event *event, FILE *stream)
{
    const recorded_stage *stage = recording_find_stage(source, event->stage);
    fprintf(stream, "%" PRId64 ",%.6f", event->number, event->t);
    write_optional(stream, stage != NULL ? event->world_t : NAN, 6);
    write_optional(stream, stage != NULL ? (double)event->attempt : NAN, 0);
    write_optional(stream, stage != NULL ? (double)stage->world : NAN, 0);
    write_optional(stream, event->driver != 0 ? (double)event->driver : NAN, 0);
    write_texts(stream, TEXTS(event->kind, subject_of(event), detail(event, "severity"), detail(event, "text")));
    if (event->has_place)
        fprintf(stream, ",%.3f,%.3f,%.3f", event->place.x, event->place.y, event->place.z);
    else
        fputs(",,,", stream);
    char *details = json_dumps(event->details, JSON_COMPACT);
    write_texts(stream, TEXTS(details));
    free(details);
    fputc('\n', stream);
}

bool write_events(const export_source *from, FILE *stream, G_GNUC_UNUSED error *err)
{
    const recording_contents *contents = recording_contents_of(from->file);
    fputs("event,t,world_t,attempt,world,driver,kind,subject,severity,text,x,y,z,details\n", stream);
    for (size_t index = 0; index < contents->event_count; index++)
        write_event(from->file, &contents->events[index], stream);
    return true;
}

static void write_timing_row(void *stream, const recorded_timing *timing)
{
    fprintf(stream, "%u,%.3f", timing->driver, timing->t);
    write_optional(stream, timing->frame_rate, 1);
    write_optional(stream, timing->frame_ms, 2);
    write_optional(stream, timing->tick_late_ms, 3);
    fprintf(stream, ",%.2f\n", timing->rtt_ms);
}

bool write_timing(const export_source *from, FILE *stream, error *err)
{
    fputs("driver,t,frame_rate,frame_ms,tick_late_ms,rtt_ms\n", stream);
    return recording_visit_timing(from->file, write_timing_row, stream, err);
}
