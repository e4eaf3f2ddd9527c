/* The car against published figures and closed forms, and what the hands feel. */
#include "support/driving/manoeuvres.h"
#include "support/testing.h"

#define EACH_CAR(model) for (body_model model = BODY_HATCHBACK; (model) <= BODY_VAN; (model)++)

static double speed_of(const vehicle *car)
{
    return vehicle_read(car).speed_m_s;
}

/* From the centre to either end stop, at the steering wheel. */
static double lock_deg_of(const vehicle *car)
{
    return degrees(car->spec.steering.lock_rad * car->spec.steering.ratio);
}

TEST(step_steer_matches_the_multi_body_model)
{
    for (int point = 0; point < STEP_STEER_POINTS; point++) {
        const step_steer *reference = step_steer_reference(point);
        step_steer measured = measure_step_steer(reference);
        assert_near(measured.yaw_rate_rad_s / reference->yaw_rate_rad_s, 1, 0.08);
        assert_near(measured.rise_s / reference->rise_s, 1, 0.25);
    }
}

TEST(cornering_saturates_near_one_g)
{
    EACH_CAR(model)
    {
        assert_between(measure_cornering_limit(model), 0.8, 1.1);
    }
}

TEST(cars_pass_the_obstacle_avoidance_test_at_55_and_not_at_100)
{
    EACH_CAR(model)
    {
        assert_between(measure_lane_change_m(model, 55 / KMH_PER_M_S, 0.02), 0.02, 0.5);
    }
    assert_true(measure_lane_change_m(BODY_HATCHBACK, 100 / KMH_PER_M_S, 0) < 0);
}

TEST(braking_distance_depends_on_weather_surface_and_abs)
{
    ground *grass = proving_slope(0, SURFACE_GRASS);
    EACH_CAR(model)
    {
        vehicle car = proving_car(model, GEARBOX_AUTOMATIC, 100 / KMH_PER_M_S);
        double dry_m = measure_braking_m(car, NULL, 0);
        assert_between(dry_m, 33, 42);
        assert_between(measure_braking_m(car, NULL, 1) / dry_m, 1.3, 1.8);
        assert_between(measure_braking_m(car, grass, 0) / dry_m, 1.8, 2.6);
        car.spec.has_abs = false;
        assert_between(measure_braking_m(car, NULL, 0) / dry_m, 1.1, 1.5);
    }
    ground_free(grass);
}

TEST(abs_keeps_the_car_steerable_and_locked_wheels_do_not)
{
    const controls swerve = {.brake = 1, .steer_deg = 70};
    EACH_CAR(model)
    {
        vehicle car = proving_car(model, GEARBOX_AUTOMATIC, 20);
        vehicle locked = car;
        locked.spec.has_abs = false;
        proving_run(&car, &swerve, NULL, 1, 1.5);
        proving_run(&locked, &swerve, NULL, 1, 1.5);
        assert_true(vehicle_read(&car).is_abs_working);
        assert_between(car.body.position.y, 1.2, 8);
        assert_between(car.body.heading_rad, 0.1, 0.8);
        assert_near(locked.body.position.y, 0, 0.4);
    }
}

TEST(body_rolls_outwards_and_dives_and_loads_move_by_the_lever_rule)
{
    vehicle car = proving_car(BODY_SALOON, GEARBOX_AUTO_CLUTCH, 20);
    const body_shape *shape = body_shape_of(BODY_SALOON);
    double wheelbase_m = shape->front_axle_m + shape->rear_axle_m;
    vehicle turning = car;
    proving_run(&turning, &(controls){.steer_deg = 25}, NULL, 0, 2);
    assert_between(degrees(turning.body.roll_rad), 1, 4);

    proving_run(&car, &(controls){.brake = 0.55}, NULL, 0, 2);
    assert_between(degrees(car.body.pitch_rad), -3, -0.5);
    double moved_n = 2 * (car.wheels[WHEEL_FRONT_LEFT].duty.load_n - car.wheels[WHEEL_FRONT_LEFT].static_load_n);
    double expected_n = -car.spec.mass_kg * car.body.acceleration.x * shape->centre_height_m / wheelbase_m;
    assert_near(moved_n / expected_n, 1, 0.08);
}

TEST(turning_circle_at_a_crawl_is_the_geometric_one_in_both_directions)
{
    EACH_CAR(model)
    {
        for (int reverse = 0; reverse <= 1; reverse++) {
            vehicle car = proving_car(model, GEARBOX_AUTOMATIC, 0);
            const body_shape *shape = body_shape_of(model);
            controls input = {.steer_deg = lock_deg_of(&car), .buttons = reverse ? 1U << BUTTON_REVERSE : 0};
            proving_run(&car, &input, NULL, 0, 8);
            double radius_m = speed_of(&car) / vehicle_motion(&car, 0).yaw_rate_rad_s;
            assert_between(speed_of(&car) * (reverse ? -1 : 1), 0.8, 2.5);
            assert_near(radius_m * tan(car.spec.steering.lock_rad) / (shape->front_axle_m + shape->rear_axle_m), 1,
                        0.03);
        }
    }
}

static void assert_stands_still(body_model model, const ground *hill, double heading_rad, const controls *held)
{
    vehicle car = proving_car(model, GEARBOX_AUTOMATIC, 0);
    vehicle_place(&car, hill, (xyz){0, 0, 0}, heading_rad, 0);
    proving_run(&car, held, hill, 0, 4);
    xyz settled = car.body.position;
    proving_run(&car, held, hill, 0, 10);
    assert_between(xy_length(xy_of(settled)), 0, 0.05);
    assert_between(xyz_length(xyz_sub(car.body.position, settled)), 0, 0.0005);
    assert_between(xyz_length(car.body.velocity), 0, 0.0001);
}

TEST(brakes_hold_the_car_on_a_15_percent_slope_whichever_way_it_faces)
{
    ground *hill = proving_slope(0.15, SURFACE_ASPHALT);
    EACH_CAR(model)
    {
        for (int quarter = 0; quarter < 3; quarter++)
            assert_stands_still(model, hill, quarter * M_PI / 2, &(controls){.brake = 0.5});
        assert_stands_still(model, hill, 0, &(controls){.handbrake = 1});
    }
    ground_free(hill);
}

TEST(car_in_neutral_rolls_down_a_slope_as_gravity_says)
{
    ground *hill = proving_slope(0.15, SURFACE_ASPHALT);
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_MANUAL, 0);
    vehicle_place(&car, hill, (xyz){0, 0, 0}, 0, 0);
    proving_run(&car, &(controls){0}, hill, 0, 3);
    const tyre_spec *rubber = &car.spec.tyre;
    double turning_kg = WHEEL_COUNT * rubber->inertia_kg_m2 / square(rubber->radius_m);
    double pull = sin(atan(0.15)) - rubber->rolling_resistance * cos(atan(0.15));
    assert_near(-speed_of(&car) / (3 * GRAVITY_M_S2 * pull * car.spec.mass_kg / (car.spec.mass_kg + turning_kg)), 1,
                0.03);
    ground_free(hill);
}

TEST(emergency_stop_ends_with_no_more_than_a_rock)
{
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 10);
    double furthest_m = 0;
    for (int step = 0; step < 4000; step++) {
        vehicle_step(&car, &(controls){.brake = 1}, NULL, 0);
        furthest_m = fmax(furthest_m, car.body.position.x);
    }
    assert_between(furthest_m - car.body.position.x, 0, 0.06);
    assert_near(speed_of(&car), 0, 0.002);
}

static vehicle meet_kerb(const ground *kerb, double heading_rad, double speed_m_s, double duration_s, double *jolt_nm)
{
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_MANUAL, 0);
    vehicle_place(&car, kerb, (xyz){0, -1.3, 0}, heading_rad, speed_m_s);
    *jolt_nm = 0;
    for (int step = 0; step < duration_s / VEHICLE_STEP_S; step++) {
        vehicle_step(&car, &(controls){.clutch = 1}, kerb, 0);
        if (fabs(vehicle_steering_torque(&car)) > fabs(*jolt_nm))
            *jolt_nm = vehicle_steering_torque(&car);
    }
    return car;
}

TEST(kerb_turns_back_a_slow_car_and_is_climbed_by_a_faster_one)
{
    ground *kerb = proving_kerb(0.12);
    double jolt_nm = 0;
    vehicle slow = meet_kerb(kerb, M_PI / 2, 0.7, 3, &jolt_nm);
    assert_int_equal(vehicle_read(&slow).wheels_off_road, 0);
    assert_true(speed_of(&slow) <= 0);

    vehicle fast = meet_kerb(kerb, M_PI / 2, 4, 4, &jolt_nm);
    assert_int_equal(vehicle_read(&fast).wheels_off_road, WHEEL_COUNT);
    assert_int_equal(vehicle_read(&fast).kerb_hits, 1);
    assert_near(fast.body.position.z - body_shape_of(BODY_HATCHBACK)->centre_height_m, 0.12, 0.005);
    ground_free(kerb);
}

TEST(glancing_kerb_pushes_the_wheel_and_the_car_away)
{
    ground *kerb = proving_kerb(0.12);
    double jolt_nm = 0;
    vehicle car = meet_kerb(kerb, radians(5), 10, 1, &jolt_nm);
    assert_between(jolt_nm, -9, -0.8);
    assert_true(car.body.heading_rad < radians(5));
    ground_free(kerb);
}

static double steady_torque(body_model model, double speed_m_s, double steer_deg)
{
    cruise pace = {speed_m_s, 0};
    vehicle car = proving_car(model, GEARBOX_AUTO_CLUTCH, speed_m_s);
    for (int step = 0; step < 4000; step++)
        cruise_step(&pace, &car, steer_deg * smoothstep(step * VEHICLE_STEP_S));
    return vehicle_steering_torque(&car);
}

TEST(torque_opposes_the_steering_grows_with_cornering_and_lightens_in_a_slide)
{
    EACH_CAR(model)
    {
        double gentle_nm = steady_torque(model, 20, 10);
        double firm_nm = steady_torque(model, 20, 40);
        assert_near(steady_torque(model, 20, 0), 0, 0.05);
        assert_between(gentle_nm, -2, -0.8);
        assert_between(firm_nm / gentle_nm, 2, 4);
        assert_between(steady_torque(model, 20, 110) / firm_nm, 0.4, 0.8);
        assert_near(steady_torque(model, 20, -40), -firm_nm, 0.1);
    }
}

TEST(wheel_is_heavy_when_parking_and_stops_at_its_lock)
{
    double parked_nm = steady_torque(BODY_HATCHBACK, 0, 120);
    assert_between(parked_nm, -4, -2);
    assert_between(steady_torque(BODY_HATCHBACK, 2, 120) / parked_nm, 0.1, 0.5);
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 0);
    double lock_deg = lock_deg_of(&car);
    assert_true(steady_torque(BODY_HATCHBACK, 2, lock_deg + 20) < steady_torque(BODY_HATCHBACK, 2, lock_deg) - 5);
}

static double torque_spread_on(ground_surface surface)
{
    ground *land = proving_slope(0, surface);
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 10);
    double most_nm = 0;
    for (int step = 0; step < 1000; step++) {
        vehicle_step(&car, &(controls){0}, land, 0);
        most_nm = fmax(most_nm, fabs(vehicle_steering_torque(&car)));
    }
    ground_free(land);
    return most_nm;
}

TEST(setts_shake_the_wheel_more_than_asphalt)
{
    assert_between(torque_spread_on(SURFACE_ASPHALT), 0.01, 0.08);
    assert_between(torque_spread_on(SURFACE_SETTS), 0.25, 1);
}

TEST(wheel_that_is_let_go_settles_at_any_speed_inertia_and_delay)
{
    const struct {
        double speed_m_s, released_deg;
    } runs[] = {{0, 200}, {0, 620}, {8, 120}, {20, 30}, {36, 12}, {48, 6}};
    const free_wheel rims[] = {{0.01, 0.02, 8, 0.05, 0}, {0.03, 0.1, 4, 0.9, 0}, {0.1, 0.02, 8, 0.02, 0}};
    EACH_CAR(model)
    {
        for (size_t run = 0; run < sizeof runs / sizeof *runs; run++)
            for (size_t i = 0; i < sizeof rims / sizeof *rims; i++) {
                free_wheel rim = rims[i];
                rim.released_deg = runs[run].released_deg;
                double rest_deg = 0;
                double swing_deg = measure_free_swing_deg(model, runs[run].speed_m_s, &rim, &rest_deg);
                assert_that(swing_deg < 1.5 && fabs(rest_deg) < (runs[run].speed_m_s > 0 ? 6 : rim.released_deg),
                            "car %d, run %zu, wheel %zu swings by %g degrees about %g", model, run, i, swing_deg,
                            rest_deg);
            }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_steer_matches_the_multi_body_model),
        cmocka_unit_test(cornering_saturates_near_one_g),
        cmocka_unit_test(cars_pass_the_obstacle_avoidance_test_at_55_and_not_at_100),
        cmocka_unit_test(braking_distance_depends_on_weather_surface_and_abs),
        cmocka_unit_test(abs_keeps_the_car_steerable_and_locked_wheels_do_not),
        cmocka_unit_test(body_rolls_outwards_and_dives_and_loads_move_by_the_lever_rule),
        cmocka_unit_test(turning_circle_at_a_crawl_is_the_geometric_one_in_both_directions),
        cmocka_unit_test(brakes_hold_the_car_on_a_15_percent_slope_whichever_way_it_faces),
        cmocka_unit_test(car_in_neutral_rolls_down_a_slope_as_gravity_says),
        cmocka_unit_test(emergency_stop_ends_with_no_more_than_a_rock),
        cmocka_unit_test(kerb_turns_back_a_slow_car_and_is_climbed_by_a_faster_one),
        cmocka_unit_test(glancing_kerb_pushes_the_wheel_and_the_car_away),
        cmocka_unit_test(torque_opposes_the_steering_grows_with_cornering_and_lightens_in_a_slide),
        cmocka_unit_test(wheel_is_heavy_when_parking_and_stops_at_its_lock),
        cmocka_unit_test(setts_shake_the_wheel_more_than_asphalt),
        cmocka_unit_test(wheel_that_is_let_go_settles_at_any_speed_inertia_and_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
