#include "support/recorded_class.h"

#include "city/ground.h"
#include "cockpit/sampling.h"
#include "import/resolve.h"
#include "record/scribe.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>

#define LOAD_INTERVAL_S 1.0
#define DRAIN_S 3.0

enum {
    TICKS_PER_SAMPLE = 10,
    TICKS_PER_FRAME = 20,
    TICKS_PER_SIGHTING = 100,
};

static void write_batch(void *context, recording_batch *batch)
{
    recorded_class *self = context;
    error err;
    assert_that(recording_writer_add(self->writer, batch, &err), "%s", err.message);
    recording_batch_empty(batch);
    self->batches++;
}

static uint64_t count_batches(void *context)
{
    return ((const recorded_class *)context)->batches;
}

static void add_scribe(void *context, school *host)
{
    scribe_join_school(host, (scribe_outlet){context, write_batch, count_batches});
}

static void take_news(void *context, const news *item)
{
    const class_member *self = context;
    cockpit_take_news(self->car, item, self->monotonic_s);
    if (self->screen != NULL)
        neighbours_take(self->screen, item, item->received_t);
}

static void show_frame(class_member *self, const cockpit_sample *car)
{
    shown_things things = neighbours_show(self->screen, &car->motion);
    for (size_t index = 0; car->tick % TICKS_PER_SIGHTING == 1 && index < things.count; index++)
        ARRAY_PUSH(&self->sightings, (sighting){car->motion.t, things.items[index].id, things.items[index].state});
}

static const entity_record *step(void *context, double monotonic_s)
{
    class_member *self = context;
    self->monotonic_s = monotonic_s;
    if (self->has_stopped)
        return NULL;
    cockpit_output output = cockpit_step(self->car, &(cockpit_input){0}, monotonic_s);
    if (++self->ticks % TICKS_PER_SAMPLE != 1)
        return output.update;

    const double full_force_nm = 8;
    cockpit_sample car = cockpit_read(self->car);
    drive_sample sample = sample_of_car(&car, clamp(output.torque_nm / full_force_nm, -1, 1), self->all->town);
    session_add_sample(self->pupil->session, &sample, monotonic_s);
    if (self->screen != NULL)
        ARRAY_PUSH(&self->samples, sample);
    if (self->screen != NULL && car.tick % TICKS_PER_FRAME == 1)
        show_frame(self, &car);
    return output.update;
}

static void load_ground(const class_member *self, xyz place)
{
    error err;
    assert_that(ground_load_around(self->land, xy_of(place), &err), "%s", err.message);
}

static void add_member(recorded_class *self, uint32_t number)
{
    class_member *member = &self->members[number];
    error err;
    *member = (class_member){.all = self, .land = ground_open(self->town, &err)};
    assert_that(member->land != NULL, "%s", err.message);
    city_place start = city_start_place(self->town, number);
    load_ground(member, start.at);
    member->car = cockpit_create(&(cockpit_options){.town = self->town,
                                                    .land = member->land,
                                                    .spec = &self->spec,
                                                    .start = start,
                                                    .has_autopilot = true,
                                                    .seed = number});
    if (self->options.keeps_truth)
        member->screen = neighbours_create(&(neighbours_options){0});
    member->pupil =
        classroom_add(self->room, &(pupil_options){.name = text_of("Rig %u", number + 1),
                                                   .quality = self->options.quality,
                                                   .pilot = {.context = member, .take = take_news, .step = step}});
}

recorded_class *recorded_class_open(const recorded_class_options *options)
{
    recorded_class *self = g_new0(recorded_class, 1);
    self->options = *options;
    error err;
    g_autofree char *city_path = city_resolve(options->city, &err);
    self->town = city_path != NULL ? city_open(city_path, &err) : NULL;
    assert_that(self->town != NULL && vehicle_spec_load(&self->spec, "hatchback", &err), "%s", err.message);
    self->writer = recording_writer_create(options->path, "", &err);
    assert_that(self->writer != NULL, "%s", err.message);
    self->room = classroom_create(&(classroom_options){.step_s = VEHICLE_STEP_S,
                                                       .city = options->city,
                                                       .load = options->load,
                                                       .add_parts = add_scribe,
                                                       .context = self});
    for (uint32_t number = 0; number < options->driver_count; number++)
        add_member(self, number);
    return self;
}

void recorded_class_run(recorded_class *self, double duration_s)
{
    for (long left = lround(duration_s / LOAD_INTERVAL_S); left > 0; left--) {
        classroom_run(self->room, LOAD_INTERVAL_S);
        for (size_t index = 0; index < self->options.driver_count; index++)
            load_ground(&self->members[index], cockpit_read(self->members[index].car).motion.position);
    }
}

void recorded_class_end(recorded_class *self)
{
    for (size_t index = 0; index < self->options.driver_count; index++) {
        self->members[index].id = class_member_id(&self->members[index]);
        self->members[index].has_stopped = true;
        session_flush_samples(self->members[index].pupil->session);
    }
    classroom_run(self->room, DRAIN_S);
    for (size_t index = 0; index < self->options.driver_count; index++) {
        session_counts counts = session_count(self->members[index].pupil->session);
        assert_int_equal(counts.samples_acknowledged, counts.samples_added);
    }
    classroom_free(self->room);
    error err;
    assert_that(recording_writer_finish(self->writer, &err), "%s", err.message);
}

void recorded_class_free(recorded_class *self)
{
    for (class_member *member = self->members; member < self->members + self->options.driver_count; member++) {
        cockpit_free(member->car);
        ground_free(member->land);
        neighbours_free(member->screen);
        ARRAY_FREE(&member->samples);
        ARRAY_FREE(&member->sightings);
    }
    city_close(self->town);
    g_free(self);
}

uint32_t class_member_id(const class_member *self)
{
    return session_welcome(self->pupil->session)->identity.id;
}
