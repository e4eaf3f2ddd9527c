#include "report/report.h"

#include "base/parallel.h"
#include "base/table.h"
#include "report/debrief.h"
#include "report/measures.h"
#include "report/summary.h"
#include "report/wording.h"

#include <glib.h>

typedef struct findings {
    const json_t *wording; /* NULL when no debriefs are wanted */
    json_t *summaries, *debriefs;
} findings;

typedef struct driver_job {
    uint32_t number;
    const city *town;
    json_t *summary, *debrief;
    error failure; /* when there is no summary */
} driver_job;

typedef struct stage_city {
    char *path;
    city *town;
} stage_city;

typedef struct reading {
    const char *path;
    const json_t *wording;
    recording **readers; /* one for each worker */
    ARRAY(driver_job) jobs;
    ARRAY(stage_city) cities;
} reading;

static findings findings_begin(const json_t *wording)
{
    return (findings){wording, json_array(), json_array()};
}

static void findings_free(findings *self)
{
    json_decref(self->summaries);
    json_decref(self->debriefs);
}

static void study(driver_job *job, const account *drive, const json_t *wording)
{
    job->summary = summary_of(drive);
    job->debrief = wording != NULL ? debrief_of(drive, job->summary, wording) : json_null();
}

static void keep(findings *self, const driver_job *job)
{
    json_array_append_new(self->summaries, job->summary);
    json_array_append_new(self->debriefs, job->debrief);
}

static void run_job(void *context, size_t index, size_t worker)
{
    reading *self = context;
    driver_job *job = &self->jobs.items[index];
    if (self->readers[worker] == NULL)
        self->readers[worker] = recording_open(self->path, &job->failure);
    recording *source = self->readers[worker];
    const recorded_driver *who = source != NULL ? recording_find_driver(source, job->number) : NULL;
    if (source != NULL && who == NULL)
        error_set(&job->failure, "%s: changed while it was being read; try again", self->path);
    account drive = {0};
    if (who != NULL && account_from_recording(&drive, source, who, job->town, &job->failure))
        study(job, &drive, self->wording);
    account_free(&drive);
}

static const city *city_of(reading *self, const recorded_stage *stage, error *err)
{
    g_autofree char *path = recording_city_path(self->readers[0], stage, err);
    if (path == NULL)
        return NULL;
    for (size_t i = 0; i < self->cities.count; i++)
        if (g_str_equal(self->cities.items[i].path, path))
            return self->cities.items[i].town;
    city *town = city_open(path, err);
    if (town != NULL)
        ARRAY_PUSH(&self->cities, (stage_city){g_strdup(path), town});
    return town;
}

static bool plan_jobs(reading *self, uint32_t wanted, error *err)
{
    const recording_contents *contents = recording_contents_of(self->readers[0]);
    for (size_t i = 0; i < contents->driver_count; i++) {
        const recorded_driver *who = &contents->drivers[i];
        if (wanted != 0 && who->number != wanted)
            continue;
        const city *town = city_of(self, who->stage, err);
        if (town == NULL)
            return false;
        ARRAY_PUSH(&self->jobs, (driver_job){.number = who->number, .town = town});
    }
    return true;
}

static bool study_recording(findings *found, report_source source, error *err)
{
    reading self = {
        .path = source.path, .wording = found->wording, .readers = g_new0(recording *, parallel_worker_count())};
    self.readers[0] = recording_open(source.path, err);
    bool is_well = self.readers[0] != NULL && plan_jobs(&self, source.driver, err);
    if (is_well)
        parallel_for(self.jobs.count, run_job, &self);
    for (size_t i = 0; i < self.jobs.count; i++) {
        if (self.jobs.items[i].summary != NULL)
            keep(found, &self.jobs.items[i]);
        else if (is_well)
            is_well = error_set(err, "%s", self.jobs.items[i].failure.message);
    }
    for (size_t i = 0; i < parallel_worker_count(); i++)
        if (self.readers[i] != NULL)
            recording_close(self.readers[i]);
    for (size_t i = 0; i < self.cities.count; i++) {
        city_close(self.cities.items[i].town);
        g_free(self.cities.items[i].path);
    }
    g_free(self.readers);
    ARRAY_FREE(&self.cities);
    ARRAY_FREE(&self.jobs);
    return is_well;
}

static bool study_csv(findings *found, report_source source, error *err)
{
    account_list drives = {0};
    bool is_read = accounts_from_csv(&drives, source.path, err);
    for (size_t i = 0; i < drives.count; i++) {
        driver_job job;
        if (is_read && (source.driver == 0 || source.driver == drives.items[i].number)) {
            study(&job, &drives.items[i], found->wording);
            keep(found, &job);
        }
        account_free(&drives.items[i]);
    }
    ARRAY_FREE(&drives);
    return is_read;
}

static bool study_source(findings *found, report_source source, error *err)
{
    size_t before = json_array_size(found->summaries);
    bool is_recording = path_holds_recording(source.path) || g_str_has_suffix(source.path, RECORDING_SUFFIX);
    if (!(is_recording ? study_recording : study_csv)(found, source, err))
        return false;
    return source.driver == 0 || json_array_size(found->summaries) > before ||
           error_set(err, "%s: has no driver %u; causeway-hub report lists those that it has", source.path,
                     source.driver);
}

static bool study_one_drive(findings *found, report_source source, error *err)
{
    size_t before = json_array_size(found->summaries);
    if (!study_source(found, source, err))
        return false;
    size_t count = json_array_size(found->summaries) - before;
    return count == 1 ||
           error_set(err, "%s: holds %zu drives; give the number of the driver to compare", source.path, count);
}

json_t *report_make(report_source source, const report_source *compared, FILE *stream, error *err)
{
    json_auto_t *wording = stream != NULL ? wording_load(err) : NULL;
    if (stream != NULL && wording == NULL)
        return NULL;
    findings found = findings_begin(wording);
    bool is_well = compared == NULL ? study_source(&found, source, err)
                                    : study_one_drive(&found, source, err) && study_one_drive(&found, *compared, err);
    json_auto_t *comparison = NULL;
    if (is_well && stream != NULL && compared != NULL)
        comparison = debrief_comparison(
            (json_t *[]){json_array_get(found.summaries, 0), json_array_get(found.summaries, 1)},
            (json_t *[]){json_array_get(found.debriefs, 0), json_array_get(found.debriefs, 1)}, wording);
    is_well = is_well && (stream == NULL || debrief_write(found.debriefs, comparison, wording, stream, err));
    json_t *summary = is_well ? json_pack("{sO}", "drivers", found.summaries) : NULL;
    findings_free(&found);
    return summary;
}

bool report_write_debrief(report_source source, FILE *stream, error *err)
{
    json_auto_t *summary = report_make(source, NULL, stream, err);
    return summary != NULL;
}

bool report_write_comparison(report_source first, report_source second, FILE *stream, error *err)
{
    json_auto_t *summary = report_make(first, &second, stream, err);
    return summary != NULL;
}

json_t *report_summarise(report_source source, error *err)
{
    return report_make(source, NULL, NULL, err);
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

bool measures_write_csv(const char *recording_path, FILE *stream, error *err)
{
    json_auto_t *wording = wording_load(err);
    json_auto_t *summary = wording != NULL ? report_summarise((report_source){recording_path, 0}, err) : NULL;
    if (summary == NULL)
        return false;
    const json_t *measures = json_object_get(wording, "measures");
    fputs("driver,name,attempt,segment,t", stream);
    for (size_t i = 0; i < json_array_size(measures); i++)
        fprintf(stream, ",%s", text_in(json_array_get(measures, i), "key"));
    fputc('\n', stream);
    size_t driver_index = 0, part_index = 0;
    const json_t *driver = NULL, *part = NULL;
    json_array_foreach(json_object_get(summary, "drivers"), driver_index, driver)
        json_array_foreach(json_object_get(driver, "parts"), part_index, part)
            write_part(stream, driver, part, measures);
    return true;
}
