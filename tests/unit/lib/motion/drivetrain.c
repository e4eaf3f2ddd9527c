/* Gears, clutch, engine and switches, as a learner works them; and the vehicle file. */
#include "support/driving/manoeuvres.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

static void press(vehicle *car, controls input, control_button button)
{
    proving_run(car, &input, NULL, 0, 0.01);
    input.buttons = 1U << button;
    proving_run(car, &input, NULL, 0, 0.05);
}

static vehicle pull_away(double throttle, double release_s, int gear)
{
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_BY_CONTROLS, 0);
    controls input = {.has_lever = true, .lever_gear = gear, .clutch = 1, .throttle = throttle};
    proving_run(&car, &input, NULL, 0, 0.5);
    for (int step = 0; step < 8000; step++) {
        input.clutch = fmax(0, 1 - step * VEHICLE_STEP_S / release_s);
        vehicle_step(&car, &input, NULL, 0);
    }
    return car;
}

TEST(gentle_clutch_pulls_away_and_a_dropped_one_stalls)
{
    vehicle gentle = pull_away(0.15, 2, 1);
    vehicle_readings moving = vehicle_read(&gentle);
    assert_true(moving.is_engine_running);
    assert_false(moving.is_automatic);
    double geared_rpm = moving.speed_m_s / 0.344 * 3.42 * 4.3 * 60 / (2 * M_PI);
    assert_near(moving.engine_rpm / geared_rpm, 1, 0.02);

    vehicle idling = pull_away(0, 5, 1);
    assert_between(vehicle_read(&idling).speed_m_s, 1.6, 2.1);

    vehicle dropped = pull_away(0, 0.1, 1);
    assert_false(vehicle_read(&dropped).is_engine_running);
    assert_int_equal(vehicle_read(&dropped).stalls, 1);
    vehicle in_fourth = pull_away(0.15, 2, 4);
    assert_false(vehicle_read(&in_fourth).is_engine_running);
}

TEST(stopping_in_gear_stalls_and_the_starter_needs_the_clutch_or_neutral)
{
    vehicle car = pull_away(0.15, 2, 1);
    controls input = {.has_lever = true, .lever_gear = 1, .brake = 0.6};
    proving_run(&car, &input, NULL, 0, 4);
    press(&car, input, BUTTON_STARTER);
    proving_run(&car, &input, NULL, 0, 2);
    assert_false(vehicle_read(&car).is_engine_running);

    vehicle by_pedal = car;
    proving_run(&by_pedal, &(controls){.has_lever = true, .lever_gear = 1, .clutch = 1}, NULL, 0, 2);
    assert_true(vehicle_read(&by_pedal).is_engine_running);

    input.lever_gear = GEAR_NEUTRAL;
    press(&car, input, BUTTON_STARTER);
    proving_run(&car, &input, NULL, 0, 3);
    assert_near(vehicle_read(&car).engine_rpm, 800, 20);
}

TEST(gear_does_not_go_in_without_the_clutch)
{
    vehicle car = proving_car(BODY_SALOON, GEARBOX_MANUAL, 0);
    proving_run(&car, &(controls){.has_lever = true, .lever_gear = 1}, NULL, 0, 1);
    assert_int_equal(vehicle_read(&car).gear, GEAR_NEUTRAL);
    proving_run(&car, &(controls){.has_lever = true, .lever_gear = 1, .clutch = 1}, NULL, 0, 0.1);
    assert_int_equal(vehicle_read(&car).gear, 1);
}

TEST(automatic_changes_up_in_order_reaches_130_and_never_stalls)
{
    for (body_model model = BODY_HATCHBACK; model <= BODY_VAN; model++) {
        vehicle car = proving_car(model, GEARBOX_BY_CONTROLS, 0);
        int gear = 1;
        double to_100_s = 0;
        for (int step = 0; step < 35000; step++) {
            vehicle_step(&car, &(controls){.throttle = 1}, NULL, 0);
            vehicle_readings now = vehicle_read(&car);
            assert_between(now.gear - gear, 0, 1);
            assert_between(now.engine_rpm, 700, car.spec.engine.limit_rpm);
            gear = now.gear;
            to_100_s += now.speed_m_s < 100 / KMH_PER_M_S ? VEHICLE_STEP_S : 0;
        }
        assert_between(to_100_s, 7, 16);
        assert_between(vehicle_read(&car).speed_m_s * KMH_PER_M_S, 130, 220);
        proving_run(&car, &(controls){.brake = 1}, NULL, 0, 12);
        assert_int_equal(vehicle_read(&car).stalls, 0);
        assert_int_equal(vehicle_read(&car).gear, 1);
    }
}

TEST(reverse_waits_until_the_car_has_all_but_stopped)
{
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 15);
    press(&car, (controls){0}, BUTTON_REVERSE);
    assert_int_equal(vehicle_read(&car).gear, GEAR_NEUTRAL);
    proving_run(&car, &(controls){.brake = 0.8}, NULL, 0, 4);
    proving_run(&car, &(controls){.throttle = 0.3}, NULL, 0, 3);
    assert_true(vehicle_read(&car).speed_m_s < -2);
    assert_int_equal(vehicle_motion(&car, 0).lamps, LAMP_REVERSE);
}

TEST(paddles_change_gear_with_no_clutch_pedal_and_cannot_over_rev)
{
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTO_CLUTCH, 0);
    const controls going = {.throttle = 1};
    for (int gear = 1; gear < 4; gear++) {
        proving_run(&car, &going, NULL, 0, 4);
        assert_int_equal(vehicle_read(&car).gear, gear);
        press(&car, going, BUTTON_SHIFT_UP);
    }
    for (int i = 0; i < 3; i++)
        press(&car, (controls){0}, BUTTON_SHIFT_DOWN);
    proving_run(&car, &(controls){0}, NULL, 0, 1);
    assert_true(vehicle_read(&car).engine_rpm < car.spec.engine.limit_rpm);
    proving_run(&car, &(controls){.brake = 1}, NULL, 0, 6);
    assert_int_equal(vehicle_read(&car).stalls, 0);
}

TEST(brake_at_rest_a_little_above_zero_does_not_hold_the_car)
{
    vehicle released = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 0);
    vehicle resting = released;
    proving_run(&released, &(controls){0}, NULL, 0, 3);
    proving_run(&resting, &(controls){.brake = 0.003}, NULL, 0, 3);
    assert_true(released.body.position.x > 1);
    assert_near(resting.body.position.x, released.body.position.x, 1e-9);
    assert_int_equal(vehicle_motion(&resting, 0).lamps, 0);
}

TEST(traction_control_stops_wheelspin_in_the_wet)
{
    vehicle aided = proving_car(BODY_SALOON, GEARBOX_AUTOMATIC, 3);
    vehicle bare = aided;
    bare.spec.has_traction_control = false;
    double aided_s = 0;
    double bare_s = 0;
    for (int step = 0; step < 2000; step++) {
        vehicle_step(&aided, &(controls){.throttle = 1, .steer_deg = 60}, NULL, 1);
        vehicle_step(&bare, &(controls){.throttle = 1, .steer_deg = 60}, NULL, 1);
        aided_s += vehicle_read(&aided).tyre_slip * VEHICLE_STEP_S;
        bare_s += vehicle_read(&bare).tyre_slip * VEHICLE_STEP_S;
    }
    assert_between(bare_s, 1.2, 2);
    assert_between(aided_s, 0, bare_s / 2);
}

TEST(indicator_cancels_after_its_turn_but_not_after_a_lane_change)
{
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 0);
    press(&car, (controls){0}, BUTTON_INDICATE_LEFT);
    const double steering_deg[] = {25, 0, -120, 0, 120};
    for (size_t i = 0; i < sizeof steering_deg / sizeof *steering_deg; i++) {
        proving_run(&car, &(controls){.steer_deg = steering_deg[i]}, NULL, 0, 0.01);
        assert_int_equal(vehicle_motion(&car, 0).lamps, LAMP_LEFT);
    }
    press(&car, (controls){0}, BUTTON_HEADLAMPS);
    assert_int_equal(vehicle_motion(&car, 0).lamps, LAMP_HEAD);
    press(&car, (controls){0}, BUTTON_INDICATE_RIGHT);
    press(&car, (controls){.brake = 0.2}, BUTTON_HORN);
    assert_int_equal(vehicle_motion(&car, 0).lamps, LAMP_HEAD | LAMP_RIGHT | LAMP_BRAKE | LAMP_HORN);
    press(&car, (controls){0}, BUTTON_WIPERS);
    assert_true(vehicle_read(&car).are_wipers_on);
}

TEST(bundled_cars_weigh_what_other_stations_take_them_to)
{
    for (body_model model = BODY_HATCHBACK; model <= BODY_VAN; model++) {
        vehicle car = proving_car(model, GEARBOX_AUTOMATIC, 0);
        assert_int_equal(car.spec.body, model);
        assert_near(car.spec.mass_kg, body_shape_of(model)->mass_kg, 0.01);
        assert_near(car.spec.yaw_inertia_kg_m2, body_shape_of(model)->yaw_inertia_kg_m2, 0.01);
    }
}

static const char *edited_van(const char *before, const char *after)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(source_path("assets/vehicles/van.ini"), &text, NULL, NULL));
    g_autoptr(GString) edited = g_string_new(text);
    assert_true(g_string_replace(edited, before, after, 0) > 0);
    return scratch_file("car.ini", edited->str);
}

TEST(vehicle_file_reads_the_same_however_it_was_saved)
{
    const char *const edits[][2] = {
        {"\n", "\r\n"}, {"\n", "\n  "}, {" = ", "="}, {"3.78 2.12", "3.78,  2.12"}, {"yes", "Yes"}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        error err;
        vehicle_spec spec;
        assert_that(vehicle_spec_load(&spec, edited_van(edits[i][0], edits[i][1]), &err), "%s", err.message);
        assert_near(spec.gearbox.ratios[1], 2.12, 0);
        assert_near(spec.steering.ratio, 16, 0);
        assert_true(spec.has_abs);
    }
}

TEST(fault_in_a_vehicle_file_is_named)
{
    const char *const faults[][3] = {
        {"mass_kg = 1478.9", "mass_kg = nan", "mass_kg"},
        {"mass_kg = 1478.9", "mass_kg = 1.4", "mass_kg"},
        {"mass_kg = 1478.9", "", "mass_kg"},
        {"abs = yes", "abs = yes\nturbo = 1", "turbo"},
        {"version = 1", "version = 2", "version"},
        {"body = van", "body = bus", "body"},
        {"3.78 2.12", "2.12 3.78", "ratios"},
        {"3.78 2.12", "3,78 2,12", "ratios"},
        {"90 135", "90 90 135", "torque_nm"},
        {"drive_share = 1", "drive_share = 0.5", "add up to 1"},
    };
    error err;
    vehicle_spec spec;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_false(vehicle_spec_load(&spec, edited_van(faults[i][0], faults[i][1]), &err));
        assert_that(strstr(err.message, faults[i][2]) && strstr(err.message, "car.ini"), "%s", err.message);
    }
    assert_false(vehicle_spec_load(&spec, "lorry", &err));
    assert_non_null(strstr(err.message, "hatchback, saloon, van"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gentle_clutch_pulls_away_and_a_dropped_one_stalls),
        cmocka_unit_test(stopping_in_gear_stalls_and_the_starter_needs_the_clutch_or_neutral),
        cmocka_unit_test(gear_does_not_go_in_without_the_clutch),
        cmocka_unit_test(automatic_changes_up_in_order_reaches_130_and_never_stalls),
        cmocka_unit_test(reverse_waits_until_the_car_has_all_but_stopped),
        cmocka_unit_test(paddles_change_gear_with_no_clutch_pedal_and_cannot_over_rev),
        cmocka_unit_test(brake_at_rest_a_little_above_zero_does_not_hold_the_car),
        cmocka_unit_test(traction_control_stops_wheelspin_in_the_wet),
        cmocka_unit_test(indicator_cancels_after_its_turn_but_not_after_a_lane_change),
        cmocka_unit_test(bundled_cars_weigh_what_other_stations_take_them_to),
        cmocka_unit_test(vehicle_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(fault_in_a_vehicle_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
