#include "commands/commands.h"

#include "base/cli.h"
#include "base/output.h"
#include "generate/town.h"

#include <glib.h>
#include <stdlib.h>

enum {
    KEY_SEED = CLI_FIRST_KEY,
    KEY_SIZE,
    KEY_SIDE,
    KEY_PAD,
    KEY_JSON
};

typedef struct request {
    town_options town;
    const char *path;
    bool wants_json;
} request;

static const struct argp_option options[] = {
    {"output", 'o', "FILE.osm", 0, "Where to write the map", 0},
    {"seed", KEY_SEED, "N", 0, "Which town to invent (default: 0, which is harbour)", 0},
    {"size", KEY_SIZE, "KM", 0, "The width of the built-up part, from 1 to 20 (default: 1.6)", 0},
    {"side", KEY_SIDE, "left|right", 0, "The side of the road to drive on (default: right)", 0},
    {"pad", KEY_PAD, NULL, 0, "Write the proving ground instead of a town", 0},
    {"json", KEY_JSON, NULL, 0, "Print the result as JSON", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case 'o':
        self->path = text;
        return 0;
    case KEY_SEED:
        self->town.seed = (uint64_t)cli_integer(state, "--seed", text, 0, INT64_MAX);
        return 0;
    case KEY_SIZE:
        self->town.size_km = cli_number(state, "--size", text, TOWN_LEAST_KM, TOWN_MOST_KM);
        return 0;
    case KEY_SIDE:
        self->town.drives_on_left =
            cli_choice(state, "--side", text, (const char *const[]){"left", "right", NULL}) == 0;
        return 0;
    case KEY_PAD:
        self->town.is_pad = true;
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case ARGP_KEY_END:
        if (self->path == NULL)
            cli_refuse(state, "name the map to write, with -o FILE.osm");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

int command_generate(int argc, char **argv)
{
    const struct argp parser = {.options = options,
                                .parser = parse,
                                .doc = "Invents a town, and writes it as an OpenStreetMap file.\vExample:\n  "
                                       "causeway-hub generate --seed 7 --size 3 --side left -o town.osm"};
    request wanted = {0};
    cli_parse(&parser, argc, argv, &wanted);

    error err;
    output file;
    if (!output_begin(&file, wanted.path, 0666, &err))
        return cli_fail(&err);
    generate_town(&wanted.town, file.stream);
    long bytes = ftell(file.stream);
    if (!output_finish(&file, &err))
        return cli_fail(&err);

    g_autofree char *name = g_utf8_make_valid(wanted.path, -1);
    if (wanted.wants_json)
        cli_print_json(json_pack("{sssI}", "file", name, "bytes", (json_int_t)bytes));
    else
        printf("Wrote %s. Drive it with: causeway-station --city %s\n", name, name);
    return EXIT_SUCCESS;
}
