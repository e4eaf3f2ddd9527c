#include "report/debrief.h"

#include "base/paths.h"
#include "examiner/fault.h"
#include "report/figures.h"
#include "report/grades.h"
#include "report/measure_tables.h"
#include "report/measures.h"
#include "report/template.h"
#include "report/wording.h"

#include <errno.h>
#include <string.h>

#define CLOSE_CALL_S 5.0

enum {
    MOST_CLOSE_CALLS = 8,
    ATTEMPTS_IN_TABLE = 5
};

static json_t *amount_of(const json_t *measures, const char *key, const char *unit, bool uses_mph)
{
    return wording_amount(measure_in(measures, key), unit, uses_mph);
}

static json_t *clock_of(const json_t *item)
{
    return wording_clock(measure_in(item, "driven_s"));
}

/* People count from 1. */
static json_t *attempt_of(const json_t *item)
{
    return json_sprintf("%.0f", measure_in(item, "attempt") + 1);
}

/* "/maps/old-town.osm.pbf" reads as "Old town". */
static json_t *title_of_file(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    g_autofree char *title = g_strdelimit(g_strndup(name, strcspn(name, ".")), "-_", ' ');
    title[0] = g_ascii_toupper(title[0]);
    return json_string(title);
}

static json_t *date_of(const char *iso_text)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(iso_text, NULL);
    g_autofree char *text = time != NULL ? g_date_time_format(time, "%-d %B %Y, %H:%M") : NULL;
    return json_string(text != NULL ? text : "");
}

static json_t *list_faults(const json_t *faults)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(faults); i++) {
        const json_t *one = json_array_get(faults, i);
        GString *marker = figure_begin("badge", (xy){26, 26}, "");
        figure_marker(marker, (xy){13, 13}, i + 1, one);
        json_t *row = json_deep_copy(one);
        json_object_update_new(row,
                               json_pack("{sososososs}", "attempt", attempt_of(one), "marker", figure_finish(marker),
                                         "number", json_sprintf("%zu", i + 1), "time", clock_of(one), "gravity",
                                         fault_severity_title(fault_from_details(one).severity)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *list_notes(const json_t *notes)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(notes); i++)
        json_array_append_new(rows, json_pack("{ssso}", "text", text_in(json_array_get(notes, i), "text"), "time",
                                              clock_of(json_array_get(notes, i))));
    return rows;
}

static json_t *reaction_of(const json_t *hazard, const char *key, const char *needless_key, const char *needless)
{
    if (json_is_true(json_object_get(hazard, needless_key)))
        return json_string(needless);
    bool is_missing = isnan(measure_in(hazard, key)) && !json_flag_or(hazard, "cut_short", false);
    return is_missing ? json_string("no response") : amount_of(hazard, key, "s", false);
}

static json_t *title_of_hazard(const char *key, const json_t *wording)
{
    const json_t *known = json_object_get(wording, "hazards");
    for (size_t i = 0; i < json_array_size(known); i++)
        if (strcmp(text_in(json_array_get(known, i), "key"), key) == 0)
            return json_string(text_in(json_array_get(known, i), "title"));
    return title_of_file(key);
}

static json_t *list_hazards(const account *drive, const json_t *hazards, const json_t *wording, bool uses_mph)
{
    json_t *cards = json_array();
    for (size_t i = 0; i < json_array_size(hazards); i++) {
        const json_t *one = json_array_get(hazards, i);
        json_t *card = json_deep_copy(one);
        if (strcmp(text_in(one, "side"), "ahead") == 0)
            json_object_set_new(card, "side", json_string(""));
        json_object_update_new(
            card, json_pack("{sososososososososb}", "attempt", attempt_of(one), "title",
                            title_of_hazard(text_in(one, "hazard"), wording), "time", clock_of(one), "speed",
                            amount_of(one, "speed", "speed", uses_mph), "release",
                            reaction_of(one, "throttle_release_s", "was_off_throttle", "already off"), "braking",
                            reaction_of(one, "brake_reaction_s", "was_braking", "already on"), "steering",
                            isnan(measure_in(one, "steer_reaction_s")) ? json_string("no")
                                                                       : amount_of(one, "steer_reaction_s", "s", false),
                            "plot", figure_response(drive, one), "was_shown", !isnan(measure_in(one, "shown_t"))));
        json_array_append_new(cards, card);
    }
    return cards;
}

static double least_ttc_s(const json_t *met)
{
    return fmin(measure_in(met, "min_ttc_s"), measure_in(met, "shown_min_ttc_s"));
}

static int compare_nearness(const void *first, const void *second)
{
    double a = least_ttc_s(*(const json_t *const *)first), b = least_ttc_s(*(const json_t *const *)second);
    return (a > b) - (a < b);
}

static json_t *list_close_calls(const json_t *all)
{
    g_autoptr(GPtrArray) nearest = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(all); i++)
        if (least_ttc_s(json_array_get(all, i)) < CLOSE_CALL_S)
            g_ptr_array_add(nearest, json_array_get(all, i));
    g_ptr_array_sort(nearest, compare_nearness);
    json_t *rows = json_array();
    for (size_t i = 0; i < MIN(nearest->len, (size_t)MOST_CLOSE_CALLS); i++) {
        const json_t *met = nearest->pdata[i];
        json_array_append_new(rows, json_pack("{sosOsosssoso}", "attempt", attempt_of(met), "rewound",
                                              json_object_get(met, "rewound"), "time", clock_of(met), "street",
                                              text_in(met, "street"), "was", amount_of(met, "min_ttc_s", "s", false),
                                              "shown", amount_of(met, "shown_min_ttc_s", "s", false)));
    }
    return rows;
}

/* For a drive that was rewound: tables of a few attempts each, with a column for each attempt. */
static json_t *list_attempt_tables(const json_t *parts, const json_t *wording, bool uses_mph)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (text_in(json_array_get(parts, i), "segment")[0] == '\0')
            g_ptr_array_add(attempts, json_array_get(parts, i));
    json_t *tables = json_array();
    for (size_t first = 0; first < attempts->len && attempts->len > 1; first += ATTEMPTS_IN_TABLE) {
        json_auto_t *columns = json_array();
        json_t *headings = json_array();
        for (size_t i = first; i < MIN(attempts->len, first + ATTEMPTS_IN_TABLE); i++) {
            json_array_append(columns, attempts->pdata[i]);
            json_array_append_new(headings, attempt_of(attempts->pdata[i]));
        }
        json_array_append_new(tables, json_pack("{soso}", "headings", headings, "compared",
                                                measure_table_across(columns, wording, uses_mph)));
    }
    return tables;
}

static json_t *list_parts(const json_t *parts, bool uses_mph)
{
    bool has_segments = false;
    for (size_t i = 0; i < json_array_size(parts); i++)
        has_segments |= text_in(json_array_get(parts, i), "segment")[0] != '\0';
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(parts) && has_segments; i++) {
        const json_t *part = json_array_get(parts, i);
        json_array_append_new(rows, json_pack("{sosssosososososo}", "attempt", attempt_of(part), "segment",
                                              text_in(part, "segment"), "from", clock_of(part), "lasted",
                                              amount_of(part, "duration_s", "time", uses_mph), "mean",
                                              amount_of(part, "mean_speed", "speed", uses_mph), "sdlp",
                                              amount_of(part, "sdlp_m", "m", uses_mph), "gap",
                                              amount_of(part, "shown_min_time_gap_s", "s", uses_mph), "marked",
                                              amount_of(part, "faults", "count", uses_mph)));
    }
    return rows;
}

static void put(json_t *debrief, const char *key, json_t *value)
{
    json_object_set_new(debrief, key, value);
}

static void put_list(json_t *debrief, const char *key, json_t *list)
{
    g_autofree char *flag = g_strconcat("has_", key, NULL);
    put(debrief, flag, json_boolean(json_array_size(list) > 0));
    put(debrief, key, list);
}

json_t *debrief_of(const account *drive, const json_t *summary, const json_t *wording)
{
    bool uses_mph = drive->town != NULL && drive->town->uses_mph;
    const json_t *faults = json_object_get(summary, "fault_list");
    json_t *debrief = json_pack("{sssosososbsbss}", "name", drive->name, "lesson",
                                drive->title[0] != '\0' ? json_string(drive->title) : title_of_file(drive->lesson),
                                "city", title_of_file(drive->city_name), "date", date_of(drive->began), "is_examined",
                                drive->town != NULL, "uses_mph", uses_mph, "speed_unit", uses_mph ? "mph" : "km/h");
    put(debrief, "duration", amount_of(summary, "duration_s", "time", uses_mph));
    put(debrief, "distance", amount_of(summary, "distance_m", "distance", uses_mph));
    put(debrief, "mean_speed", amount_of(summary, "mean_speed", "speed", uses_mph));
    if (measure_in(summary, "rewound_s") > 0)
        put(debrief, "rewound_time", amount_of(summary, "rewound_s", "time", uses_mph));
    put(debrief, "headline", grades_headline(summary));
    put(debrief, "grades", grades_of(summary));
    put(debrief, "route", figure_route(drive, faults));
    put(debrief, "speed_plot", figure_speed(drive, faults));
    put(debrief, "lane_plot", figure_lane(drive, faults));
    put(debrief, "gap_plot", figure_gap(drive, faults));
    put(debrief, "groups", measure_table_of(summary, wording, uses_mph));
    put_list(debrief, "practice", grades_advice(summary));
    put_list(debrief, "faults", list_faults(faults));
    put_list(debrief, "dismissed", list_faults(json_object_get(summary, "dismissed_list")));
    put_list(debrief, "notes", list_notes(json_object_get(summary, "notes")));
    put_list(debrief, "hazards", list_hazards(drive, json_object_get(summary, "hazards"), wording, uses_mph));
    put_list(debrief, "close_calls", list_close_calls(json_object_get(summary, "encounters")));
    put(debrief, "is_hands_off", json_boolean(drive->is_hands_off));
    put_list(debrief, "attempts", list_attempt_tables(json_object_get(summary, "parts"), wording, uses_mph));
    put_list(debrief, "parts", list_parts(json_object_get(summary, "parts"), uses_mph));
    return debrief;
}

json_t *debrief_comparison(json_t *const summaries[2], json_t *const debriefs[2], const json_t *wording)
{
    bool uses_mph = json_is_true(json_object_get(debriefs[0], "uses_mph"));
    return json_pack("{s[OO]so}", "pair", debriefs[0], debriefs[1], "compared",
                     measure_table_comparing(summaries[0], summaries[1], wording, uses_mph));
}

static json_t *list_rules(const json_t *debriefs)
{
    bool is_examined = false;
    for (size_t i = 0; i < json_array_size(debriefs); i++)
        is_examined |= json_is_true(json_object_get(json_array_get(debriefs, i), "is_examined"));
    json_t *rules = json_array();
    for (fault_kind kind = 0; kind < FAULT_OTHER && is_examined; kind++)
        json_array_append_new(rules, json_pack("{ssss}", "title", fault_title(kind), "rule", fault_rule(kind)));
    return rules;
}

static void note_keys(GHashTable *used, const json_t *groups)
{
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *rows = json_object_get(json_array_get(groups, i), "rows");
        for (size_t row = 0; row < json_array_size(rows); row++)
            g_hash_table_add(used, (char *)text_in(json_array_get(rows, row), "key"));
    }
}

/* Only of the measures that some drive has. */
static json_t *list_meanings(const json_t *debriefs, const json_t *wording)
{
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(debriefs); i++)
        note_keys(used, json_object_get(json_array_get(debriefs, i), "groups"));
    json_t *meanings = json_array();
    const json_t *measures = json_object_get(wording, "measures");
    for (size_t i = 0; i < json_array_size(measures); i++) {
        json_t *measure = json_array_get(measures, i);
        if (text_in(measure, "meaning")[0] != '\0' && g_hash_table_contains(used, text_in(measure, "key")))
            json_array_append(meanings, measure);
    }
    return meanings;
}

/* Each printed sheet bears its driver's name, which CSS takes only as a string. Every letter is escaped. */
static void name_sheets(json_t *debriefs)
{
    for (size_t i = 0; i < json_array_size(debriefs); i++) {
        json_t *debrief = json_array_get(debriefs, i);
        g_autoptr(GString) escaped = g_string_new(NULL);
        for (const char *letter = text_in(debrief, "name"); *letter != '\0'; letter = g_utf8_next_char(letter))
            g_string_append_printf(escaped, "\\%06x", g_utf8_get_char(letter));
        put(debrief, "sheet", json_sprintf("drive%zu", i));
        put(debrief, "sheet_name", json_string(escaped->str));
    }
}

static char *read_asset(const char *name, error *err)
{
    g_autofree char *path = path_of_asset(name);
    g_autoptr(GError) failure = NULL;
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, &failure))
        error_set(err, "%s; install Causeway again", failure->message);
    return text;
}

bool debrief_write(json_t *debriefs, json_t *comparison, const json_t *wording, FILE *stream, error *err)
{
    g_autofree char *template = read_asset("report/debrief.html", err);
    g_autofree char *style = read_asset("report/debrief.css", err);
    if (template == NULL || style == NULL)
        return false;
    name_sheets(debriefs);
    json_auto_t *values =
        json_pack("{sssOsO?sssb}", "style", style, "drives", debriefs, "comparison", comparison, "only_name",
                  json_array_size(debriefs) == 1 ? text_in(json_array_get(debriefs, 0), "name") : "", "is_class",
                  json_array_size(debriefs) > 1 && comparison == NULL);
    put_list(values, "rules", list_rules(debriefs));
    put_list(values, "meanings", list_meanings(debriefs, wording));
    g_autoptr(GString) page = g_string_new(NULL);
    template_fill(page, template, values);
    return fwrite(page->str, 1, page->len, stream) == page->len ||
           error_set(err, "cannot write the debrief: %s", g_strerror(errno));
}
