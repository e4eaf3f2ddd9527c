/* A study's one table: the measures of each completed trial, by participant, trial and segment. */

#include "tables/rows.h"

#include "base/json_file.h"
#include "base/table.h"
#include "report/report.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>

static bool is_completed_trial(const recorded_event *event)
{
    return strcmp(event->kind, "trial") == 0 && strcmp(json_text_or(event->details, "status", ""), "completed") == 0;
}

/* NULL unless a trial was completed on that stage, and not run again later. */
static const json_t *trial_on(const recording_contents *contents, uint32_t stage)
{
    const json_t *found = NULL;
    for (const recorded_event *event = contents->events; event < contents->events + contents->event_count; event++) {
        if (!is_completed_trial(event))
            continue;
        if (event->stage == stage)
            found = event->details;
        else if (json_equal(found, event->details))
            found = NULL;
    }
    return found;
}

static table *read_measures(const recording_contents *contents, error *err)
{
    FILE *scratch = fdopen(memfd_create("measures", MFD_CLOEXEC), "w");
    if (scratch == NULL) {
        error_set(err, "%s: cannot be measured (%s)", contents->path, g_strerror(errno));
        return NULL;
    }
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(scratch));
    bool is_measured = measures_write_csv(contents->path, scratch, err) && fflush(scratch) == 0;
    table *measures = is_measured ? table_read(path, (const char *const[]){"driver", NULL}, err) : NULL;
    fclose(scratch);
    return measures;
}

static void write_row(FILE *stream, const recorded_driver *who, const json_t *trial, const table *measures, size_t row)
{
    table_write_text(stream, who->name);
    fprintf(stream, ",%.0f,%.0f,%.0f,", json_number_or(trial, "group", 0), json_number_or(trial, "trial", 0),
            json_number_or(trial, "position", 0));
    table_write_text(stream, json_text_or(trial, "condition", ""));
    for (int column = 0; table_column_name(measures, column) != NULL; column++) {
        const char *cell = table_text(measures, row, column);
        fputc(',', stream);
        if (cell[strspn(cell, "0123456789.-+e")] == '\0' && cell[0] != '+')
            fputs(cell, stream);
        else
            table_write_text(stream, cell);
    }
    fputc('\n', stream);
}

bool recording_has_trials(const recording *source)
{
    const recording_contents *contents = recording_contents_of(source);
    for (size_t index = 0; index < contents->event_count; index++)
        if (is_completed_trial(&contents->events[index]))
            return true;
    return false;
}

bool write_trials(recording *source, FILE *stream, error *err)
{
    const recording_contents *contents = recording_contents_of(source);
    table *measures = read_measures(contents, err);
    if (measures == NULL)
        return false;
    fputs("participant,group,trial,position,condition", stream);
    for (int column = 0; table_column_name(measures, column) != NULL; column++)
        fprintf(stream, ",%s", table_column_name(measures, column));
    fputc('\n', stream);
    for (size_t row = 0; row < table_row_count(measures); row++) {
        const recorded_driver *who = recording_find_driver(
            source, (uint32_t)g_ascii_strtoull(table_text(measures, row, table_column(measures, "driver")), NULL, 10));
        const json_t *trial = who != NULL ? trial_on(contents, who->stage->number) : NULL;
        if (trial != NULL)
            write_row(stream, who, trial, measures, row);
    }
    table_free(measures);
    return true;
}
