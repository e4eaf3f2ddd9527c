#include "teaching/catalogue.h"

#include "base/json_file.h"
#include "base/paths.h"

#include <glib.h>

#define SUFFIX ".json"

static int by_order(const void *left, const void *right)
{
    const catalogue_entry *first = left, *second = right;
    if (first->is_bundled != second->is_bundled)
        return first->is_bundled ? -1 : 1;
    return first->order != second->order ? (first->order > second->order ? 1 : -1) : strcmp(first->name, second->name);
}

/* A file with a mistake is listed by its name, so that choosing it says what is wrong. */
static catalogue_entry describe(const char *path, const char *name, bool is_bundled)
{
    error ignored;
    json_file file;
    json_file_read(&file, path, &ignored);
    catalogue_entry entry = {.name = g_intern_string(name),
                             .path = g_intern_string(path),
                             .title = g_intern_string(json_text_or(file.root, "title", name)),
                             .summary = g_intern_string(json_text_or(file.root, "summary", "")),
                             .order = (long)json_integer_value(json_object_get(file.root, "order")),
                             .least_drivers =
                                 (size_t)MAX(1, json_integer_value(json_object_get(file.root, "wait_for"))),
                             .is_bundled = is_bundled,
                             .has_own_city = json_object_get(file.root, "city") != NULL};
    json_file_close(&file);
    return entry;
}

static void add_folder(catalogue *self, const char *folder, bool is_bundled)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *file; listing != NULL && (file = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *lower = g_ascii_strdown(file, -1);
        if (!g_str_has_suffix(lower, SUFFIX) || !g_utf8_validate(file, -1, NULL))
            continue;
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(SUFFIX));
        ARRAY_PUSH(self, describe(path, name, is_bundled));
    }
}

catalogue catalogue_list(void)
{
    g_autofree char *data_folder = path_in_data("");
    return catalogue_list_in(data_folder);
}

catalogue catalogue_list_in(const char *data_folder)
{
    catalogue all = {0};
    g_autofree char *bundled = path_of_asset("scenarios"), *own = g_build_filename(data_folder, "scenarios", NULL);
    add_folder(&all, bundled, true);
    add_folder(&all, own, false);
    if (all.count > 0)
        qsort(all.items, all.count, sizeof(catalogue_entry), by_order);
    return all;
}
