#include "tables/bundle.h"

#include "base/output.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

enum {
    COPY_BYTES = 1 << 16
};

struct bundle {
    output file;
    struct archive *zip;
    char *workshop;
};

static gint compare_names(gconstpointer one, gconstpointer other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

char **folder_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

bundle *bundle_begin(const char *zip_path, error *err)
{
    bundle *self = g_new0(bundle, 1);
    if (!output_begin(&self->file, zip_path, 0600, err)) {
        g_free(self);
        return NULL;
    }
    self->workshop = g_strconcat(zip_path, ".parts-XXXXXX", NULL);
    self->zip = archive_write_new();
    archive_write_set_format_zip(self->zip);
    archive_write_set_options(self->zip, "compression-level=1");
    archive_write_set_bytes_in_last_block(self->zip, 1);
    if (g_mkdtemp(self->workshop) != NULL && archive_write_open_FILE(self->zip, self->file.stream) == ARCHIVE_OK)
        return self;
    output_cannot_write(self->file.path, err);
    bundle_end(self, false, err);
    return NULL;
}

const char *bundle_workshop(const bundle *self)
{
    return self->workshop;
}

static bool begin_entry(bundle *self, const char *name, const GStatBuf *status)
{
    /* These are compressed inside already. */
    if (g_str_has_suffix(name, ".city") || g_str_has_suffix(name, ".recording"))
        archive_write_zip_set_compression_store(self->zip);
    else
        archive_write_zip_set_compression_deflate(self->zip);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0600);
    archive_entry_set_size(entry, status->st_size);
    archive_entry_set_mtime(entry, status->st_mtime, 0);
    bool is_begun = archive_write_header(self->zip, entry) >= ARCHIVE_WARN;
    archive_entry_free(entry);
    return is_begun;
}

bool bundle_add_file(bundle *self, const char *name, const char *path, error *err)
{
    GStatBuf status;
    FILE *source = g_stat(path, &status) == 0 ? fopen(path, "rbe") : NULL;
    if (source == NULL)
        return error_set(err, "%s: cannot be read (%s)", path, g_strerror(errno));
    bool is_written = begin_entry(self, name, &status);
    char bytes[COPY_BYTES];
    for (size_t size; is_written && (size = fread(bytes, 1, sizeof bytes, source)) > 0;)
        is_written = archive_write_data(self->zip, bytes, size) >= 0;
    bool is_read = !ferror(source);
    fclose(source);
    if (!is_read)
        return error_set(err, "%s: cannot be read (%s)", path, g_strerror(errno));
    return is_written || output_cannot_write(self->file.path, err);
}

/* With a NULL prefix the files are only removed. */
static bool clear_workshop(bundle *self, const char *prefix, error *err)
{
    bool is_well = true;
    g_auto(GStrv) names = folder_names(self->workshop);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *path = g_build_filename(self->workshop, *name, NULL);
        g_autofree char *inner_name = g_strconcat(prefix != NULL ? prefix : "", *name, NULL);
        is_well = is_well && (prefix == NULL || bundle_add_file(self, inner_name, path, err));
        g_unlink(path);
    }
    return is_well;
}

bool bundle_add_workshop(bundle *self, const char *prefix, error *err)
{
    return clear_workshop(self, prefix, err);
}

bool bundle_end(bundle *self, bool is_wanted, error *err)
{
    clear_workshop(self, NULL, err);
    g_rmdir(self->workshop);
    bool is_kept =
        is_wanted && (archive_write_close(self->zip) == ARCHIVE_OK || output_cannot_write(self->file.path, err));
    archive_write_free(self->zip);
    is_kept = is_kept && output_finish(&self->file, err);
    output_abandon(&self->file);
    g_free(self->workshop);
    g_free(self);
    return is_kept;
}
