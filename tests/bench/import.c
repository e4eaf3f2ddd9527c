/* The whole import beside SUMO's netconvert, which makes the roads alone, and its growth with the size of a town. */
#include "base/array.h"
#include "support/bench.h"
#include "support/places.h"
#include "support/process.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

#define SMALL_TOWN_KM 2.5

enum {
    RUNS = 3
};

static const struct {
    const char *name;
    bool drives_on_left;
} cities[] = {{"austin", false},   {"chiang-mai", true}, {"monaco", false},
              {"helsinki", false}, {"dublin", true},     {"reisterstown", false}};

static double median_of_three(double a, double b, double c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

static outcome median_of(const outcome runs[RUNS])
{
    outcome median = runs[0];
    median.wall_s = median_of_three(runs[0].wall_s, runs[1].wall_s, runs[2].wall_s);
    median.cpu_s = median_of_three(runs[0].cpu_s, runs[1].cpu_s, runs[2].cpu_s);
    median.peak_mib = median_of_three(runs[0].peak_mib, runs[1].peak_mib, runs[2].peak_mib);
    return median;
}

static outcome run_import(const char *map)
{
    return assert_runs(COMMAND("causeway-hub", "import", map, "-o", scratch_path("out.city"), "--json"));
}

static outcome run_netconvert(const char *xml, bool drives_on_left)
{
    return assert_runs(COMMAND("netconvert", "--xml-validation", "never", "--osm-files", xml, "--keep-edges.by-vclass",
                               "passenger", "--geometry.remove", "--junctions.join", "--tls.guess-signals",
                               "--tls.join", "--tls.discard-simple", "--ramps.guess", "--roundabouts.guess",
                               "--lefthand", drives_on_left ? "true" : "false", "-o", scratch_path("net.xml")));
}

static void print_rows(const char *name, outcome ours, outcome other, const char *time_target,
                       const char *memory_target)
{
    bench_row(text_of("%s: time, s", name), ours.wall_s, other.wall_s, time_target);
    bench_row(text_of("%s: processor time, s", name), ours.cpu_s, other.cpu_s, "");
    bench_row(text_of("%s: memory, MiB", name), ours.peak_mib, other.peak_mib, memory_target);
}

/* netconvert reads only XML, so we are timed on that too. Converting is not timed. */
static void compare_on(const char *name, const char *pbf, bool drives_on_left)
{
    const char *xml = scratch_path("city.osm");
    assert_runs(COMMAND("osmium", "cat", "-O", pbf, "-o", xml));
    outcome from_pbf[RUNS];
    outcome from_xml[RUNS];
    outcome peer[RUNS];
    for (int i = 0; i < RUNS; i++) {
        from_pbf[i] = run_import(pbf);
        from_xml[i] = run_import(xml);
        peer[i] = run_netconvert(xml, drives_on_left);
    }
    print_rows(name, median_of(from_pbf), median_of(peer), "at most 0.5", "at most 1");
    bench_row(text_of("%s: time from XML, s", name), median_of(from_xml).wall_s, median_of(peer).wall_s, "at most 0.5");
}

static bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

static void compare_with_netconvert(void)
{
    if (!is_installed("netconvert") || !is_installed("osmium") || !reference_path("maps")) {
        puts("The comparison with netconvert needs the packages sumo and osmium-tool, and the reference maps.");
        return;
    }
    bench_table("Importing a city, with buildings and meshes", "netconvert, roads alone");
    for (size_t i = 0; i < COUNT_OF(cities); i++)
        compare_on(cities[i].name, reference_path(text_of("maps/%s.osm.pbf", cities[i].name)),
                   cities[i].drives_on_left);
}

static outcome import_town(double size_km)
{
    const char *map = scratch_path("town.osm");
    assert_runs(COMMAND("causeway-hub", "generate", "--seed", "1", "--size", text_of("%.3f", size_km), "-o", map));
    outcome runs[RUNS];
    for (int i = 0; i < RUNS; i++)
        runs[i] = run_import(map);
    return median_of(runs);
}

static double summary_figure(outcome run, const char *key)
{
    json_t *summary = json_loads(run.out, 0, NULL);
    double figure = json_number_at(summary, key);
    json_decref(summary);
    return figure;
}

static void measure_growth(double small_km, int times)
{
    outcome small = import_town(small_km);
    outcome large = import_town(small_km * sqrt(times));
    const char *target = text_of("at most %g", 1.2 * times);
    bench_table(text_of("Importing a generated town of %d times the area", times), text_of("%g km town", small_km));
    bench_row("road, km", summary_figure(large, "road_km"), summary_figure(small, "road_km"), "");
    bench_row("buildings", summary_figure(large, "buildings"), summary_figure(small, "buildings"), "");
    print_rows("town", large, small, target, target);
}

int main(int argc, char **argv)
{
    if (bench_is_short(argc, argv)) {
        outcome run = import_town(1);
        bench_table("Importing a generated town of 1 km", "no peer");
        print_rows("town", run, (outcome){.wall_s = NAN, .cpu_s = NAN, .peak_mib = NAN}, "", "");
        return 0;
    }
    compare_with_netconvert();
    measure_growth(SMALL_TOWN_KM, 10);
    return 0;
}
