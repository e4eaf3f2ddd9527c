/* An hour of dense traffic in each real city, and the speed of traffic beside SUMO's on the same map. */

#include "base/array.h"
#include "support/bench.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define PEER_VEHICLES 1000
#define PEER_DURATION "600"

#define DENSE_PER_KM 2.5 /* as in the comparison with SUMO, whose junctions then have dozens of collisions */
#define PATIENCE_S 3600.0

/* With the lane length that netconvert finds. */
static const struct {
    const char *name;
    double lane_km;
} cities[] = {{"austin", 42.3},      {"monaco", 82.0},  {"helsinki", 88.1},
              {"chiang-mai", 172.5}, {"dublin", 413.4}, {"reisterstown", 1457.2}};

static json_t *simulate(const char *city, int vehicles, int pedestrians, const char *duration)
{
    process hub = process_start(COMMAND("causeway-hub", "simulate", "--city", city, "--traffic",
                                        text_of("%d", vehicles), "--pedestrians", text_of("%d", pedestrians),
                                        "--duration", duration, "--step", "0.1", "--json"));
    outcome result = process_wait(&hub, PATIENCE_S);
    assert_that(result.status == 0, "simulate ended with %d: %s", result.status, result.err);
    return json_loads(result.out, 0, NULL);
}

static double updates_per_s(const char *city, int vehicles, const char *duration)
{
    json_t *result = simulate(city, vehicles, 0, duration);
    double rate = json_number_at(result, "vehicle_updates") / json_number_at(result, "wall_s");
    json_decref(result);
    return rate;
}

static void report_hour(const char *name, const char *city, int vehicles, const char *duration)
{
    json_t *result = simulate(city, vehicles, vehicles / 2, duration);
    printf("| %-12s | %8.0f | %10.0f | %14.0f | %5.0f | %7.0f | %9.1f | %6.1f |\n", name,
           json_number_at(result, "vehicles"), json_number_at(result, "collisions"),
           json_number_at(result, "red_lights_run"), json_number_at(result, "stuck"), json_number_at(result, "removed"),
           json_number_at(result, "mean_speed") * 3.6, json_number_at(result, "wall_s"));
    fflush(stdout);
    json_decref(result);
}

static double sumo_updates_per_s(const char *map)
{
    const char *xml = scratch_path("map.osm"), *net = scratch_path("net.xml"), *trips = scratch_path("trips.xml"),
               *routes = scratch_path("routes.xml");
    assert_runs(COMMAND("osmium", "cat", map, "-o", xml));
    assert_runs(COMMAND("netconvert", "--xml-validation", "never", "--osm-files", xml, "--keep-edges.by-vclass",
                        "passenger", "--geometry.remove", "--junctions.join", "--tls.guess-signals", "--tls.join",
                        "--tls.discard-simple", "--ramps.guess", "--roundabouts.guess", "--lefthand", "-o", net));
    g_setenv("SUMO_HOME", "/usr/share/sumo", FALSE);
    assert_runs(COMMAND(text_of("%s/tools/randomTrips.py", g_getenv("SUMO_HOME")), "-n", net, "-o", trips, "-r", routes,
                        "--seed", "42", "--min-distance", "1000", "--vehicle-class", "passenger", "--validate", "--end",
                        "150", "--period", "0.05"));
    outcome result =
        assert_runs(COMMAND("sumo", "--xml-validation", "never", "-n", net, "-r", routes, "--step-length", "0.1",
                            "--end", PEER_DURATION, "--max-num-vehicles", G_STRINGIFY(PEER_VEHICLES), "--seed", "42",
                            "--no-step-log", "--no-warnings", "--duration-log.statistics"));
    const char *rate = strstr(result.out, "UPS: ");
    assert_that(rate != NULL, "SUMO gave no rate: %s", result.out);
    return g_ascii_strtod(rate + strlen("UPS: "), NULL);
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    const char *dublin = is_short ? NULL : reference_path("maps/dublin.osm.pbf"),
               *large = dublin != NULL ? dublin : "harbour";
    const char *duration = is_short ? "20" : PEER_DURATION;
    bench_table(text_of("Traffic in %s, at a step of 0.1 s, judging included", dublin != NULL ? "Dublin" : large),
                "SUMO");
    bench_row("Vehicle updates a second, 1,000 vehicles", updates_per_s(large, PEER_VEHICLES, duration),
              dublin != NULL ? sumo_updates_per_s(dublin) : NAN, "ratio at least 10");
    bench_table("Ten times the vehicles", "A tenth of them");
    bench_row("Microseconds a step, 3,000 vehicles", 3000e6 / updates_per_s(large, 3000, duration),
              300e6 / updates_per_s(large, 300, duration), "ratio at most 12");

    printf("\nAn hour of dense traffic, and of twice that, with half as many pedestrians\n\n| City         | Vehicles "
           "| Collisions | Red lights run "
           "| Stuck | Removed | Mean km/h | Wall s |\n");
    printf("|--------------|---------:|-----------:|---------------:|------:|--------:|----------:|-------:|\n");
    report_hour("harbour", "harbour", 600, is_short ? duration : "3600");
    for (int times = 1; !is_short && times <= 2; times++)
        for (size_t index = 0; index < COUNT_OF(cities); index++) {
            const char *map = reference_path(text_of("maps/%s.osm.pbf", cities[index].name));
            if (map != NULL)
                report_hour(cities[index].name, map, (int)lround(times * DENSE_PER_KM * cities[index].lane_km), "3600");
        }
    return 0;
}
