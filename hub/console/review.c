/* Recordings: what they hold, and their debriefs. */
#include "console/parts.h"

#include "pupils/pupils.h"
#include "report/report.h"

#include <string.h>

static bool is_outside_recording(const console *self, const char *name)
{
    return self->recording_path != NULL && strcmp(name, "replayed") == 0;
}

char *review_path(const console *self, const char *name, error *err)
{
    return is_outside_recording(self, name) ? g_strdup(self->recording_path) : recordings_find(self->folder, name, err);
}

recording *review_open(const console *self, const char *name, error *err)
{
    g_autofree char *path = review_path(self, name, err);
    return path != NULL ? recording_open(path, err) : NULL;
}

recording *review_open_without_events(const console *self, const char *name, error *err)
{
    g_autofree char *path = review_path(self, name, err);
    return path != NULL ? recording_open_without_events(path, err) : NULL;
}

const recorded_stage *review_find_stage(const recording *source, uint32_t number, error *err)
{
    const recorded_stage *found = recording_find_stage(source, number);
    if (found == NULL)
        error_set(err, "the recording has no stage %u", number);
    return found;
}

const recorded_driver *review_find_driver(const recording *source, uint32_t number, error *err)
{
    const recorded_driver *found = recording_find_driver(source, number);
    if (found == NULL)
        error_set(err, "the recording has no driver %u", number);
    return found;
}

char *review_city_path(const console *self, const web_request *request, error *err)
{
    recording *source = review_open_without_events(self, web_text(request, "recording"), err);
    const recorded_stage *part = source != NULL ? review_find_stage(source, web_count(request, "stage"), err) : NULL;
    char *path = part != NULL ? recording_city_path(source, part, err) : NULL;
    recording_close(source);
    return path;
}

json_t *review_list(void *context, __attribute__((unused)) web_request *request, __attribute__((unused)) error *err)
{
    const console *self = context;
    json_t *list = recordings_list(self->folder);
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
    recording *source = review_open(context, web_text(request, "recording"), err);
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

json_t *review_delete(console *self, json_t *command, error *err)
{
    json_t *names = NULL;
    if (!unpack_command(command, err, "{so!}", "recordings", &names))
        return NULL;
    bool is_well = json_is_array(names) || error_set(err, "delete_recordings: recordings must be a list of names");
    return is_well && recordings_delete(self->folder, names, err) ? json_object() : NULL;
}
