#include "base/json_schema.h"

#include "base/paths.h"
#include "base/spelling.h"

#include <glib.h>
#include <math.h>

enum {
    MOST_LISTED_WORDS = 24
};

typedef struct checking {
    const json_file *file;
    const json_t *definitions;
    error *err;
} checking;

/* A value, and what to blame for it. */
typedef struct subject {
    json_t *value;
    const json_t *holder;
    const char *key;
} subject;

#define REFUSE(self, it, ...) json_file_refuse((self)->file, (it).holder, (it).key, (self)->err, __VA_ARGS__)

static bool check(const checking *self, const json_t *rule, subject it);

bool json_file_refuse_word(const json_file *file, const json_t *value, const char *key, const char *what,
                           const char *written, const json_t *words, error *err)
{
    spelling search = {.written = written};
    g_autoptr(GString) all = g_string_new("");
    for (size_t index = 0; index < json_array_size(words); index++) {
        spelling_offer(&search, json_string_value(json_array_get(words, index)));
        if (json_array_size(words) <= MOST_LISTED_WORDS)
            g_string_append_printf(all, "%s %s", index > 0 ? "," : "; use one of",
                                   json_string_value(json_array_get(words, index)));
    }
    if (spelling_suggestion(&search) != NULL)
        g_string_printf(all, "; did you mean \"%s\"?", search.nearest);
    g_autofree char *brief = g_utf8_substring(written, 0, MIN(g_utf8_strlen(written, -1), 100));
    return json_file_refuse(file, value, key, err, "there is no %s \"%s\"%s", what, brief, all->str);
}

static const json_t *resolve(const checking *self, const json_t *rule)
{
    const char *reference = json_text_or(rule, "$ref", NULL);
    return reference != NULL ? json_object_get(self->definitions, reference + strlen("#/$defs/")) : rule;
}

/* What the rule's own spelling is of a value that can mean only one thing: "child" for "Child", 9 for "9", and "17" for
 * 17. It is the value itself where there is none, and always a new reference. */
static json_t *as_meant(const json_t *rule, json_t *value)
{
    const char *type = json_text_or(rule, "type", ""), *text = json_string_value(value);
    if (json_is_integer(value) && strcmp(type, "string") == 0)
        return json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (text == NULL || rule == NULL || strcmp(type, "string") == 0)
        return json_incref(value);
    const json_t *words = json_object_get(rule, "enum");
    for (size_t index = 0; index < json_array_size(words); index++)
        if (spelling_is_same(text, json_string_value(json_array_get(words, index))))
            return json_copy(json_array_get(words, index));
    g_autofree char *lower = g_ascii_strdown(text, -1);
    json_auto_t *unquoted = words == NULL ? json_loads(lower, JSON_DECODE_ANY, NULL) : NULL;
    return json_incref(json_is_number(unquoted) || json_is_boolean(unquoted) ? unquoted : value);
}

static bool check_type(const checking *self, const char *type, subject it)
{
    const struct {
        const char *type, *wanted;
        bool holds;
    } types[] = {
        {"object", "an object, in { }", json_is_object(it.value)},
        {"array", "a list, in [ ]", json_is_array(it.value)},
        {"string", "text, in quotes", json_is_string(it.value)},
        {"number", "a number, with no quotes", json_is_number(it.value)},
        {"integer", "a whole number, with no quotes",
         json_is_number(it.value) && json_number_value(it.value) == floor(json_number_value(it.value))},
        {"boolean", "true or false, with no quotes", json_is_boolean(it.value)},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(types); index++)
        if (g_strcmp0(type, types[index].type) == 0 && !types[index].holds)
            return REFUSE(self, it, "it must be %s", types[index].wanted);
    return true;
}

static bool check_range(const checking *self, double amount, double least, double most, const char *unit, subject it)
{
    return (amount >= least && amount <= most) ||
           REFUSE(self, it, "it must be from %g to %g%s, and is %g", least, most, unit, amount);
}

static bool check_word(const checking *self, const json_t *words, subject it)
{
    for (size_t index = 0; index < json_array_size(words); index++)
        if (json_equal(json_array_get(words, index), it.value))
            return true;
    return check_type(self, "string", it) && json_file_refuse_word(self->file, it.holder, it.key, "choice",
                                                                   json_string_value(it.value), words, self->err);
}

static bool check_text(const checking *self, const json_t *rule, subject it)
{
    const char *text = json_string_value(it.value), *pattern = json_text_or(rule, "pattern", NULL);
    if (pattern != NULL && !g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY, 0))
        return REFUSE(self, it, "it must be %s", json_text_or(rule, "description", pattern));
    return check_range(self, (double)g_utf8_strlen(text, -1), json_number_or(rule, "minLength", 0),
                       json_number_or(rule, "maxLength", INFINITY), " characters long", it);
}

static bool check_list(const checking *self, const json_t *rule, subject it)
{
    if (!check_range(self, (double)json_array_size(it.value), json_number_or(rule, "minItems", 0),
                     json_number_or(rule, "maxItems", INFINITY), " items long", it))
        return false;
    const json_t *item_rule = resolve(self, json_object_get(rule, "items"));
    for (size_t index = 0; index < json_array_size(it.value); index++) {
        json_t *item = as_meant(item_rule, json_array_get(it.value, index));
        json_array_set_new(it.value, index, item);
        subject blamed = json_is_boolean(item) || json_is_null(item) ? it : (subject){.holder = item};
        if (!check(self, item_rule, (subject){item, blamed.holder, blamed.key}))
            return false;
    }
    return true;
}

static bool check_present(const checking *self, const json_t *keys, subject it)
{
    for (size_t index = 0; index < json_array_size(keys); index++) {
        const char *key = json_string_value(json_array_get(keys, index));
        if (json_object_get(it.value, key) == NULL)
            return REFUSE(self, it, "it needs \"%s\"", key);
    }
    return true;
}

static bool refuse_key(const checking *self, json_t *known, const json_t *object, const char *key)
{
    json_auto_t *keys = json_array();
    for (void *at = json_object_iter(known); at != NULL; at = json_object_iter_next(known, at))
        json_array_append_new(keys, json_string(json_object_iter_key(at)));
    return json_file_refuse_word(self->file, object, key, "field", key, keys, self->err);
}

static bool check_object(const checking *self, const json_t *rule, subject it)
{
    json_t *known = json_object_get(rule, "properties"), *member;
    const char *key;
    json_object_foreach (it.value, key, member) {
        if (json_object_get(known, key) == NULL && json_is_false(json_object_get(rule, "additionalProperties")))
            return refuse_key(self, known, it.value, key);
        const json_t *member_rule = resolve(self, json_object_get(known, key));
        member = as_meant(member_rule, member);
        json_object_set_new(it.value, key, member);
        if (!check(self, member_rule, (subject){member, it.value, key}))
            return false;
    }
    json_object_foreach (it.value, key, member) {
        if (!check_present(self, json_object_get(json_object_get(rule, "dependentRequired"), key), it))
            return false;
    }
    return check_present(self, json_object_get(rule, "required"), it);
}

static bool check_variant(const checking *self, const json_t *variants, subject it)
{
    if (!check_type(self, "object", it))
        return false;
    json_t *verb = json_object_get(it.value, "do"), *variant;
    json_auto_t *verbs = json_array();
    size_t index;
    json_array_foreach (variants, index, variant) {
        json_t *own = json_object_get(json_object_get(json_object_get(variant, "properties"), "do"), "const");
        if (json_is_string(verb) && spelling_is_same(json_string_value(verb), json_string_value(own))) {
            json_string_set(verb, json_string_value(own));
            return check(self, variant, it);
        }
        json_array_append(verbs, own);
    }
    return verb != NULL ? check_word(self, verbs, (subject){verb, it.value, "do"})
                        : REFUSE(self, it, "it needs \"do\"");
}

static bool check(const checking *self, const json_t *rule, subject it)
{
    if (rule == NULL)
        return true;
    const json_t *constant = json_object_get(rule, "const");
    if (json_object_get(rule, "oneOf") != NULL)
        return check_variant(self, json_object_get(rule, "oneOf"), it);
    if (json_object_get(rule, "enum") != NULL)
        return check_word(self, json_object_get(rule, "enum"), it);
    if (constant != NULL)
        return json_equal(constant, it.value) || REFUSE(self, it, "it must be true, or be left out");
    if (!check_type(self, json_text_or(rule, "type", NULL), it))
        return false;
    if (json_is_object(it.value))
        return check_object(self, rule, it);
    if (json_is_array(it.value))
        return check_list(self, rule, it);
    if (json_is_string(it.value))
        return check_text(self, rule, it);
    return check_range(self, json_number_value(it.value), json_number_or(rule, "minimum", -INFINITY),
                       json_number_or(rule, "maximum", INFINITY), "", it);
}

bool json_file_check_version(const json_file *file, int newest, error *err)
{
    double version = json_number_or(file->root, "version", 0);
    return version <= newest ||
           json_file_refuse(file, file->root, "version", err,
                            "this is version %g, from a newer Causeway; this one reads up to %d, so update it", version,
                            newest);
}

bool json_schema_check(const char *schema_name, const json_file *file, error *err)
{
    g_autofree char *name = g_build_filename("schemas", schema_name, NULL), *path = path_of_asset(name);
    json_error_t fault;
    json_auto_t *schema = json_load_file(path, 0, &fault);
    if (schema == NULL)
        return error_set(err, "cannot read %s (%s); install Causeway again", path, fault.text);
    const json_t *versions = json_object_get(json_object_get(schema, "properties"), "version");
    return json_file_check_version(file, (int)json_number_or(versions, "maximum", 0), err) &&
           check(&(checking){file, json_object_get(schema, "$defs"), err}, schema,
                 (subject){file->root, file->root, NULL});
}
