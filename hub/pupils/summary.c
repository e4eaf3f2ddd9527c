/* What the lists say of one recording, and of each drive in it. */
#include "pupils/register.h"

#include <glib.h>

/* The faults that have not been dismissed. The array borrows them. */
static GPtrArray *standing_faults(const recording_contents *contents)
{
    const recorded_event *end = contents->events + contents->event_count;
    g_autoptr(GHashTable) dismissed = g_hash_table_new(NULL, NULL);
    for (const recorded_event *event = contents->events; event < end; event++)
        if (strcmp(event->kind, "dismissal") == 0)
            g_hash_table_add(dismissed, GSIZE_TO_POINTER(json_integer_value(json_object_get(event->details, "event"))));
    GPtrArray *faults = g_ptr_array_new();
    for (const recorded_event *event = contents->events; event < end; event++)
        if (strcmp(event->kind, "fault") == 0 && !g_hash_table_contains(dismissed, GSIZE_TO_POINTER(event->number)))
            g_ptr_array_add(faults, (void *)event);
    return faults;
}

static char *start_of(const recording_contents *contents, const recorded_driver *who)
{
    g_autoptr(GDateTime) session = g_date_time_new_from_iso8601(contents->began, NULL);
    g_autoptr(GDateTime) drive =
        session != NULL ? g_date_time_add_seconds(session, who->first_t - contents->first_t) : NULL;
    return drive != NULL ? g_date_time_format(drive, "%FT%T%:z") : g_strdup(contents->began);
}

static bool was_rewound(const recorded_driver *who, const recorded_event *event)
{
    for (const recorded_attempt *one = who->attempts; one < who->attempts + who->attempt_count; one++)
        if (one->attempt == event->attempt)
            return event->world_t >= one->rewound_to_world_t;
    return false;
}

/* Back from the attempt's end. Damage is for `check` and the debrief to name. */
static double rewound_distance_m(recording *source, const recorded_driver *who, const recorded_attempt *one)
{
    double distance_m = 0;
    for (double t = one->last_t; t >= one->first_t;) {
        error damage;
        const drive_sample *sample = recording_sample_at(source, who, t, &damage);
        if (sample == NULL || sample->motion.t > t || sample->world_t < one->rewound_to_world_t)
            break;
        distance_m += sample_distance_m(sample);
        t = nextafter(sample->motion.t, -INFINITY);
    }
    return distance_m;
}

/* As it stands, and so as its debrief gives it. */
static json_t *describe_drive(recording *source, const recorded_driver *who, const GPtrArray *faults)
{
    const recording_contents *contents = recording_contents_of(source);
    int fault_count = 0, collisions = 0;
    for (guint index = 0; index < faults->len; index++) {
        const recorded_event *event = faults->pdata[index];
        if (event->driver != who->number || was_rewound(who, event))
            continue;
        fault_count++;
        collisions += strcmp(pupil_text(event->details, "fault"), "collision") == 0;
    }
    double duration_s = 0, distance_m = who->distance_m;
    for (const recorded_attempt *one = who->attempts; one < who->attempts + who->attempt_count; one++) {
        duration_s += fmax(0, fmin(one->last_world_t, one->rewound_to_world_t) - one->first_world_t);
        if (one->last_world_t >= one->rewound_to_world_t)
            distance_m -= rewound_distance_m(source, who, one);
    }
    g_autofree char *name = recording_name(contents->path);
    g_autofree char *began = start_of(contents, who);
    return json_pack("{ss sI ss ss ss ss ss sf sf sI si si}", "recording", name, "driver", (json_int_t)who->number,
                     "pupil", who->pupil, "name", who->name, "began", began, "city", who->stage->city_name, "lesson",
                     who->stage->lesson, "duration_s", duration_s, "distance_m", fmax(0, distance_m), "attempts",
                     (json_int_t)who->attempt_count, "faults", fault_count, "collisions", collisions);
}

static void describe_contents(recording_summary *self, recording *source)
{
    const recording_contents *contents = recording_contents_of(source);
    g_autoptr(GPtrArray) faults = standing_faults(contents);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    const recorded_stage *last = contents->stage_count > 0 ? &contents->stages[contents->stage_count - 1] : NULL;
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
        json_array_append_new(self->drives, describe_drive(source, who, faults));
        if (!has_moved(who->distance_m))
            continue;
        last = who->stage;
        if (g_hash_table_add(names, (char *)who->name))
            json_array_append_new(json_object_get(self->entry, "drivers"), json_string(who->name));
    }
    json_object_update_new(self->entry, json_pack("{ss sf}", "began", contents->began, "duration_s",
                                                  contents->last_t - contents->first_t));
    if (last != NULL)
        json_object_update_new(self->entry, json_pack("{ss ss}", "city", last->city_name, "lesson", last->lesson));
}

/* One that cannot be opened is listed with its "problem", so that it hides neither itself nor the rest. */
recording_summary summary_of_recording(const char *path, off_t bytes)
{
    g_autofree char *name = recording_name(path);
    g_autofree char *shown_path = g_filename_display_name(path);
    recording_summary self = {json_pack("{ss ss ss sf sI ss ss s[]}", "name", name, "path", shown_path, "began", "",
                                        "duration_s", 0.0, "bytes", (json_int_t)bytes, "city", "", "lesson", "",
                                        "drivers"),
                              json_array()};
    error failure;
    recording *source = recording_open(path, &failure);
    if (source != NULL) {
        describe_contents(&self, source);
    } else {
        g_autofree char *problem = g_utf8_make_valid(failure.message, -1);
        json_object_set_new(self.entry, "problem", json_string(problem));
    }
    recording_close(source);
    return self;
}
