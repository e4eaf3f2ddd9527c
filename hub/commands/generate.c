#include "commands/commands.h"

#include "base/flags.h"
#include "base/output.h"
#include "city/city.h"
#include "generate/town.h"

#include <glib.h>
#include <stdlib.h>

static const char *const side_names[] = {[DRIVE_ON_RIGHT] = "right", [DRIVE_ON_LEFT] = "left", NULL};

int command_generate(int argc, char **argv)
{
    town_options town = {0};
    const char *path = NULL;
    int side = DRIVE_ON_RIGHT;
    bool wants_json = false;
    const flag flags[] = {
        {"output", "FILE.osm", "Where to write the map", 'o', .text = &path},
        {"seed", "N", "Which town to invent (default: 0, which is harbour)", .whole = &town.seed},
        {"size", "KM", "The width of the built-up part, from 1 to 20 (default: 1.6)", .number = &town.size_km,
         .least = TOWN_LEAST_KM, .most = TOWN_MOST_KM},
        {"side", "left|right", "The side of the road to drive on (default: right)", .choice = &side,
         .choices = side_names},
        {"pad", NULL, "Write the proving ground instead of a town", .is_on = &town.is_pad},
        {"json", NULL, "Print the result as JSON", .is_on = &wants_json},
        {0},
    };
    const usage command = {.flags = flags,
                           .doc = "Invents a town, and writes it as an OpenStreetMap file.\vExample:\n  "
                                  "causeway-hub generate --seed 7 --size 3 --side left -o town.osm"};
    flags_parse(&command, argc, argv);
    if (path == NULL)
        cli_refuse(FLAGS_STATE(argv), "name the map to write, with -o FILE.osm");
    town.drives_on_left = side == DRIVE_ON_LEFT;

    error err;
    output file;
    if (!output_begin(&file, path, 0666, &err))
        return cli_fail(&err);
    generate_town(&town, file.stream);
    long bytes = ftell(file.stream);
    if (!output_finish(&file, &err))
        return cli_fail(&err);

    g_autofree char *name = g_utf8_make_valid(path, -1);
    if (wants_json)
        cli_print_json(json_pack("{sssI}", "file", name, "bytes", (json_int_t)bytes));
    else
        printf("Wrote %s. Drive it with: causeway-station --city %s\n", name, name);
    return EXIT_SUCCESS;
}
