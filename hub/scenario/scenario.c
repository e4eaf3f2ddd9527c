#include "scenario/scenario.h"

#include "base/json_schema.h"
#include "base/spelling.h"
#include "teaching/catalogue.h"

#include <glib.h>

static bool refuse_parameter(const json_file *file, const json_t *value, const char *name, error *err)
{
    json_t *known = json_object_get(file->root, "parameters");
    json_auto_t *names = json_array();
    for (void *at = json_object_iter(known); at != NULL; at = json_object_iter_next(known, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return json_file_refuse_word(file, value, NULL, "parameter", name, names, err);
}

static bool take_parameters(const json_file *file, const json_t *given, error *err)
{
    json_t *known = json_object_get(file->root, "parameters"), *value;
    if (given != NULL && !json_is_object(given))
        return error_set(err, "the parameters for %s must be an object of names and values", file->label);
    const char *name;
    json_object_foreach ((json_t *)given, name, value) {
        g_autofree char *plain = spelling_plain(name);
        if (json_object_get(known, plain) == NULL)
            return refuse_parameter(file, known != NULL ? known : file->root, name, err);
        json_object_set_new(known, plain, json_deep_copy(value));
    }
    return true;
}

static bool is_reference(const json_t *value)
{
    const char *text = json_string_value(value);
    return text != NULL && text[0] == '$' && g_ascii_isalpha(text[1]) && strchr(text, ' ') == NULL;
}

typedef struct filling {
    const json_file *file;
    size_t room_bytes; /* a small file must not grow without bound by naming a large value many times */
    error *err;
} filling;

/* The value itself with all under it filled in, or a new one for its place. NULL on failure. */
static json_t *fill_in(filling *self, json_t *value)
{
    json_t *parameters = json_object_get(self->file->root, "parameters"), *child, *filled;
    if (is_reference(value)) {
        g_autofree char *name = spelling_plain(json_string_value(value) + 1);
        const json_t *meant = json_object_get(parameters, name);
        size_t size = json_dumpb(meant, NULL, 0, JSON_ENCODE_ANY | JSON_COMPACT);
        if (meant == NULL)
            refuse_parameter(self->file, value, json_string_value(value) + 1, self->err);
        else if (size > self->room_bytes)
            json_file_refuse(self->file, value, NULL, self->err, "the parameters add over 1 MiB, which is the most");
        bool fits = meant != NULL && size <= self->room_bytes;
        self->room_bytes -= fits ? size : 0;
        return fits ? json_deep_copy(meant) : NULL;
    }
    const char *key;
    size_t index;
    json_object_foreach (value != parameters ? value : NULL, key, child) {
        if ((filled = fill_in(self, child)) == NULL)
            return NULL;
        if (filled != child)
            json_object_set_new(value, key, filled);
    }
    json_array_foreach (value, index, child) {
        if ((filled = fill_in(self, child)) == NULL)
            return NULL;
        if (filled != child)
            json_array_set_new(value, index, filled);
    }
    return value;
}

long scenario_find_named(const scenario *self, const char *list, const char *name)
{
    const json_t *items = json_object_get(self->file.root, list);
    for (size_t index = 0; name != NULL && index < json_array_size(items); index++)
        if (g_strcmp0(json_text_or(json_array_get(items, index), "name", NULL), name) == 0)
            return (long)index;
    return -1;
}

/* From the plain spelling of each name among the "actors" or "events" to its index. NULL if two are the same. */
static json_t *index_names(const scenario *self, const char *list, error *err)
{
    json_auto_t *indices = json_object();
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(self->file.root, list), index, item) {
        if (json_object_get(item, "name") == NULL)
            continue;
        g_autofree char *plain = spelling_plain(json_text_or(item, "name", ""));
        if (json_object_get(indices, plain) != NULL) {
            json_file_refuse(&self->file, item, "name", err, "%s[%.0f] has this name too", list,
                             json_number_or(indices, plain, 0));
            return NULL;
        }
        json_object_set_new(indices, plain, json_integer((json_int_t)index));
    }
    return json_incref(indices);
}

typedef struct roll {
    const char *what;
    const json_t *items, *indices;
} roll;

/* The reference is given the spelling of the name that it means. `index` is -1 where there is no reference. */
static bool settle_reference(const scenario *self, json_t *holder, const char *key, roll known, long *index, error *err)
{
    const char *name = json_text_or(holder, key, NULL);
    *index = -1;
    if (name == NULL)
        return true;
    g_autofree char *plain = spelling_plain(name);
    *index = (long)json_number_or(known.indices, plain, -1);
    if (*index >= 0)
        return json_object_set_new(
                   holder, key, json_copy(json_object_get(json_array_get(known.items, (size_t)*index), "name"))) == 0;
    json_auto_t *names = json_array();
    for (size_t item = 0; item < json_array_size(known.items); item++)
        json_array_append(names, json_object_get(json_array_get(known.items, item), "name"));
    return json_file_refuse_word(&self->file, holder, key, known.what, name, names, err);
}

/* The schema does not know the commands' names. */
static void settle_command(json_t *command)
{
    g_autofree char *plain = spelling_plain(json_text_or(command, "do", ""));
    json_string_set(json_object_get(command, "do"), plain);
}

static bool settle_event(scenario *self, size_t number, roll events, roll actors, error *err)
{
    const json_t *event = json_array_get(events.items, number);
    json_t *when = json_object_get(event, "when"), *action;
    if (json_object_get(when, "instructor") != NULL && json_object_get(event, "name") == NULL)
        return json_file_refuse(&self->file, event, NULL, err, "it needs a \"name\", for the instructor to ask by");
    size_t index;
    json_array_foreach (json_object_get(event, "do"), index, action) {
        settle_command(json_object_get(action, "command"));
        if (!settle_reference(self, action, "actor", actors, &(long){0}, err))
            return false;
    }
    return settle_reference(self, when, "after", events, &self->earlier_events[number], err);
}

static bool settle_names(scenario *self, error *err)
{
    json_auto_t *actor_indices = index_names(self, "actors", err);
    json_auto_t *event_indices = actor_indices != NULL ? index_names(self, "events", err) : NULL;
    roll actors = {"actor", json_object_get(self->file.root, "actors"), actor_indices};
    roll events = {"event", json_object_get(self->file.root, "events"), event_indices};
    self->earlier_events = g_new(long, json_array_size(events.items));
    bool is_well = event_indices != NULL;
    for (size_t number = 0; is_well && number < json_array_size(events.items); number++)
        is_well = settle_event(self, number, events, actors, err);
    return is_well;
}

bool scenario_name_is_path(const char *name)
{
    return strpbrk(name, "/.") != NULL;
}

/* A bundled city's name has no ending, and a file's has. */
static char *find_city(const char *name, const char *scenario_path)
{
    g_autofree char *folder = g_path_get_dirname(scenario_path);
    if (!scenario_name_is_path(name))
        return spelling_plain(name);
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

static void read_settings(scenario *self)
{
    static const char *const examinings[] = {"tell", "quiet", "off", NULL};
    const json_t *root = self->file.root;
    g_autofree char *file_name = g_filename_display_basename(self->file.label);
    g_autofree char *lower = g_ascii_strdown(file_name, -1);
    self->name = g_strndup(file_name, strlen(file_name) - (g_str_has_suffix(lower, ".json") ? strlen(".json") : 0));
    self->city = find_city(json_text_or(root, "city", "harbour"), self->file.label);
    self->title = json_text_or(root, "title", "");
    self->summary = json_text_or(root, "summary", "");
    self->conditions = (world_conditions){.hour = json_number_or(root, "hour", DEFAULT_CONDITIONS.hour),
                                          .rain = json_number_or(root, "rain", 0),
                                          .fog = json_number_or(root, "fog", 0)};
    self->traffic = (size_t)json_number_or(root, "traffic", 0);
    self->seed = (uint64_t)json_number_or(root, "seed", 0);
    self->examining = (scenario_examining)json_choice_or(root, "examiner", examinings, EXAMINING_TELL);
}

static scenario *finish_loading(scenario *self, bool is_read, const json_t *parameters, error *err)
{
    const json_file *file = &self->file;
    if (!is_read || !json_file_check_version(file, SCENARIO_VERSION, err) || !take_parameters(file, parameters, err) ||
        fill_in(&(filling){file, JSON_FILE_MOST_BYTES, err}, file->root) == NULL ||
        !json_schema_check("scenario.schema.json", file, err) || !settle_names(self, err)) {
        scenario_free(self);
        return NULL;
    }
    read_settings(self);
    return self;
}

static const char *find_file(const char *name, error *err)
{
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR) || scenario_name_is_path(name))
        return name;
    catalogue known = catalogue_list();
    spelling search = {.written = name};
    const char *path = NULL;
    for (size_t index = 0; index < known.count; index++) {
        spelling_offer(&search, known.items[index].name);
        if (path == NULL ? spelling_is_same(known.items[index].name, name) : strcmp(known.items[index].name, name) == 0)
            path = known.items[index].path;
    }
    ARRAY_FREE(&known);
    if (path == NULL && spelling_suggestion(&search) != NULL)
        error_set(err, "there is no scenario \"%s\"; did you mean \"%s\"?", name, search.nearest);
    else if (path == NULL)
        error_set(err, "there is no scenario \"%s\"; causeway-hub lessons lists them", name);
    return path;
}

scenario *scenario_load(const char *name_or_path, const json_t *parameters, error *err)
{
    scenario *self = g_new0(scenario, 1);
    const char *path = find_file(name_or_path, err);
    return finish_loading(self, path != NULL && json_file_read(&self->file, path, err), parameters, err);
}

scenario *scenario_parse(const char *label, const char *bytes, size_t size, const json_t *parameters, error *err)
{
    scenario *self = g_new0(scenario, 1);
    return finish_loading(self, json_file_parse(&self->file, label, bytes, size, err), parameters, err);
}

void scenario_free(scenario *self)
{
    if (self == NULL)
        return;
    json_file_close(&self->file);
    g_free(self->name);
    g_free(self->city);
    g_free(self->earlier_events);
    g_free(self);
}
