#include "fuzz/fuzz.h"
#include "recording/hindsight.h"

static void read_driver(recording *source, const recorded_driver *who)
{
    error err;
    hindsight *past = hindsight_open(source, who->stage);
    sample_run run = {0};
    for (double after_t = -INFINITY; recording_samples_after(source, who, after_t, &run, &err) && run.count > 0;) {
        drive_sample last = run.items[run.count - 1];
        REQUIRE(last.motion.t > after_t && is_believable_xyz(last.motion.position));
        after_t = last.motion.t;
        seen_things things;
        hindsight_as_it_was(past, after_t, (sight_range){.reach_m = INFINITY}, &things, &err);
        hindsight_as_shown(past, who, &last, 100, &things, &err);
        recording_conditions_at(source, who->stage, after_t);
        recording_clock_at(source, who->stage, after_t);
    }
    hindsight_close(past);
}

int fuzz_one(const uint8_t *bytes, size_t size)
{
    error err;
    const char *path = fuzz_tampered_database(SAMPLES "version-1.recording", (fuzz_input){bytes, size});
    recording *source = recording_open(path, &err);
    REQUIRE(source != NULL || size > 0);
    if (source == NULL)
        return 0;
    const recording_contents *contents = recording_contents_of(source);
    for (size_t index = 0; index < contents->driver_count; index++)
        read_driver(source, &contents->drivers[index]);
    recording_close(source);
    return 0;
}
