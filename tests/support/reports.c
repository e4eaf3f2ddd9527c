#include "support/reports.h"

#include "support/places.h"
#include "support/process.h"

#include <glib.h>

json_t *report_drivers(const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "causeway-hub", "report", "--json", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    json_auto_t *whole = json_loads(assert_runs((const char *const *)command).out, 0, NULL);
    return json_incref(json_object_get(whole, "drivers"));
}

const json_t *item_named(const json_t *list, const char *name)
{
    for (size_t index = 0; index < json_array_size(list); index++)
        if (strcmp(text_in(json_array_get(list, index), "name"), name) == 0)
            return json_array_get(list, index);
    test_fail(__FILE__, __LINE__, "nobody is named %s", name);
}

const json_t *item_of(const json_t *object, const char *key, size_t index)
{
    const json_t *item = json_array_get(json_object_get(object, key), index);
    assert_that(item != NULL, "%s has no item %zu", key, index);
    return item;
}

table *read_export(const char *folder, const char *name)
{
    error err;
    table *rows = table_read(text_of("%s/%s", folder, name), COMMAND("driver"), &err);
    assert_that(rows != NULL, "%s", err.message);
    return rows;
}

const char *text_of_file(const char *path)
{
    g_autofree char *text = NULL;
    assert_that(g_file_get_contents(path, &text, NULL, NULL), "%s cannot be read", path);
    return text_of("%s", text);
}

bool folder_holds(const char *folder, const char *text)
{
    return process_run(COMMAND("grep", "-rqF", text, folder)).status == 0;
}

recording *open_recording(const char *path)
{
    error err;
    recording *source = recording_open(path, &err);
    assert_that(source != NULL, "%s", err.message);
    return source;
}

bool file_holds(const char *path, const char *text)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    assert_that(g_file_get_contents(path, &bytes, &size, NULL), "%s cannot be read", path);
    return memmem(bytes, size, text, strlen(text)) != NULL;
}

double newest_sample_s(const char *recording_path)
{
    recording *source = open_recording(recording_path);
    const recording_contents *contents = recording_contents_of(source);
    error err;
    double made_s =
        contents->driver_count > 0 ? recording_sample_at(source, contents->drivers, INFINITY, &err)->monotonic_s : 0;
    recording_close(source);
    return made_s;
}
