/* What drivers see of each other at 100 and 400 ms. The bounds are held over whole drives in simulated time, where a
 * busy machine cannot add delay of its own. The benchmark of the same name measures them with real processes. */
#include "base/array.h"
#include "support/class/lap.h"
#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/network/convoy.h"
#include "support/network/proxy.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

#define SIMULATED_STEP_S 0.004
#define AUTOPILOT_S 150.0
#define LAP_TOP_SPEED_M_S 16.0
#define FAR_THRESHOLD_MM 100.0 /* the tightest */

enum {
    SEEDS = 8,
};

typedef struct promise {
    double delay_s, near_mm;
} promise;

static const promise promises[] = {{0.1, 100}, {0.4, 350}};

static double p99(const histogram *figures)
{
    assert_true(figures->count > 100);
    return histogram_percentile(figures, 99);
}

static void assert_kept(const convoy_score *score, const promise *promised)
{
    const mode_score *causal = &score->modes[TIME_CAUSAL];
    assert_between(p99(&causal->near_mm), 0, promised->near_mm);
    assert_between(p99(&causal->far_percent), 0, 100);
    assert_between(p99(&causal->near_step_mm), 0, 50);
    assert_between(score->near_updates / score->near_station_s, 0.2, 5);
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
        assert_true(score->modes[mode].backward_count == 0 && score->modes[mode].missing_count == 0);
}

static void assert_kept_in_simulation(const recorded_drive *drive)
{
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        convoy plan = {&(convoy_stretch){drive, 0}, 1, recorded_drive_duration_s(drive) - CONVOY_LEAD_IN_S,
                       promises[i].delay_s};
        convoy_score score = convoy_simulate(&plan, SIMULATED_STEP_S, 1);
        const mode_score *modes = score.modes;
        assert_kept(&score, &promises[i]);
        assert_between(modes[TIME_CAUSAL].near_step_mm.max, 0, 50);
        assert_between(modes[TIME_CAUSAL].far_percent.max, 0, 100);
        assert_between(histogram_percentile(&modes[TIME_CAUSAL].far_lag_ms, 1), 1000 * plan.delay_s, 660);

        /* Each other mode fails in its own way, which shows too that these measures can. */
        assert_between(modes[TIME_SYNCHRONISED].far_step_mm.max, 3 * modes[TIME_CAUSAL].far_step_mm.max, INFINITY);
        assert_between(p99(&modes[TIME_UNSYNCHRONISED].near_mm), 5 * promises[i].near_mm, INFINITY);
        assert_between(p99(&modes[TIME_CAUSAL_STRICT].near_mm), p99(&modes[TIME_UNSYNCHRONISED].near_mm), INFINITY);
    }
}

static recorded_drive read_reference(const char *name)
{
    recorded_drive drive;
    error err;
    assert_that(recorded_drive_read(&drive, reference_path_or_skip(name), &err), "%s", err.message);
    return drive;
}

TEST(the_bounds_hold_over_the_whole_of_both_recorded_drives)
{
    const char *const names[] = {"drives/boreas-1.csv.gz", "drives/boreas-2.csv.gz"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        recorded_drive drive = read_reference(names[i]);
        assert_kept_in_simulation(&drive);
        recorded_drive_free(&drive);
    }
}

TEST(the_bounds_hold_over_the_autopilots_drive)
{
    recorded_drive drive = convoy_record_autopilot("harbour", AUTOPILOT_S, 1);
    assert_kept_in_simulation(&drive);
    recorded_drive_free(&drive);
}

/* From 20 m/s, 8 s in, the brakes come on over 0.15 s to 9 m/s2. */
static recorded_drive emergency_stop(void)
{
    recorded_drive drive = {g_new(motion_state, 12001), 12001};
    motion_state state = {.velocity.x = 20};
    for (size_t tick = 0; tick < drive.count; tick++) {
        state.t = (double)tick / 1000;
        state.acceleration.x = state.velocity.x > 0 ? -9 * clamp((state.t - 8) / 0.15, 0, 1) : 0;
        drive.samples[tick] = state;
        state.velocity.x = fmax(0, state.velocity.x + state.acceleration.x / 1000);
        state.position.x += state.velocity.x / 1000;
    }
    return drive;
}

/* By the time that the news arrives at 400 ms, the car has lost 3 m/s, which is 5 cm in a frame for any method. */
TEST(an_emergency_stop_is_shown_without_a_jump)
{
    const double errors_mm[] = {100, 1100};
    const double steps_mm[] = {50, 55};
    recorded_drive drive = emergency_stop();
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        convoy plan = {&(convoy_stretch){&drive, 0}, 1, 6.5, promises[i].delay_s};
        /* The worst error is that of one packet, whose delay has a tenth of jitter. */
        double mean_mm = 0;
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            convoy_score score = convoy_simulate(&plan, SIMULATED_STEP_S, seed);
            const mode_score *causal = &score.modes[TIME_CAUSAL];
            mean_mm += causal->near_mm.max / SEEDS;
            assert_between(causal->near_mm.max, 1, 1.1 * errors_mm[i]);
            assert_between(causal->near_step_mm.max, 1, steps_mm[i]);
        }
        assert_between(mean_mm, 1, errors_mm[i]);
    }
    recorded_drive_free(&drive);
}

/* The car never stands, since then any method would show it rightly. */
static recorded_drive laps(void)
{
    const lap circuit = {.radius_m = 100, .speed_m_s = 0.75 * LAP_TOP_SPEED_M_S};
    recorded_drive drive = {g_new(motion_state, 10001), 10001};
    for (size_t tick = 0; tick < drive.count; tick++)
        drive.samples[tick] = lap_state_at(&circuit, (double)tick / 1000);
    return drive;
}

/* A busy machine spoils frames, and sets the clocks apart by as much as is measured here. So the best frames show
 * whether the real link and hub make up for the delay. The unsynchronised mode shows that otherwise none would pass. */
TEST(real_processes_make_up_for_a_delaying_proxy)
{
    const double duration_s = 4.5, best_percent = 2;
    recorded_drive drive = laps();
    for (const promise *promised = promises; promised < promises + COUNT_OF(promises); promised++) {
        convoy_score score =
            convoy_play_through_proxy(&(convoy){&(convoy_stretch){&drive, 0}, 1, duration_s, promised->delay_s});
        const mode_score *causal = &score.modes[TIME_CAUSAL];
        double clocks_apart_mm = 1000 * LAP_TOP_SPEED_M_S * (score.most_clock_s - score.least_clock_s);
        assert_true(causal->near_mm.count > 0 && causal->far_percent.count > 0);
        assert_between(histogram_percentile(&causal->near_mm, best_percent), 0, promised->near_mm + clocks_apart_mm);
        assert_between(histogram_percentile(&score.modes[TIME_UNSYNCHRONISED].near_mm, best_percent), promised->near_mm,
                       INFINITY);
        assert_between(histogram_percentile(&causal->far_percent, best_percent), 0,
                       100 + 100 * clocks_apart_mm / FAR_THRESHOLD_MM);
        assert_between(causal->far_lag_ms.max, 1000 * promised->delay_s, INFINITY);
        assert_int_equal(causal->backward_count, 0);
    }
    recorded_drive_free(&drive);
}

/* The hub's own balls and beam, as a real station writes them down. */
TEST(the_demonstrations_things_roll_and_are_shown_further_in_the_past_the_further_they_are)
{
    const char *path = scratch_path("demo.csv");
    assert_runs(COMMAND("causeway-station", "--scenario", "causal-demo", "--headless", "--link", "100", "--duration",
                        "3", "--observed", path));
    table *seen = read_observed(path);
    size_t near_count = 0, far_count = 0;
    for (size_t row = 0; row < table_row_count(seen); row++) {
        double distance_m = xy_length(cell_place(seen, row));
        double lag_s = cell_number(seen, row, "t") - cell_number(seen, row, "shown_t");
        assert_string_equal(cell_text(seen, row, "kind"), "prop");
        assert_between(lag_s, distance_m > 55 ? 0.1 : -1e-6, fmax(distance_m - 10, 0) * 0.005 + 1e-6);
        near_count += distance_m < 15;
        far_count += distance_m > 55;
    }
    assert_true(near_count > 10 && far_count > 10);
    table_free(seen);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bounds_hold_over_the_whole_of_both_recorded_drives),
        cmocka_unit_test(the_bounds_hold_over_the_autopilots_drive),
        cmocka_unit_test(an_emergency_stop_is_shown_without_a_jump),
        cmocka_unit_test(real_processes_make_up_for_a_delaying_proxy),
        cmocka_unit_test(the_demonstrations_things_roll_and_are_shown_further_in_the_past_the_further_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
