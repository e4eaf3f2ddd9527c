#include "atlas/atlas.h"

#include "base/json_file.h"
#include "base/output.h"
#include "import/import.h"
#include "import/resolve.h"
#include "roads/corrections.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define CITY_SUFFIX ".city"

enum {
    LONGEST_TITLE_BYTES = 120,
    CORRECTIONS_VERSION = 1,
    DEGREE_DIGITS = 10,
};

static const char *const bundled_names[] = {"harbour", "pad", NULL};

bool check_file_title(const char *what, const char *name, error *err)
{
    if (strlen(name) > LONGEST_TITLE_BYTES)
        return error_set(err, "that name is too long for a %s", what);
    return g_regex_match_simple("^[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} _,'’().-]*$", name, G_REGEX_DOLLAR_ENDONLY, 0) ||
           error_set(err,
                     "a %s's name must begin with a letter or digit, and hold only those, spaces and - _ , . ' ( )",
                     what);
}

static char *own_path(const char *folder, const char *name)
{
    g_autofree char *maps = g_build_filename(folder, "maps", NULL);
    g_mkdir_with_parents(maps, S_IRWXU);
    return g_strdup_printf("%s/%s" CITY_SUFFIX, maps, name);
}

static int compare_names(const void *first, const void *second)
{
    return g_utf8_collate(*(char *const *)first, *(char *const *)second);
}

json_t *atlas_list(const char *folder)
{
    g_autofree char *maps = g_build_filename(folder, "maps", NULL);
    g_autoptr(GDir) listing = g_dir_open(maps, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *file; listing != NULL && (file = g_dir_read_name(listing)) != NULL;)
        if (g_str_has_suffix(file, CITY_SUFFIX) && file[0] != '.' && g_utf8_validate(file, -1, NULL))
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(CITY_SUFFIX)));
    g_ptr_array_sort(names, compare_names);

    json_t *cities = json_array();
    for (const char *const *name = bundled_names; *name != NULL; name++)
        json_array_append_new(cities, json_pack("{ss sb}", "name", *name, "bundled", true));
    for (unsigned i = 0; i < names->len; i++)
        if (!g_strv_contains(bundled_names, names->pdata[i]))
            json_array_append_new(cities, json_pack("{ss sb}", "name", names->pdata[i], "bundled", false));
    return cities;
}

char *atlas_find_own(const char *folder, const char *name)
{
    g_autofree char *path = strchr(name, '/') == NULL ? own_path(folder, name) : NULL;
    return path != NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

char *atlas_find(const char *folder, const char *name, error *err)
{
    char *path = atlas_find_own(folder, name);
    if (path == NULL && g_strv_contains(bundled_names, name))
        return city_resolve(name, err);
    if (path == NULL)
        error_set(err, "there is no city \"%s\"; import its map first", name);
    return path;
}

static json_t *compile(const import_options *options, error *err)
{
    import_summary summary;
    json_t *described = import_map(options, &summary, err) ? import_summary_to_json(&summary) : NULL;
    ARRAY_FREE(&summary.repaired);
    return described;
}

json_t *atlas_add(const char *folder, const atlas_import *wanted, error *err)
{
    if (!check_file_title("city", wanted->name, err))
        return NULL;
    if (g_strv_contains(bundled_names, wanted->name)) {
        error_set(err, "a bundled town is called %s; choose another name", wanted->name);
        return NULL;
    }
    g_autofree char *path = own_path(folder, wanted->name);
    json_t *summary =
        compile(&(import_options){.map.path = wanted->map_path, .city_path = path, .side = wanted->side}, err);
    if (summary == NULL) {
        g_autoptr(GString) message = g_string_new(err->message);
        g_string_replace(message, wanted->map_path, "that file", 0);
        error_set(err, "%s", message->str);
    }
    return summary;
}

static bool is_same_subject(const json_t *first, const json_t *second)
{
    const double alike_deg = 1e-6;
    const double alike_bearing_deg = 1;
    return fabs(json_number_or(first, "lat", 0) - json_number_or(second, "lat", 0)) < alike_deg &&
           fabs(json_number_or(first, "lon", 0) - json_number_or(second, "lon", 0)) < alike_deg &&
           fabs(json_number_or(first, "bearing_deg", 0) - json_number_or(second, "bearing_deg", 0)) <
               alike_bearing_deg &&
           (json_object_get(first, "sign") == NULL) == (json_object_get(second, "sign") == NULL);
}

static bool is_overruled(const json_t *entry, const json_t *changes)
{
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (is_same_subject(entry, json_array_get(changes, i)))
            return true;
    return false;
}

static bool add_earlier(json_t *entries, const char *path, const json_t *changes, error *err)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_file file;
    bool is_read = json_file_read(&file, path, err);
    const json_t *earlier = json_object_get(file.root, "corrections");
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (!is_overruled(json_array_get(earlier, i), changes))
            json_array_append(entries, json_array_get(earlier, i));
    json_file_close(&file);
    return is_read;
}

static bool write_corrections(const char *path, json_t *entries, error *err)
{
    json_auto_t *root = json_pack("{si sO}", "version", CORRECTIONS_VERSION, "corrections", entries);
    g_autofree char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(DEGREE_DIGITS));
    return output_write(path, text, strlen(text), 0666, err);
}

static bool move_into_place(const char *draft, const char *path, error *err)
{
    return g_rename(draft, path) == 0 || error_set(err, "cannot write %s: %s", path, g_strerror(errno));
}

json_t *atlas_correct(const char *folder, const char *name, json_t *changes, bool replaces, error *err)
{
    g_autofree char *source = atlas_find(folder, name, err);
    if (source == NULL)
        return NULL;
    g_autofree char *path = own_path(folder, name);
    g_autofree char *draft = own_path(folder, ".corrected");
    g_autofree char *kept_list = corrections_path_of(path);
    g_autofree char *draft_list = corrections_path_of(draft);
    json_auto_t *entries = json_array();
    if (!replaces && !add_earlier(entries, kept_list, changes, err))
        return NULL;
    json_array_extend(entries, changes);
    json_t *summary = write_corrections(draft_list, entries, err)
                          ? compile(&(import_options){.map.path = source, .city_path = draft}, err)
                          : NULL;
    if (summary != NULL && !(move_into_place(draft_list, kept_list, err) && move_into_place(draft, path, err)))
        g_clear_pointer(&summary, json_decref);
    g_unlink(draft_list);
    g_unlink(draft);
    return summary;
}
