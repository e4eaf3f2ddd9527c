#include "replay/comparison.h"

#include "recording/reader.h"

#include <string.h>

static bool settings_agree(const setting_entry *one, const setting_entry *other)
{
    return one->clock.t == other->clock.t && one->clock.world_t == other->clock.world_t &&
           one->clock.attempt == other->clock.attempt && one->clock.is_paused == other->clock.is_paused &&
           one->conditions.hour == other->conditions.hour && one->conditions.rain == other->conditions.rain &&
           one->conditions.fog == other->conditions.fog;
}

static bool compare_settings(const stage_extras *one, const stage_extras *other, error *err)
{
    for (size_t index = 0; index < MIN(one->settings.count, other->settings.count); index++)
        if (!settings_agree(&one->settings.items[index], &other->settings.items[index]))
            return error_set(err, "the clock or the weather differs at t = %.3f", one->settings.items[index].clock.t);
    return one->settings.count == other->settings.count ||
           error_set(err, "the clock or the weather changes more often in one");
}

/* Decoding clears each point first, so equal points have equal bytes. */
static bool compare_points(const track_points *one, const track_points *other, int64_t page, error *err)
{
    for (size_t index = 0; index < MIN(one->count, other->count); index++)
        if (memcmp((const char *)&one->items[index], (const char *)&other->items[index], sizeof(track_point)) != 0)
            return error_set(err, "thing %u differs at t = %.3f", one->items[index].record.id,
                             one->items[index].record.state.t);
    return one->count == other->count ||
           error_set(err, "other things move in the ten seconds from t = %.0f", (double)page * TRACK_PAGE_S);
}

static bool compare_tracks(recording *original, recording *again, size_t index, verification *tally, error *err)
{
    const recorded_stage *one = &original->stages.items[index];
    const recorded_stage *other = &again->stages.items[index];
    track_points ours = {0}, theirs = {0};
    bool do_agree = true;
    for (int64_t page = track_page_of(one->first_t); do_agree && page <= track_page_of(one->last_t); page++) {
        recording_read_page(original, one, page, &ours);
        recording_read_page(again, other, page, &theirs);
        do_agree = database_is_well(&original->file, err) && database_is_well(&again->file, err) &&
                   compare_points(&ours, &theirs, page, err);
        tally->records += ours.count;
    }
    ARRAY_FREE(&ours);
    ARRAY_FREE(&theirs);
    return do_agree;
}

static bool compare_stages(recording *original, recording *again, verification *tally, error *err)
{
    if (original->stages.count != again->stages.count)
        return error_set(err, "it has %zu stages, and not %zu", original->stages.count, again->stages.count);
    for (size_t index = 0; index < original->stages.count; index++) {
        const recorded_stage *one = &original->stages.items[index];
        const recorded_stage *other = &again->stages.items[index];
        if (one->first_t != other->first_t || track_page_of(one->last_t) > track_page_of(other->last_t) + 1)
            return error_set(err, "stage %u begins or ends at another time", one->number);
        if (!compare_settings(&original->extras.items[index], &again->extras.items[index], err) ||
            !compare_tracks(original, again, index, tally, err))
            return false;
    }
    return true;
}

static bool compare_drivers(const recording *original, const recording *again, verification *tally, error *err)
{
    for (size_t index = 0; index < original->drivers.count; index++) {
        const recorded_driver *one = &original->drivers.items[index];
        const recorded_driver *other = recording_find_driver(again, one->number);
        if (other == NULL || one->id != other->id || one->sample_count != other->sample_count ||
            strcmp(one->name, other->name) != 0)
            return error_set(err, "driver %u differs", one->number);
        tally->samples += one->sample_count;
    }
    tally->drivers = original->drivers.count;
    return true;
}

/* Words for people depend on the language in which the hub runs, and a profile is kept out of the journal. */
static json_t *facts_of(const recorded_event *event)
{
    json_t *facts = json_copy(event->details);
    json_object_del(facts, "profile");
    if (strcmp(event->kind, "command") != 0 && strcmp(event->kind, "mark") != 0) {
        json_object_del(facts, "text");
        json_object_del(facts, "title");
    }
    return facts;
}

static bool events_agree(const recorded_event *one, const recorded_event *other)
{
    json_auto_t *ours = facts_of(one);
    json_auto_t *theirs = facts_of(other);
    return one->t == other->t && one->world_t == other->world_t && one->attempt == other->attempt &&
           one->stage == other->stage && one->driver == other->driver && strcmp(one->kind, other->kind) == 0 &&
           one->place.x == other->place.x && one->place.y == other->place.y && json_equal(ours, theirs);
}

static bool compare_events(const recording *original, const recording *again, verification *tally, error *err)
{
    for (size_t index = 0; index < original->events.count; index++) {
        const recorded_event *one = &original->events.items[index];
        if (one->is_added)
            continue;
        if (tally->events == again->events.count || !events_agree(one, &again->events.items[tally->events]))
            return error_set(err, "the event \"%s\" at t = %.3f differs", one->kind, one->t);
        tally->events++;
    }
    return tally->events == again->events.count ||
           error_set(err, "it lacks the event \"%s\" at t = %.3f", again->events.items[tally->events].kind,
                     again->events.items[tally->events].t);
}

bool recordings_agree(recording *original, recording *again, verification *tally, error *err)
{
    *tally = (verification){.duration_s = original->contents.last_t - original->contents.first_t};
    return compare_stages(original, again, tally, err) && compare_drivers(original, again, tally, err) &&
           compare_events(original, again, tally, err);
}
