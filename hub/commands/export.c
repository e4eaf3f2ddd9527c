#include "commands/commands.h"

#include "base/cli.h"
#include "base/output.h"
#include "export/export.h"
#include "import/resolve.h"

#include <glib.h>
#include <stdlib.h>

enum {
    KEY_JSON = CLI_FIRST_KEY
};

typedef struct request {
    const char *city_name, *path;
    bool wants_json;
} request;

static const struct argp_option options[] = {
    {"output", 'o', "FILE", 0,
     "Where to write: FILE.obj (meshes), FILE.geojson (the lane network) or FILE.svg (a plan)", 0},
    {"json", KEY_JSON, NULL, 0, "Print the result as JSON", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case 'o':
        if (exporter_for(text) == NULL)
            cli_refuse(state, "%s: end the name in .obj, .geojson or .svg", text);
        self->path = text;
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (self->city_name != NULL)
            cli_refuse(state, "\"%s\" is one city too many; name the file to write with -o", text);
        self->city_name = text;
        return 0;
    case ARGP_KEY_END:
        if (self->city_name == NULL)
            cli_refuse(state, "name the city to export");
        if (self->path == NULL)
            cli_refuse(state, "name the file to write, with -o FILE.obj, FILE.geojson or FILE.svg");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool write_city(const city *town, const request *wanted, long *bytes, error *err)
{
    output file;
    if (!output_begin(&file, wanted->path, 0666, err))
        return false;
    if (!exporter_for(wanted->path)(town, file.stream, err)) {
        output_abandon(&file);
        return error_set(err, "%s: %s", wanted->city_name, err->message);
    }
    *bytes = ftell(file.stream);
    return output_finish(&file, err);
}

static bool export_city(const request *wanted, long *bytes, error *err)
{
    if (!output_spares_input(wanted->path, wanted->city_name, err))
        return false;
    g_autofree char *city_path = city_resolve(wanted->city_name, err);
    city *town = city_path != NULL ? city_open(city_path, err) : NULL;
    if (town == NULL)
        return false;
    bool is_written = write_city(town, wanted, bytes, err);
    city_close(town);
    return is_written;
}

int command_export(int argc, char **argv)
{
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "CITY",
        .doc = "Writes a city in a format that other programs read. CITY is a compiled city, a map, "
               "harbour or pad.\vExample:\n  causeway-hub export harbour -o plan.svg"};
    request wanted = {0};
    cli_parse(&parser, argc, argv, &wanted);

    error err;
    long bytes = 0;
    if (!export_city(&wanted, &bytes, &err))
        return cli_fail(&err);
    g_autofree char *name = g_utf8_make_valid(wanted.path, -1);
    if (wanted.wants_json)
        cli_print_json(json_pack("{sssI}", "file", name, "bytes", (json_int_t)bytes));
    else
        printf("Wrote %s.\n", name);
    return EXIT_SUCCESS;
}
