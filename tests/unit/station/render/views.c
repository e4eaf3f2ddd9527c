/* The renderer's logic, with no OpenGL: screens, mirrors, occlusion, levels, light and pacing. */
#include "air/daylight.h"
#include "base/random.h"
#include "render/cameras.h"
#include "render/pacer.h"
#include "render/quality.h"
#include "streets/levels.h"
#include "streets/sector_mesh.h"
#include "support/testing.h"
#include "view/horizon.h"

#include <glib.h>

static const double WIDE = 16.0 / 9;

static lens lens_at(xyz eye, double heading_rad, double pitch_rad)
{
    pose head = pose_make(eye, heading_rad, pitch_rad, 0);
    screen_rectangle screen = screens_place(&(screen_layout){.fov_deg = 90}, 0, WIDE);
    return lens_through_screen(&head, &screen);
}

TEST(screens_turned_by_a_right_angle_make_three_sides_of_a_box)
{
    screen_layout layout = {.count = 3, .width_m = 0.6, .bezel_m = 0.04, .distance_m = 0.7, .side_angle_deg = 90};
    screen_rectangle left = screens_place(&layout, 0, 2);
    assert_near(left.corner.x, 0.7 - 0.02 - 0.6, 1e-9);
    assert_near(left.corner.y, 0.32, 1e-9);
    assert_near(left.corner.z, -0.15, 1e-9);
    assert_near(left.across.x, 0.6, 1e-9);
    screen_rectangle right = screens_place(&layout, 2, 2);
    assert_near(right.corner.x, 0.68, 1e-9);
    assert_near(right.corner.y, -0.32, 1e-9);
    assert_near(right.across.x, -0.6, 1e-9);
}

TEST(with_no_angle_given_any_number_of_screens_face_the_eyes)
{
    pose head = pose_make((xyz){0}, 0, 0, 0);
    for (int count = 1; count <= SCREEN_LAYOUT_MOST_SCREENS; count++)
        for (int i = 0; i < count; i++) {
            screen_rectangle screen = screens_place(&(screen_layout){.count = count, .fov_deg = 40}, (size_t)i, WIDE);
            lens through = lens_through_screen(&head, &screen);
            int steps_left = count / 2 - i;
            assert_near(degrees(xy_heading(xy_of(through.from.forward))), 40.0 * steps_left, 1e-9);
            assert_near(through.left, -tan(radians(20)), 1e-9);
            assert_near(through.right, tan(radians(20)), 1e-9);
        }
}

TEST(what_is_straight_ahead_is_drawn_straight_ahead_of_eyes_that_are_off_centre)
{
    screen_layout layout = {.width_m = 0.8, .distance_m = 0.6, .eye_above_m = 0.1, .eye_right_m = 0.2};
    pose head = pose_make((xyz){0}, 0, 0, 0);
    screen_rectangle screen = screens_place(&layout, 0, 2);
    lens through = lens_through_screen(&head, &screen);
    xyz at = lens_project(&through, (xyz){100, 0, 0});
    assert_near(at.x, 0.2 / 0.4, 1e-9);
    assert_near(at.y, 0.1 / 0.2, 1e-9);
}

TEST(a_flat_mirror_shows_as_much_as_it_covers_and_a_door_mirror_more)
{
    seat_layout seat = {
        .eye = {0, 0.4, 0.6},
        .mirrors = {{{0.6, 0.9, 0.5}, 0.2, 0.1}, {{0.5, 0.4, 0.6}, 0.25, 0.07}, {{0.6, -0.9, 0.5}, 0.2, 0.1}}};
    pose car = pose_make((xyz){0}, 0, 0, 0);
    assert_near(camera_mirror(&car, &seat, MIRROR_REAR).through.right, 0.125 / 0.5, 1e-9);

    /* Each door mirror sees both straight back and a car in the next lane, 12 m behind. */
    for (int side = -1; side <= 1; side += 2) {
        lens through = camera_mirror(&car, &seat, side > 0 ? MIRROR_LEFT : MIRROR_RIGHT).through;
        assert_between(lens_project(&through, (xyz){-100, 0.9 * side, 0.5}).x, -1, 1);
        assert_between(lens_project(&through, (xyz){-12, 3.5 * side, 0.5}).x, -1, 1);
        assert_between(lens_project(&through, (xyz){-12, 3.5 * side, 0.5}).z, 12, 14);
    }
}

typedef struct block {
    xyz low, high;
} block;

static void add_block(horizon *skyline, block solid)
{
    const xy corners[] = {
        xy_of(solid.low), {solid.high.x, solid.low.y}, xy_of(solid.high), {solid.low.x, solid.high.y}};
    horizon_add(skyline, corners, solid.high.z);
}

TEST(a_terrace_hides_what_is_behind_it_but_not_a_tower_nor_what_is_in_front)
{
    g_autofree horizon *skyline = g_new(horizon, 1);
    lens through = lens_at((xyz){0, 0, 1}, 0, 0);
    assert_true(horizon_begin(skyline, &through));
    for (int house = -5; house < 5; house++)
        add_block(skyline, (block){{20, house * 6.0, 0}, {30, house * 6.0 + 6, 9}});
    horizon_finish(skyline);

    /* The line of sight over the eaves is 1 + 8 * 100 / 20 = 41 m up at 100 m. */
    assert_true(horizon_hides(skyline, (xyz){100, -40, 0}, (xyz){120, 40, 40}));
    assert_false(horizon_hides(skyline, (xyz){100, -40, 0}, (xyz){120, 40, 42}));
    assert_false(horizon_hides(skyline, (xyz){18, -1, 0}, (xyz){19, 1, 2}));
}

/* The slab test, for the segment from `from` to `to`. */
static bool crosses(block solid, xyz from, xyz to)
{
    const double starts[] = {from.x, from.y, from.z};
    const double ends[] = {to.x, to.y, to.z};
    const double lows[] = {solid.low.x, solid.low.y, solid.low.z};
    const double highs[] = {solid.high.x, solid.high.y, solid.high.z};
    double enter = 0;
    double leave = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double first = (lows[axis] - starts[axis]) / (ends[axis] - starts[axis]);
        double second = (highs[axis] - starts[axis]) / (ends[axis] - starts[axis]);
        enter = fmax(enter, fmin(first, second));
        leave = fmin(leave, fmax(first, second));
    }
    return enter <= leave;
}

static block random_block(random_source *random, double reach_m, double size_m)
{
    xyz low = {random_between(random, -reach_m, reach_m), random_between(random, -reach_m, reach_m), 0};
    xyz size = {random_between(random, 1, size_m), random_between(random, 1, size_m),
                random_between(random, 1, size_m)};
    return (block){low, xyz_add(low, size)};
}

/* Blocks are grown by the width of a column, since a slit narrower than that may be missed. */
static bool ray_is_blocked(const block *solids, size_t count, xyz eye, xyz target)
{
    for (size_t i = 0; i < count; i++) {
        double margin_m = distance_to_box(eye, solids[i].low, solids[i].high) * 3 / HORIZON_COLUMNS;
        xyz margin = {margin_m, margin_m, margin_m};
        if (crosses((block){xyz_sub(solids[i].low, margin), xyz_add(solids[i].high, margin)}, eye, target))
            return true;
    }
    return false;
}

TEST(nothing_that_a_ray_can_reach_is_ever_hidden)
{
    random_source random = {5};
    g_autofree horizon *skyline = g_new(horizon, 1);
    size_t hidden = 0;
    for (int town = 0; town < 200; town++) {
        xyz eye = {0, 0, random_between(&random, 1, town % 2 ? 2 : 40)};
        lens through = lens_at(eye, random_between(&random, -M_PI, M_PI), random_between(&random, -0.2, 0.2));
        block solids[60];
        assert_true(horizon_begin(skyline, &through));
        for (size_t i = 0; i < COUNT_OF(solids); i++)
            add_block(skyline, solids[i] = random_block(&random, 150, 30));
        horizon_finish(skyline);

        for (int trial = 0; trial < 500; trial++) {
            block thing = random_block(&random, 300, 12);
            xyz target = {mix(thing.low.x, thing.high.x, random_below(&random, 2)),
                          random_between(&random, thing.low.y, thing.high.y), thing.high.z};
            xyz at = lens_project(&through, target);
            if (at.z < 0 || fabs(at.x) > 1 || fabs(at.y) > 1 || !horizon_hides(skyline, thing.low, thing.high))
                continue;
            hidden++;
            assert_that(ray_is_blocked(solids, COUNT_OF(solids), eye, target), "town %d, trial %d", town, trial);
        }
    }
    assert_between((double)hidden, 5000, INFINITY);
}

TEST(a_view_that_looks_straight_down_has_no_horizon)
{
    g_autofree horizon *skyline = g_new(horizon, 1);
    lens through = lens_at((xyz){0, 0, 100}, 1, -M_PI / 2);
    assert_false(horizon_begin(skyline, &through));
}

enum {
    ROW_SECTORS = 12
};

/* A row to the east, whose levels err by 0, 0.5 and 2 m. */
static scenery_index row_of_sectors(void)
{
    scenery_index index = {0};
    for (int32_t i = 0; i < ROW_SECTORS; i++)
        ARRAY_PUSH(&index.sectors, (scenery_sector){i,
                                                    0,
                                                    {0, 0, 0},
                                                    {SECTOR_SIZE_M, SECTOR_SIZE_M, 20},
                                                    {{0, 8000, 4000}, {0.5F, 2000, 1000}, {2, 200, 100}}});
    return index;
}

static level_choices choose_in_row(level_needs needs, uint8_t held_level)
{
    scenery_index index = row_of_sectors();
    uint8_t held[ROW_SECTORS];
    memset(held, held_level, sizeof held);
    level_choices chosen = {0};
    levels_choose(&index, held, &needs, &chosen);
    scenery_index_free(&index);
    return chosen;
}

TEST(a_sector_gets_the_coarsest_level_whose_error_is_within_tolerance)
{
    /* At 1000 px and 2 px, 0.5 m is allowed from 250 m, and 2 m from 1000 m. */
    static const int EXPECTED[] = {0, 0, 1, 1, 1, 1, 2, 2};
    level_choices chosen = choose_in_row((level_needs){{0, 50, 1}, 1400, 1000, 2, SIZE_MAX}, LEVEL_NONE);
    assert_int_equal(chosen.count, COUNT_OF(EXPECTED));
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++)
        assert_int_equal(chosen.items[i].level, EXPECTED[i]);
    ARRAY_FREE(&chosen);
}

TEST(a_sector_just_past_the_line_keeps_its_level)
{
    for (uint8_t held = 0; held <= 1; held++) {
        level_choices chosen = choose_in_row((level_needs){{-260, 50, 1}, 300, 1000, 2, SIZE_MAX}, held);
        assert_int_equal(chosen.items[0].level, held);
        ARRAY_FREE(&chosen);
    }
}

TEST(any_budget_is_kept_and_the_nearest_sector_suffers_last)
{
    scenery_index index = row_of_sectors();
    for (size_t budget = 300000; budget < 2000000; budget += 7919) {
        level_choices chosen = choose_in_row((level_needs){{0, 50, 1}, 3000, 1000, 1, budget}, LEVEL_NONE);
        size_t bytes = 0;
        for (size_t i = 0; i < chosen.count; i++) {
            scenery_level level = index.sectors.items[0].levels[chosen.items[i].level];
            bytes += level.vertex_count * sizeof(scenery_vertex) + (size_t)level.triangle_count * 12;
        }
        assert_between((double)bytes, 1, (double)budget);
        assert_int_equal(chosen.items[0].level, 0);
        ARRAY_FREE(&chosen);
    }
    scenery_index_free(&index);
}

TEST(chunks_hold_every_triangle_once_within_their_bounds)
{
    enum {
        TRIANGLES = 3000
    };
    random_source random = {9};
    scenery_mesh mesh = {.first_ground_index = 3 * 1000, .first_paint_index = 3 * TRIANGLES};
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        ARRAY_PUSH(&mesh.vertices, (scenery_vertex){.position = {(float)random_between(&random, -50, 250),
                                                                 (float)random_between(&random, -50, 250), (float)i}});
        ARRAY_PUSH(&mesh.indices, i);
    }
    chunk_set set = chunk_set_cut(&mesh, (xy){1000, 0});
    g_autofree int *uses = g_new0(int, mesh.vertices.count);
    for (size_t run = 0; run < RUN_COUNT; run++)
        for (const chunk *part = set.runs[run].items; part != set.runs[run].items + set.runs[run].count; part++)
            for (uint32_t i = part->first_index; i < part->first_index + part->index_count; i++) {
                uint32_t vertex = mesh.indices.items[i];
                const float *at = mesh.vertices.items[vertex].position;
                assert_near(distance_to_box((xyz){at[0] + 1000.0, at[1], at[2]}, part->low, part->high), 0, 1e-9);
                assert_int_equal(vertex < mesh.first_ground_index, run == RUN_WALLS);
                assert_int_equal(vertex % 3, i % 3);
                uses[vertex]++;
            }
    for (size_t i = 0; i < mesh.vertices.count; i++)
        assert_int_equal(uses[i], 1);
    chunk_set_free(&set);
    scenery_mesh_free(&mesh);
}

static outdoor_light light_at(world_conditions conditions, double latitude_deg)
{
    daylight_table keys = {0};
    error err;
    assert_that(daylight_table_load(&keys, &err), "%s", err.message);
    outdoor_light light = daylight_at(&keys, conditions, latitude_deg);
    ARRAY_FREE(&keys);
    return light;
}

TEST(the_sun_rises_in_the_east_and_stands_towards_the_equator_at_noon)
{
    assert_between(light_at((world_conditions){.hour = 7}, 53).towards_sun.x, 0.9, 1);
    assert_near(light_at((world_conditions){.hour = 12}, 53).towards_sun.y, -sin(radians(53 - 10)), 1e-9);
    assert_near(light_at((world_conditions){.hour = 12}, -34).towards_sun.y, sin(radians(34 - 10)), 1e-9);
    for (int latitude_deg = -90; latitude_deg <= 90; latitude_deg += 10) {
        assert_near(light_at((world_conditions){.hour = 0}, latitude_deg).darkness, 1, 0);
        assert_near(light_at((world_conditions){.hour = 12}, latitude_deg).darkness, 0, 0);
    }
}

TEST(the_thickest_fog_leaves_a_twentieth_of_the_contrast_at_40_m)
{
    outdoor_light light = light_at((world_conditions){.hour = 12, .fog = 1}, 53);
    assert_near(exp(-40 * light.extinction_per_m), 0.05, 0.001);
    assert_near(light.sunshine, 0, 0);
}

static const double PERIOD_S = 1.0 / 60;

/* Against a monitor whose vertical blanks are at whole periods. Returns when the frame is shown. */
static double show_frame(pacer *pace, double now_s, double work_s)
{
    pacer_plan(pace, now_s);
    double drawn_s = pace->start_s + work_s;
    double shown_s = pace->is_locked ? ceil(drawn_s / PERIOD_S) * PERIOD_S : fmax(drawn_s, pacer_present_s(pace));
    pacer_note_frame(pace, drawn_s, shown_s);
    return shown_s;
}

static void assert_even(double least_work_s, double most_work_s, double periods, double most_delay_s)
{
    random_source random = {3};
    pacer pace = {.period_s = PERIOD_S, .is_locked = true};
    double now_s = 100;
    for (int frame = 0; frame < 500; frame++) {
        double shown_s = show_frame(&pace, now_s, random_between(&random, least_work_s, most_work_s));
        if (frame > PACER_HISTORY) {
            assert_near(shown_s - now_s, periods * PERIOD_S, 1e-9);
            assert_between(shown_s - pace.start_s, 0, most_delay_s);
        }
        now_s = shown_s;
    }
}

TEST(quick_frames_start_late_and_never_miss_a_blank)
{
    assert_even(0.003, 0.004, 1, 0.007);
}

TEST(frames_that_only_sometimes_fit_in_a_period_all_take_two)
{
    assert_even(0.014, 0.019, 2, 0.025);
}

TEST(with_no_blank_to_wait_for_frames_start_a_period_apart_and_do_not_rush_after_a_stall)
{
    pacer pace = {.period_s = PERIOD_S};
    double now_s = 100;
    for (int frame = 0; frame < 100; frame++) {
        double last_start_s = pace.start_s;
        now_s = show_frame(&pace, now_s, frame == 50 ? 1 : 0.002);
        if (frame > 0 && frame != 51)
            assert_near(pace.start_s - last_start_s, PERIOD_S, 1e-9);
    }
}

TEST(with_no_blank_to_wait_for_uneven_frames_are_shown_evenly_and_when_they_were_expected)
{
    pacer pace = {.period_s = PERIOD_S};
    double now_s = 100;
    for (int frame = 0; frame < 100; frame++) {
        double shown_s = show_frame(&pace, now_s, frame % 2 == 0 ? 0.01 : 0.025);
        if (frame > PACER_HISTORY) {
            assert_near(shown_s - now_s, 0.025, 1e-9);
            assert_near(shown_s - pace.start_s, 0.025, 1e-9);
        }
        now_s = shown_s;
    }
}

static double time_from_table(void *seconds, quality level)
{
    return ((const double *)seconds)[level];
}

TEST(quality_is_the_highest_that_leaves_time_to_spare_and_is_remembered_for_that_card)
{
    assert_int_equal(quality_choose(time_from_table, (double[]){0, 0.004, 0.015, 0.03}, 60), QUALITY_LOW);
    assert_int_equal(quality_choose(time_from_table, (double[]){0, 0.002, 0.006, 0.015}, 60), QUALITY_MEDIUM);
    assert_int_equal(quality_choose(time_from_table, (double[]){0, 0.001, 0.003, 0.007}, 144), QUALITY_HIGH);
    quality_remember("a card", 1000, QUALITY_MEDIUM);
    assert_int_equal(quality_recall("a card", 1000), QUALITY_MEDIUM);
    assert_int_equal(quality_recall("a card", 3000), QUALITY_AUTOMATIC);
    assert_int_equal(quality_recall("another card", 1000), QUALITY_AUTOMATIC);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screens_turned_by_a_right_angle_make_three_sides_of_a_box),
        cmocka_unit_test(with_no_angle_given_any_number_of_screens_face_the_eyes),
        cmocka_unit_test(what_is_straight_ahead_is_drawn_straight_ahead_of_eyes_that_are_off_centre),
        cmocka_unit_test(a_flat_mirror_shows_as_much_as_it_covers_and_a_door_mirror_more),
        cmocka_unit_test(a_terrace_hides_what_is_behind_it_but_not_a_tower_nor_what_is_in_front),
        cmocka_unit_test(nothing_that_a_ray_can_reach_is_ever_hidden),
        cmocka_unit_test(a_view_that_looks_straight_down_has_no_horizon),
        cmocka_unit_test(a_sector_gets_the_coarsest_level_whose_error_is_within_tolerance),
        cmocka_unit_test(a_sector_just_past_the_line_keeps_its_level),
        cmocka_unit_test(any_budget_is_kept_and_the_nearest_sector_suffers_last),
        cmocka_unit_test(chunks_hold_every_triangle_once_within_their_bounds),
        cmocka_unit_test(the_sun_rises_in_the_east_and_stands_towards_the_equator_at_noon),
        cmocka_unit_test(the_thickest_fog_leaves_a_twentieth_of_the_contrast_at_40_m),
        cmocka_unit_test(quick_frames_start_late_and_never_miss_a_blank),
        cmocka_unit_test(frames_that_only_sometimes_fit_in_a_period_all_take_two),
        cmocka_unit_test(with_no_blank_to_wait_for_frames_start_a_period_apart_and_do_not_rush_after_a_stall),
        cmocka_unit_test(with_no_blank_to_wait_for_uneven_frames_are_shown_evenly_and_when_they_were_expected),
        cmocka_unit_test(quality_is_the_highest_that_leaves_time_to_spare_and_is_remembered_for_that_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
