/* The folder's recordings: their list, and what is in them of one pupil. */
#include "pupils/register.h"

#include "tables/bundle.h"

#include <glib.h>
#include <glib/gstdio.h>

char **recording_paths(const char *folder)
{
    g_autofree char *recordings = g_build_filename(folder, RECORDINGS_FOLDER, NULL);
    g_auto(GStrv) names = folder_names(recordings);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(recordings, *name, NULL);
        if (g_str_has_suffix(*name, RECORDING_SUFFIX))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

char *recordings_find(const char *folder, const char *name, error *err)
{
    g_auto(GStrv) paths = recording_paths(folder);
    for (char **path = paths; *path != NULL; path++) {
        g_autofree char *candidate = recording_name(*path);
        if (strcmp(candidate, name) == 0)
            return g_strdup(*path);
    }
    error_set(err, "there is no recording \"%s\"", name);
    return NULL;
}

char *recordings_new_path(const char *folder)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%F-%H%M%S");
    /* Several hubs may share a folder, and two schools' backups may be restored into one. */
    g_autofree char *name = g_strdup_printf("%s-%06x" RECORDING_SUFFIX, date, g_random_int() >> 8);
    return g_build_filename(folder, RECORDINGS_FOLDER, name, NULL);
}

static void describe_contents(json_t *entry, const recording_contents *contents)
{
    json_auto_t *seen = json_object();
    for (size_t index = 0; index < contents->driver_count; index++) {
        const char *name = contents->drivers[index].name;
        if (json_object_get(seen, name) == NULL)
            json_array_append_new(json_object_get(entry, "drivers"), json_string(name));
        json_object_set_new(seen, name, json_true());
    }
    json_object_set_new(entry, "began", json_string(contents->began));
    json_object_set_new(entry, "duration_s", json_real(contents->last_t - contents->first_t));
    if (contents->stage_count > 0) {
        const recorded_stage *last = &contents->stages[contents->stage_count - 1];
        json_object_set_new(entry, "city", json_string(last->city_name));
        json_object_set_new(entry, "lesson", json_string(last->lesson));
    }
}

/* One that cannot be opened is listed with its "problem", so that it hides neither itself nor the rest. */
static json_t *describe_recording(const char *path)
{
    g_autofree char *name = recording_name(path);
    g_autofree char *shown_path = g_filename_display_name(path);
    GStatBuf status = {0};
    g_stat(path, &status);
    json_t *entry = json_pack("{sssssssfsIsssss[]}", "name", name, "path", shown_path, "began", "", "duration_s", 0.0,
                              "bytes", (json_int_t)status.st_size, "city", "", "lesson", "", "drivers");
    error failure;
    recording *source = recording_open(path, &failure);
    if (source != NULL) {
        describe_contents(entry, recording_contents_of(source));
    } else {
        g_autofree char *problem = g_utf8_make_valid(failure.message, -1);
        json_object_set_new(entry, "problem", json_string(problem));
    }
    recording_close(source);
    return entry;
}

json_t *recordings_list(const char *folder, G_GNUC_UNUSED error *err)
{
    json_t *list = json_array();
    g_auto(GStrv) paths = recording_paths(folder);
    for (guint index = g_strv_length(paths); index-- > 0;)
        json_array_append_new(list, describe_recording(paths[index]));
    return list;
}

static bool is_dismissed(const recording_contents *contents, int64_t number)
{
    for (const recorded_event *event = contents->events; event < contents->events + contents->event_count; event++)
        if (strcmp(event->kind, "dismissal") == 0 &&
            json_integer_value(json_object_get(event->details, "event")) == number)
            return true;
    return false;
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
    return json_pack("{sssIsssssssfsfsIsisi}", "recording", name, "driver", (json_int_t)who->number, "began",
                     contents->began, "city", who->stage->city_name, "lesson", who->stage->lesson, "duration_s",
                     duration_s, "distance_m", who->distance_m, "attempts", (json_int_t)who->attempt_count, "faults",
                     faults, "collisions", collisions);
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
    return pupil != NULL ? drives_of(folder, person_of(pupil)) : NULL;
}

bool pupils_erase(const char *folder, const char *who, error *err)
{
    json_auto_t *pupil = pupils_find_or_guest(folder, who, err);
    if (pupil == NULL)
        return false;
    bool is_erased = true;
    g_auto(GStrv) paths = recording_paths(folder);
    for (char **path = paths; *path != NULL; path++)
        is_erased = recording_erase(*path, person_of(pupil), err) && is_erased;
    if (!is_erased)
        return error_set(err,
                         "the pupil is gone from all other recordings; mend or delete this one, and erase again: %s",
                         err->message);
    return pupils_remove(folder, pupil_text(pupil, "id"), err);
}
