/* The ZIP files that leave and enter the data folder. */
#include "console/parts.h"

#include "tables/tables.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef bool (*archive_writer)(const console *self, const char *subject, const char *zip_path, error *err);

/* It is made on the data folder's disk, which has room for it if any has. */
static bool send_archive(const console *self, web_request *request, archive_writer writer, const char *subject,
                         error *err)
{
    g_autofree char *scratch = g_build_filename(self->folder, ".download-XXXXXX", NULL);
    if (g_mkdtemp(scratch) == NULL)
        return error_set(err, "cannot write in %s: %s", self->folder, g_strerror(errno));
    g_autofree char *path = g_build_filename(scratch, "archive.zip", NULL);
    bool is_sent = writer(self, subject, path, err) && web_reply_file(request, "application/zip", path, err);
    g_unlink(path);
    g_rmdir(scratch);
    return is_sent;
}

static bool write_pupil(const console *self, const char *subject, const char *zip_path, error *err)
{
    return pupils_export(self->folder, subject, zip_path, err);
}

bool archives_export_pupil(void *context, web_request *request, error *err)
{
    const char *who = web_text(request, "pupil");
    json_auto_t *pupil = pupils_find(((console *)context)->folder, who, err);
    if (pupil == NULL || !send_archive(context, request, write_pupil, who, err))
        return false;
    g_autofree char *stem = g_strconcat("pupil ", pupil_label(pupil), NULL);
    web_offer_as_file(request, stem, ".zip");
    return true;
}

static bool write_recording(const console *self, const char *subject, const char *zip_path, error *err)
{
    g_autofree char *path = review_path(self, subject, err);
    return path != NULL && recording_export_zip(path, zip_path, err);
}

bool archives_export_recording(void *context, web_request *request, error *err)
{
    const char *name = web_text(request, "recording");
    if (!send_archive(context, request, write_recording, name, err))
        return false;
    web_offer_as_file(request, name, ".zip");
    return true;
}

static bool write_backup(const console *self, __attribute__((unused)) const char *subject, const char *zip_path,
                         error *err)
{
    return data_back_up(self->folder, zip_path, err);
}

bool archives_back_up(void *context, web_request *request, error *err)
{
    if (!send_archive(context, request, write_backup, NULL, err))
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stem = g_date_time_format(now, "causeway backup %F");
    web_offer_as_file(request, stem, ".zip");
    return true;
}

json_t *archives_restore(void *context, web_request *request, error *err)
{
    return data_restore(((console *)context)->folder, web_upload_path(request), err) ? json_object() : NULL;
}
