/* Recordings: what they hold, their replay from above, and their debriefs. */
#include "console/parts.h"

#include "console/overhead.h"
#include "examiner/fault.h"
#include "pupils/pupils.h"
#include "recording/hindsight.h"
#include "report/report.h"

#include <string.h>

#define SHOWN_REACH_M 300.0

static bool is_outside_recording(const console *self, const char *name)
{
    return self->recording_path != NULL && strcmp(name, "replayed") == 0;
}

char *review_path(const console *self, const char *name, error *err)
{
    return is_outside_recording(self, name) ? g_strdup(self->recording_path) : recordings_find(self->folder, name, err);
}

static recording *open_recording(const console *self, const char *name, error *err)
{
    g_autofree char *path = review_path(self, name, err);
    return path != NULL ? recording_open(path, err) : NULL;
}

static const recorded_stage *find_stage(const recording *source, uint32_t number, error *err)
{
    const recorded_stage *found = recording_find_stage(source, number);
    if (found == NULL)
        error_set(err, "the recording has no stage %u", number);
    return found;
}

static const recorded_driver *find_driver(const recording *source, uint32_t number, error *err)
{
    const recorded_driver *found = recording_find_driver(source, number);
    if (found == NULL)
        error_set(err, "the recording has no driver %u", number);
    return found;
}

char *review_city_path(const console *self, const web_request *request, error *err)
{
    recording *source = open_recording(self, web_text(request, "recording"), err);
    const recorded_stage *part = source != NULL ? find_stage(source, web_count(request, "stage"), err) : NULL;
    char *path = part != NULL ? recording_city_path(source, part, err) : NULL;
    recording_close(source);
    return path;
}

json_t *review_list(void *context, __attribute__((unused)) web_request *request, __attribute__((unused)) error *err)
{
    const console *self = context;
    json_t *list = recording_index_list(self->recordings);
    if (self->recording_path != NULL)
        json_array_insert_new(list, 0, json_pack("{ss s[]}", "name", "replayed", "drivers"));
    return list;
}

static json_t *describe_stage(const recorded_stage *part)
{
    return json_pack("{sI sI ss ss sf sf}", "stage", (json_int_t)part->number, "world", (json_int_t)part->world, "city",
                     part->city_name, "lesson", part->lesson, "first_t", part->first_t, "last_t", part->last_t);
}

static json_t *describe_driver(const recorded_driver *who)
{
    return json_pack("{sI sI sI ss ss ss sf sf sf sb sI}", "driver", (json_int_t)who->number, "id", (json_int_t)who->id,
                     "stage", (json_int_t)who->stage->number, "name", who->name, "pupil", who->pupil, "station",
                     who->station, "first_t", who->first_t, "last_t", who->last_t, "distance_m", who->distance_m,
                     "moved", has_moved(who->distance_m), "attempts", (json_int_t)who->attempt_count);
}

static json_t *describe_event(const recorded_event *event)
{
    json_t *entry = json_pack("{sI ss sf sf sI sI sI sO}", "number", (json_int_t)event->number, "kind", event->kind,
                              "t", event->t, "world_t", event->world_t, "attempt", (json_int_t)event->attempt, "stage",
                              (json_int_t)event->stage, "driver", (json_int_t)event->driver, "details", event->details);
    if (event->has_place)
        json_object_update_new(entry, json_pack("{sf sf}", "x", event->place.x, "y", event->place.y));
    return entry;
}

json_t *review_contents(void *context, web_request *request, error *err)
{
    recording *source = open_recording(context, web_text(request, "recording"), err);
    if (source == NULL)
        return NULL;
    const recording_contents *contents = recording_contents_of(source);
    json_t *stages = json_array();
    json_t *drivers = json_array();
    json_t *events = json_array();
    for (size_t i = 0; i < contents->stage_count; i++)
        json_array_append_new(stages, describe_stage(&contents->stages[i]));
    for (size_t i = 0; i < contents->driver_count; i++)
        json_array_append_new(drivers, describe_driver(&contents->drivers[i]));
    for (size_t i = 0; i < contents->event_count; i++)
        json_array_append_new(events, describe_event(&contents->events[i]));
    json_t *all = json_pack("{ss sf so so so}", "began", contents->began, "first_t", contents->first_t, "stages",
                            stages, "drivers", drivers, "events", events);
    recording_close(source);
    return all;
}

typedef struct moment {
    recording *source;
    const recorded_stage *stage;
    const recorded_driver *viewer; /* NULL for things as they were */
    double t;
    shared_city *town;
    hindsight *past;
} moment;

static bool open_moment(moment *self, const console *owner, const web_request *request, error *err)
{
    self->t = web_number(request, "t", NAN);
    if (isnan(self->t))
        return error_set(err, "give the moment as t, in seconds on the hub's clock");
    self->source = open_recording(owner, web_text(request, "recording"), err);
    self->stage = self->source != NULL ? find_stage(self->source, web_count(request, "stage"), err) : NULL;
    uint32_t viewer = web_count(request, "shown_to");
    if (self->stage == NULL || (viewer != 0 && (self->viewer = find_driver(self->source, viewer, err)) == NULL))
        return false;
    g_autofree char *city_path = recording_city_path(self->source, self->stage, err);
    self->town = city_path != NULL ? showcase_open(owner->showcase, city_path, err) : NULL;
    self->past = hindsight_open(self->source, self->stage);
    return self->town != NULL;
}

static bool see_things(const moment *self, seen_things *things, error *err)
{
    if (self->viewer == NULL)
        return hindsight_as_it_was(self->past, self->t, (sight_range){.reach_m = INFINITY}, things, err);
    const drive_sample *at = recording_sample_at(self->source, self->viewer, self->t, err);
    return at != NULL && hindsight_as_shown(self->past, self->viewer, at, SHOWN_REACH_M, things, err);
}

static bool add_drivers(const moment *self, json_t *drivers, error *err)
{
    const recording_contents *contents = recording_contents_of(self->source);
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
        if (who->stage != self->stage || self->t < who->first_t || self->t > who->last_t)
            continue;
        const drive_sample *at = recording_sample_at(self->source, who, self->t, err);
        if (at == NULL)
            return false;
        json_array_append_new(drivers,
                              json_pack("{sI sI sf sf sf sf sf sf sf}", "driver", (json_int_t)who->number, "id",
                                        (json_int_t)who->id, "x", at->motion.position.x, "y", at->motion.position.y,
                                        "heading", at->motion.heading_rad, "speed", sample_speed_m_s(at), "steer",
                                        at->steer_deg, "throttle", at->throttle, "brake", at->brake));
    }
    return true;
}

static bool send_moment(const moment *self, web_request *request, error *err)
{
    json_auto_t *drivers = json_array();
    seen_things things;
    if (!add_drivers(self, drivers, err) || !see_things(self, &things, err))
        return false;
    world_clock clock = recording_clock_at(self->source, self->stage, self->t);
    double world_t = world_clock_at(&clock, self->t);
    json_auto_t *head =
        json_pack("{sf sf si sO}", "t", self->t, "world_t", world_t, "attempt", clock.attempt, "drivers", drivers);
    g_autofree char *members = json_dumps(head, JSON_COMPACT);
    GString *text = g_string_new(members);
    text->str[text->len - 1] = ',';
    overhead_append(text, things.items, things.count, self->town->plan, world_t);
    web_reply_bytes(request, "application/json", g_string_free_to_bytes(g_string_append_c(text, '}')));
    return true;
}

bool review_moment(void *context, web_request *request, error *err)
{
    moment wanted = {0};
    bool is_sent = open_moment(&wanted, context, request, err) && send_moment(&wanted, request, err);
    g_clear_pointer(&wanted.past, hindsight_close);
    g_clear_pointer(&wanted.town, shared_city_release);
    recording_close(wanted.source);
    return is_sent;
}

static bool write_debrief(const console *self, const web_request *request, FILE *stream, error *err)
{
    g_autofree char *path = review_path(self, web_text(request, "recording"), err);
    report_source first = {path, web_count(request, "driver")};
    const char *other_name = web_text(request, "other_recording");
    if (path == NULL || *other_name == '\0')
        return path != NULL && report_write_debrief(first, stream, err);
    g_autofree char *other_path = review_path(self, other_name, err);
    return other_path != NULL &&
           report_write_comparison(first, (report_source){other_path, web_count(request, "other_driver")}, stream, err);
}

bool review_debrief(void *context, web_request *request, error *err)
{
    g_autofree char *html = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&html, &size);
    bool is_written = write_debrief(context, request, stream, err);
    fclose(stream);
    if (!is_written)
        return false;
    web_reply_document(request, g_bytes_new_take(g_steal_pointer(&html), size));
    if (*web_text(request, "save_as") != '\0')
        web_offer_as_file(request, web_text(request, "save_as"), ".html");
    return true;
}

typedef struct annotation {
    const char *recording, *note, *fault, *severity;
    int driver;
    json_int_t dismissed;
    double t;
} annotation;

static json_t *details_of_fault(const annotation *wanted, error *err)
{
    if (!g_strv_contains(fault_kind_names, wanted->fault) || !g_strv_contains(fault_severity_names, wanted->severity)) {
        error_set(err, "annotate: no such fault or severity; docs/faults.md lists them");
        return NULL;
    }
    json_auto_t *given =
        json_pack("{ss ss ss}", "fault", wanted->fault, "severity", wanted->severity, "text", wanted->note);
    fault marked = fault_from_details(given);
    json_t *details = fault_to_details(&marked);
    json_object_set_new(details, "by", json_string("instructor"));
    return details;
}

static bool has_event(const recording *source, const recorded_driver *who, int64_t number)
{
    const recording_contents *contents = recording_contents_of(source);
    for (size_t i = 0; i < contents->event_count; i++)
        if (contents->events[i].number == number)
            return contents->events[i].driver == who->number;
    return false;
}

static bool describe_annotation(const annotation *wanted, const recording *source, const recorded_driver *who,
                                recorded_event *event, error *err)
{
    event->kind = wanted->dismissed != 0 ? "dismissal" : wanted->fault != NULL ? "fault" : "note";
    if (wanted->dismissed != 0 && !has_event(source, who, wanted->dismissed))
        return error_set(err, "annotate: that driver has no event %" JSON_INTEGER_FORMAT, wanted->dismissed);
    if (wanted->dismissed != 0)
        event->details = json_pack("{sI}", "event", wanted->dismissed);
    else if (wanted->fault != NULL)
        event->details = details_of_fault(wanted, err);
    else if (*wanted->note != '\0')
        event->details = json_pack("{ss}", "text", wanted->note);
    else
        error_set(err, "annotate: give a text, a fault, or an event to dismiss");
    return event->details != NULL;
}

static bool annotate(recording *source, const annotation *wanted, error *err)
{
    const recorded_driver *who = find_driver(source, (uint32_t)wanted->driver, err);
    const drive_sample *at = who != NULL ? recording_sample_at(source, who, fmin(wanted->t, who->last_t), err) : NULL;
    if (at == NULL)
        return false;
    recorded_event event = {.t = at->motion.t,
                            .world_t = at->world_t,
                            .attempt = at->attempt,
                            .stage = who->stage->number,
                            .driver = who->number,
                            .has_place = true,
                            .place = at->motion.position};
    bool is_added = describe_annotation(wanted, source, who, &event, err) &&
                    recording_add_event(recording_contents_of(source)->path, &event, err);
    json_decref(event.details);
    return is_added;
}

json_t *review_annotate(console *self, json_t *command, error *err)
{
    annotation wanted = {.note = "", .severity = "minor", .t = INFINITY};
    if (!unpack_command(command, err, "{ss si s?F s?s s?s s?s s?I!}", "recording", &wanted.recording, "driver",
                        &wanted.driver, "t", &wanted.t, "text", &wanted.note, "fault", &wanted.fault, "severity",
                        &wanted.severity, "dismiss", &wanted.dismissed))
        return NULL;
    recording *source = open_recording(self, wanted.recording, err);
    bool is_added = source != NULL && annotate(source, &wanted, err);
    recording_close(source);
    return is_added ? json_object() : NULL;
}
