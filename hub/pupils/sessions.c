/* The folder's recordings: listing, naming and deleting them. */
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
    g_autofree char *path = g_strconcat(folder, "/" RECORDINGS_FOLDER "/", name, RECORDING_SUFFIX, NULL);
    if (strchr(name, '/') == NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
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
        if (!has_moved(contents->drivers[index].distance_m))
            continue;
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

bool recordings_delete(const char *folder, const char *name, error *err)
{
    g_autofree char *path = recordings_find(folder, name, err);
    return path != NULL && recording_delete(path, err);
}

static bool check_day(const char *day, error *err)
{
    g_autofree char *midnight = g_strconcat(day, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(midnight, NULL);
    g_autofree char *written = date != NULL ? g_date_time_format(date, "%F") : NULL;
    return g_strcmp0(written, day) == 0 || error_set(err, "\"%s\" is no day; write it as YEAR-MM-DD", day);
}

json_t *recordings_before(const char *folder, const char *day, error *err)
{
    json_auto_t *all = check_day(day, err) ? recordings_list(folder, err) : NULL;
    json_t *old = all != NULL ? json_array() : NULL;
    for (size_t index = 0; index < json_array_size(all); index++) {
        const char *began = pupil_text(json_array_get(all, index), "began");
        if (*began != '\0' && strcmp(began, day) < 0)
            json_array_append(old, json_array_get(all, index));
    }
    return old;
}
