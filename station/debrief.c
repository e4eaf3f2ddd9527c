#include "station/debrief.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/stop.h"
#include "base/translate.h"

#include <SDL.h>
#include <glib.h>
#include <string.h>

static bool write_debrief(const char *recording_path, const char *path, error *err)
{
    g_autofree char *program = path_of_program("causeway-hub");
    const char *words[] = {program, "report", "--output", path, "--", recording_path, NULL};
    g_autoptr(GError) failure = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &complaint, &status,
                      &failure))
        return error_set(err, "no debrief was written: %s", failure->message);
    return status == 0 || error_set(err, "no debrief was written: %s", g_strstrip(complaint));
}

static char *path_beside(const char *recording_path)
{
    const char *suffix = strrchr(recording_path, '.');
    return g_strdup_printf("%.*s.html", (int)(suffix != NULL ? suffix - recording_path : INT_MAX), recording_path);
}

/* A signal means that the machine or a script wants it gone. */
static bool is_person_watching(const station *self)
{
    const station_options *options = self->options;
    return self->picture != NULL && !options->has_autopilot && options->inputs_path == NULL &&
           options->debrief_path == NULL && !isfinite(options->duration_s) && !stop_is_requested() &&
           g_strcmp0(SDL_GetCurrentVideoDriver(), "offscreen") != 0;
}

bool debrief_hand_over(station *self, const char *recording_path, error *err)
{
    const char *named = self->options->debrief_path;
    if (named != NULL)
        return write_debrief(recording_path, named, err);
    g_autofree char *path = path_beside(recording_path);
    if (!write_debrief(recording_path, path, err)) {
        log_notice("%s", err->message);
        return true;
    }
    g_autofree char *shown_path = g_filename_display_name(path);
    g_autofree char *words = g_strdup_printf(TR("The debrief is in %s"), shown_path);
    puts(words);
    notices_post(&self->notices, words, false, clock_now_s());
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    if (address != NULL && is_person_watching(self))
        SDL_OpenURL(address);
    return true;
}
