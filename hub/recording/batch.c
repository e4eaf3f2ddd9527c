#include "recording/batch.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

void recording_batch_add_samples(recording_batch *self, uint32_t driver, sample_run samples)
{
    ARRAY_PUSH(&self->sample_runs, (sample_entry){driver, samples.count});
    ARRAY_RESERVE(&self->samples, self->samples.count + samples.count);
    memcpy(self->samples.items + self->samples.count, samples.items, samples.count * sizeof(drive_sample));
    self->samples.count += samples.count;
}

void recording_batch_add_event(recording_batch *self, const recorded_event *event)
{
    char *details = json_is_object(event->details) ? json_dumps(event->details, JSON_COMPACT) : NULL;
    event_entry entry = {*event, g_strdup(event->kind), g_strdup(details != NULL ? details : "{}")};
    free(details);
    entry.event.kind = NULL;
    entry.event.details = NULL;
    ARRAY_PUSH(&self->events, entry);
}

void recording_batch_empty(recording_batch *self)
{
    for (size_t index = 0; index < self->stages.count; index++) {
        close(self->stages.items[index].city_file);
        g_free(self->stages.items[index].city_name);
        g_free(self->stages.items[index].lesson);
    }
    for (size_t index = 0; index < self->drivers.count; index++) {
        g_free(self->drivers.items[index].name);
        g_free(self->drivers.items[index].pupil);
        g_free(self->drivers.items[index].station);
    }
    for (size_t index = 0; index < self->events.count; index++) {
        g_free(self->events.items[index].kind);
        g_free(self->events.items[index].details);
    }
    self->stages.count = self->drivers.count = self->settings.count = self->sample_runs.count = 0;
    self->samples.count = self->tracks.count = self->events.count = self->timings.count = 0;
    self->ended_stages.count = self->journal.count = 0;
}

void recording_batch_release(recording_batch *self)
{
    recording_batch_empty(self);
    ARRAY_FREE(&self->stages);
    ARRAY_FREE(&self->drivers);
    ARRAY_FREE(&self->settings);
    ARRAY_FREE(&self->sample_runs);
    ARRAY_FREE(&self->samples);
    ARRAY_FREE(&self->tracks);
    ARRAY_FREE(&self->events);
    ARRAY_FREE(&self->timings);
    ARRAY_FREE(&self->ended_stages);
    ARRAY_FREE(&self->journal);
}
