/* A real hub with 32 stations, of which four leave and four new ones join every two seconds. Its memory, descriptors
 * and threads must stay flat. `./run bench soak [MINUTES]`; the default is 30. */

#include "base/clock.h"
#include "server/library.h"
#include "support/bench.h"
#include "support/hubs.h"
#include "support/network/crowd.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define TURNOVER_S 2.0
#define TURN_S 0.01
#define DEFAULT_MINUTES 30.0
#define SHORT_FORM_S 4.0
#define WARM_UP_S 120.0 /* the hub keeps a lost station's seat for a minute */
#define MOST_MEMORY_GROWTH 1.1

enum {
    PLATOONS = 8,
    KIB_PER_MIB = 1024,
};

typedef struct holdings {
    double resident_mib, descriptors, threads;
} holdings;

static double count_entries(pid_t id, const char *folder)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", id, folder);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    double count = 0;
    while (g_dir_read_name(listing) != NULL)
        count++;
    return count;
}

static holdings holdings_of(pid_t id)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", id);
    g_autofree char *status = NULL;
    const char *resident = g_file_get_contents(path, &status, NULL, NULL) ? strstr(status, "VmRSS:") : NULL;
    assert_that(resident != NULL, "the hub has died");
    return (holdings){g_ascii_strtod(resident + strlen("VmRSS:"), NULL) / KIB_PER_MIB, count_entries(id, "fd"),
                      count_entries(id, "task")};
}

static void drive_for(crowd *const *platoons, size_t count, double duration_s)
{
    for (double end_s = clock_now_s() + duration_s; clock_now_s() < end_s; clock_sleep(TURN_S))
        for (size_t index = 0; index < count; index++)
            crowd_run(platoons[index], TURN_S / PLATOONS);
}

static void keep_most(holdings *most, holdings now)
{
    *most = (holdings){fmax(most->resident_mib, now.resident_mib), fmax(most->descriptors, now.descriptors),
                       fmax(most->threads, now.threads)};
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    double duration_s = is_short ? SHORT_FORM_S : 60 * (argc > 1 ? g_ascii_strtod(argv[1], NULL) : DEFAULT_MINUTES);
    double warm_up_s = fmin(WARM_UP_S, duration_s / 4);
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    error err;
    library *cities = library_create();
    const school_city *pad = library_open_city(cities, "pad", &err);
    assert_that(pad != NULL, "%s", err.message);
    crowd_options options = {.port = hub.port,
                             .code = hub.code,
                             .city = pad->offer.digest,
                             .may_be_lost = true,
                             .platoon_count = 1,
                             .laps = &(lap){.radius_m = 50, .speed_m_s = 8}};

    crowd *platoons[PLATOONS];
    for (size_t count = 0; count < PLATOONS; drive_for(platoons, ++count, TURN_S))
        platoons[count] = crowd_join(&options);
    holdings halves[2] = {0};
    size_t turns = 0;
    size_t lost_count = 0;
    for (double began_s = clock_now_s(), run_s = 0; run_s < duration_s; turns++) {
        lost_count += crowd_is_lost(platoons[turns % PLATOONS]);
        crowd_free(platoons[turns % PLATOONS]);
        platoons[turns % PLATOONS] = crowd_join(&options);
        drive_for(platoons, PLATOONS, TURNOVER_S);
        run_s = clock_now_s() - began_s;
        if (run_s > warm_up_s)
            keep_most(&halves[run_s > (warm_up_s + duration_s) / 2], holdings_of(hub.process.id));
    }

    bench_table(
        text_of("The later half of %.1f minutes, with %zu joins", duration_s / 60, (PLATOONS + turns) * PLATOON_SIZE),
        "Earlier half");
    bench_row("Most resident memory, MiB", halves[1].resident_mib, halves[0].resident_mib, "at most 1.1");
    bench_row("Most descriptors", halves[1].descriptors, halves[0].descriptors, "at most 1.1");
    bench_row("Most threads", halves[1].threads, halves[0].threads, "1");
    bench_row("Platoons that had lost the hub before they left", (double)lost_count, NAN, "");
    bool is_flat = halves[1].resident_mib <= MOST_MEMORY_GROWTH * halves[0].resident_mib &&
                   halves[1].descriptors <= MOST_MEMORY_GROWTH * halves[0].descriptors &&
                   halves[1].threads <= halves[0].threads;
    return process_stop(&hub.process, SIGTERM).status == 0 && (is_short || is_flat) ? EXIT_SUCCESS : EXIT_FAILURE;
}
