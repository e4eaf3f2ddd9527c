#include "tables/rows.h"

#include "base/stop.h"
#include "base/table.h"
#include "export/digits.h"
#include "recording/hindsight.h"
#include "sync/time_mode.h"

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

static void add_real(GString *row, double value, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    append_decimal(row, ',', llrint(value * scales[decimals]), decimals);
}

static void add_whole(GString *row, int64_t value)
{
    append_decimal(row, ',', value, 0);
}

#define TELEMETRY_COLUMNS                                                                                              \
    "driver,t,world_t,attempt,monotonic,x,y,z,heading,speed,vx,vy,ax,ay,yaw_rate,steer,road_wheel,throttle,brake,"     \
    "clutch,gear,force,lane_offset,lane,handbrake,engine_rpm,indicator,headlamps,horn,look,respond,kerb_hits,stalls,"  \
    "collisions,wheels_off_road,hands_off,paused,hub_delay,unheard,time_mode,sample\n"

static void add_motion(GString *row, const drive_sample *sample)
{
    const motion_state *motion = &sample->motion;
    add_real(row, motion->t, 6);
    add_real(row, sample->world_t, 6);
    add_whole(row, sample->attempt);
    add_real(row, sample->monotonic_s, 6);
    add_real(row, motion->position.x, 3);
    add_real(row, motion->position.y, 3);
    add_real(row, motion->position.z, 3);
    add_real(row, motion->heading_rad, 4);
    add_real(row, sample_speed_m_s(sample), 3);
    add_real(row, motion->velocity.x, 3);
    add_real(row, motion->velocity.y, 3);
    add_real(row, motion->acceleration.x, 2);
    add_real(row, motion->acceleration.y, 2);
    add_real(row, motion->yaw_rate_rad_s, 4);
}

static void add_driving(GString *row, const drive_sample *sample)
{
    add_real(row, sample->steer_deg, 2);
    add_real(row, sample->road_wheel_rad, 4);
    add_real(row, sample->throttle, 3);
    add_real(row, sample->brake, 3);
    add_real(row, sample->clutch, 3);
    add_whole(row, sample->gear);
    add_real(row, sample->force, 3);
    if (sample->lane != CITY_NONE) {
        add_real(row, sample->lane_offset_m, 3);
        add_whole(row, sample->lane);
    } else {
        g_string_append(row, ",,");
    }
    add_real(row, sample->handbrake, 3);
    add_real(row, sample->engine_rpm, 0);
}

static void add_states(GString *row, const drive_sample *sample)
{
    unsigned lamps = sample->motion.lamps;
    add_whole(row, ((lamps & LAMP_LEFT) != 0) - ((lamps & LAMP_RIGHT) != 0));
    add_whole(row, (lamps & LAMP_HEAD) != 0);
    add_whole(row, (lamps & LAMP_HORN) != 0);
    add_whole(row, sample_holds(sample, BUTTON_LOOK_LEFT) - sample_holds(sample, BUTTON_LOOK_RIGHT));
    add_whole(row, sample_holds(sample, BUTTON_RESPOND));
    add_whole(row, sample->kerb_hits);
    add_whole(row, sample->stalls);
    add_whole(row, sample->collisions);
    add_whole(row, sample->wheels_off_road);
    add_whole(row, sample->is_hands_off);
    add_whole(row, sample->is_paused);
    add_real(row, sample->hub_delay_s, 3);
    add_real(row, sample->unheard_s, 2);
    g_string_append_c(row, ',');
    g_string_append(row, time_mode_names[sample->time_mode]);
    add_whole(row, sample->number);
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
    add_motion(self->text, sample);
    add_driving(self->text, sample);
    add_states(self->text, sample);
    g_string_append_c(self->text, '\n');
    return true;
}

bool write_telemetry(const export_source *from, FILE *stream, error *err)
{
    fputs(TELEMETRY_COLUMNS, stream);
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
        add_real(row, sample->motion.t, 6);
        g_string_append_printf(row, ",%s,%u,%s", view, thing->id, shown_thing_kind(thing));
        add_real(row, state->t, 6);
        add_real(row, state->position.x, 3);
        add_real(row, state->position.y, 3);
        add_real(row, state->position.z, 3);
        add_real(row, angle_wrap(state->heading_rad), 4);
        add_real(row, xy_length(xy_of(state->velocity)), 3);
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
