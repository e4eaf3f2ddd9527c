#include "protocol/wire.h"
#include "school/state.h"

#include <stdarg.h>
#include <string.h>

enum {
    LONGEST_TEXT_BYTES = 4096
};

void school_add_command(school *self, school_command_kind kind)
{
    ARRAY_PUSH(&self->commands, kind);
}

void command_fail(command_call *call, const char *format, ...)
{
    if (call->has_failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    call->has_failed = true;
    error_set(call->err, "%s", text);
}

static const school_command_kind *find_command(const school *self, const json_t *request, error *err)
{
    const char *name = json_string_value(json_object_get(request, "do"));
    g_autoptr(GString) names = g_string_new("");
    for (size_t index = 0; index < self->commands.count; index++) {
        if (g_strcmp0(self->commands.items[index].name, name) == 0)
            return &self->commands.items[index];
        g_string_append_printf(names, " %s", self->commands.items[index].name);
    }
    error_set(err, "a command is a JSON object whose \"do\" is one of:%s", names->str);
    return NULL;
}

static bool check_keys(const school_command_kind *kind, const json_t *request, error *err)
{
    const char *known = kind->keys != NULL ? kind->keys : "";
    g_auto(GStrv) keys = g_strsplit(known, " ", 0);
    for (void *at = json_object_iter((json_t *)request); at != NULL;
         at = json_object_iter_next((json_t *)request, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "do") != 0 && !g_strv_contains((const char *const *)keys, key))
            return error_set(err, "\"%s\" takes no \"%.80s\"; its keys are: %s", kind->name, key, known);
    }
    return true;
}

bool school_knows_command(const school *self, const json_t *request, error *err)
{
    const school_command_kind *found = find_command(self, request, err);
    return found != NULL && check_keys(found, request, err);
}

bool school_command_takes(const school *self, const json_t *request, const char *key)
{
    error ignored;
    json_auto_t *trial = json_pack("{sO? sn}", "do", json_object_get(request, "do"), key);
    return school_knows_command(self, trial, &ignored);
}

/* A profile describes a person's disability, which has no place in a shared recording's events. */
static void announce_command(school *self, const json_t *request)
{
    json_t *details = json_deep_copy(request);
    json_object_del(details, "profile");
    seat *who = school_find_seat(self, (uint32_t)json_integer_value(json_object_get(request, "station")));
    stage *where = school_find_stage(self, (uint32_t)json_integer_value(json_object_get(request, "world")));
    school_announce(self, (happening){.kind = "command", .stage = where, .seat = who, .details = details});
}

json_t *school_do(school *self, const json_t *request, error *err)
{
    const school_command_kind *found = find_command(self, request, err);
    if (found == NULL || !check_keys(found, request, err))
        return NULL;
    school_command_kind kind = *found;
    command_call call = {.school = self, .request = request, .reply = json_object(), .err = err};
    kind.run(kind.context, &call);
    if (call.has_failed) {
        json_decref(call.reply);
        return NULL;
    }
    if (strcmp(kind.name, "picture") != 0)
        announce_command(self, request);
    return call.reply;
}

bool command_has(const command_call *call, const char *key)
{
    const json_t *value = json_object_get(call->request, key);
    return value != NULL && !json_is_null(value);
}

double command_number(command_call *call, const char *key, double low, double high, double fallback)
{
    const json_t *value = json_object_get(call->request, key);
    if (json_is_number(value) && json_number_value(value) >= low && json_number_value(value) <= high)
        return json_number_value(value);
    if (command_has(call, key) || isnan(fallback))
        command_fail(call, "\"%s\" must be a number from %g to %g", key, low, high);
    return isnan(fallback) ? 0 : fallback;
}

const char *command_text(command_call *call, const char *key, const char *fallback)
{
    const json_t *value = json_object_get(call->request, key);
    const char *text = json_string_value(value);
    size_t size = json_string_length(value);
    if (text != NULL && size <= LONGEST_TEXT_BYTES && wire_text_is_plain(text, size))
        return text;
    if (command_has(call, key) || fallback == NULL)
        command_fail(call, "\"%s\" must be one line of text, of at most %d bytes", key, LONGEST_TEXT_BYTES);
    return fallback;
}

bool command_flag(command_call *call, const char *key, bool fallback)
{
    const json_t *value = json_object_get(call->request, key);
    if (command_has(call, key) && !json_is_boolean(value))
        command_fail(call, "\"%s\" must be true or false", key);
    return json_is_boolean(value) ? json_is_true(value) : fallback;
}

/* 0, which is nobody's, for what is not a whole number. */
static uint32_t command_id(command_call *call, const char *key)
{
    double id = command_number(call, key, 1, UINT32_MAX, NAN);
    return id == floor(id) ? (uint32_t)id : 0;
}

stage *command_stage(command_call *call)
{
    const school *host = call->school;
    if (!command_has(call, "world") && host->stages.count == 1)
        return host->stages.items[0];
    if (!command_has(call, "world"))
        command_fail(call, "there are %zu worlds; name one with \"world\"", host->stages.count);
    stage *found = school_find_stage(host, command_id(call, "world"));
    if (found == NULL)
        command_fail(call, "\"world\" is not the id of a world; GET /api/state lists them");
    return found;
}

seat *command_any_seat(command_call *call, const char *key)
{
    seat *found = school_find_seat(call->school, command_id(call, key));
    if (found == NULL)
        command_fail(call, "\"%s\" is not the id of a station; GET /api/state lists them", key);
    return found;
}

seat *command_seat(command_call *call, const char *key)
{
    seat *found = command_any_seat(call, key);
    if (found == NULL || found->stage != NULL)
        return found;
    command_fail(call, "%s is %s; try again when it is driving", found->name,
                 found->is_connected ? "loading a city" : "not connected");
    return NULL;
}

world_conditions command_conditions(command_call *call, world_conditions conditions)
{
    conditions.hour = command_number(call, "hour", 0, HOURS_PER_DAY, conditions.hour);
    conditions.rain = command_number(call, "rain", 0, 1, conditions.rain);
    conditions.fog = command_number(call, "fog", 0, 1, conditions.fog);
    return conditions;
}
