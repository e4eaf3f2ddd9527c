#include "city/ground.h"
#include "city/line.h"
#include "support/driving/made_ground.h"
#include "support/picture/studio.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>

/* A slope of 1 in 10 that rises to the east, under a level deck at 6 m. */
static const ground_triangle slope_and_deck[] = {
    {{{0, 0, 0}, {20, 0, 2}, {0, 20, 0}}, SURFACE_GRASS},
    {{{0, 0, 6}, {20, 0, 6}, {0, 20, 6}}, SURFACE_SETTS},
};

TEST(a_car_keeps_to_its_own_level)
{
    ground *land = ground_make(slope_and_deck, 2, NULL, 0);
    ground_point below = ground_at(land, (xyz){5, 5, 0.8});
    assert_near(below.height_m, 0.5, 1e-12);
    assert_near(below.normal.x, -0.1 / sqrt(1.01), 1e-12);
    assert_int_equal(below.surface, SURFACE_GRASS);
    assert_int_equal(ground_at(land, (xyz){5, 5, 4.9}).surface, SURFACE_GRASS);
    assert_int_equal(ground_at(land, (xyz){5, 5, 5.1}).surface, SURFACE_SETTS);
    assert_int_equal(ground_at(land, (xyz){5, 5, -30}).surface, SURFACE_GRASS);
    assert_int_equal(ground_at(land, (xyz){15, 15, 0}).surface, SURFACE_ASPHALT);
    ground_free(land);
}

TEST(a_wall_is_found_once_and_only_at_its_own_height)
{
    const ground_wall walls[] = {{{-50, -50}, {50, 50}, 0, 3}, {{-50, 1}, {50, 1}, 6, 7}};
    ground *land = ground_make(NULL, 0, walls, 2);
    ground_wall found[4];
    assert_int_equal(ground_walls_near(land, (xyz){0, 0, 0.3}, 30, found, 4), 1);
    assert_near(found[0].top_m, 3, 0);
    assert_int_equal(ground_walls_near(land, (xyz){0, 0, 6.3}, 30, found, 4), 1);
    assert_near(found[0].top_m, 7, 0);
    assert_int_equal(ground_walls_near(land, (xyz){0, 2, 0.3}, sqrt(2) - 0.01, found, 4), 0);
    assert_int_equal(ground_walls_near(land, (xyz){0, 2, 0.3}, sqrt(2) + 0.01, found, 4), 1);
    assert_int_equal(ground_walls_near(land, (xyz){0, 0, 0.3}, 30, found, 0), 0);
    ground_free(land);
}

typedef struct asker {
    const ground *land;
    xyz place;
    atomic_bool must_stop;
    size_t wrong_count;
} asker;

static void *ask_until_stopped(void *context)
{
    asker *self = context;
    while (!self->must_stop) {
        ground_point under = ground_at(self->land, self->place);
        self->wrong_count += under.is_known && under.surface != SURFACE_ASPHALT;
    }
    return NULL;
}

TEST(answers_stay_right_while_another_thread_loads_and_drops_sectors)
{
    city *town = studio_city("harbour");
    error err;
    ground *land = ground_open(town, &err);
    assert_that(land != NULL, "%s", err.message);
    asker other = {.land = land, .place = city_start_place(town, 0).at};
    assert_false(ground_at(land, other.place).is_known);

    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, ask_until_stopped, &other), 0);
    bool has_loaded = true;
    for (int i = 40; i >= 0; i--)
        has_loaded &= ground_load_around(land, (xy){other.place.x + i % 2 * 900, other.place.y}, &err);
    other.must_stop = true;
    pthread_join(thread, NULL);

    assert_true(has_loaded);
    assert_int_equal(other.wrong_count, 0);
    assert_true(ground_at(land, other.place).is_known);
    assert_false(ground_at(land, xyz_add(other.place, (xyz){900, 0, 0})).is_known);
    ground_free(land);
    city_close(town);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_car_keeps_to_its_own_level),
        cmocka_unit_test(a_wall_is_found_once_and_only_at_its_own_height),
        cmocka_unit_test(answers_stay_right_while_another_thread_loads_and_drops_sectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
