#include "support/class/classroom.h"

#include "base/random.h"
#include "cockpit/neighbours.h"
#include "server/library.h"
#include "server/parts.h"
#include "support/places.h"
#include "support/testing.h"
#include "sync/reckoner.h"

#include <glib.h>

#define DEFAULT_STEP_S 0.005
#define LARGEST_CLOCK_OFFSET_S 1e5
#define LARGEST_CLOCK_DRIFT 50e-6

enum {
    LAP_NEIGHBOURS = 512
};

typedef struct place {
    pupil pupil; /* first, so that a pupil's address is its place's */
    classroom *room;
    uint64_t key;
    double clock_offset_s, clock_drift;
    bool is_connected;
    pilot pilot;

    lap lap;
    reckoner reckoner;
    neighbours *neighbours;
} place;

struct classroom {
    classroom_options options;
    random_source random;
    uint64_t steps, hash;
    double now_s, hub_zero_s;
    library *cities;
    school *school;
    json_t *reply;
    ARRAY(place *) places;
    place *by_slot[MOST_STATIONS];
};

static double monotonic_of(const place *self)
{
    return self->clock_offset_s + self->room->now_s * (1 + self->clock_drift);
}

double classroom_hub_t(const classroom *self)
{
    return self->now_s - self->hub_zero_s;
}

static void carry(classroom *self, channel *way, const uint8_t *bytes, size_t size)
{
    self->hash = hash_bytes(hash_bytes(self->hash, &self->steps, sizeof self->steps), bytes, size);
    channel_put(way, self->now_s, bytes, size);
}

static void hub_sends(void *context, unsigned slot, const uint8_t *bytes, size_t size)
{
    classroom *self = context;
    if (self->by_slot[slot] == NULL)
        return;
    self->by_slot[slot]->pupil.bytes_sent_to_it += size;
    carry(self, self->by_slot[slot]->pupil.down, bytes, size);
}

static void disconnect(classroom *self, unsigned slot)
{
    if (self->by_slot[slot] != NULL)
        self->by_slot[slot]->is_connected = false;
    self->by_slot[slot] = NULL;
}

static void hub_evicts(void *context, unsigned slot, __attribute__((unused)) const entity_identity *who,
                       __attribute__((unused)) parting how)
{
    disconnect(context, slot);
}

static const school_city *open_no_city(__attribute__((unused)) void *context, __attribute__((unused)) const char *name,
                                       __attribute__((unused)) error *err)
{
    static const school_city nowhere = {.name = "nowhere"};
    return &nowhere;
}

static void start_hub(classroom *self)
{
    const classroom_options *options = &self->options;
    self->hub_zero_s = self->now_s;
    self->school =
        school_create(&(school_options){.outlet = {self, hub_sends, NULL, hub_evicts},
                                        .run = random_bits(&self->random) | 1,
                                        .is_private = options->lets_stations_pause,
                                        .open_city = options->city != NULL ? library_open_city : open_no_city,
                                        .city_context = self->cities});
    if (options->city != NULL)
        school_add_usual_parts(self->school);
    if (options->add_parts != NULL)
        options->add_parts(options->context, self->school);

    json_auto_t *load = json_loads(options->load != NULL ? options->load : "{}", 0, NULL);
    world_conditions given = options->conditions;
    json_object_update_missing_new(load, json_pack("{ss ss*}", "do", "load", "city", options->city));
    if (json_object_get(load, "lesson") == NULL)
        json_object_update_missing_new(load, json_pack("{si}", "traffic", 0));
    if (given.hour != 0)
        json_object_update_new(load, json_pack("{sf sf sf}", "hour", given.hour, "rain", given.rain, "fog", given.fog));
    error err;
    json_auto_t *reply = school_command(self->school, load, 0, &err);
    assert_that(reply != NULL, "%s", err.message);
}

static bool try_command(classroom *self, const char *text, error *err)
{
    json_auto_t *request = json_loads(text, JSON_DECODE_ANY, NULL);
    assert_that(request != NULL, "%s is not JSON", text);
    json_decref(self->reply);
    self->reply = school_command(self->school, request, classroom_hub_t(self), err);
    return self->reply != NULL;
}

const json_t *classroom_command(classroom *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error err;
    assert_that(try_command(self, text, &err), "%s: %s", text, err.message);
    return self->reply;
}

const char *classroom_refusal(classroom *self, const char *command)
{
    error err;
    assert_that(!try_command(self, command, &err), "%s was not refused", command);
    return text_of("%s", err.message);
}

classroom *classroom_create(const classroom_options *options)
{
    classroom *self = g_new0(classroom, 1);
    self->options = *options;
    self->options.step_s = options->step_s > 0 ? options->step_s : DEFAULT_STEP_S;
    self->random = (random_source){options->seed};
    self->cities = library_create();
    start_hub(self);
    return self;
}

void classroom_free(classroom *self)
{
    school_free(self->school);
    for (size_t index = 0; index < self->places.count; index++) {
        place *freed = self->places.items[index];
        session_free(freed->pupil.session);
        ledger_clear(&freed->pupil.known);
        channel_free(freed->pupil.up);
        channel_free(freed->pupil.down);
        if (freed->neighbours != NULL)
            neighbours_free(freed->neighbours);
        g_free(freed);
    }
    ARRAY_FREE(&self->places);
    library_free(self->cities);
    json_decref(self->reply);
    g_free(self);
}

static void station_asks(void *context, const join_request *request)
{
    place *self = context;
    classroom *room = self->room;
    double now_t = classroom_hub_t(room);
    desk_reply reply = school_join(room->school, self->key, request, now_t);
    if (reply.topic == DESK_JOIN) {
        room->hub_zero_s -= reply.welcome.t - now_t;
        room->by_slot[reply.welcome.slot] = self;
        self->is_connected = true;
    } else {
        self->pupil.last_refusal = reply.refusal;
    }
    session_take_reply(self->pupil.session, &reply, monotonic_of(self));
}

static void station_sends(void *context, const uint8_t *bytes, size_t size)
{
    place *self = context;
    carry(self->room, self->pupil.up, bytes, size);
}

static void station_learns(void *context, const news *item)
{
    place *self = context;
    ledger_take(&self->pupil.known, item);
    self->pilot.take(self->pilot.context, item);
}

static void station_is_ordered(void *context, note order)
{
    const place *self = context;
    if (self->pilot.ordered != NULL)
        self->pilot.ordered(self->pilot.context, order);
}

static void lapper_takes(void *context, const news *item)
{
    place *self = context;
    neighbours_take(self->neighbours, item, item->received_t);
}

static const entity_record *lapper_steps(void *context, double monotonic_s)
{
    place *self = context;
    motion_state truth = lap_state_at(&self->lap, clock_line_t(&self->pupil.known.view.clock, monotonic_s));
    neighbours_watch(self->neighbours, &truth, BODY_HATCHBACK);
    return reckoner_step(&self->reckoner, &truth, neighbours_own_level(self->neighbours)) ? &self->reckoner.sent : NULL;
}

pupil *classroom_add(classroom *self, const pupil_options *options)
{
    place *added = g_new0(place, 1);
    added->room = self;
    added->key = random_bits(&self->random);
    added->clock_offset_s = random_between(&self->random, 0, LARGEST_CLOCK_OFFSET_S);
    added->clock_drift = random_between(&self->random, -LARGEST_CLOCK_DRIFT, LARGEST_CLOCK_DRIFT);
    added->pupil.up = channel_create(options->quality, random_bits(&self->random));
    added->pupil.down = channel_create(options->quality, random_bits(&self->random));
    added->pupil.session = session_create(&(session_options){
        .outlet = {added, station_asks, station_sends, station_learns, NULL, NULL, station_is_ordered},
        .city = school_stage_at(self->school, 0)->city->offer.digest,
        .name = options->name,
        .is_spectator = options->is_spectator,
        .model = options->model,
    });
    added->pilot = options->pilot;
    if (options->pilot.step == NULL) {
        added->pilot = (pilot){.context = added, .take = lapper_takes, .step = lapper_steps};
        added->lap = options->lap;
        added->reckoner = reckoner_start(&(reckoner_options){0});
        added->neighbours = neighbours_create(&(neighbours_options){.capacity = LAP_NEIGHBOURS});
    }
    ARRAY_PUSH(&self->places, added);
    return &added->pupil;
}

void classroom_cut(classroom *self, pupil *victim)
{
    if (((place *)victim)->is_connected)
        school_hang_up(self->school, session_welcome(victim->session)->slot, classroom_hub_t(self));
}

void classroom_suspend(classroom *self, pupil *sleeper, double duration_s)
{
    place *slept = (place *)sleeper;
    double asleep_s = monotonic_of(slept);
    sleeper->is_frozen = true;
    classroom_run(self, duration_s);
    slept->clock_offset_s -= monotonic_of(slept) - asleep_s;
    sleeper->is_frozen = false;
}

void classroom_restart_hub(classroom *self)
{
    school_free(self->school);
    for (unsigned slot = 0; slot < MOST_STATIONS; slot++)
        disconnect(self, slot);
    start_hub(self);
}

static void step_station(place *self)
{
    pupil *station = &self->pupil;
    double monotonic_s = monotonic_of(self);
    session_set_connected(station->session, self->is_connected, monotonic_s);
    size_t size = 0;
    const uint8_t *packet = NULL;
    while (!station->is_not_reading && (packet = channel_take(station->down, self->room->now_s, &size)) != NULL)
        session_hear(station->session, packet, size, monotonic_s);

    bool is_ready = session_is_ready(station->session);
    const entity_record *record = is_ready ? self->pilot.step(self->pilot.context, monotonic_s) : NULL;
    if (record != NULL)
        session_publish(station->session, record, monotonic_s);
    session_advance(station->session, monotonic_s);
}

static void step_hub(classroom *self)
{
    school_advance(self->school, classroom_hub_t(self));
    for (size_t index = 0; index < self->places.count; index++) {
        const place *speaker = self->places.items[index];
        unsigned slot = session_welcome(speaker->pupil.session)->slot;
        size_t size = 0;
        for (const uint8_t *packet; (packet = channel_take(speaker->pupil.up, self->now_s, &size)) != NULL;)
            if (speaker->is_connected)
                school_hear(self->school, slot, packet, size, classroom_hub_t(self));
    }
}

void classroom_run(classroom *self, double duration_s)
{
    for (long steps = lround(duration_s / self->options.step_s); steps > 0; steps--) {
        self->now_s = (double)++self->steps * self->options.step_s;
        step_hub(self);
        for (size_t index = 0; index < self->places.count; index++)
            if (!self->places.items[index]->pupil.is_frozen)
                step_station(self->places.items[index]);
    }
}

school *classroom_school(const classroom *self)
{
    return self->school;
}

world *classroom_world(const classroom *self)
{
    return school_stage_at(self->school, 0)->world;
}

double classroom_clock_error_s(const classroom *self, const pupil *asked)
{
    return clock_line_t(&asked->known.view.clock, monotonic_of((const place *)asked)) - classroom_hub_t(self);
}

uint64_t classroom_hash(const classroom *self)
{
    return self->hash;
}
