#include "report/report.h"

#include "base/parallel.h"
#include "report/debrief.h"
#include "report/summary.h"
#include "report/wording.h"

#include <glib.h>

enum {
    MOST_IN_JOB = 16,
    MOST_SAMPLES_IN_JOB = 1500000, /* about 100 MB */
};

typedef struct findings {
    const json_t *wording; /* NULL when no debriefs are wanted */
    json_t *summaries, *debriefs;
} findings;

/* Some drivers of one stage, who are read together. */
typedef struct job {
    uint32_t stage, numbers[MOST_IN_JOB];
    size_t count, sample_count;
    const city *town;
    findings found;
    bool is_done;
    error failure;
} job;

typedef struct stage_city {
    char *path;
    city *town;
} stage_city;

typedef struct reading {
    const char *path;
    const json_t *wording;
    recording **readers; /* one for each worker */
    ARRAY(job) jobs;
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

static void study(findings *self, const account *drive)
{
    json_t *summary = summary_of(drive);
    json_array_append_new(self->summaries, summary);
    if (self->wording != NULL)
        json_array_append_new(self->debriefs, debrief_of(drive, summary, self->wording));
}

static bool do_job(job *self, recording *source)
{
    const recorded_driver *drivers[MOST_IN_JOB];
    for (size_t i = 0; i < self->count; i++)
        if ((drivers[i] = recording_find_driver(source, self->numbers[i])) == NULL)
            return error_set(&self->failure, "%s: changed while it was being read; try again",
                             recording_contents_of(source)->path);
    account drives[MOST_IN_JOB];
    bool is_read = accounts_from_recording(drives, source, drivers, self->count, self->town, &self->failure);
    for (size_t i = 0; i < self->count; i++) {
        if (is_read)
            study(&self->found, &drives[i]);
        account_free(&drives[i]);
    }
    return is_read;
}

static void run_job(void *context, size_t index, size_t worker)
{
    reading *self = context;
    job *next = &self->jobs.items[index];
    if (self->readers[worker] == NULL)
        self->readers[worker] = recording_open(self->path, &next->failure);
    next->is_done = self->readers[worker] != NULL && do_job(next, self->readers[worker]);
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

static bool has_room_for(const job *self, const recorded_driver *who, size_t fair_share)
{
    return self->stage == who->stage->number && self->count < MIN(fair_share, (size_t)MOST_IN_JOB) &&
           self->sample_count + who->sample_count <= MOST_SAMPLES_IN_JOB;
}

static bool plan_jobs(reading *self, uint32_t wanted, error *err)
{
    const recording_contents *contents = recording_contents_of(self->readers[0]);
    size_t fair_share = (contents->driver_count + parallel_worker_count() - 1) / parallel_worker_count();
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
        if (wanted != 0 && who->number != wanted)
            continue;
        if (self->jobs.count == 0 || !has_room_for(&ARRAY_LAST(&self->jobs), who, fair_share)) {
            const city *town = city_of(self, who->stage, err);
            if (town == NULL)
                return false;
            ARRAY_PUSH(&self->jobs,
                       (job){.stage = who->stage->number, .town = town, .found = findings_begin(self->wording)});
        }
        job *last = &ARRAY_LAST(&self->jobs);
        last->numbers[last->count++] = who->number;
        last->sample_count += who->sample_count;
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
        job *next = &self.jobs.items[i];
        is_well = is_well && (next->is_done || error_set(err, "%s", next->failure.message));
        json_array_extend(found->summaries, next->found.summaries);
        json_array_extend(found->debriefs, next->found.debriefs);
        findings_free(&next->found);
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
        if (is_read && (source.driver == 0 || source.driver == drives.items[i].number))
            study(found, &drives.items[i]);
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
