/* One pupil's data as a ZIP file: the entry in the list, and each session with everybody else erased from it. */
#include "pupils/register.h"

#include "base/output.h"
#include "report/report.h"
#include "tables/bundle.h"
#include "tables/tables.h"

#include <glib.h>

static bool write_pupil(const char *workshop, const json_t *pupil, json_t *drives, error *err)
{
    json_auto_t *whole = json_deep_copy(pupil);
    json_object_set(whole, "drives", drives);
    g_autofree char *path = g_build_filename(workshop, "pupil.json", NULL);
    output file;
    if (!output_begin(&file, path, 0600, err))
        return false;
    json_dumpf(whole, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    return output_finish(&file, err);
}

static bool write_debrief(const char *workshop, const char *recording_path, error *err)
{
    g_autofree char *path = g_build_filename(workshop, "debrief.html", NULL);
    output file;
    bool is_written = output_begin(&file, path, 0600, err) &&
                      report_write_debrief((report_source){.path = recording_path}, file.stream, err) &&
                      output_finish(&file, err);
    output_abandon(&file);
    return is_written;
}

static bool add_session(bundle *zip, const char *folder, const char *name, person who, error *err)
{
    const char *workshop = bundle_workshop(zip);
    g_autofree char *path = recordings_find(folder, name, err);
    g_autofree char *copy = g_strconcat(workshop, "/", name, RECORDING_SUFFIX, NULL);
    g_autofree char *prefix = g_strconcat(name, "/", NULL);
    return path != NULL && recording_copy(path, copy, err) && recording_erase_all_but(copy, who, err) &&
           recording_export(copy, workshop, (tables_options){0}, err) && write_debrief(workshop, copy, err) &&
           bundle_add_workshop(zip, prefix, err);
}

bool pupils_export(const char *folder, const char *who, const char *zip_path, error *err)
{
    json_auto_t *pupil = pupils_find_or_guest(folder, who, err);
    bundle *zip = pupil != NULL ? bundle_begin(zip_path, err) : NULL;
    if (zip == NULL)
        return false;
    json_auto_t *drives = drives_of(folder, person_of(pupil));
    bool is_well = write_pupil(bundle_workshop(zip), pupil, drives, err) && bundle_add_workshop(zip, "", err);
    const char *last_name = "";
    for (size_t index = 0; is_well && index < json_array_size(drives); index++) {
        const char *name = pupil_text(json_array_get(drives, index), "recording");
        is_well = strcmp(name, last_name) == 0 || add_session(zip, folder, name, person_of(pupil), err);
        last_name = name;
    }
    return bundle_end(zip, is_well, err);
}
