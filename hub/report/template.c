#include "report/template.h"

#include <stdbool.h>
#include <string.h>

typedef struct scope {
    const json_t *values;
    const struct scope *outer;
} scope;

static const json_t *look_up(const scope *within, const char *key)
{
    if (strcmp(key, ".") == 0)
        return within->values;
    for (; within != NULL; within = within->outer)
        if (json_object_get(within->values, key) != NULL)
            return json_object_get(within->values, key);
    return NULL;
}

static bool is_something(const json_t *value)
{
    return json_is_true(value) || json_is_object(value) || json_array_size(value) > 0 || json_string_length(value) > 0;
}

static void fill(GString *page, const char *text, const char *end, const scope *within);

/* Returns where the section's closing tag ends. */
static const char *fill_section(GString *page, char sign, const char *key, const char *body, const scope *within)
{
    g_autofree char *closing = g_strdup_printf("{{/%s}}", key);
    const char *end = strstr(body, closing);
    if (end == NULL)
        return body;
    const json_t *value = look_up(within, key);
    if (sign == '^' && !is_something(value))
        fill(page, body, end, within);
    else if (sign == '#' && !json_is_array(value) && is_something(value))
        fill(page, body, end, &(scope){value, within});
    for (size_t i = 0; sign == '#' && i < json_array_size(value); i++)
        fill(page, body, end, &(scope){json_array_get(value, i), within});
    return end + strlen(closing);
}

static void fill_value(GString *page, const json_t *value, bool is_markup)
{
    if (!json_is_string(value))
        return;
    g_autofree char *escaped = is_markup ? NULL : g_markup_escape_text(json_string_value(value), -1);
    g_string_append(page, is_markup ? json_string_value(value) : escaped);
}

static void fill(GString *page, const char *text, const char *end, const scope *within)
{
    while (text < end) {
        const char *open = g_strstr_len(text, end - text, "{{");
        const char *close = open != NULL ? g_strstr_len(open, end - open, "}}") : NULL;
        g_string_append_len(page, text, (close != NULL ? open : end) - text);
        if (close == NULL)
            return;
        char sign = open[2];
        const char *name = open + 2 + (sign == '#' || sign == '^' || sign == '&');
        g_autofree char *key = g_strndup(name, (size_t)(close - name));
        text = close + 2;
        if (sign == '#' || sign == '^')
            text = fill_section(page, sign, key, text, within);
        else
            fill_value(page, look_up(within, key), sign == '&');
    }
}

void template_fill(GString *page, const char *template, const json_t *values)
{
    fill(page, template, template + strlen(template), &(scope){values, NULL});
}
