#include "report/wording.h"

#include "base/array.h"
#include "base/paths.h"
#include "base/table.h"

#include <glib.h>
#include <string.h>

#define METRES_PER_MILE 1609.344
#define NO_FIGURE "–"

typedef struct unit_form {
    const char *name;
    double scale, mph_scale;
    int decimals;
    const char *suffix, *mph_suffix;
} unit_form;

/* The spaces do not break. */
static const unit_form forms[] = {
    {"count", 1, 1, 0, "", ""},
    {"distance", 1e-3, 1 / METRES_PER_MILE, 2, "\u00a0km", "\u00a0mi"},
    {"speed", KMH_PER_M_S, MPH_PER_M_S, 0, "\u00a0km/h", "\u00a0mph"},
    {"m", 1, 1, 2, "\u00a0m", "\u00a0m"},
    {"s", 1, 1, 2, "\u00a0s", "\u00a0s"},
    {"m/s2", 1, 1, 1, "\u00a0m/s²", "\u00a0m/s²"},
    {"share", 100, 100, 0, "%", "%"},
    {"rate", 1, 1, 1, "\u00a0a\u00a0minute", "\u00a0a\u00a0minute"},
};

static json_t *load_rows(const char *asset, const char *const *columns, error *err)
{
    g_autofree char *path = path_of_asset(asset);
    table *rows = table_read(path, columns, err);
    if (rows == NULL)
        return NULL;
    json_t *list = json_array();
    for (size_t row = 0; row < table_row_count(rows); row++) {
        json_t *entry = json_object();
        for (const char *const *name = columns; *name != NULL; name++)
            json_object_set_new(entry, *name, json_string(table_text(rows, row, table_column(rows, *name))));
        json_array_append_new(list, entry);
    }
    table_free(rows);
    return list;
}

json_t *wording_load(error *err)
{
    json_auto_t *measures =
        load_rows("report/measures.csv", (const char *const[]){"key", "group", "title", "unit", "meaning", NULL}, err);
    json_auto_t *hazards =
        measures != NULL ? load_rows("report/hazards.csv", (const char *const[]){"key", "title", NULL}, err) : NULL;
    return hazards != NULL ? json_pack("{sOsO}", "measures", measures, "hazards", hazards) : NULL;
}

json_t *wording_clock(double seconds)
{
    if (isnan(seconds))
        return json_string("");
    long whole = lround(seconds);
    if (whole >= 3600)
        return json_sprintf("%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
    return json_sprintf("%ld:%02ld", whole / 60, whole % 60);
}

static const unit_form *form_of(const char *unit)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(forms[i].name, unit) == 0)
            return &forms[i];
    return &forms[0];
}

/* In the last digit that is shown. */
static double steps_of(double value, const unit_form *form, bool uses_mph)
{
    return round(value * (uses_mph ? form->mph_scale : form->scale) * pow(10, form->decimals));
}

static json_t *written(double steps, const char *plus, const unit_form *form, bool uses_mph)
{
    return json_sprintf("%s%.*f%s", steps < 0 ? "−" : plus, form->decimals, fabs(steps) / pow(10, form->decimals),
                        uses_mph ? form->mph_suffix : form->suffix);
}

json_t *wording_amount(double value, const char *unit, bool uses_mph)
{
    if (isnan(value))
        return json_string(NO_FIGURE);
    if (strcmp(unit, "time") == 0)
        return wording_clock(value);
    return written(steps_of(value, form_of(unit), uses_mph), "", form_of(unit), uses_mph);
}

json_t *wording_change(double from, double to, const char *unit, bool uses_mph)
{
    const unit_form *form = form_of(unit);
    double steps = steps_of(to, form, uses_mph) - steps_of(from, form, uses_mph);
    if (isnan(steps) || steps == 0)
        return json_string(steps == 0 ? "none" : NO_FIGURE);
    if (strcmp(unit, "time") != 0)
        return written(steps, "+", form, uses_mph);
    json_auto_t *clock = wording_clock(fabs(steps));
    return json_sprintf("%s%s", steps < 0 ? "−" : "+", json_string_value(clock));
}
