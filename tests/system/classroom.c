/* A hub's logic and several whole stations' logic, with real cars in the bundled town, in one process. */

#include "support/class/classroom.h"

#include "city/ground.h"
#include "cockpit/cockpit.h"
#include "demo/causal_demo.h"
#include "import/resolve.h"
#include "support/testing.h"

#include <glib.h>

#define DRIVE_S 12.0
#define LOAD_INTERVAL_S 1.0

enum {
    DRIVER_COUNT = 4
};

typedef struct driver {
    ground *land;
    cockpit *car;
    pupil *pupil;
    double monotonic_s;
} driver;

static void take_news(void *context, const news *item)
{
    const driver *self = context;
    cockpit_take_news(self->car, item, self->monotonic_s);
}

static const entity_record *step(void *context, double monotonic_s)
{
    driver *self = context;
    self->monotonic_s = monotonic_s;
    return cockpit_step(self->car, &(cockpit_input){0}, monotonic_s).update;
}

static void load_ground(const driver *self, xyz place)
{
    error err;
    assert_that(ground_load_around(self->land, xy_of(place), &err), "%s", err.message);
}

static void seat_driver(driver *self, classroom *room, const city *town, const vehicle_spec *spec, uint32_t number)
{
    error err;
    self->land = ground_open(town, &err);
    assert_that(self->land != NULL, "%s", err.message);
    city_place start = city_start_place(town, number);
    load_ground(self, start.at);
    self->car = cockpit_create(&(cockpit_options){
        .town = town, .land = self->land, .spec = spec, .start = start, .has_autopilot = true, .seed = number});
    channel_quality rough = {.delay_s = 0.02 * (number + 1), .jitter_s = 0.005, .loss_share = 0.02};
    self->pupil = classroom_add(
        room, &(pupil_options){.quality = rough, .pilot = {.context = self, .take = take_news, .step = step}});
}

static uint64_t hash_of_class(const city *town, uint64_t seed)
{
    error err;
    vehicle_spec spec;
    assert_that(vehicle_spec_load(&spec, "hatchback", &err), "%s", err.message);
    classroom *room = classroom_create(&(classroom_options){.seed = seed, .step_s = VEHICLE_STEP_S});
    world_add_source(classroom_world(room), causal_demo_create());
    driver drivers[DRIVER_COUNT] = {0};
    for (uint32_t number = 0; number < DRIVER_COUNT; number++)
        seat_driver(&drivers[number], room, town, &spec, number);

    while (classroom_hub_t(room) < DRIVE_S) {
        classroom_run(room, LOAD_INTERVAL_S);
        for (uint32_t number = 0; number < DRIVER_COUNT; number++)
            load_ground(&drivers[number], cockpit_read(drivers[number].car).motion.position);
    }

    /* The hash must be of a class in which something happened: everybody drove, and was seen to. */
    for (uint32_t number = 0; number < DRIVER_COUNT; number++) {
        const ledger_entry *seen =
            ledger_find(&drivers[(number + 1) % DRIVER_COUNT].pupil->known, drivers[number].pupil->known.view.own.id);
        assert_that(seen != NULL, "driver %u was not seen", number);
        assert_between(xy_distance(xy_of(seen->record.state.position), xy_of(city_start_place(town, number).at)), 2,
                       300);
    }
    uint64_t hash = classroom_hash(room);
    classroom_free(room);
    for (uint32_t number = 0; number < DRIVER_COUNT; number++) {
        cockpit_free(drivers[number].car);
        ground_free(drivers[number].land);
    }
    return hash;
}

TEST(the_same_seed_gives_the_same_hash_and_another_seed_another)
{
    error err;
    g_autofree char *path = city_resolve("harbour", &err);
    city *town = path != NULL ? city_open(path, &err) : NULL;
    assert_that(town != NULL, "%s", err.message);
    uint64_t hash = hash_of_class(town, 1);
    assert_int_equal(hash_of_class(town, 1), hash);
    assert_int_not_equal(hash_of_class(town, 2), hash);
    city_close(town);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_same_seed_gives_the_same_hash_and_another_seed_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
