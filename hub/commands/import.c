#include "commands/commands.h"

#include "base/flags.h"
#include "base/stop.h"
#include "import/import.h"

#include <malloc.h>

enum {
    MOST_GRIDS = 32,
    HEAP_STEP_SIZE = 4 << 20,
};

static const char *const side_names[] = {[DRIVE_ON_RIGHT] = "right", [DRIVE_ON_LEFT] = "left", NULL};

static osm_box parse_box(const struct argp_state *state, const char *text)
{
    double edges[4];
    cli_numbers(state, "--bbox", text, "W,S,E,N", edges, COUNT_OF(edges), COUNT_OF(edges));
    osm_box box = {edges[0], edges[1], edges[2], edges[3]};
    if (box.west_deg < -180 || box.east_deg > 180 || box.south_deg < -90 || box.north_deg > 90 ||
        box.west_deg >= box.east_deg || box.south_deg >= box.north_deg)
        cli_refuse(state, "--bbox takes west,south,east,north in degrees, such as -6.28,53.34,-6.24,53.36");
    return box;
}

static void print_summary(import_summary *summary, const char *city_path)
{
    printf("Side       %s, going by %s\n", side_names[summary->side], summary->side_reason);
    printf("Roads      %.1f km, with %.1f km of lanes; %.0f%% can all reach each other\n", summary->road_km,
           summary->lane_km, 100 * summary->connected_share);
    printf("Limits     in %s; %.0f%% are guessed, from %s%s\n", summary->uses_mph ? "mph" : "km/h",
           100 * summary->guessed_limit_share, *summary->country ? "the defaults for " : "common defaults",
           summary->country);
    printf("Junctions  %zu, of which %zu have signals and %zu a guessed priority\n", summary->junctions,
           summary->signalled_junctions, summary->guessed_priorities);
    if (summary->corrections > 0)
        printf("Corrected  %zu limits and signs\n", summary->corrections);
    printf("Buildings  %zu, in %zu sectors\n", summary->buildings, summary->sectors);
    printf("Ground     %s\n", summary->is_flat ? "flat; for hills, give --elevation" : "with hills");
    if (summary->repaired.count > 0)
        puts("Repairs    (--json lists every id)");
    repairs_print(&summary->repaired, stdout);
    g_autofree char *word = g_shell_quote(city_path);
    printf("Drive it with: causeway-station --city %s\n", word);
}

int command_import(int argc, char **argv)
{
    const char *grids[MOST_GRIDS + 1] = {0}, *edges = NULL;
    import_options options = {.elevation_paths = grids};
    int side = -1;
    bool wants_json = false;
    const flag flags[] = {
        {"output", "FILE.city", "Where to write the city", 'o', .text = &options.city_path},
        {"side", "left|right", "The side of the road to drive on (default: worked out from the map)", .choice = &side,
         .choices = side_names},
        {"bbox", "W,S,E,N", "Take only this part of the map, in degrees of longitude and latitude", .text = &edges},
        {"elevation", "FILE", "Hills, from an SRTM .hgt tile or an ESRI ASCII grid; may be repeated", .text = grids,
         .most = MOST_GRIDS},
        {"json", NULL, "Print the summary as JSON, with every repair's OpenStreetMap id", .is_on = &wants_json},
        {0},
    };
    const usage command = {
        .flags = flags,
        .operand = &options.map.path,
        .operand_name = "a map and the city to write: MAP -o FILE.city",
        .args_doc = "MAP -o FILE.city",
        .doc = "Compiles an OpenStreetMap file into a city. MAP is .osm.pbf or .osm, which may be compressed, or an "
               "older city to compile again.\vExample:\n  causeway-hub import eire.osm.pbf "
               "--bbox=-6.3,53.3,-6.2,53.4 -o dublin.city"};
    flags_parse(&command, argc, argv);
    if (options.city_path == NULL)
        cli_refuse(FLAGS_STATE(argv), "name the city to write, with -o FILE.city");
    osm_box box = edges != NULL ? parse_box(FLAGS_STATE(argv), edges) : (osm_box){0};
    options.map.box = edges != NULL ? &box : NULL;
    options.side = side >= 0 ? &(driving_side){(driving_side)side} : NULL;
    stop_catch_signals();
    /* Memory that one stage frees is kept for the next, which saves faulting it in again. */
    mallopt(M_TOP_PAD, HEAP_STEP_SIZE);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_SIZE);

    error err;
    import_summary summary;
    bool is_imported = import_map(&options, &summary, &err);
    if (is_imported && wants_json)
        cli_print_json(import_summary_to_json(&summary));
    else if (is_imported)
        print_summary(&summary, options.city_path);
    ARRAY_FREE(&summary.repaired);
    return is_imported ? EXIT_SUCCESS : cli_fail(&err);
}
