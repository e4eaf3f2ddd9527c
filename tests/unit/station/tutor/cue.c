/* The driver stands at the origin and faces east. A car with its brake lamps lit goes north along x = 40. */

#include "support/driving/made_ground.h"
#include "support/testing.h"
#include "tutor/tutor.h"

#define STRIDE_M 0.05

enum {
    ACTOR_ID = 7
};

/* Where its nose is when it is reported, or NAN. It frees the ground. */
static double first_seen_at_y(ground *land)
{
    const city town = {.side = DRIVE_ON_RIGHT};
    const body_shape *shape = body_shape_of(BODY_SALOON);
    tutor *guide = tutor_create(&town, land, false);
    small_note order =
        duties_order(&(duties){.cue = {.kind = CUE_LAMPS, .number = 1, .actor_id = ACTOR_ID, .lamps = LAMP_BRAKE}});
    tutor_take_order(guide, &order);
    double seen_y = NAN;
    for (int step = 0; isnan(seen_y) && step < 1200; step++) {
        double nose_y = -40 + step * STRIDE_M;
        shown_thing car = {.id = ACTOR_ID,
                           .model = BODY_SALOON,
                           .state = {.position = {40, nose_y - shape->nose_m, shape->centre_height_m},
                                     .heading_rad = M_PI_2,
                                     .lamps = LAMP_BRAKE}};
        tutor_watch(guide, &(tutor_frame){.own.position.z = 0.55, .things = &car, .thing_count = 1});
        json_auto_t *report = tutor_next_report(guide);
        seen_y = report != NULL ? nose_y : NAN;
    }
    tutor_free(guide);
    ground_free(land);
    return seen_y;
}

static ground *with_wall(double top_m)
{
    return ground_make(NULL, 0, &(ground_wall){{20, -5}, {20, -60}, 0, top_m}, 1);
}

/* From an eye at y = 0.35, a corner at (20, -5) is in line with (40, -10.35). */
TEST(a_hazard_is_not_seen_until_it_is_out_from_behind_a_building)
{
    assert_near(first_seen_at_y(with_wall(6)), -10.35, 2 * STRIDE_M);
}

TEST(a_hazard_is_seen_over_a_low_wall)
{
    assert_near(first_seen_at_y(with_wall(0.7)), -40, 0);
}

TEST(a_hazard_is_not_seen_beyond_the_brow_of_a_hill)
{
    const ground_triangle hill[] = {{{{10, 90, 0}, {10, -90, 0}, {20, -90, 2}}, SURFACE_ASPHALT},
                                    {{{10, 90, 0}, {20, -90, 2}, {20, 90, 2}}, SURFACE_ASPHALT}};
    assert_true(isnan(first_seen_at_y(ground_make(hill, 2, NULL, 0))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hazard_is_not_seen_until_it_is_out_from_behind_a_building),
        cmocka_unit_test(a_hazard_is_seen_over_a_low_wall),
        cmocka_unit_test(a_hazard_is_not_seen_beyond_the_brow_of_a_hill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
