/* Twenty random routes, each to its end or for 2.5 km, in the bundled town and in each real city that is at hand. */
#include "base/clock.h"
#include "support/bench.h"
#include "support/driving/outing.h"
#include "support/places.h"

#include <stdio.h>

#define ROUTES 20
#define ROUTE_M 2500.0
#define SHORT_ROUTE_M 200.0

static void drive_routes(const char *title, const char *name, int routes, double most_m)
{
    outing *trip = outing_open(name);
    outing_log all = {0};
    int faultless = 0;
    double began_s = clock_now_s();
    for (int seed = 0; seed < routes; seed++) {
        outing_log log;
        bool has_arrived = outing_drive_route(trip, (uint64_t)seed, most_m, &log);
        faultless += has_arrived && !log.has_fault;
        if (log.has_fault)
            printf("%s, route %d: left the road at %.1f, %.1f, %.1f\n", title, seed, log.first_fault.x,
                   log.first_fault.y, log.first_fault.z);
        all.distance_m += log.distance_m;
        all.duration_s += log.duration_s;
        all.offset_m2_s += log.offset_m2_s;
        all.red_lights_run += log.red_lights_run;
    }
    bench_table(title, "asked");
    bench_row("routes driven with no wheel off the road", faultless, routes, "all");
    bench_row("red lights run", all.red_lights_run, NAN, "none");
    bench_row("distance, km", all.distance_m / 1000, NAN, "");
    bench_row("offset from the lane's centre, RMS, m", sqrt(all.offset_m2_s / all.duration_s), NAN, "");
    bench_row("seconds driven in a second", all.duration_s / (clock_now_s() - began_s), 1, "");
    outing_close(trip);
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    drive_routes("harbour", "harbour", is_short ? 1 : ROUTES, is_short ? SHORT_ROUTE_M : ROUTE_M);
    for (int i = 0; i < OUTING_REAL_CITIES && !is_short; i++) {
        const char *path = reference_path(outing_real_city(i));
        if (path)
            drive_routes(outing_real_city(i), path, ROUTES, ROUTE_M);
    }
    return 0;
}
