/* Cities and lessons. */
#include "console/parts.h"

#include "atlas/atlas.h"
#include "base/output.h"
#include "scenario/scenario.h"
#include "teaching/catalogue.h"

#include <string.h>
#include <sys/stat.h>

enum {
    SCENARIO_DIGITS = 10
};

typedef struct city_errand {
    uint32_t world;
    const city *town;
} city_errand;

static void find_city_of_world(void *context, school *host)
{
    city_errand *errand = context;
    const stage *found = school_find_stage(host, errand->world);
    errand->town = found != NULL ? found->city->town : NULL;
}

static GBytes *chart_of_world(const console *self, uint32_t id, error *err)
{
    city_errand errand = {.world = id};
    server_call(self->hub, find_city_of_world, &errand);
    if (errand.town != NULL)
        return showcase_chart(self->showcase, errand.town, err);
    error_set(err, "there is no world %u", id);
    return NULL;
}

static GBytes *chart_of_file(const console *self, const web_request *request, error *err)
{
    const char *name = web_text(request, "city");
    g_autofree char *path = *name != '\0' ? atlas_find(self->folder, name, err) : review_city_path(self, request, err);
    shared_city *town = path != NULL ? showcase_open(self->showcase, path, err) : NULL;
    GBytes *chart = town != NULL ? showcase_chart(self->showcase, town->plan, err) : NULL;
    g_clear_pointer(&town, shared_city_release);
    return chart;
}

bool library_map(void *context, web_request *request, error *err)
{
    GBytes *chart = *web_text(request, "world") != '\0' ? chart_of_world(context, web_count(request, "world"), err)
                                                        : chart_of_file(context, request, err);
    if (chart != NULL)
        web_reply_bytes(request, "application/json", chart);
    return chart != NULL;
}

json_t *library_cities(void *context, __attribute__((unused)) web_request *request, __attribute__((unused)) error *err)
{
    return atlas_list(((console *)context)->folder);
}

json_t *library_import(void *context, web_request *request, error *err)
{
    console *self = context;
    const char *side_name = web_text(request, "side");
    driving_side side = strcmp(side_name, "left") == 0 ? DRIVE_ON_LEFT : DRIVE_ON_RIGHT;
    if (*side_name != '\0' && side == DRIVE_ON_RIGHT && strcmp(side_name, "right") != 0) {
        error_set(err, "side must be left or right");
        return NULL;
    }
    atlas_import wanted = {web_text(request, "name"), web_upload_path(request), *side_name != '\0' ? &side : NULL};
    pthread_mutex_lock(&self->importing);
    json_t *summary = atlas_add(self->folder, &wanted, err);
    pthread_mutex_unlock(&self->importing);
    return summary;
}

json_t *library_correct(console *self, json_t *command, error *err)
{
    const char *name = NULL;
    json_t *changes = NULL;
    int replaces = false;
    if (!unpack_command(command, err, "{ss so s?b!}", "city", &name, "corrections", &changes, "replace", &replaces))
        return NULL;
    if (!json_is_array(changes)) {
        error_set(err, "correct: corrections must be a list");
        return NULL;
    }
    pthread_mutex_lock(&self->importing);
    json_t *summary = atlas_correct(self->folder, name, changes, replaces, err);
    pthread_mutex_unlock(&self->importing);
    return summary;
}

json_t *library_lessons(void *context, __attribute__((unused)) web_request *request, __attribute__((unused)) error *err)
{
    catalogue entries = catalogue_list_in(((console *)context)->folder);
    json_t *lessons = json_array();
    for (const catalogue_entry *entry = entries.items; entry < entries.items + entries.count; entry++)
        json_array_append_new(lessons, json_pack("{ss ss ss sI sb}", "name", entry->name, "title", entry->title,
                                                 "summary", entry->summary, "least_drivers",
                                                 (json_int_t)entry->least_drivers, "bundled", entry->is_bundled));
    ARRAY_FREE(&entries);
    return lessons;
}

static const catalogue_entry *find_entry(const catalogue *entries, const char *name)
{
    for (size_t i = 0; i < entries->count; i++)
        if (strcmp(entries->items[i].name, name) == 0)
            return &entries->items[i];
    return NULL;
}

char *library_lesson_path(const console *self, const char *name)
{
    catalogue entries = catalogue_list_in(self->folder);
    const catalogue_entry *entry = find_entry(&entries, name);
    char *path = entry != NULL ? g_strdup(entry->path) : NULL;
    ARRAY_FREE(&entries);
    return path;
}

json_t *library_lesson(void *context, web_request *request, error *err)
{
    const char *name = web_text(request, "name");
    g_autofree char *path = library_lesson_path(context, name);
    if (path == NULL) {
        error_set(err, "there is no lesson \"%s\"", name);
        return NULL;
    }
    json_file file;
    json_t *written = json_file_read(&file, path, err) ? json_incref(file.root) : NULL;
    json_file_close(&file);
    return written;
}

static bool check_lesson_name(const console *self, const char *name, bool replaces, error *err)
{
    g_autofree char *path = library_lesson_path(self, name);
    if (path != NULL && !g_str_has_prefix(path, self->folder))
        return error_set(err, "a bundled lesson is called %s; choose another name", name);
    if (path != NULL && !replaces)
        return error_set(err, "there is already a lesson called %s; choose another name", name);
    return check_file_title("lesson", name, err);
}

/* A relative path, so that the lesson finds its city in any data folder that it is restored to. */
static void point_to_own_city(const console *self, json_t *written)
{
    const char *name = json_text_or(written, "city", "");
    g_autofree char *path = atlas_find_own(self->folder, name);
    if (path != NULL)
        json_object_set_new(written, "city", json_sprintf("../maps/%s.city", name));
}

json_t *library_save_lesson(console *self, json_t *command, error *err)
{
    const char *name = NULL;
    json_t *written = NULL;
    int replaces = false;
    if (!unpack_command(command, err, "{ss so s?b!}", "name", &name, "scenario", &written, "replace", &replaces) ||
        !check_lesson_name(self, name, replaces, err))
        return NULL;
    point_to_own_city(self, written);
    g_autofree char *folder = g_build_filename(self->folder, "scenarios", NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.json", folder, name);
    g_autofree char *text =
        json_dumps(written, JSON_ENCODE_ANY | JSON_INDENT(2) | JSON_REAL_PRECISION(SCENARIO_DIGITS));
    scenario *checked = scenario_parse(name, text, strlen(text), NULL, err);
    if (checked == NULL)
        return NULL;
    scenario_free(checked);
    g_mkdir_with_parents(folder, S_IRWXU);
    return output_write(path, text, strlen(text), 0666, err) ? json_pack("{ss}", "name", name) : NULL;
}
