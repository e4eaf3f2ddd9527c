#include "replay/verify.h"

#include "base/json_file.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/stop.h"
#include "record/journal.h"
#include "record/scribe.h"
#include "recording/journal_reader.h"
#include "recording/writer.h"
#include "replay/comparison.h"
#include "server/library.h"
#include "server/parts.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>

typedef struct rerun {
    recording *original;
    library *cities;
    recording_writer *writer; /* NULL once nothing more is to be written */
    school *host;
    scribe *scribe;

    journal_clock clock;
    wire_reader journal; /* the rest of the piece that is being played */
    bool has_ended, has_failed;
    error *err;
} rerun;

static void send_nowhere(G_GNUC_UNUSED void *context, G_GNUC_UNUSED unsigned slot, G_GNUC_UNUSED const uint8_t *bytes,
                         G_GNUC_UNUSED size_t size)
{
}

/* One name may have meant several files in turn, as when a map was corrected during the session. */
static const school_city *open_recorded_city(void *context, const char *name, error *err)
{
    rerun *self = context;
    const recording_contents *contents = recording_contents_of(self->original);
    const recorded_stage *chosen = NULL;
    for (size_t index = 0; index < contents->stage_count; index++)
        if (strcmp(contents->stages[index].city_name, name) == 0 &&
            (chosen == NULL || contents->stages[index].first_t <= school_time(self->host)))
            chosen = &contents->stages[index];
    if (chosen == NULL) {
        error_set(err, "the session had no city \"%s\"", name);
        return NULL;
    }
    g_autofree char *path = recording_city_path(self->original, chosen, self->err);
    const school_city *opened = path != NULL ? library_open_city(self->cities, path, self->err) : NULL;
    self->has_failed |= opened == NULL;
    *err = *self->err;
    return opened;
}

/* From the recording, and not from the lesson's file as it is now. */
static bool plan_recorded_lesson(void *context, stage_plan *plan, error *err)
{
    const rerun *self = context;
    const recording_contents *contents = recording_contents_of(self->original);
    for (const recorded_stage *then = contents->stages; then < contents->stages + contents->stage_count; then++) {
        if (then->scenario == NULL || then->first_t != school_time(self->host) ||
            strcmp(then->lesson, plan->lesson) != 0)
            continue;
        g_free(plan->city);
        plan->city = g_strdup(then->city_name);
        plan->script = json_deep_copy(json_object_get(then->scenario, "script"));
        plan->traffic = (size_t)clamp(json_number_or(then->scenario, "traffic", 0), 0, MOST_PLANNED_TRAFFIC);
        plan->seed = (uint64_t)json_integer_value(json_object_get(then->scenario, "seed"));
        plan->conditions = (world_conditions){clamp(json_number_or(then->scenario, "hour", 0), 0, HOURS_PER_DAY),
                                              clamp(json_number_or(then->scenario, "rain", 0), 0, 1),
                                              clamp(json_number_or(then->scenario, "fog", 0), 0, 1)};
        return true;
    }
    return error_set(err, "the session had no lesson \"%s\"", plan->lesson);
}

static void write_batch(void *context, recording_batch *batch)
{
    rerun *self = context;
    batch->journal.count = 0;
    if (self->writer != NULL && !self->has_failed)
        self->has_failed = !recording_writer_add(self->writer, batch, self->err);
    recording_batch_empty(batch);
}

/* Receipts are sent when the journal says that they were. */
static uint64_t count_none(G_GNUC_UNUSED void *context)
{
    return 0;
}

/* The first of the car's recorded samples that are later than `after_t`. */
static sample_run samples_after(rerun *self, uint32_t id, double after_t)
{
    const recording_contents *contents = recording_contents_of(self->original);
    sample_run run = {0};
    for (size_t index = 0; index < contents->driver_count && run.count == 0 && !self->has_failed; index++)
        if (contents->drivers[index].id == id)
            self->has_failed =
                !recording_samples_after(self->original, &contents->drivers[index], after_t, &run, self->err);
    return run;
}

static void deliver_samples(rerun *self, uint32_t id, const journal_entry *entry, double now_t)
{
    ARRAY(drive_sample) samples = {0};
    double after_t = nextafter(entry->first_sample_t, -INFINITY);
    for (sample_run run; samples.count < entry->sample_count && (run = samples_after(self, id, after_t)).count > 0;) {
        for (size_t index = 0; index < run.count && samples.count < entry->sample_count; index++)
            ARRAY_PUSH(&samples, run.items[index]);
        after_t = sample_run_last_t(run);
    }
    if (samples.count == entry->sample_count && samples.count > 0)
        sample_feed_replay(sample_feed_join_school(self->host), id, (sample_run){samples.items, samples.count}, now_t);
    else if (!self->has_failed)
        self->has_failed = !error_set(self->err, "it lacks samples at t = %.3f", entry->first_sample_t);
    ARRAY_FREE(&samples);
}

/* A parcel is blank in the journal. If its samples were new, the next entry says which they were. */
static void fill_in_parcel(void *context, seat *who, note report, double now_t)
{
    rerun *self = context;
    wire_reader ahead = self->journal;
    journal_clock clock = self->clock;
    journal_entry entry;
    if (report.kind != REPORT_SAMPLES || !journal_read(&clock, &ahead, &entry) || entry.kind != JOURNAL_SAMPLES)
        return;
    self->journal = ahead;
    deliver_samples(self, who->identity.id, &entry, now_t);
}

static void begin(rerun *self, const journal_entry *entry)
{
    self->host = school_create(&(school_options){.outlet.send = send_nowhere,
                                                 .run = entry->run,
                                                 .is_private = entry->is_private,
                                                 .open_city = open_recorded_city,
                                                 .city_context = self});
    school_add_part(self->host,
                    (school_part){.name = "recorded lessons", .context = self, .plan_lesson = plan_recorded_lesson});
    school_add_usual_parts(self->host);
    school_add_part(self->host, (school_part){.name = "rerun", .context = self, .reported = fill_in_parcel});
    self->scribe = scribe_join_school(self->host, (scribe_outlet){self, write_batch, count_none});
}

static void play_command(school *host, const school_input *input)
{
    json_auto_t *request = json_loadb((const char *)input->bytes, input->size, JSON_DECODE_ANY, NULL);
    error refused_then_too;
    if (request != NULL)
        json_decref(school_command(host, request, input->t, &refused_then_too));
}

static void play_input(school *host, const journal_entry *entry)
{
    const school_input *input = &entry->input;
    if (input->kind == INPUT_COMMAND)
        play_command(host, input);
    else if (input->kind == INPUT_ADVANCE)
        school_advance(host, input->t);
    else if (input->kind == INPUT_PACKET)
        school_hear(host, input->slot, input->bytes, input->size, input->t);
    else if (input->kind == INPUT_HANG_UP)
        school_hang_up(host, input->slot, input->t);
    else if (school_stage_count(host) > 0)
        school_join(host, input->station, &entry->join, input->t);
}

/* False for an entry that is malformed, or out of place because the session has taken another course. */
static bool play_entry(rerun *self)
{
    journal_entry entry;
    if (!journal_read(&self->clock, &self->journal, &entry) ||
        (entry.kind == JOURNAL_BEGINNING) != (self->host == NULL))
        return false;
    if (entry.kind == JOURNAL_BEGINNING)
        begin(self, &entry);
    else if (entry.kind == JOURNAL_INPUT)
        play_input(self->host, &entry);
    else if (entry.kind == JOURNAL_RECEIPT)
        sample_feed_send_receipt(sample_feed_join_school(self->host), entry.receipt);
    self->has_ended = entry.kind == JOURNAL_END;
    return entry.kind != JOURNAL_SAMPLES;
}

static void play_piece(rerun *self, const byte_array *piece)
{
    self->journal = (wire_reader){piece->items, piece->count, false};
    while (self->journal.left > 0 && !self->has_failed)
        if (!play_entry(self))
            self->has_failed = !error_set(self->err, "its journal does not fit after t = %.3f",
                                          self->host != NULL ? school_time(self->host) : 0);
}

static void play_journal(rerun *self)
{
    progress shown = progress_begin();
    byte_array piece = {0};
    for (uint64_t position = 0; !self->has_failed; position += piece.count) {
        self->has_failed = stop_is_requested() ? !error_set(self->err, "it was stopped")
                                               : !recording_read_journal(self->original, position, &piece, self->err);
        if (self->has_failed || piece.count == 0)
            break;
        play_piece(self, &piece);
        if (self->host != NULL)
            progress_show(&shown, "Verifying", school_time(self->host) / recording_contents_of(self->original)->last_t);
    }
    ARRAY_FREE(&piece);
    progress_end(&shown);
}

static bool record_again(recording *original, const char *path, error *err)
{
    *err = (error){0};
    rerun self = {.original = original, .writer = recording_writer_create(path, "", err), .err = err};
    recording_writer *writer = self.writer;
    if (writer == NULL)
        return false;
    self.cities = library_create();
    play_journal(&self);
    if (self.host != NULL) {
        /* A hub that was killed recorded no partings. */
        if (!self.has_ended) {
            scribe_close_batch(self.scribe);
            self.writer = NULL;
        }
        school_free(self.host);
    }
    library_free(self.cities);
    error later;
    return recording_writer_finish(writer, self.has_failed ? &later : err) && !self.has_failed;
}

static bool verify_in(recording *original, const char *folder, verification *tally, error *err)
{
    g_autofree char *path = g_build_filename(folder, "again" RECORDING_SUFFIX, NULL);
    recording *again = record_again(original, path, err) ? recording_open(path, err) : NULL;
    bool is_verified = again != NULL && recordings_agree(original, again, tally, err);
    recording_close(again);
    g_unlink(path);
    return is_verified;
}

static bool verify(recording *original, verification *tally, error *err)
{
    const char *path = recording_contents_of(original)->path;
    g_autofree char *its_build = recording_journal_build(original);
    if (its_build == NULL)
        return error_set(err, "%s cannot be verified, because its journal went when a pupil was erased", path);
    g_autofree char *folder = path_in_cache("verifying-XXXXXX");
    if (g_mkdtemp(folder) == NULL)
        return error_set(err, "%s: cannot be made (%s)", folder, g_strerror(errno));
    bool is_verified = verify_in(original, folder, tally, err);
    g_rmdir(folder);

    g_autofree char *our_build = journal_build_name();
    return is_verified ||
           error_set(err, "%s is not reproduced: %s%s", path, err->message,
                     strcmp(its_build, our_build) != 0 ? "; another build of Causeway made it, so verify it with that"
                                                       : "");
}

bool recording_verify(const char *path, verification *tally, error *err)
{
    recording *original = recording_open_still(path, err);
    if (original == NULL)
        return false;
    bool is_verified = verify(original, tally, err);
    recording_close(original);
    return is_verified;
}
