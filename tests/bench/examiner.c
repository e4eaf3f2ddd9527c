/* How often the examiner marks a careful driver: the autopilot, on seeded routes through traffic. */

#include "support/bench.h"
#include "support/driving/exam.h"
#include "support/places.h"

#include <stdio.h>

enum {
    VEHICLES = 80
};

static void examine_in(const char *name, const char *path, uint64_t routes, double duration_s)
{
    outing *trip = outing_open(path);
    double distance_m = 0;
    size_t faults = 0;
    for (uint64_t seed = 1; seed <= routes; seed++) {
        exam *test = exam_of_autopilot(trip, seed, VEHICLES, duration_s);
        for (size_t i = 0; i < test->faults.count; i++) {
            const fault *found = &test->faults.items[i];
            fprintf(stderr, "%s, route %d, %.1f s, at %.0f,%.0f: %s\n", name, (int)seed, found->world_t, found->place.x,
                    found->place.y, found->text);
        }
        distance_m += test->distance_m;
        faults += test->faults.count;
        exam_end(test);
    }
    bench_row(text_of("%s, %.1f km: faults in 10 km", name, distance_m / 1000), (double)faults * 1e4 / distance_m, NAN,
              "");
    outing_close(trip);
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    bench_table("Faults marked against the autopilot", "none");
    examine_in("harbour", "harbour", is_short ? 1 : 20, is_short ? 30 : 240);
    for (int number = 0; number < OUTING_REAL_CITIES && !is_short; number++)
        if (reference_path(outing_real_city(number)) != NULL)
            examine_in(outing_real_city(number), reference_path(outing_real_city(number)), 3, 180);
    return 0;
}
