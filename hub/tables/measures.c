/* measures.csv, and a study's trials.csv: the same rows, but only of completed trials and with their conditions. */

#include "tables/rows.h"

#include "base/table.h"
#include "report/measures.h"
#include "report/wording.h"

#include <string.h>

static bool is_completed_trial(const recorded_event *event)
{
    return strcmp(event->kind, "trial") == 0 && strcmp(json_text_or(event->details, "status", ""), "completed") == 0;
}

/* NULL unless a trial was completed on that driver's stage, and not run again later. The next participant may be seated
 * there afterwards, and has no part in it. */
static const json_t *trial_of(const recording_contents *contents, const recorded_driver *who)
{
    const json_t *found = NULL;
    for (const recorded_event *event = contents->events; event < contents->events + contents->event_count; event++) {
        if (!is_completed_trial(event))
            continue;
        if (event->stage == who->stage->number && who->first_t < event->t)
            found = event->details;
        else if (json_equal(found, event->details))
            found = NULL;
    }
    return found;
}

bool recording_has_trials(const recording *source)
{
    const recording_contents *contents = recording_contents_of(source);
    for (size_t index = 0; index < contents->event_count; index++)
        if (is_completed_trial(&contents->events[index]))
            return true;
    return false;
}

static void write_trial(FILE *stream, const json_t *driver, const json_t *trial)
{
    table_write_text(stream, text_in(driver, "name"));
    fprintf(stream, ",%.0f,%.0f,%.0f,", json_number_or(trial, "group", 0), json_number_or(trial, "trial", 0),
            json_number_or(trial, "position", 0));
    table_write_text(stream, text_in(trial, "condition"));
    fputc(',', stream);
}

static void write_part(FILE *stream, const json_t *driver, const json_t *part, const json_t *measures)
{
    fprintf(stream, "%.0f,", measure_in(driver, "driver"));
    table_write_text(stream, text_in(driver, "name"));
    fprintf(stream, ",%.0f,", measure_in(part, "attempt"));
    table_write_text(stream, text_in(part, "segment"));
    fprintf(stream, ",%.3f", measure_in(part, "t"));
    for (size_t i = 0; i < json_array_size(measures); i++) {
        double value = measure_in(part, text_in(json_array_get(measures, i), "key"));
        fputc(',', stream);
        if (!isnan(value))
            fprintf(stream, "%.7g", value);
    }
    fputc('\n', stream);
}

static bool write_parts(const export_source *from, bool is_of_trials, FILE *stream, error *err)
{
    json_auto_t *wording = wording_load(err);
    if (wording == NULL)
        return false;
    const json_t *measures = json_object_get(wording, "measures");
    fprintf(stream, "%sdriver,name,attempt,segment,t",
            is_of_trials ? "participant,group,trial,position,condition," : "");
    for (size_t i = 0; i < json_array_size(measures); i++)
        fprintf(stream, ",%s", text_in(json_array_get(measures, i), "key"));
    fputc('\n', stream);
    for (size_t i = 0; i < json_array_size(from->drivers); i++) {
        const json_t *driver = json_array_get(from->drivers, i), *parts = json_object_get(driver, "parts");
        const recorded_driver *who = recording_find_driver(from->file, (uint32_t)measure_in(driver, "driver"));
        const json_t *trial = who != NULL ? trial_of(recording_contents_of(from->file), who) : NULL;
        for (size_t part = 0; part < json_array_size(parts) && (trial != NULL || !is_of_trials); part++) {
            if (is_of_trials)
                write_trial(stream, driver, trial);
            write_part(stream, driver, json_array_get(parts, part), measures);
        }
    }
    return true;
}

bool write_measures(const export_source *from, FILE *stream, error *err)
{
    return write_parts(from, false, stream, err);
}

bool write_trials(const export_source *from, FILE *stream, error *err)
{
    return write_parts(from, true, stream, err);
}
