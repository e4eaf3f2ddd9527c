/* The cars against their reference model, and what a car and its driver cost in a 1 kHz loop. */
#include "base/clock.h"
#include "base/histogram.h"
#include "support/bench.h"
#include "support/driving/manoeuvres.h"
#include "support/driving/outing.h"
#include "support/places.h"

#include <glib.h>

#define MICROSECONDS 1e6
#define NEIGHBOURS 15

static void compare_step_steer(bool is_short)
{
    bench_table("Step steer", "CommonRoad multi-body");
    for (int point = 0; point < STEP_STEER_POINTS; point += is_short ? 6 : 1) {
        const step_steer *reference = step_steer_reference(point);
        step_steer measured = measure_step_steer(reference);
        const char *run = text_of("%s, %g m/s, %g rad", body_shape_of(reference->model)->name, reference->speed_m_s,
                                  reference->road_wheel_rad);
        bench_row(text_of("%s: yaw rate, rad/s", run), measured.yaw_rate_rad_s, reference->yaw_rate_rad_s, "within 8%");
        bench_row(text_of("%s: time to 90%%, s", run), measured.rise_s, reference->rise_s, "within 25%");
    }
}

/* The peer is a point mass that holds the tyre's peak friction all the way. */
static void compare_limits(body_model model)
{
    const double from_m_s = 100 / KMH_PER_M_S;
    const char *name = body_shape_of(model)->name;
    vehicle car = proving_car(model, GEARBOX_AUTOMATIC, from_m_s);
    const tyre_spec *rubber = &car.spec.tyre;
    bench_row(text_of("%s: cornering, g", name), measure_cornering_limit(model), rubber->across.peak_friction,
              "0.8 to 1.1");
    bench_row(text_of("%s: braking from 100 km/h, m", name), measure_braking_m(car, NULL, 0),
              square(from_m_s) / (2 * GRAVITY_M_S2 * rubber->along.peak_friction), "33 to 42");
    bench_row(text_of("%s: the same in heavy rain, m", name), measure_braking_m(car, NULL, 1), NAN, "");
    bench_row(text_of("%s: clearance in ISO 3888-2 at 55 km/h, m", name),
              measure_lane_change_m(model, 55 / KMH_PER_M_S, 0.1), NAN, "above 0");
}

static void step_driven(outing *trip, outing_car *one, double world_t)
{
    driver_view view = {.world_t = world_t, .others = trip->users + 1, .other_count = trip->car_count - 1};
    controls input = driver_step(one->pilot, &one->car, &view);
    vehicle_step(&one->car, &input, one->land, 0);
}

/* The two cars take turns to be the first after the sleep, which is when the caches are cold. */
static void compare_cost(double duration_s)
{
    outing *trip = outing_open("harbour");
    for (uint32_t i = 0; i <= NEIGHBOURS; i++)
        outing_add(trip, BODY_HATCHBACK, city_start_place(trip->town, i), i + 1);
    outing_run(trip, 5);
    outing_car *one = &trip->cars[0];
    vehicle bare = proving_car(BODY_HATCHBACK, GEARBOX_AUTOMATIC, 14);
    g_autofree histogram *costs_us = g_new0(histogram, 2);

    double began_s = clock_now_s();
    for (int tick = 0; tick < duration_s / VEHICLE_STEP_S; tick++) {
        clock_sleep_until(began_s + tick * VEHICLE_STEP_S);
        double before_s = clock_now_s();
        if (tick % 2 == 0)
            step_driven(trip, one, outing_time_s(trip) + tick * VEHICLE_STEP_S / 2);
        else
            vehicle_step(&bare, &(controls){.throttle = 0.1, .steer_deg = 20}, NULL, 0);
        histogram_add(&costs_us[tick % 2], (clock_now_s() - before_s) * MICROSECONDS);
    }
    bench_table("A car and its driver in the bundled town, among 15 others, woken at 1 kHz", "car alone on a plane");
    bench_row("step, median, µs", histogram_percentile(&costs_us[0], 50), histogram_percentile(&costs_us[1], 50), "");
    bench_row("step, p99, µs", histogram_percentile(&costs_us[0], 99), histogram_percentile(&costs_us[1], 99), "");
    outing_close(trip);
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    compare_step_steer(is_short);
    bench_table("Limits", "ideal tyre");
    for (body_model model = BODY_HATCHBACK; model <= (is_short ? BODY_HATCHBACK : BODY_VAN); model++)
        compare_limits(model);
    compare_cost(is_short ? 0.3 : 15);
    return 0;
}
