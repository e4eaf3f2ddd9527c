#include "report/measure_tables.h"

#include "report/measures.h"
#include "report/wording.h"

#include <glib.h>
#include <string.h>

/* A measure whose key has this in front is the same thing as the driver was shown it. */
#define SHOWN_PREFIX "shown_"

/* To the group that the measure belongs to, which is begun if it is new. */
static void add_row(json_t *groups, const json_t *measure, bool has_shown, json_t *row)
{
    json_t *last = json_array_get(groups, json_array_size(groups) - 1);
    if (strcmp(text_in(last, "group"), text_in(measure, "group")) != 0) {
        last = json_pack("{sssbs[]}", "group", text_in(measure, "group"), "has_shown", has_shown, "rows");
        json_array_append_new(groups, last);
    }
    json_object_update_new(row,
                           json_pack("{ssss}", "key", text_in(measure, "key"), "title", text_in(measure, "title")));
    json_array_append_new(json_object_get(last, "rows"), row);
}

json_t *measure_table_of(const json_t *summary, const json_t *wording, bool uses_mph)
{
    json_t *groups = json_array();
    const json_t *measures = json_object_get(wording, "measures");
    for (size_t i = 0; i < json_array_size(measures); i++) {
        const json_t *measure = json_array_get(measures, i);
        const char *key = text_in(measure, "key"), *unit = text_in(measure, "unit");
        g_autofree char *shown_key = g_strconcat(SHOWN_PREFIX, key, NULL);
        double was = measure_in(summary, key), shown = measure_in(summary, shown_key);
        if (!g_str_has_prefix(key, SHOWN_PREFIX) && !(isnan(was) && isnan(shown)))
            add_row(groups, measure, json_object_get(summary, shown_key) != NULL,
                    json_pack("{soso}", "value", wording_amount(was, unit, uses_mph), "shown",
                              wording_amount(shown, unit, uses_mph)));
    }
    return groups;
}

static json_t *tabulate(const json_t *columns, bool has_change, const json_t *wording, bool uses_mph)
{
    json_t *groups = json_array();
    const json_t *measures = json_object_get(wording, "measures");
    for (size_t i = 0; i < json_array_size(measures); i++) {
        const json_t *measure = json_array_get(measures, i);
        const char *key = text_in(measure, "key"), *unit = text_in(measure, "unit");
        json_auto_t *cells = json_array();
        bool has_figure = false;
        for (size_t column = 0; column < json_array_size(columns); column++) {
            double value = measure_in(json_array_get(columns, column), key);
            has_figure |= !isnan(value);
            json_array_append_new(cells, wording_amount(value, unit, uses_mph));
        }
        if (has_change)
            json_array_append_new(cells, wording_change(measure_in(json_array_get(columns, 0), key),
                                                        measure_in(json_array_get(columns, 1), key), unit, uses_mph));
        if (has_figure)
            add_row(groups, measure, false, json_pack("{sO}", "cells", cells));
    }
    return groups;
}

json_t *measure_table_across(const json_t *columns, const json_t *wording, bool uses_mph)
{
    return tabulate(columns, false, wording, uses_mph);
}

json_t *measure_table_comparing(json_t *first, json_t *second, const json_t *wording, bool uses_mph)
{
    json_auto_t *columns = json_pack("[OO]", first, second);
    return tabulate(columns, true, wording, uses_mph);
}
