#include "server/foresight.h"

#include "scenario/scenario.h"
#include "study/study.h"

#include <glib.h>

enum {
    MOST_COMMANDS = 1024 /* lessons may load each other in a ring, with ever new parameters */
};

/* `commands` is a list of those still to look at and those done. */
static void foresee(json_t *commands, const json_t *request)
{
    for (size_t index = 0; index < json_array_size(commands); index++)
        if (json_equal(json_array_get(commands, index), request))
            return;
    if (json_is_object(request) && json_array_size(commands) < MOST_COMMANDS)
        json_array_append_new(commands, json_deep_copy(request));
}

static void foresee_trials(json_t *commands, const char *path)
{
    study plan;
    error ignored;
    size_t count = study_read(&plan, path, &ignored) ? study_trial_count(&plan) : 0;
    for (size_t index = 0; index < count; index++) {
        json_auto_t *load =
            json_pack("{ss sO*}", "lesson", plan.scenario, "parameters", study_trial_at(&plan, index).parameters);
        foresee(commands, load);
    }
    study_close(&plan);
}

static void foresee_lesson(json_t *commands, const library *cities, const json_t *request)
{
    error ignored;
    scenario *script =
        scenario_load(json_text_or(request, "lesson", ""), json_object_get(request, "parameters"), &ignored);
    if (script == NULL)
        return;
    /* A lesson that names no city keeps the one that is loaded, unless that is the pad. */
    bool has_city = json_object_get(script->file.root, "city") != NULL || library_find(cities, "pad") != NULL;
    json_auto_t *load = json_pack("{ss}", "city", script->city);
    if (has_city && json_object_get(request, "city") == NULL)
        foresee(commands, load);

    const json_t *events = json_object_get(script->file.root, "events");
    for (size_t event = 0; event < json_array_size(events); event++) {
        const json_t *actions = json_object_get(json_array_get(events, event), "do");
        for (size_t action = 0; action < json_array_size(actions); action++)
            foresee(commands, json_object_get(json_array_get(actions, action), "command"));
    }
    scenario_free(script);
}

bool shelve_cities_for(library *cities, const json_t *request, error *err)
{
    json_auto_t *commands = json_array();
    foresee(commands, request);
    for (size_t index = 0; index < json_array_size(commands); index++) {
        const json_t *command = json_array_get(commands, index);
        const char *city_name = json_text_or(command, "city", NULL);
        if (city_name != NULL && library_shelve(cities, city_name, err) == NULL)
            return false;
        if (json_is_string(json_object_get(command, "lesson")))
            foresee_lesson(commands, cities, command);
        if (g_strcmp0(json_text_or(command, "do", NULL), "study_open") == 0)
            foresee_trials(commands, json_text_or(command, "file", ""));
    }
    return true;
}
