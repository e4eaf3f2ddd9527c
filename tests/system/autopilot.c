/* The autopilot in whole cities, through the importer, the ground and the car. The `autopilot` benchmark drives the
 * same routes further. */
#include "support/driving/outing.h"
#include "support/places.h"
#include "support/testing.h"

#define ROUTES 20
#define ROUTE_M 300.0

static void assert_faultless(const outing_log *log, const char *what)
{
    assert_that(!log->has_fault,
                "%s: %.1f s off the road, %d walls, %d cars and %d recoveries, first at %.1f, %.1f, %.1f", what,
                log->off_road_s, log->wall_hits, log->touches, log->recoveries, log->first_fault.x, log->first_fault.y,
                log->first_fault.z);
    assert_that(log->red_lights_run == 0, "%s: a red light was run", what);
}

static void assert_drives_routes(const char *name)
{
    outing *trip = outing_open(name);
    for (uint64_t seed = 0; seed < ROUTES; seed++) {
        outing_log log;
        bool has_arrived = outing_drive_route(trip, seed, ROUTE_M, &log);
        assert_faultless(&log, text_of("%s, route %d", name, (int)seed));
        assert_true(has_arrived);
    }
    outing_close(trip);
}

TEST(routes_in_the_bundled_town_are_driven_without_a_fault)
{
    assert_drives_routes("harbour");
}

TEST(routes_in_real_cities_are_driven_without_a_fault)
{
    for (int i = 0; i < OUTING_REAL_CITIES; i++)
        assert_drives_routes(reference_path_or_skip(outing_real_city(i)));
}

TEST(class_of_autopilots_sets_off_together_and_nobody_touches)
{
    const char *const towns[] = {"harbour", "pad"};
    for (int town = 0; town < 2; town++) {
        outing *trip = outing_open(towns[town]);
        for (uint32_t i = 0; i < 6; i++)
            outing_add(trip, (body_model)(i % 3), city_start_place(trip->town, i), i + 1);
        outing_run(trip, 120);
        for (size_t i = 0; i < trip->car_count; i++) {
            assert_faultless(&trip->cars[i].log, text_of("%s, car %zu", towns[town], i));
            assert_between(trip->cars[i].log.distance_m, 200, 3000);
        }
        outing_close(trip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_in_the_bundled_town_are_driven_without_a_fault),
        cmocka_unit_test(routes_in_real_cities_are_driven_without_a_fault),
        cmocka_unit_test(class_of_autopilots_sets_off_together_and_nobody_touches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
