#include "support/class/recorded_class.h"

#include "city/ground.h"
#include "cockpit/sampling.h"
#include "protocol/placing.h"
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

static void take_news(void *context, const news *item)
{
    class_member *self = context;
    if (item->kind == NEWS_ORDER && city_order_decode(&self->ordered_city, &item->order))
        self->wants_city = true;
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

static void load_ground(const class_member *self, xyz place)
{
    error err;
    assert_that(ground_load_around(self->land, xy_of(place), &err), "%s", err.message);
}

static void leave_city(class_member *self)
{
    cockpit_free(g_steal_pointer(&self->car));
    g_clear_pointer(&self->land, ground_free);
}

static void enter_city(class_member *self, const city *town)
{
    uint32_t number = (uint32_t)(self - self->all->members);
    error err;
    self->town = town;
    self->land = ground_open(town, &err);
    assert_that(self->land != NULL, "%s", err.message);
    city_place start = city_start_place(town, number);
    load_ground(self, start.at);
    self->car = cockpit_create(&(cockpit_options){.town = town,
                                                  .land = self->land,
                                                  .spec = &self->all->spec,
                                                  .start = start,
                                                  .has_autopilot = true,
                                                  .seed = number});
}

/* As a station does, but it has every city of the hub's at hand. */
static void change_city(class_member *self)
{
    const school *host = classroom_school(self->all->room);
    size_t index = 0;
    while (!city_digests_match(&school_stage_at(host, index)->city->offer.digest, &self->ordered_city.digest))
        index++;
    leave_city(self);
    enter_city(self, school_stage_at(host, index)->city->town);
    self->wants_city = false;
    session_retell(self->pupil->session, (news_outlet){self, take_news}, self->monotonic_s);
    session_set_city(self->pupil->session, self->ordered_city.digest);
}

static const entity_record *step(void *context, double monotonic_s)
{
    class_member *self = context;
    self->monotonic_s = monotonic_s;
    if (self->has_stopped)
        return NULL;
    if (self->wants_city)
        change_city(self);
    cockpit_output output = cockpit_step(self->car, &(cockpit_input){0}, monotonic_s);
    if (++self->ticks % TICKS_PER_SAMPLE != 1)
        return output.update;

    const double full_force_nm = 8;
    cockpit_sample car = cockpit_read(self->car);
    drive_sample sample = sample_of_car(&car, clamp(output.torque_nm / full_force_nm, -1, 1), self->town);
    session_add_sample(self->pupil->session, &sample, monotonic_s);
    if (self->screen != NULL)
        ARRAY_PUSH(&self->samples, sample);
    if (self->screen != NULL && car.tick % TICKS_PER_FRAME == 1)
        show_frame(self, &car);
    return output.update;
}

static void add_member(recorded_class *self, uint32_t number)
{
    class_member *member = &self->members[number];
    *member = (class_member){.all = self};
    enter_city(member, school_stage_at(classroom_school(self->room), 0)->city->town);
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
    assert_that(vehicle_spec_load(&self->spec, "hatchback", &err), "%s", err.message);
    self->kept = tape_open(options->path);
    self->room = classroom_create(&(classroom_options){.step_s = VEHICLE_STEP_S,
                                                       .city = options->city,
                                                       .load = options->load,
                                                       .add_parts = tape_join_school,
                                                       .context = self->kept});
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
        leave_city(&self->members[index]);
    }
    classroom_free(self->room);
    tape_finish(self->kept);
}

void recorded_class_free(recorded_class *self)
{
    for (class_member *member = self->members; member < self->members + self->options.driver_count; member++) {
        neighbours_free(member->screen);
        ARRAY_FREE(&member->samples);
        ARRAY_FREE(&member->sightings);
    }
    g_free(self);
}

uint32_t class_member_id(const class_member *self)
{
    return session_welcome(self->pupil->session)->identity.id;
}
