/* causeway-station: one rig's car, wheel and screens. */

#include "base/cli.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/output.h"
#include "base/stop.h"
#include "base/translate.h"
#include "link/unsent.h"
#include "sound/sound.h"
#include "station/attendance.h"
#include "station/debrief.h"
#include "station/frames.h"
#include "station/lobby.h"
#include "station/remembered.h"
#include "station/waiting.h"
#include "transport/join_code.h"

#include <glib.h>
#include <string.h>

#define RETRY_S 0.5

static bool is_same_path(const char *one, const char *other)
{
    g_autofree char *whole = g_canonicalize_filename(one, NULL);
    g_autofree char *other_whole = g_canonicalize_filename(other, NULL);
    return strcmp(whole, other_whole) == 0;
}

/* Checked before the drive, so that nobody drives for an hour and then finds that the result cannot be kept. */
static bool check_outputs(const station_options *options, error *err)
{
    const char *const inputs[] = {options->inputs_path, options->rig_path,       options->profile,
                                  options->where.city,  options->where.scenario, options->where.vehicle};
    const char *const outputs[] = {options->screenshot_path, options->stats_path, options->debrief_path,
                                   options->telemetry_path, options->observed_path};
    const size_t first_stream = 3;
    for (size_t written = 0; written < COUNT_OF(outputs); written++) {
        const char *path = outputs[written];
        if (path == NULL)
            continue;
        for (size_t read = 0; read < COUNT_OF(inputs); read++)
            if (!output_spares_input(path, inputs[read], err))
                return false;
        for (size_t other = 0; other < written; other++)
            if (outputs[other] != NULL && is_same_path(path, outputs[other]))
                return error_set(err, "%s: is named for two outputs; give each its own file", path);
        output trial = {0};
        if (written < first_stream && !output_begin(&trial, path, 0600, err))
            return false;
        output_abandon(&trial);
    }
    return true;
}

static bool show_frames(station *self, drive *journey, frame_stats *stats, error *err)
{
    while ((self->picture != NULL ? frames_show : frames_observe)(self, journey, stats, err)) {
        if (stop_is_requested() || drive_is_over(journey, clock_now_s()) || !attendance_needs_change(self, journey))
            return true;
        if (!attendance_change(self, journey, err))
            return stop_is_requested() && self->devices != NULL;
    }
    return false;
}

static void close_drive(station *self, drive *journey)
{
    size_t unsent_before = unsent_count();
    drive_close(journey);
    if (unsent_count() <= unsent_before)
        return;
    g_autofree char *folder = unsent_folder();
    g_autofree char *shown_folder = g_filename_display_name(folder);
    g_autofree char *words =
        g_strdup_printf(TR("The hub has not recorded the end of this drive. It is kept in %s"), shown_folder);
    notices_post(&self->notices, words, true, clock_now_s());
}

static bool drive_to(station *self, const destination *where, error *err)
{
    drive *journey = lobby_open_drive(self, where, err);
    if (journey == NULL)
        return stop_is_requested();
    g_autofree frame_stats *stats = g_new0(frame_stats, 1);
    bool is_well = show_frames(self, journey, stats, err);
    is_well = drive_finish(journey, err) && is_well;
    is_well = (self->picture == NULL || renderer_set_city(self->picture, NULL, err)) && is_well;
    if (is_well && self->options->stats_path != NULL)
        is_well = stats_write(self->options->stats_path, stats, journey, self->devices, err);
    g_autofree char *recording_path = g_strdup(link_recording_path(journey->link));
    self->is_removed = journey->world.link_state == LINK_REMOVED;
    close_drive(self, journey);
    if (is_well && recording_path != NULL)
        is_well = debrief_hand_over(self, recording_path, err);
    is_well = attendance_end(self, err) && is_well;
    self->must_quit = self->must_quit || self->devices == NULL;
    return is_well;
}

/* A drive that fails leads back to the menu, with the reason. */
static bool drive_from_menu(station *self, const remembered *last, error *err)
{
    place_list places = lobby_list_places(), lessons = lobby_list_lessons();
    self->menu = (menu){.places = places.items,
                        .place_count = places.count,
                        .lessons = lessons.items,
                        .lesson_count = lessons.count,
                        .is_joining = last->hub[0] != '\0'};
    g_strlcpy(self->menu.hub, last->hub, sizeof self->menu.hub);
    g_strlcpy(self->menu.code, last->code, sizeof self->menu.code);
    g_strlcpy(self->menu.name, last->name, sizeof self->menu.name);

    destination where;
    bool is_well = true;
    while (!self->must_quit && (is_well = lobby_choose(self, &where, err)) && !self->must_quit)
        if (!drive_to(self, &where, err))
            notices_post(&self->notices, err->message, true, clock_now_s());
    ARRAY_FREE(&places);
    ARRAY_FREE(&lessons);
    return is_well && self->devices != NULL;
}

/* Until a drive ends well, or the instructor ends it. */
static void keep_joining(station *self, const destination *where, error *err)
{
    for (error told = {0}; !self->must_quit && !stop_is_requested() && !drive_to(self, where, err); told = *err) {
        if (strcmp(told.message, err->message) != 0)
            log_notice(self->is_removed ? "%s" : "%s; still trying", err->message);
        notices_post(&self->notices, err->message, true, clock_now_s());
        if (self->is_removed || self->must_quit)
            return;
        waiting_idle(self, RETRY_S);
    }
}

static bool drive_as_told(station *self, const remembered *last, error *err)
{
    destination where = self->options->where;
    if (where.hub == NULL && !destination_is_alone_by_choice(&where) && last->hub[0] != '\0')
        where.hub = last->hub;
    if (where.code == NULL && g_getenv(JOIN_CODE_VARIABLE) == NULL && last->code[0] != '\0')
        where.code = last->code;
    if (where.name == NULL && last->name[0] != '\0')
        where.name = last->name;
    if (!self->options->waits_for_hub || where.hub == NULL)
        return drive_to(self, &where, err);
    keep_joining(self, &where, err);
    /* To join again unasked would undo the instructor's removal, and so would a failure that systemd restarts. */
    return !self->is_removed || self->picture == NULL || drive_from_menu(self, last, err);
}

int main(int argc, char **argv)
{
    station_options options = station_options_parse(argc, argv);
    translate_start();
    sound_hush_libraries();
    stop_catch_signals();

    error err;
    station self = {.options = &options};
    remembered last = remembered_read();
    bool is_well = check_outputs(&options, &err) && station_open(&self, &err) && lobby_offer_wizard(&self, &err) &&
                   (self.must_quit || (options.shows_menu ? drive_from_menu : drive_as_told)(&self, &last, &err));
    station_close(&self);
    return is_well ? EXIT_SUCCESS : cli_fail(&err);
}
