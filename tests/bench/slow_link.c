/* What drivers see of each other in the four time modes, with real processes behind a delaying proxy, and how well
 * their clocks agree. The other modes are the baselines. A word runs one part alone: recorded, autopilot or clocks. */
#include "base/array.h"
#include "support/bench.h"
#include "support/hubs.h"
#include "support/network/convoy.h"
#include "support/network/proxy.h"
#include "support/places.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum {
    STRETCHES_A_DRIVE = 6
};

#define STRETCH_S 14.0
#define AUTOPILOT_S (STRETCHES_A_DRIVE * STRETCH_S + CONVOY_LEAD_IN_S)

static const double delays_s[] = {0.1, 0.4};

static void print_modes(const char *title, const convoy *plan, const convoy_score *score)
{
    printf("\n%s, %.0f ms: %zu stations for %.0f s; a near car sends %.2f updates a second\n\n", title,
           1000 * plan->delay_s, plan->stretch_count * CONVOY_TROUPE_SIZE, plan->duration_s,
           score->near_updates / score->near_station_s);
    printf(
        "| Mode | Near error, p99, m | Ratio to causal | Near step error, p99 / max, cm | Far error, p99 / max, %% of "
        "threshold | Far step error, max, cm | Far lag, ms | Went back |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
    double causal_mm = histogram_percentile(&score->modes[TIME_CAUSAL].near_mm, 99);
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++) {
        const mode_score *of = &score->modes[mode];
        double near_mm = histogram_percentile(&of->near_mm, 99);
        printf("| %s | %.3f | %.1f | %.1f / %.1f | %.0f / %.0f | %.1f | %.0f | %d |\n", time_mode_names[mode],
               near_mm / 1000, near_mm / causal_mm, histogram_percentile(&of->near_step_mm, 99) / 10,
               of->near_step_mm.max / 10, histogram_percentile(&of->far_percent, 99), of->far_percent.max,
               of->far_step_mm.max / 10, histogram_percentile(&of->far_lag_ms, 50), (int)of->backward_count);
    }
    fflush(stdout);
}

static void compare_modes(const char *title, const convoy_stretch *stretches, size_t count)
{
    for (size_t i = 0; i < COUNT_OF(delays_s); i++) {
        convoy plan = {stretches, count, STRETCH_S, delays_s[i]};
        convoy_score score = convoy_play_through_proxy(&plan);
        print_modes(title, &plan, &score);
    }
}

static void compare_on_recorded_drives(void)
{
    const char *paths[] = {reference_path("drives/boreas-1.csv.gz"), reference_path("drives/boreas-2.csv.gz")};
    recorded_drive drives[COUNT_OF(paths)] = {0};
    convoy_stretch stretches[COUNT_OF(paths) * STRETCHES_A_DRIVE];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        error err;
        if (paths[i] != NULL && recorded_drive_read(&drives[i], paths[i], &err)) {
            convoy_spread(&stretches[count], STRETCHES_A_DRIVE, &drives[i], STRETCH_S);
            count += STRETCHES_A_DRIVE;
        }
    }
    if (count > 0)
        compare_modes("Recorded drives", stretches, count);
    else
        printf("\nThe recorded drives are not beside this checkout, so they are left out.\n");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        recorded_drive_free(&drives[i]);
}

/* One station is joined directly, and the others by steady links of three lengths. */
static void compare_clocks(const convoy_stretch *stretch)
{
    const double legs_s[CONVOY_TROUPE_SIZE - 1] = {0.05, 0.2, 0.5};
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    const char *addresses[CONVOY_TROUPE_SIZE + 1] = {hub.address};
    proxy *proxies[COUNT_OF(legs_s)];
    for (size_t i = 0; i < COUNT_OF(legs_s); i++) {
        proxies[i] = proxy_start(&(proxy_options){.target_port = hub.port, .delay_s = legs_s[i]});
        addresses[i + 1] = proxy_address(proxies[i]);
    }
    convoy_score score = convoy_play(&(convoy){stretch, 1, STRETCH_S / 2, 0.4}, addresses);
    for (size_t i = 0; i < COUNT_OF(legs_s); i++)
        proxy_stop(proxies[i]);
    process_stop(&hub.process, SIGTERM);
    printf("\nAt 0, 50, 200 and 500 ms each way, all clocks stayed within %.3f ms of each other (target: 1 ms).\n",
           1000 * (score.most_clock_s - score.least_clock_s));
}

static bool wants_part(int argc, char **argv, const char *part)
{
    return argc < 2 || strcmp(argv[1], part) == 0;
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    recorded_drive drive = convoy_record_autopilot("harbour", AUTOPILOT_S, 2);
    convoy_stretch stretches[STRETCHES_A_DRIVE] = {{&drive, 0}};
    if (is_short) {
        convoy plan = {stretches, 1, AUTOPILOT_S - CONVOY_LEAD_IN_S, delays_s[0]};
        convoy_score score = convoy_simulate(&plan, 0.004, 1);
        print_modes("Autopilot, in simulated time", &plan, &score);
    } else {
        for (size_t i = 0; i < STRETCHES_A_DRIVE; i++)
            stretches[i] = (convoy_stretch){&drive, (double)i * STRETCH_S};
        if (wants_part(argc, argv, "recorded"))
            compare_on_recorded_drives();
        if (wants_part(argc, argv, "autopilot"))
            compare_modes("Autopilot", stretches, STRETCHES_A_DRIVE);
        if (wants_part(argc, argv, "clocks"))
            compare_clocks(stretches);
    }
    recorded_drive_free(&drive);
    return 0;
}
