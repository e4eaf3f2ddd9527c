/* The list of pupils, their progress, and erasing one. */
#include "console/parts.h"

#include "base/clock.h"
#include "base/json_file.h"
#include "base/stop.h"
#include "pupils/pupils.h"

#include <string.h>

#define RECORDER_PATIENCE_S 60.0
#define RECORDER_POLL_S 0.05

json_t *office_pupils(void *context, __attribute__((unused)) web_request *request, error *err)
{
    return pupils_list(((console *)context)->folder, err);
}

json_t *office_progress(void *context, web_request *request, error *err)
{
    return pupils_progress(((console *)context)->folder, web_text(request, "pupil"), err);
}

json_t *office_save_pupil(console *self, json_t *command, error *err)
{
    json_object_del(command, "do");
    return pupils_save(self->folder, command, err);
}

static bool is_recorded_beyond(const console *self, const json_t *state)
{
    error ignored;
    g_autofree char *path = recordings_find(self->folder, json_text_or(state, "recording", ""), &ignored);
    recording *source = path != NULL && json_object_get(state, "recording_problem") == NULL
                            ? recording_open_without_events(path, &ignored)
                            : NULL;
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
    if (pupil == NULL)
        pupil = json_pack("{ss}", "name", who);
    /* A pupil who stayed seated would be written into the recording again with the next lesson. */
    if ((self->usher != NULL && !usher_unseat(self->usher, pupil, err)) || !await_recorder(self, err) ||
        !pupils_erase(self->folder, who, err))
        return NULL;
    watch_forget(self->watch, pupil_label(pupil));
    return json_object();
}
