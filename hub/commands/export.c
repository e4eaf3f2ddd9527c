#include "commands/commands.h"

#include "base/flags.h"
#include "base/output.h"
#include "base/stop.h"
#include "export/export.h"
#include "import/resolve.h"
#include "recording/recording.h"
#include "tables/tables.h"

#include <glib.h>
#include <stdlib.h>

typedef struct request {
    const char *source, *path;
    bool wants_json, is_recording;
    tables_options tables;
} request;

static void check_request(request *self, const struct argp_state *state)
{
    self->is_recording = g_str_has_suffix(self->source, RECORDING_SUFFIX) || path_holds_recording(self->source);
    if (self->path == NULL)
        cli_refuse(state, self->is_recording ? "name the folder to write in, with -o DIR"
                                             : "name the file to write, with -o FILE.obj, FILE.geojson or FILE.svg");
    if (!self->is_recording && exporter_for(self->path) == NULL)
        cli_refuse(state, "%s: end the name in .obj, .geojson or .svg, since %s is no recording", self->path,
                   self->source);
    if (!self->is_recording && self->tables.has_others)
        cli_refuse(state, "--others is for a recording, and %s is none", self->source);
}

static bool write_city(const city *town, const request *wanted, long *bytes, error *err)
{
    output file;
    if (!output_begin(&file, wanted->path, 0666, err))
        return false;
    if (!exporter_for(wanted->path)(town, file.stream, err)) {
        output_abandon(&file);
        return error_set(err, "%s: %s", wanted->source, err->message);
    }
    *bytes = ftell(file.stream);
    return output_finish(&file, err);
}

static bool export_city(const request *wanted, long *bytes, error *err)
{
    if (!output_spares_input(wanted->path, wanted->source, err))
        return false;
    g_autofree char *city_path = city_resolve(wanted->source, err);
    city *town = city_path != NULL ? city_open(city_path, err) : NULL;
    if (town == NULL)
        return false;
    bool is_written = write_city(town, wanted, bytes, err);
    city_close(town);
    return is_written;
}

static int export_recording(const request *wanted)
{
    stop_catch_signals();
    error err;
    if (!recording_export(wanted->source, wanted->path, wanted->tables, &err))
        return cli_fail(&err);
    g_autofree char *name = g_utf8_make_valid(wanted->path, -1);
    if (wanted->wants_json)
        cli_print_json(json_pack("{ss}", "folder", name));
    else
        printf("Wrote the tables in %s.\n", name);
    return EXIT_SUCCESS;
}

int command_export(int argc, char **argv)
{
    request wanted = {0};
    const flag flags[] = {
        {"output", "FILE",
         "Where to write: FILE.obj (meshes), FILE.geojson (the lane network) or FILE.svg (a plan); for a recording, a "
         "folder",
         'o', .text = &wanted.path},
        {"others", NULL, "For a recording: also what was near each driver, as it was and as shown",
         .is_on = &wanted.tables.has_others},
        {"json", NULL, "Print the result as JSON", .is_on = &wanted.wants_json},
        {0},
    };
    const usage command = {.flags = flags,
                           .operand = &wanted.source,
                           .operand_name = "the city or the recording to export",
                           .args_doc = "CITY\nRECORDING",
                           .doc = "Writes a city in a format that other programs read, or a recording as CSV. "
                                  "CITY is a compiled city, a map, "
                                  "harbour or pad.\vExample:\n  causeway-hub export harbour -o plan.svg\n  "
                                  "causeway-hub export lesson.recording -o tables"};
    flags_parse(&command, argc, argv);
    check_request(&wanted, FLAGS_STATE(argv));
    if (wanted.is_recording)
        return export_recording(&wanted);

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
