/* What drivers see of each other when 2% of IP packets are lost, each way, between two network namespaces. The hub and
 * the stations are real, and so is TCP's recovery. The baseline is the same link with no loss.
 * `./run bench loss [100|400]` measures only the link of that many milliseconds. */

#include "base/array.h"
#include "base/geometry.h"
#include "support/bench.h"
#include "support/hubs.h"
#include "support/network/convoy.h"
#include "support/network/proxy.h"
#include "support/network/tunnel.h"
#include "support/places.h"
#include "support/testing.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define LOSS_SHARE 0.02
#define JITTER_SHARE 0.1
#define STRETCH_S 15.0
#define AUTOPILOT_S 200.0
#define SHORT_STRETCH_S 0.5
#define MM_PER_M 1000
#define MM_PER_CM 10

enum {
    STRETCHES_A_DRIVE = 3, /* twice as many stations would need more than two cores while they join */
    MOST_DRIVES = 3,
};

/* From driver to driver, with the bound on a near car's error that holds with no loss. */
static const struct {
    double delay_s, near_bound_m;
} links[] = {{0.1, 0.10}, {0.4, 0.35}};

static convoy_score play_across(const convoy *plan, double loss_share)
{
    double leg_s = plan->delay_s / 2;
    tunnel *link = tunnel_open((channel_quality){leg_s, JITTER_SHARE * leg_s, loss_share});
    tunnel_enter(link, TUNNEL_HUB_END);
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    proxy *forward = proxy_start(&(proxy_options){.target_port = hub.port, .listen_host = TUNNEL_HUB_HOST});
    tunnel_enter(link, TUNNEL_STATION_END);
    convoy_score score = convoy_play(plan, COMMAND(proxy_address(forward)));
    proxy_stop(forward);
    process_stop(&hub.process, SIGTERM);
    tunnel_close(link);
    return score;
}

static void print_scores(size_t station_count, size_t link, const convoy_score *with_loss, const convoy_score *without)
{
    const mode_score *lossy = &with_loss->modes[TIME_CAUSAL], *clean = &without->modes[TIME_CAUSAL];
    bench_table(
        text_of("%zu stations, %.0f ms from driver to driver, 2%% loss", station_count, MS_PER_S * links[link].delay_s),
        "No loss");
    bench_row("Near error, p99, m", histogram_percentile(&lossy->near_mm, 99) / MM_PER_M,
              histogram_percentile(&clean->near_mm, 99) / MM_PER_M,
              text_of("at most %.2f m", 2 * links[link].near_bound_m));
    bench_row("Near error, max, m", lossy->near_mm.max / MM_PER_M, clean->near_mm.max / MM_PER_M, "");
    bench_row("Near step error, max, cm", lossy->near_step_mm.max / MM_PER_CM, clean->near_step_mm.max / MM_PER_CM,
              "at most 10 cm");
    bench_row("Far error, p99, % of threshold", histogram_percentile(&lossy->far_percent, 99),
              histogram_percentile(&clean->far_percent, 99), "at most 200");
    bench_row("Frames in which shown_t went back", (double)lossy->backward_count, (double)clean->backward_count,
              "none");
    bench_row("Frames that lacked a car", (double)lossy->missing_count, (double)clean->missing_count, "");
    bench_row("The latest that a station was woken, ms", MS_PER_S * with_loss->latest_tick_s,
              MS_PER_S * without->latest_tick_s, "small, or the machine was too busy");
}

/* The autopilot's, and the recorded ones where they lie beside the checkout. Returns how many. */
static size_t gather_drives(recorded_drive drives[MOST_DRIVES])
{
    const char *paths[] = {reference_path("drives/boreas-1.csv.gz"), reference_path("drives/boreas-2.csv.gz")};
    size_t count = 0;
    drives[count++] = convoy_record_autopilot("harbour", AUTOPILOT_S, 2);
    error err;
    for (size_t index = 0; index < COUNT_OF(paths); index++)
        if (paths[index] != NULL)
            assert_that(recorded_drive_read(&drives[count++], paths[index], &err), "%s", err.message);
    return count;
}

static void compare(const char *only_ms)
{
    recorded_drive drives[MOST_DRIVES];
    size_t drive_count = gather_drives(drives);
    convoy_stretch stretches[MOST_DRIVES * STRETCHES_A_DRIVE];
    for (size_t index = 0; index < drive_count; index++)
        convoy_spread(&stretches[index * STRETCHES_A_DRIVE], STRETCHES_A_DRIVE, &drives[index], STRETCH_S);

    for (size_t link = 0; link < COUNT_OF(links); link++) {
        if (only_ms != NULL && strcmp(only_ms, text_of("%.0f", MS_PER_S * links[link].delay_s)) != 0)
            continue;
        convoy plan = {stretches, drive_count * STRETCHES_A_DRIVE, STRETCH_S, links[link].delay_s};
        convoy_score lossy = play_across(&plan, LOSS_SHARE);
        convoy_score clean = play_across(&plan, 0);
        print_scores(plan.stretch_count * CONVOY_TROUPE_SIZE, link, &lossy, &clean);
    }
    for (size_t index = 0; index < drive_count; index++)
        recorded_drive_free(&drives[index]);
}

static void show_that_it_runs(void)
{
    recorded_drive drive = convoy_record_autopilot("pad", CONVOY_LEAD_IN_S + 1, 2);
    convoy plan = {&(convoy_stretch){&drive, 0}, 1, SHORT_STRETCH_S, links[0].delay_s};
    convoy_score lossy = play_across(&plan, LOSS_SHARE);
    print_scores(CONVOY_TROUPE_SIZE, 0, &lossy, &(convoy_score){0});
    recorded_drive_free(&drive);
}

int main(int argc, char **argv)
{
    if (!tunnel_prepare())
        printf("This machine does not let us make network namespaces with TUN devices, so loss is not measured.\n");
    else if (bench_is_short(argc, argv))
        show_that_it_runs();
    else
        compare(argv[1]);
    return EXIT_SUCCESS;
}
