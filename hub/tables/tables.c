#include "tables/tables.h"

#include "base/array.h"
#include "base/output.h"
#include "report/report.h"
#include "tables/bundle.h"
#include "tables/rows.h"

#include <errno.h>
#include <glib.h>

typedef enum occasion {
    ALWAYS,
    WHEN_ASKED,
    FOR_A_STUDY
} occasion;

static const struct {
    const char *name;
    bool (*write)(const export_source *from, FILE *stream, error *err);
    occasion occasion;
} tables[] = {
    {"drivers.csv", write_drivers, ALWAYS},    {"telemetry.csv", write_telemetry, ALWAYS},
    {"events.csv", write_events, ALWAYS},      {"measures.csv", write_measures, ALWAYS},
    {"timing.csv", write_timing, ALWAYS},      {"others.csv", write_others, WHEN_ASKED},
    {"trials.csv", write_trials, FOR_A_STUDY},
};

static bool write_tables(recording *source, const char *folder, tables_options options, error *err)
{
    json_auto_t *summary = report_summarise((report_source){recording_contents_of(source)->path, 0}, err);
    const export_source from = {source, json_object_get(summary, "drivers")};
    output files[COUNT_OF(tables)] = {0};
    const bool is_due[] = {
        [ALWAYS] = true, [WHEN_ASKED] = options.has_others, [FOR_A_STUDY] = recording_has_trials(source)};
    bool is_well = summary != NULL;
    for (size_t index = 0; is_well && index < COUNT_OF(tables); index++) {
        if (!is_due[tables[index].occasion])
            continue;
        g_autofree char *path = g_build_filename(folder, tables[index].name, NULL);
        is_well = output_spares_input(path, recording_contents_of(source)->path, err) &&
                  output_begin(&files[index], path, 0600, err) && tables[index].write(&from, files[index].stream, err);
        if (is_well && (fflush(files[index].stream) != 0 || ferror(files[index].stream)))
            is_well = output_cannot_write(path, err);
    }
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        is_well = is_well && (files[index].stream == NULL || output_finish(&files[index], err));
        output_abandon(&files[index]);
    }
    return is_well;
}

bool recording_export(const char *path, const char *folder, tables_options options, error *err)
{
    recording *source = recording_open(path, err);
    if (source == NULL)
        return false;
    bool is_written =
        g_mkdir_with_parents(folder, 0700) == 0
            ? write_tables(source, folder, options, err)
            : error_set(err, "%s: cannot be made a folder (%s); choose another", folder, g_strerror(errno));
    recording_close(source);
    return is_written;
}

bool recording_export_zip(const char *path, const char *zip_path, error *err)
{
    bundle *zip = output_spares_input(zip_path, path, err) ? bundle_begin(zip_path, err) : NULL;
    return zip != NULL && bundle_end(zip,
                                     recording_export(path, bundle_workshop(zip), (tables_options){0}, err) &&
                                         bundle_add_workshop(zip, "", err),
                                     err);
}
