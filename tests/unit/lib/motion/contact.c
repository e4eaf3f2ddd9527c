/* Walls and other bodies, and what must hold whatever the driver does. */
#include "motion/contact.h"
#include "base/array.h"
#include "base/random.h"
#include "motion/outline.h"
#include "motion/prop.h"
#include "support/chance.h"
#include "support/driving/made_ground.h"
#include "support/driving/manoeuvres.h"
#include "support/testing.h"

#define YARD_M 25.0 /* from the middle to each wall */
#define PILLAR_M 2.0

/* A walled yard with a square pillar in the middle, a raised pavement along one side and a grassy bank along another.
 */
static ground *make_yard(void)
{
    const xy corners[] = {{1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
    ground_wall walls[8];
    for (int i = 0; i < 4; i++) {
        xy from = corners[i];
        xy to = corners[(i + 1) % 4];
        walls[i] = (ground_wall){xy_scale(from, YARD_M), xy_scale(to, YARD_M), -1, 20};
        walls[4 + i] = (ground_wall){xy_scale(to, PILLAR_M), xy_scale(from, PILLAR_M), -1, 20};
    }
    const ground_triangle triangles[] = {
        {{{-30, 16, 0.12}, {12, 16, 0.12}, {12, 30, 0.12}}, SURFACE_PAVEMENT},
        {{{-30, 16, 0.12}, {12, 30, 0.12}, {-30, 30, 0.12}}, SURFACE_PAVEMENT},
        {{{15, -30, 0}, {30, -30, 2}, {30, 30, 2}}, SURFACE_GRASS},
        {{{15, -30, 0}, {30, 30, 2}, {15, 30, 0}}, SURFACE_GRASS},
    };
    return ground_make(triangles, 4, walls, 8);
}

static outline outline_of(const vehicle *car)
{
    return outline_of_body(car->spec.body, xy_of(car->body.position), car->body.level_forward);
}

/* How far any point of the body's rim is inside a wall. */
static double depth_in_walls(const vehicle *car)
{
    const body_shape *shape = body_shape_of(car->spec.body);
    double depth_m = 0;
    for (int place = 0; place <= 4; place++)
        for (int side = -1; side <= 1; side++) {
            xy local = {shape->nose_m - shape->length_m * place / 4, side * shape->width_m / 2};
            xy point = xy_add(xy_of(car->body.position), xy_to_world(local, car->body.level_forward));
            double out_m = fmax(fabs(point.x), fabs(point.y));
            depth_m = fmax(depth_m, fmax(out_m - YARD_M, PILLAR_M - out_m));
        }
    return depth_m;
}

/* Of motion and of height. What the springs and tyres hold is left out, and allowed for in the tests. */
static double energy_j(const vehicle *car)
{
    const vehicle_spec *spec = &car->spec;
    const chassis *body = &car->body;
    double twice_j = spec->mass_kg * xyz_dot(body->velocity, body->velocity) +
                     spec->roll_inertia_kg_m2 * square(body->spin_rad_s.x) +
                     spec->pitch_inertia_kg_m2 * square(body->spin_rad_s.y) +
                     spec->yaw_inertia_kg_m2 * square(body->spin_rad_s.z);
    for (int i = 0; i < WHEEL_COUNT; i++)
        twice_j += spec->tyre.inertia_kg_m2 * square(car->wheels[i].spin_rad_s);
    return twice_j / 2 + spec->mass_kg * GRAVITY_M_S2 * body->position.z;
}

static double pedal(random_source *random, double chance)
{
    return random_chance(random, chance) ? random_between(random, 0, 1.3) : 0;
}

static controls random_controls(random_source *random)
{
    controls input = {.steer_deg = 250 * random_normal(random)};
    input.throttle = pedal(random, 0.8);
    input.brake = pedal(random, 0.15);
    input.clutch = pedal(random, 0.3);
    input.handbrake = pedal(random, 0.1);
    input.buttons = random_chance(random, 0.3) ? (uint32_t)random_bits(random) : 0;
    input.lever_gear = (int)random_below(random, 12) - 3;
    if (random_chance(random, 0.03))
        input = (controls){.steer_deg = NAN, .throttle = INFINITY, .brake = -1e300, .clutch = NAN, .handbrake = NAN};
    return input;
}

static vehicle thrown_car(const ground *yard, gearbox_kind kind, random_source *random)
{
    vehicle car = proving_car((body_model)random_below(random, BUNDLED_CARS), kind, 0);
    xy place = xy_scale(xy_from_heading(random_between(random, -M_PI, M_PI)), 10);
    double heading_rad = random_between(random, -M_PI, M_PI);
    vehicle_place(&car, yard, xyz_at(place, 0), heading_rad, 45 * square(random_between(random, 0, 1)));
    return car;
}

static void assert_sound(const vehicle *car, uint64_t seed)
{
    vehicle_readings now = vehicle_read(car);
    assert_that(isfinite(energy_j(car) + now.engine_rpm + now.tyre_slip + now.road_wheel_rad), "seed %d", (int)seed);
    assert_that(depth_in_walls(car) < 0.08, "seed %d: %g m into a wall", (int)seed, depth_in_walls(car));
    assert_between(vehicle_steering_torque(car), -27, 27);
    assert_between(car->body.position.z, 0, 12);
}

TEST(random_controls_give_no_nan_no_car_in_a_wall_and_no_more_than_the_engines_power)
{
    ground *yard = make_yard();
    uint32_t wall_hits = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        random_source random = {seed};
        vehicle car = thrown_car(yard, (gearbox_kind)(seed % 4), &random);
        const engine_spec *motor = &car.spec.engine;
        double allowed_j = energy_j(&car) + motor->inertia_kg_m2 * square(car.engine.spin_rad_s) / 2 + 300;
        controls input = {0};
        for (int step = 0; step < 15000; step++) {
            if (random_chance(&random, 0.002))
                input = random_controls(&random);
            input.has_lever = seed % 3 == 0;
            vehicle_step(&car, &input, yard, (double)(seed % 2));
            allowed_j += car.engine.load * car.engine.peak_torque_nm * fabs(car.engine.spin_rad_s) * VEHICLE_STEP_S;
            assert_sound(&car, seed);
            assert_that(energy_j(&car) < allowed_j, "seed %d gains energy", (int)seed);
        }
        wall_hits += vehicle_read(&car).wall_hits;
    }
    assert_true(wall_hits > 30);
    ground_free(yard);
}

/* The springs give back what a kerb or a crash put into them, so each second's peak is set against the one before. */
TEST(car_in_neutral_gains_no_energy_from_steering_brakes_kerbs_or_walls)
{
    const double elastic_j = 60;
    ground *yard = make_yard();
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_source random = {seed};
        vehicle car = thrown_car(yard, GEARBOX_MANUAL, &random);
        double least_peak_j = energy_j(&car);
        controls input = {0};
        for (int second = 0; second < 10; second++) {
            double peak_j = 0;
            for (int step = 0; step < 1000; step++) {
                if (random_chance(&random, 0.004))
                    input = random_controls(&random);
                input.has_lever = true;
                input.lever_gear = GEAR_NEUTRAL;
                vehicle_step(&car, &input, yard, 0);
                assert_sound(&car, seed);
                peak_j = fmax(peak_j, energy_j(&car));
            }
            assert_that(peak_j < least_peak_j + elastic_j, "seed %d gains %g J", (int)seed, peak_j - least_peak_j);
            least_peak_j = fmin(least_peak_j, peak_j);
        }
    }
    ground_free(yard);
}

static double extreme(random_source *random, double low, double high)
{
    return random_chance(random, 0.5) ? low : high;
}

/* The corners of the ranges that a vehicle file may use. */
static void make_extreme(vehicle_spec *spec, random_source *random)
{
    spec->mass_kg = extreme(random, 600, 3500);
    spec->roll_inertia_kg_m2 = spec->mass_kg * extreme(random, 0.15, 1.5);
    spec->pitch_inertia_kg_m2 = spec->mass_kg * extreme(random, 0.6, 4);
    spec->yaw_inertia_kg_m2 = spec->mass_kg * extreme(random, 0.6, 4);
    spec->tyre.radius_m = extreme(random, 0.2, 0.5);
    spec->tyre.inertia_kg_m2 = extreme(random, 0.5, 10);
    spec->tyre.along.stiffness = spec->tyre.across.stiffness = extreme(random, 5, 40);
    spec->tyre.along.relaxation_m = spec->tyre.across.relaxation_m = extreme(random, 0.15, 1);
    spec->engine.inertia_kg_m2 = extreme(random, 0.08, 1);
    spec->steering.compliance_rad_per_g = extreme(random, 0, 0.05);
    for (int i = 0; i < AXLE_COUNT; i++) {
        spec->axles[i].spring_n_m = extreme(random, 1e4, 2e5);
        spec->axles[i].damper_n_s_m = extreme(random, 500, 1e4);
        spec->axles[i].roll_bar_n_m = extreme(random, 0, 1e5);
    }
}

TEST(any_car_that_a_file_can_describe_drives_and_comes_to_rest)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_source random = {seed};
        vehicle car = proving_car((body_model)(seed % BUNDLED_CARS), GEARBOX_AUTOMATIC, 0);
        vehicle_spec spec = car.spec;
        make_extreme(&spec, &random);
        vehicle_init(&car, &spec, NULL);
        proving_run(&car, &(controls){.throttle = 1, .steer_deg = 30}, NULL, 0, 3);
        proving_run(&car, &(controls){.brake = 1}, NULL, 0, 15);
        assert_that(xyz_length(car.body.velocity) + xyz_length(car.body.spin_rad_s) < 0.2, "seed %d", (int)seed);
    }
}

TEST(copy_of_a_car_drives_on_exactly_as_the_car_does)
{
    ground *yard = make_yard();
    random_source random = {7};
    vehicle car = thrown_car(yard, GEARBOX_AUTOMATIC, &random);
    const controls input = {.throttle = 0.7, .steer_deg = 40};
    proving_run(&car, &input, yard, 0, 2);
    vehicle copy = car;
    proving_run(&car, &input, yard, 0, 5);
    proving_run(&copy, &input, yard, 0, 5);
    assert_near(xyz_length(xyz_sub(car.body.position, copy.body.position)), 0, 0);
    ground_free(yard);
}

TEST(square_hit_on_a_wall_stops_the_car_jolts_the_wheel_and_counts_once)
{
    ground *yard = make_yard();
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 0);
    vehicle_place(&car, yard, (xyz){0, -20, 0}, -M_PI / 2, 10);
    while (vehicle_read(&car).impact_m_s == 0)
        vehicle_step(&car, &(controls){0}, yard, 0);
    assert_between(vehicle_read(&car).impact_m_s, 9.5, 12);
    assert_true(fabs(vehicle_steering_torque(&car)) > 5);

    proving_run(&car, &(controls){.throttle = 0.5}, yard, 0, 8);
    assert_int_equal(vehicle_read(&car).wall_hits, 1);
    assert_near(car.body.position.y, body_shape_of(BODY_HATCHBACK)->nose_m - YARD_M, 0.02);
    assert_near(car.body.heading_rad, -M_PI / 2, 0.02);
    assert_near(vehicle_steering_torque(&car), 0, 0.5);
    ground_free(yard);
}

TEST(car_scrapes_along_a_wall_of_many_pieces_without_catching)
{
    ground_wall walls[100];
    for (int i = 0; i < 100; i++)
        walls[i] = (ground_wall){{i, 1.5}, {i + 1, 1.5}, 0, 3};
    ground *street = ground_make(NULL, 0, walls, 100);
    vehicle car = proving_car(BODY_SALOON, GEARBOX_AUTOMATIC, 0);
    vehicle_place(&car, street, (xyz){5, 0, 0}, radians(6), 15);
    proving_run(&car, &(controls){.steer_deg = 15, .throttle = 0.3}, street, 0, 4);
    assert_int_equal(vehicle_read(&car).wall_hits, 1);
    assert_between(vehicle_read(&car).speed_m_s, 11, 17);
    assert_near(car.body.position.y, 1.5 - body_shape_of(BODY_SALOON)->width_m / 2, 0.1);
    ground_free(street);
}

TEST(a_crack_across_a_bridge_is_barely_felt)
{
    const double deck_m = 6;
    ground_triangle decks[4];
    for (int i = 0; i < 2; i++) {
        double from_m = i * 20.03;
        xyz corners[] = {
            {from_m, -5, deck_m}, {from_m + 20, -5, deck_m}, {from_m + 20, 5, deck_m}, {from_m, 5, deck_m}};
        decks[i] = (ground_triangle){{corners[0], corners[1], corners[2]}, SURFACE_ASPHALT};
        decks[i + 2] = (ground_triangle){{corners[0], corners[2], corners[3]}, SURFACE_ASPHALT};
    }
    ground *bridge = ground_make(decks, 4, NULL, 0);
    vehicle car = proving_car(BODY_SALOON, GEARBOX_AUTOMATIC, 0);
    vehicle_place(&car, bridge, (xyz){10, 0, deck_m}, 0, 10);
    double level_m = car.body.position.z;
    for (int i = 0; i < 200; i++) {
        proving_run(&car, &(controls){0}, bridge, 0, 0.01);
        assert_near(car.body.position.z, level_m, 0.02);
    }
    assert_between(car.body.position.x, 26, 31);
    ground_free(bridge);
}

/* Steps two cars, each seeing the other as its own station would with no delay. Returns how deep they overlap. */
static double step_pair(vehicle *cars, const controls *inputs)
{
    road_user seen[2];
    for (uint32_t i = 0; i < 2; i++) {
        vehicle_step(&cars[i], &inputs[i], NULL, 0);
        seen[i] = (road_user){i, cars[i].spec.body, vehicle_motion(&cars[i], 0)};
    }
    for (int i = 0; i < 2; i++)
        vehicle_touch(&cars[i], &seen[1 - i], &(contact){0});
    outline first = outline_of(&cars[0]);
    outline second = outline_of(&cars[1]);
    overlap touch;
    return outlines_overlap(&first, &second, &touch) ? touch.depth_m : 0;
}

static xy momentum_of(const vehicle *cars)
{
    return xy_add_scaled(xy_scale(xy_of(cars[0].body.velocity), cars[0].spec.mass_kg), xy_of(cars[1].body.velocity),
                         cars[1].spec.mass_kg);
}

TEST(crashes_keep_momentum_lose_energy_and_jolt_both_wheels_at_once)
{
    const controls coasting[2] = {{.clutch = 1}, {.clutch = 1}};
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_source random = {seed};
        vehicle cars[2] = {proving_car(BODY_HATCHBACK, GEARBOX_MANUAL, 0), proving_car(BODY_VAN, GEARBOX_MANUAL, 0)};
        double heading_rad = seed == 0 ? M_PI : random_between(&random, 1, 2 * M_PI - 1);
        double speed_m_s = random_between(&random, 8, 30);
        vehicle_place(&cars[0], NULL, (xyz){-10, 0, 0}, 0, 10);
        vehicle_place(&cars[1], NULL, xyz_at(xy_scale(xy_from_heading(heading_rad), -speed_m_s), 0), heading_rad,
                      speed_m_s);
        xy before_n_s = {0, 0};
        double before_j = 0;
        for (int step = 0; vehicle_read(&cars[0]).impact_m_s == 0; step++) {
            assert_true(step < 1500);
            before_n_s = momentum_of(cars);
            before_j = energy_j(&cars[0]) + energy_j(&cars[1]);
            step_pair(cars, coasting);
        }
        double impulse_n_s = vehicle_read(&cars[0]).impact_m_s * cars[0].spec.mass_kg;
        assert_between(xy_distance(momentum_of(cars), before_n_s) / impulse_n_s, 0, 0.08);
        assert_true(energy_j(&cars[0]) + energy_j(&cars[1]) < before_j);
        assert_true(fabs(vehicle_steering_torque(&cars[0])) > 1 && fabs(vehicle_steering_torque(&cars[1])) > 1);
        for (int step = 0; step < 1000; step++)
            assert_between(step_pair(cars, coasting), 0, 0.15);
    }
}

TEST(one_car_pushes_another_steadily)
{
    vehicle cars[2] = {proving_car(BODY_SALOON, GEARBOX_AUTOMATIC, 0), proving_car(BODY_HATCHBACK, GEARBOX_MANUAL, 0)};
    vehicle_place(&cars[1], NULL, (xyz){4.7, 0.1, 0}, 0, 0);
    const controls inputs[2] = {{.throttle = 0.25}, {.brake = 0.05}};
    for (int step = 0; step < 8000; step++) {
        assert_between(step_pair(cars, inputs), 0, 0.02);
        if (step > 3000)
            assert_near(vehicle_steering_torque(&cars[0]), 0, 1);
    }
    assert_between(vehicle_read(&cars[1]).speed_m_s, 2, 8);
    assert_near(vehicle_read(&cars[0]).speed_m_s, vehicle_read(&cars[1]).speed_m_s, 0.05);
}

TEST(light_things_barely_slow_the_car_and_absurd_ones_are_ignored)
{
    const vehicle start = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 10);
    const road_user ball = {9, BODY_BALL, {.position = {2.5, 0, 0.75}}};
    vehicle car = start;
    contact found;
    assert_true(vehicle_touch(&car, &ball, &found));
    assert_near(found.closing_m_s, 10, 1e-9);
    assert_between(10 - vehicle_read(&car).speed_m_s, 10 * 40 / 1265.9, 2 * 10 * 40 / 1265.9);

    road_user absurd[] = {ball, ball, ball, ball, ball, ball};
    absurd[0].state.position.x = NAN;
    absurd[1].state.velocity.x = -1e9;
    absurd[2].state.heading_rad = INFINITY;
    absurd[3].state.yaw_rate_rad_s = NAN;
    absurd[4].state.position.z = 6;
    absurd[5].model = BODY_COUNT;
    for (size_t i = 0; i < sizeof absurd / sizeof *absurd; i++)
        assert_false(vehicle_touch(&car, &absurd[i], &found));
}

TEST(prop_stays_in_the_yard_and_out_of_the_pillar_however_hard_it_is_struck)
{
    const body_model models[] = {BODY_CONE, BODY_BALL, BODY_HATCHBACK};
    ground *land = make_yard();
    random_source random = {1};
    for (size_t run = 0; run < 300; run++) {
        const body_shape *shape = body_shape_of(models[run % COUNT_OF(models)]);
        road_user thing = {.model = models[run % COUNT_OF(models)], .state.position = {-8, 0, shape->centre_height_m}};
        double speed_m_s = random_between(&random, 5, 60);
        prop_strike(
            &thing,
            (blow){xy_scale(xy_from_heading(random_between(&random, -M_PI, M_PI)), shape->mass_kg * speed_m_s), 0});
        for (int step = 0; step < 500; step++) {
            prop_step(&thing, land, PROP_STEP_S);
            assert_between(fmax(fabs(thing.state.position.x), fabs(thing.state.position.y)), PILLAR_M, YARD_M);
            assert_between(xyz_length(thing.state.velocity), 0, speed_m_s);
        }
    }
    ground_free(land);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prop_stays_in_the_yard_and_out_of_the_pillar_however_hard_it_is_struck),
        cmocka_unit_test(random_controls_give_no_nan_no_car_in_a_wall_and_no_more_than_the_engines_power),
        cmocka_unit_test(car_in_neutral_gains_no_energy_from_steering_brakes_kerbs_or_walls),
        cmocka_unit_test(any_car_that_a_file_can_describe_drives_and_comes_to_rest),
        cmocka_unit_test(copy_of_a_car_drives_on_exactly_as_the_car_does),
        cmocka_unit_test(square_hit_on_a_wall_stops_the_car_jolts_the_wheel_and_counts_once),
        cmocka_unit_test(car_scrapes_along_a_wall_of_many_pieces_without_catching),
        cmocka_unit_test(a_crack_across_a_bridge_is_barely_felt),
        cmocka_unit_test(crashes_keep_momentum_lose_energy_and_jolt_both_wheels_at_once),
        cmocka_unit_test(one_car_pushes_another_steadily),
        cmocka_unit_test(light_things_barely_slow_the_car_and_absurd_ones_are_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
