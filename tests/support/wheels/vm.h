/* Tests that need a kernel with uinput and USB gadgets, and the real programs inside it. The machine is emulated and
 * slow, so these tests wait for what they expect, and time only what the kernel itself has stamped. */
#pragma once

#include "base/clock.h"
#include "support/process.h"
#include "support/testing.h"
#include "support/wheels/virtual_wheel.h"

#define VM_PATIENCE_S 180.0
#define VM_POLL_S 0.02

/* Call first in main. Returns only inside the machine. Outside, it runs this same program in one and exits with its
 * status; or exits as skipped, under a sanitizer or on a system whose kernel package tests/in-vm cannot use.
 * A further argument is a pattern for the names of the tests to run. */
void vm_enter(int argc, char **argv);

#define VM_TEST(name) cmocka_unit_test_teardown(name, vm_clear_away)
int vm_clear_away(void **state);

#define AWAIT(condition)                                                                                               \
    for (double until_s = clock_now_s() + VM_PATIENCE_S; !(condition); clock_sleep(VM_POLL_S))                         \
    assert_that(clock_now_s() < until_s, "waited in vain for %s", #condition)

/* Like process_start, but the process is also killed when its test ends. */
process vm_start(const char *const *words);

/* Whether the file holds the phrase beyond `*offset`, which then moves past it. */
bool file_goes_on_to(const char *path, size_t *offset, const char *phrase);

/* A headless station that drives alone on the pad. */
typedef struct vm_station {
    process process;
    const char *telemetry_path;
} vm_station;

/* Returns once the car has appeared. `rig_path` may be NULL. */
vm_station vm_station_start(const char *rig_path);

/* The same for several on a hub that is running, each with its car at a place as --start takes it. */
void vm_stations_join(vm_station *stations, size_t count, const char *hub, const char *const *rig_paths,
                      const char *const *starts);

/* The pad, compiled outside the machine. */
const char *vm_city(void);

/* From the newest whole row of its telemetry, which is up to a second old. NAN before the first. */
double vm_station_reading(const vm_station *self, const char *column);

/* Ends it as a user would, and fails the test unless it exits with 0. Returns its notices. */
const char *vm_station_stop(vm_station *self);
