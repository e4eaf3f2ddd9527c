/* Generating, checking and exporting a town, and one of ten times the area. */
#include "base/array.h"
#include "support/bench.h"
#include "support/places.h"
#include "support/process.h"

#include <math.h>

#define SMALL_TOWN_KM 2.5

static const char *const steps[] = {"generate", "check", "obj", "geojson", "svg"};

enum {
    FIRST_FORMAT = 2
};

static void time_steps(double size_km, double cpu_s[COUNT_OF(steps)])
{
    const char *map = scratch_path("town.osm");
    const char *town = scratch_path("town.city");
    cpu_s[0] = assert_runs(COMMAND("causeway-hub", "generate", "--size", text_of("%.3f", size_km), "-o", map)).cpu_s;
    assert_runs(COMMAND("causeway-hub", "import", map, "-o", town));
    cpu_s[1] = assert_runs(COMMAND("causeway-hub", "check", town)).cpu_s;
    for (size_t i = FIRST_FORMAT; i < COUNT_OF(steps); i++)
        cpu_s[i] =
            assert_runs(COMMAND("causeway-hub", "export", town, "-o", scratch_path(text_of("town.%s", steps[i]))))
                .cpu_s;
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    double small_s[COUNT_OF(steps)];
    double large_s[COUNT_OF(steps)];
    time_steps(is_short ? 1 : SMALL_TOWN_KM, small_s);
    if (!is_short)
        time_steps(SMALL_TOWN_KM * sqrt(10), large_s);
    bench_table(is_short ? "A town of 1 km" : "A town of ten times the area", is_short ? "no peer" : "2.5 km town");
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        bench_row(text_of("%s: processor time, s", steps[i]), is_short ? small_s[i] : large_s[i],
                  is_short ? NAN : small_s[i], is_short ? "" : "at most 12");
    return 0;
}
