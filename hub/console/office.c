/* Pupils, and the files that leave and enter the data folder. */
#include "console/parts.h"

#include "base/clock.h"
#include "base/json_file.h"
#include "base/stop.h"
#include "pupils/pupils.h"
#include "tables/tables.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define RECORDER_PATIENCE_S 60.0
#define RECORDER_POLL_S 0.05

json_t *office_pupils(void *context, __attribute__((unused)) web_request *request, error *err)
{
    return pupils_list(((console *)context)->folder, err);
}

json_t *office_progress(void *context, web_request *request, error *err)
{
    return recording_index_progress(((console *)context)->recordings, web_text(request, "pupil"), err);
}

json_t *office_save_pupil(console *self, json_t *command, error *err)
{
    json_object_del(command, "do");
    return pupils_save(self->folder, command, err);
}

/* A pupil who stayed seated would be written into the recording again with the next lesson. */
static bool unseat(console *self, const char *pupil_id, error *err)
{
    json_auto_t *state = classroom_state(self, NULL, err);
    const json_t *stations = json_object_get(state, "stations");
    for (size_t i = 0; i < json_array_size(stations); i++) {
        const json_t *station = json_array_get(stations, i);
        if (strcmp(json_text_or(station, "pupil", ""), pupil_id) != 0)
            continue;
        json_auto_t *command = json_pack("{ss sO}", "do", "seat", "station", json_object_get(station, "id"));
        json_auto_t *answer = server_command(self->hub, command, err);
        if (answer == NULL)
            return false;
    }
    return state != NULL;
}

static bool is_recorded_beyond(const console *self, const json_t *state)
{
    error ignored;
    g_autofree char *path = recordings_find(self->folder, json_text_or(state, "recording", ""), &ignored);
    recording *source =
        path != NULL && json_object_get(state, "recording_problem") == NULL ? recording_open(path, &ignored) : NULL;
    bool is_beyond = source == NULL || recording_contents_of(source)->last_t > json_number_or(state, "t", 0);
    recording_close(source);
    return is_beyond;
}

/* What is still on its way to the disk would otherwise arrive after the erasure. */
static bool await_recorder(console *self, error *err)
{
    json_auto_t *state = classroom_state(self, NULL, err);
    for (double end_s = clock_now_s() + RECORDER_PATIENCE_S; state != NULL && !is_recorded_beyond(self, state);
         clock_sleep(RECORDER_POLL_S))
        if (clock_now_s() > end_s || stop_is_requested())
            return error_set(err, "the recording is not up to date, so nothing was erased; try again");
    return state != NULL;
}

json_t *office_erase_pupil(console *self, json_t *command, error *err)
{
    const char *who = NULL;
    if (!unpack_command(command, err, "{ss!}", "pupil", &who))
        return NULL;
    /* Somebody who drove under a station's name is in no list, and can be erased all the same. */
    json_auto_t *pupil = pupils_find(self->folder, who, err);
    if ((pupil != NULL && !unseat(self, json_text_or(pupil, "id", ""), err)) || !await_recorder(self, err) ||
        !pupils_erase(self->folder, who, err))
        return NULL;
    watch_forget(self->watch, pupil != NULL ? pupil_label(pupil) : who);
    return json_object();
}

json_t *office_delete_recordings(console *self, json_t *command, error *err)
{
    json_t *names = NULL;
    if (!unpack_command(command, err, "{so!}", "recordings", &names))
        return NULL;
    bool is_well = json_is_array(names) || error_set(err, "delete_recordings: recordings must be a list of names");
    for (size_t i = 0; is_well && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        is_well = recordings_delete(self->folder, name != NULL ? name : "", err);
    }
    return is_well ? json_object() : NULL;
}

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

bool office_export_pupil(void *context, web_request *request, error *err)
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

bool office_export_recording(void *context, web_request *request, error *err)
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

bool office_back_up(void *context, web_request *request, error *err)
{
    if (!send_archive(context, request, write_backup, NULL, err))
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stem = g_date_time_format(now, "causeway backup %F");
    web_offer_as_file(request, stem, ".zip");
    return true;
}

json_t *office_restore(void *context, web_request *request, error *err)
{
    return data_restore(((console *)context)->folder, web_upload_path(request), err) ? json_object() : NULL;
}
