/* What the folder's recordings hold of one pupil. */
#include "pupils/register.h"

#include <glib.h>

static bool is_dismissed(const recording_contents *contents, int64_t number)
{
    for (const recorded_event *event = contents->events; event < contents->events + contents->event_count; event++)
        if (strcmp(event->kind, "dismissal") == 0 &&
            json_integer_value(json_object_get(event->details, "event")) == number)
            return true;
    return false;
}

static char *start_of(const recording_contents *contents, const recorded_driver *who)
{
    g_autoptr(GDateTime) session = g_date_time_new_from_iso8601(contents->began, NULL);
    g_autoptr(GDateTime) drive =
        session != NULL ? g_date_time_add_seconds(session, who->first_t - contents->first_t) : NULL;
    return drive != NULL ? g_date_time_format(drive, "%FT%T%:z") : g_strdup(contents->began);
}

static json_t *describe_drive(const recording_contents *contents, const recorded_driver *who)
{
    int faults = 0, collisions = 0;
    for (size_t index = 0; index < contents->event_count; index++) {
        const recorded_event *event = &contents->events[index];
        if (event->driver == who->number && strcmp(event->kind, "fault") == 0 &&
            !is_dismissed(contents, event->number)) {
            faults++;
            collisions += strcmp(pupil_text(event->details, "fault"), "collision") == 0;
        }
    }
    double duration_s = 0;
    for (size_t index = 0; index < who->attempt_count; index++)
        duration_s += who->attempts[index].last_world_t - who->attempts[index].first_world_t;
    g_autofree char *name = recording_name(contents->path);
    g_autofree char *began = start_of(contents, who);
    return json_pack("{sssIsssssssfsfsIsisi}", "recording", name, "driver", (json_int_t)who->number, "began", began,
                     "city", who->stage->city_name, "lesson", who->stage->lesson, "duration_s", duration_s,
                     "distance_m", who->distance_m, "attempts", (json_int_t)who->attempt_count, "faults", faults,
                     "collisions", collisions);
}

json_t *drives_of(const char *folder, person who)
{
    json_t *drives = json_array();
    g_auto(GStrv) paths = recording_paths(folder);
    for (char **path = paths; *path != NULL; path++) {
        error shown_in_the_list;
        recording *source = recording_open(*path, &shown_in_the_list);
        if (source == NULL)
            continue;
        const recording_contents *contents = recording_contents_of(source);
        for (size_t index = 0; index < contents->driver_count; index++)
            if (recorded_driver_is(&contents->drivers[index], who))
                json_array_append_new(drives, describe_drive(contents, &contents->drivers[index]));
        recording_close(source);
    }
    return drives;
}

json_t *pupils_progress(const char *folder, const char *who, error *err)
{
    json_auto_t *pupil = pupils_find_or_guest(folder, who, err);
    json_t *drives = pupil != NULL ? drives_of(folder, person_of(pupil)) : NULL;
    for (size_t index = json_array_size(drives); index-- > 0;)
        if (!has_moved(json_number_value(json_object_get(json_array_get(drives, index), "distance_m"))))
            json_array_remove(drives, index);
    return drives;
}
