/* Collisions against a run with no network, and the tow and the linked wheels against a plain spring or their targets.
 */
#include "base/geometry.h"
#include "support/bench.h"
#include "support/class/duet.h"
#include "support/driving/towing.h"
#include "support/places.h"

#define PERCENT 100.0

static void judge_crashes(double delay_s, int count, const char *phantom_target, const char *error_target)
{
    crash_tally tally = measure_crashes(delay_s, count, 2);
    bench_table(
        text_of("%d crashes and %d near misses at %.0f ms", tally.crashes, tally.near_misses, delay_s * MS_PER_S),
        "before the verdict");
    bench_row("phantom collisions, % of near misses", PERCENT * tally.phantoms / fmax(1, tally.near_misses),
              PERCENT * tally.false_jolts / fmax(1, tally.near_misses), phantom_target);
    bench_row("missed collisions, % of crashes", PERCENT * tally.missed / fmax(1, tally.crashes), NAN, "under 0.1");
    bench_row("error in the change of velocity, p95, m/s", tally.error_p95_m_s, NAN, error_target);
    bench_row("disagreements on a verdict", tally.disagreements, NAN, "none");
}

static void compare_tow(double delay_s, const char *stretch_target)
{
    tow_trial trial = {.delay_s = delay_s, .jitter_s = delay_s / 5, .has_stalls = true};
    tow_trial plain = {.delay_s = delay_s, .is_bar = true, .is_plain_spring = true};
    tow_result ours = measure_tow_step(&trial);
    tow_result theirs = measure_tow_step(&plain);
    bench_table(text_of("A step in a tow's pull at %.0f ms, with jitter and stalls", delay_s * MS_PER_S),
                "plain spring, no stalls");
    bench_row("energy made, J", ours.made_j, theirs.made_j, "under 10");
    bench_row("greatest tension, N", ours.most_tension_n, theirs.most_tension_n, "");
    bench_row("a swing over the last", ours.swing_ratio, NAN, "under 0.5");
    bench_row("stretch under 1 kN, m", ours.stretch_m_per_kn, NAN, stretch_target);
    if (delay_s == 0)
        return;
    double made_j = 0;
    bench_row("frequency that makes most energy, times 4 delays", NAN, 4 * delay_s * measure_worst_hz(&plain, &made_j),
              "the spring's is 0.85 to 1.15");
}

static void compare_wheels(void)
{
    wheel_trial trial = {
        .delay_s = 0.01, .inertia_kg_m2 = 0.03, .speed_m_s = 10, .is_instructor_holding = true, .turned_deg = 90};
    bench_table("Linked wheels, with the instructor steering 90 degrees at 36 km/h", "");
    bench_row("difference at 10 ms, degrees", measure_linked_wheels(&trial).apart_deg, NAN, "under 3");
    trial.delay_s = 0.2;
    trial.lets_go = true;
    bench_row("swing at 200 ms with hands off, degrees", measure_linked_wheels(&trial).swing_deg, NAN, "settles");
}

int main(int argc, char **argv)
{
    int count = bench_is_short(argc, argv) ? 5 : 1000;
    judge_crashes(0.1, count, "under 1", "under 0.6");
    judge_crashes(0.4, count, "under 2", "under 2.5");
    compare_tow(0, "");
    compare_tow(0.1, "at most 0.2");
    compare_tow(0.2, "at most 0.5");
    compare_tow(0.4, "at most 2");
    compare_wheels();
    return 0;
}
