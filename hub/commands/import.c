#include "commands/commands.h"

#include "base/cli.h"
#include "base/stop.h"
#include "import/import.h"

enum {
    KEY_SIDE = CLI_FIRST_KEY,
    KEY_BOX,
    KEY_ELEVATION,
    KEY_JSON,
    MOST_GRIDS = 32
};

typedef struct request {
    import_options options;
    driving_side side;
    osm_box box;
    const char *grids[MOST_GRIDS + 1];
    size_t grid_count;
    bool wants_json;
} request;

static const char *const side_names[] = {[DRIVE_ON_RIGHT] = "right", [DRIVE_ON_LEFT] = "left", NULL};

static const struct argp_option options[] = {
    {"output", 'o', "FILE.city", 0, "Where to write the city", 0},
    {"side", KEY_SIDE, "left|right", 0, "The side of the road to drive on (default: worked out from the map)", 0},
    {"bbox", KEY_BOX, "W,S,E,N", 0, "Take only this part of the map, in degrees of longitude and latitude", 0},
    {"elevation", KEY_ELEVATION, "FILE", 0, "Hills, from an SRTM .hgt tile or an ESRI ASCII grid; may be repeated", 0},
    {"json", KEY_JSON, NULL, 0, "Print the summary as JSON, with every repair's OpenStreetMap id", 0},
    {0},
};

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

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case 'o':
        self->options.city_path = text;
        return 0;
    case KEY_SIDE:
        self->side = (driving_side)cli_choice(state, "--side", text, side_names);
        self->options.side = &self->side;
        return 0;
    case KEY_BOX:
        self->box = parse_box(state, text);
        self->options.map.box = &self->box;
        return 0;
    case KEY_ELEVATION:
        if (self->grid_count == MOST_GRIDS)
            cli_refuse(state, "give --elevation at most %d times", MOST_GRIDS);
        self->grids[self->grid_count++] = text;
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (self->options.map.path)
            cli_refuse(state, "give one map; \"%s\" is a second", text);
        self->options.map.path = text;
        return 0;
    case ARGP_KEY_END:
        if (!self->options.map.path || !self->options.city_path)
            cli_refuse(state, "name a map and the city to write: MAP -o FILE.city");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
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
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "MAP -o FILE.city",
        .doc = "Compiles an OpenStreetMap file into a city. MAP is .osm.pbf or .osm, which may be compressed, or an "
               "older city to compile again.\vExample:\n  causeway-hub import ireland.osm.pbf "
               "--bbox=-6.28,53.34,-6.24,53.36 -o dublin.city"};
    request wanted = {0};
    wanted.options.elevation_paths = wanted.grids;
    cli_parse(&parser, argc, argv, &wanted);
    stop_catch_signals();

    error err;
    import_summary summary;
    bool is_imported = import_map(&wanted.options, &summary, &err);
    if (is_imported && wanted.wants_json)
        cli_print_json(import_summary_to_json(&summary));
    else if (is_imported)
        print_summary(&summary, wanted.options.city_path);
    ARRAY_FREE(&summary.repaired);
    return is_imported ? EXIT_SUCCESS : cli_fail(&err);
}
