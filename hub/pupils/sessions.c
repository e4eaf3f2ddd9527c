/* The folder's recordings: finding, naming and deleting them. */
#include "pupils/register.h"

#include "tables/bundle.h"

#include <glib.h>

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

bool recordings_delete(const char *folder, const json_t *names, error *err)
{
    bool is_well = true;
    for (size_t index = 0; is_well && index < json_array_size(names); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        g_autofree char *path = recordings_find(folder, name != NULL ? name : "", err);
        is_well = path != NULL && recording_delete(path, err);
    }
    return index_forget_deleted(folder, is_well ? err : &(error){0}) && is_well;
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
    json_auto_t *all = check_day(day, err) ? recordings_list(folder) : NULL;
    json_t *old = all != NULL ? json_array() : NULL;
    for (size_t index = 0; index < json_array_size(all); index++) {
        const char *began = pupil_text(json_array_get(all, index), "began");
        if (*began != '\0' && strcmp(began, day) < 0)
            json_array_append(old, json_array_get(all, index));
    }
    return old;
}
