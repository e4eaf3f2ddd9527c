/* A backup is a ZIP file with the data folder's own layout. Secrets, which lie at the folder's top, stay out of it. */
#include "pupils/register.h"

#include "base/output.h"
#include "base/stop.h"
#include "tables/bundle.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>

#define MARK_NAME "causeway-backup-1"

enum {
    READ_BYTES = 1 << 16
};

/* In the order of restoring, so that who was erased is known before anything that could hold them. */
static const char *const kept_names[] = {ERASED_FOLDER, PUPILS_FILE,       "maps", "scenarios",
                                         "studies",     RECORDINGS_FOLDER, NULL};

static bool is_leftover(const char *name)
{
    return g_str_has_suffix(name, RECORDING_SUFFIX "-wal") || g_str_has_suffix(name, RECORDING_SUFFIX "-shm") ||
           strstr(name, ".draft-") != NULL;
}

/* A recording that is being written is two files, which only SQLite can make one of. A damaged one goes as it is. */
static bool add_recording(bundle *zip, const char *inner_name, const char *path, error *err)
{
    g_autofree char *copy = g_build_filename(bundle_workshop(zip), "copy", NULL);
    if (recording_copy(path, copy, err))
        return bundle_add_file(zip, inner_name, copy, err);
    error damage;
    return !recording_check(path, &damage) && bundle_add_file(zip, inner_name, path, err);
}

static bool add_tree(bundle *zip, const char *folder, const char *inner_name, error *err)
{
    g_autofree char *path = g_build_filename(folder, inner_name, NULL);
    if (stop_is_requested())
        return error_set(err, "the backup was stopped, and nothing was written");
    if (is_leftover(inner_name))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_str_has_suffix(path, RECORDING_SUFFIX) ? add_recording(zip, inner_name, path, err)
                                                        : bundle_add_file(zip, inner_name, path, err);
    g_auto(GStrv) names = folder_names(path);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *deeper = g_build_filename(inner_name, *name, NULL);
        if (!add_tree(zip, folder, deeper, err))
            return false;
    }
    return true;
}

bool data_back_up(const char *folder, const char *zip_path, error *err)
{
    bundle *zip = bundle_begin(zip_path, err);
    if (zip == NULL)
        return false;
    g_autofree char *mark = g_build_filename(bundle_workshop(zip), MARK_NAME, NULL);
    bool is_well = output_write(mark, "", 0, 0600, err) && bundle_add_workshop(zip, "", err);
    for (const char *const *name = kept_names; is_well && *name != NULL; name++)
        is_well = add_tree(zip, folder, *name, err);
    return bundle_end(zip, is_well, err);
}

typedef struct restoration {
    const char *folder, *zip_path;
    struct archive *zip;
    json_t *erased_pupils; /* those of the backup's list */
    GString *left_out;
} restoration;

static bool refuse_damage(const restoration *self, error *err)
{
    const char *cause = archive_error_string(self->zip);
    return error_set(err, "%s is cut off, damaged or no backup (%s)", self->zip_path, cause != NULL ? cause : "");
}

/* Only what a backup can hold, so that a doctored one cannot write anywhere else. */
static bool is_allowed(const char *name)
{
    g_auto(GStrv) steps = g_strsplit(name, "/", -1);
    return g_strv_length(steps) >= 2 && g_strv_contains(kept_names, steps[0]) && strcmp(steps[0], PUPILS_FILE) != 0 &&
           !g_strv_contains((const char *const *)steps, "..") && !is_leftover(name);
}

static bool unpack(const restoration *self, const char *path, error *err)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    output file;
    if (!output_begin(&file, path, 0600, err))
        return false;
    bool is_recording = g_str_has_suffix(path, RECORDING_SUFFIX);
    bool is_unpacked =
        archive_read_data_into_fd(self->zip, fileno(file.stream)) == ARCHIVE_OK || refuse_damage(self, err);
    if (is_unpacked && is_recording && may_hide_erased(self->folder, file.draft_path))
        g_string_append_printf(self->left_out, " %s", strrchr(path, '/') + 1);
    else if (is_unpacked)
        is_unpacked = (!is_recording || erase_again(self->folder, file.draft_path, self->erased_pupils, err)) &&
                      output_finish(&file, err);
    output_abandon(&file);
    return is_unpacked;
}

static bool restore_pupils(const restoration *self, error *err)
{
    g_autofree char *aside = g_build_filename(self->folder, "restoring-XXXXXX", NULL);
    if (g_mkdtemp(aside) == NULL)
        return output_cannot_write(self->folder, err);
    g_autofree char *path = g_build_filename(aside, PUPILS_FILE, NULL);
    json_auto_t *pupils = unpack(self, path, err) ? pupils_list(aside, err) : NULL;
    g_unlink(path);
    g_rmdir(aside);
    json_auto_t *kept = json_array();
    for (size_t index = 0; index < json_array_size(pupils); index++) {
        json_t *pupil = json_array_get(pupils, index);
        json_array_append(pupil_was_erased(self->folder, pupil_text(pupil, "id")) ? self->erased_pupils : kept, pupil);
    }
    return pupils != NULL && pupils_merge(self->folder, kept, err);
}

static bool restore_entry(const restoration *self, struct archive_entry *entry, error *err)
{
    const char *name = archive_entry_pathname(entry);
    if (g_strcmp0(name, PUPILS_FILE) == 0)
        return restore_pupils(self, err);
    if (name == NULL || !is_allowed(name) || archive_entry_filetype(entry) != AE_IFREG)
        return error_set(err, "%s holds \"%s\", which is no part of a backup", self->zip_path,
                         name != NULL ? name : "");
    g_autofree char *path = g_build_filename(self->folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) || unpack(self, path, err);
}

static bool restore(const restoration *self, error *err)
{
    struct archive_entry *entry;
    if (archive_read_open_filename(self->zip, self->zip_path, READ_BYTES) != ARCHIVE_OK ||
        archive_read_next_header(self->zip, &entry) < ARCHIVE_WARN)
        return refuse_damage(self, err);
    if (archive_file_count(self->zip) == 0 || g_strcmp0(archive_entry_pathname(entry), MARK_NAME) != 0)
        return error_set(err, "%s is not a backup that this Causeway can read; make one with: causeway-hub backup",
                         self->zip_path);
    for (int status; (status = archive_read_next_header(self->zip, &entry)) != ARCHIVE_EOF;)
        if (status < ARCHIVE_WARN ? !refuse_damage(self, err) : !restore_entry(self, entry, err))
            return false;
    return true;
}

bool data_restore(const char *folder, const char *zip_path, error *err)
{
    restoration job = {folder, zip_path, archive_read_new(), json_array(), g_string_new(NULL)};
    archive_read_support_format_zip_seekable(job.zip);
    bool is_restored = restore(&job, err);
    if (is_restored && job.left_out->len > 0)
        is_restored = error_set(
            err, "all is restored but for recordings that cannot be opened, and so may hold an erased pupil:%s",
            job.left_out->str);
    g_string_free(job.left_out, TRUE);
    archive_read_free(job.zip);
    json_decref(job.erased_pupils);
    return is_restored;
}
