#include "commands/commands.h"

#include "base/clock.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/stop.h"
#include "import/resolve.h"
#include "traffic/audit.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#define SHORTEST_STEP_S 0.005
#define LONGEST_DURATION_S 1e7

enum {
    DEFAULT_VEHICLES = 200
};

typedef struct request {
    const char *city;
    traffic_options traffic;
    double duration_s, step_s;
    bool wants_json;
} request;

/* Returns how many seconds were simulated, which is fewer than asked after a signal. */
static double run(const request *wanted, const city *town, traffic_verdict *verdict)
{
    traffic *users = traffic_create(town, &wanted->traffic);
    audit *judge = audit_create(town);
    progress shown = progress_begin();
    long steps = lround(wanted->duration_s / wanted->step_s), step = 0;
    while (step < steps && !stop_is_requested()) {
        double world_t = (double)++step * wanted->step_s;
        traffic_step(users, world_t, wanted->step_s, NULL, 0);
        audit_look(judge, users, world_t);
        progress_show(&shown, "Simulating", (double)step / (double)steps);
    }
    progress_end(&shown);
    *verdict = audit_verdict(judge);
    audit_free(judge);
    traffic_free(users);
    return (double)step * wanted->step_s;
}

static void print_verdict(const request *wanted, const traffic_verdict *verdict, double duration_s, double wall_s)
{
    g_autofree char *hash = g_strdup_printf("%016" PRIx64, verdict->hash);
    if (wanted->wants_json) {
        cli_print_json(json_pack("{sIsIsfsIsfsIsIsIsIsIsfss}", "vehicles", (json_int_t)verdict->vehicles, "pedestrians",
                                 (json_int_t)verdict->pedestrians, "duration_s", duration_s, "vehicle_updates",
                                 (json_int_t)verdict->vehicle_updates, "wall_s", wall_s, "collisions",
                                 (json_int_t)verdict->collisions, "red_lights_run", (json_int_t)verdict->red_lights_run,
                                 "stuck", (json_int_t)verdict->stuck, "removed", (json_int_t)verdict->removed, "left",
                                 (json_int_t)verdict->left, "mean_speed", verdict->mean_speed_m_s, "hash", hash));
        return;
    }
    printf("%zu vehicles and %zu pedestrians for %.0f s, in %.2f s (%.0f vehicle updates a second)\n",
           verdict->vehicles, verdict->pedestrians, duration_s, wall_s, (double)verdict->vehicle_updates / wall_s);
    printf("Mean speed %.1f km/h; %" PRIu64 " collisions, %" PRIu64 " red lights run, %" PRIu64 " stuck, %" PRIu64
           " removed\nHash %s\n",
           verdict->mean_speed_m_s * KMH_PER_M_S, verdict->collisions, verdict->red_lights_run, verdict->stuck,
           verdict->removed, hash);
}

int command_simulate(int argc, char **argv)
{
    request wanted = {.city = "harbour", .duration_s = 600, .step_s = 0.1};
    uint64_t vehicles = DEFAULT_VEHICLES, pedestrians = 0;
    const flag flags[] = {
        {"city", "CITY", "A compiled city, a map, harbour or pad (default: harbour)", .text = &wanted.city},
        {"traffic", "N", "How many vehicles and cyclists (default: 200)", .whole = &vehicles, .most = MOST_TRAFFIC},
        {"pedestrians", "N", "How many pedestrians (default: 0)", .whole = &pedestrians, .most = MOST_TRAFFIC},
        {"duration", "S", "Seconds of traffic (default: 600)", .number = &wanted.duration_s,
         .most = LONGEST_DURATION_S},
        {"step", "S", "The time step, up to 0.5 (default: 0.1)", .number = &wanted.step_s, .least = SHORTEST_STEP_S,
         .most = LONGEST_TRAFFIC_STEP_S},
        {"seed", "N", "The same seed gives the same hash (default: 0)", .whole = &wanted.traffic.seed},
        {"json", NULL, "Print the result as JSON", .is_on = &wanted.wants_json},
        {0},
    };
    const usage command = {.flags = flags,
                           .doc = "Runs a city's traffic as fast as it can, and judges it.\vExample:\n  "
                                  "causeway-hub simulate --city town.osm.pbf --traffic 1000 --duration 3600"};
    flags_parse(&command, argc, argv);
    wanted.traffic.vehicles = (size_t)vehicles;
    wanted.traffic.pedestrians = (size_t)pedestrians;

    error err;
    g_autofree char *path = city_resolve(wanted.city, &err);
    city *town = path != NULL ? city_open(path, &err) : NULL;
    if (town == NULL)
        return cli_fail(&err);
    stop_catch_signals();
    traffic_verdict verdict;
    double began_s = clock_now_s(), duration_s = run(&wanted, town, &verdict);
    print_verdict(&wanted, &verdict, duration_s, clock_now_s() - began_s);
    if (duration_s > 0 && verdict.vehicles < wanted.traffic.vehicles)
        log_notice("%s has room for only %zu of the %zu vehicles", wanted.city, verdict.vehicles,
                   wanted.traffic.vehicles);
    city_close(town);
    return EXIT_SUCCESS;
}
