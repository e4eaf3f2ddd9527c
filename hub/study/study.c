#include "study/study.h"

#include "base/json_schema.h"
#include "base/spelling.h"
#include "scenario/scenario.h"

#include <glib.h>
#include <string.h>

size_t counterbalanced_condition(size_t group, size_t position, size_t count)
{
    bool is_mirrored = count % 2 != 0 && group / count % 2 != 0;
    size_t place = is_mirrored ? count - 1 - position : position;
    size_t first_groups = place % 2 != 0 ? (place + 1) / 2 : count - place / 2;
    return (first_groups + group) % count;
}

static json_t *member(const study *self, const char *key)
{
    return json_object_get(self->file.root, key);
}

static bool check_participants(const study *self, error *err)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t group = 0; group < json_array_size(member(self, "participants")); group++) {
        json_t *codes = json_array_get(member(self, "participants"), group);
        for (size_t index = 0; index < json_array_size(codes); index++) {
            json_t *code = json_array_get(codes, index);
            if (!g_hash_table_add(seen, spelling_plain(json_string_value(code))))
                return json_file_refuse(&self->file, code, NULL, err,
                                        "\"%s\" is listed twice; give each participant a code of their own",
                                        json_string_value(code));
        }
    }
    return true;
}

static bool check_conditions(const study *self, error *err)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t index = 0; index < json_array_size(member(self, "conditions")); index++) {
        json_t *condition = json_array_get(member(self, "conditions"), index);
        if (!g_hash_table_add(seen, spelling_plain(json_text_or(condition, "name", ""))))
            return json_file_refuse(&self->file, condition, "name", err, "two conditions have this name; rename one");
        error cause;
        scenario *tried = scenario_load(self->scenario, json_object_get(condition, "parameters"), &cause);
        if (tried == NULL)
            return json_file_refuse(&self->file, condition, NULL, err, "%s", cause.message);
        scenario_free(tried);
    }
    return true;
}

bool path_holds_study(const char *path)
{
    json_file file;
    error ignored;
    bool is_study = json_file_read(&file, path, &ignored) && (json_object_get(file.root, "participants") != NULL ||
                                                              json_object_get(file.root, "conditions") != NULL);
    json_file_close(&file);
    return is_study;
}

bool study_read(study *self, const char *path, error *err)
{
    *self = (study){0};
    if (!json_file_read(&self->file, path, err) || !json_schema_check("study.schema.json", &self->file, err))
        return false;
    const char *name = json_string_value(member(self, "scenario"));
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(whole_path);
    self->scenario = scenario_name_is_path(name) ? g_canonicalize_filename(name, folder) : g_strdup(name);
    return check_participants(self, err) && check_conditions(self, err);
}

void study_close(study *self)
{
    json_file_close(&self->file);
    g_free(self->scenario);
    *self = (study){0};
}

size_t study_trial_count(const study *self)
{
    return json_array_size(member(self, "participants")) * json_array_size(member(self, "conditions"));
}

trial study_trial_at(const study *self, size_t index)
{
    size_t count = MAX(json_array_size(member(self, "conditions")), (size_t)1), group = index / count,
           position = index % count;
    bool is_as_listed = strcmp(json_text_or(self->file.root, "order", ""), "as-listed") == 0;
    json_t *condition = json_array_get(member(self, "conditions"),
                                       is_as_listed ? position : counterbalanced_condition(group, position, count));
    return (trial){group, position, json_array_get(member(self, "participants"), group),
                   json_text_or(condition, "name", ""), json_object_get(condition, "parameters")};
}
