#include "station/attendance.h"

#include "base/log.h"
#include "base/translate.h"
#include "station/waiting.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEALTH_INTERVAL_S 0.25
#define LONGEST_ADDED_DELAY_S 1.0

enum {
    HEALTH_DIGITS = 4
};

static void tell_driver(station *host, const char *text, bool is_warning, double now_s)
{
    if (host->picture == NULL)
        log_notice("%s", text);
    notices_post(&host->notices, text, is_warning, now_s);
}

static void obey_saying(station *host, const json_t *order, double now_s)
{
    const char *text = json_string_value(json_object_get(order, "text"));
    if (text != NULL && json_is_true(json_object_get(order, "show")))
        tell_driver(host, text, false, now_s);
    if (text != NULL && json_is_true(json_object_get(order, "speak")))
        sound_speak(host->speakers, text);
}

static void obey_settings(station *host, drive *journey, const json_t *order, double now_s)
{
    station_cut_force(host, json_is_false(json_object_get(order, "force")));

    double delay_s = clamp(json_number_value(json_object_get(order, "delay_s")), 0, LONGEST_ADDED_DELAY_S);
    if (delay_s != journey->ordered_delay_s) {
        channel_quality link_quality = host->options->link_quality;
        link_quality.delay_s += delay_s;
        link_set_quality(journey->link, link_quality);
        journey->ordered_delay_s = delay_s;
    }

    g_free(host->wanted_profile);
    host->wanted_profile = g_strdup(json_string_value(json_object_get(order, "profile")));

    const char *name = json_string_value(json_object_get(order, "name"));
    const char *before = journey->pupil_name != NULL ? journey->pupil_name : link_identity(journey->link)->name;
    if (name == NULL || strcmp(name, before) == 0)
        return;
    g_autofree char *greeting = g_strdup_printf(TR("This seat is now for %s."), name);
    notices_post(&host->notices, greeting, false, now_s); /* not to the log, where no erasure could reach it */
    g_free(journey->pupil_name);
    journey->pupil_name = g_strdup(name);
}

static void send_picture(station *host, drive *journey)
{
    if (host->picture == NULL)
        return;
    picture small = renderer_read_thumbnail(host->picture);
    size_t size = 0;
    g_autofree uint8_t *jpeg = picture_as_jpeg(&small, &size);
    link_report(journey->link, REPORT_PICTURE, jpeg, size);
    g_free(small.rgb);
}

static void obey(station *host, drive *journey, order_kind kind, const json_t *order, double now_s)
{
    switch (kind) {
    case ORDER_SAY:
        obey_saying(host, order, now_s);
        break;
    case ORDER_SETTINGS:
        obey_settings(host, journey, order, now_s);
        break;
    case ORDER_PICTURE:
        send_picture(host, journey);
        break;
    default:
        break;
    }
}

static json_t *describe_controls(const control_sample *sample)
{
    static const char *const sources[] = {
        [RIG_SOURCE_KEYBOARD] = "keyboard", [RIG_SOURCE_GAME_PAD] = "game pad", [RIG_SOURCE_WHEEL] = "wheel"};
    static const char *const statuses[] = {
        [RIG_READY] = "ready", [RIG_UNPLUGGED] = "unplugged", [RIG_STOPPED] = "stopped", [RIG_FORCE_CUT] = "force cut"};
    const controls *applied = &sample->car.applied;
    return json_pack("{sf sf sf sf si sf ss ss}", "steer", applied->steer_deg, "throttle", applied->throttle, "brake",
                     applied->brake, "clutch", applied->clutch, "gear", sample->car.readings.gear, "force",
                     sample->force, "wheel", sample->car.is_hands_off ? "autopilot" : sources[sample->rig.source],
                     "wheel_status", statuses[sample->rig.status]);
}

static void report_health(station *host, drive *journey, frame_stats *stats, const control_sample *sample)
{
    json_auto_t *health = sample != NULL ? describe_controls(sample) : json_object();
    const live_figures *figures = frame_stats_live(stats, journey, host->devices);
    if (host->picture != NULL && figures->frame_ms > 0) {
        json_object_set_new(health, "fps", json_real(1000 / figures->frame_ms));
        json_object_set_new(health, "slowest_frame_ms", json_real(figures->slowest_frame_ms));
    }
    if (sample != NULL)
        json_object_set_new(health, "tick_late_ms", json_real(1000 * sample->latest_tick_s));
    json_object_set_new(health, "profile_failed", json_boolean(host->has_profile_failed));
    if (journey->unsent_files > 0)
        json_object_set_new(health, "unsent_files", json_integer((json_int_t)journey->unsent_files));
    char *text = json_dumps(health, JSON_COMPACT | JSON_REAL_PRECISION(HEALTH_DIGITS));
    if (text != NULL)
        link_report(journey->link, REPORT_HEALTH, text, strlen(text));
    free(text);
}

void attendance_keep(station *host, drive *journey, frame_stats *stats, const control_sample *sample, double now_s)
{
    order_kind kind = ORDER_FIRST_JSON;
    for (json_t *order; (order = link_next_order(journey->link, &kind)) != NULL; json_decref(order))
        obey(host, journey, kind, order, now_s);

    if (host->is_force_cut)
        notices_hold(&host->notices, TR("The instructor has switched the wheel's force off."), now_s);
    if (host->has_profile_failed)
        notices_hold(&host->notices, TR("Your profile could not be loaded, so the car is held. Tell the instructor."),
                     now_s);
    if (journey->world.world_clock.is_paused && !journey->is_alone)
        notices_hold(&host->notices, TR("Paused."), now_s);

    if (now_s - journey->health_sent_s >= HEALTH_INTERVAL_S) {
        journey->health_sent_s = now_s;
        report_health(host, journey, stats, sample);
    }
}

void attendance_follow_lesson(station *host, drive *journey, const control_sample *sample, const motion_state *own,
                              shown_things things)
{
    if (sample == NULL)
        return;
    const world_clock *clock = &journey->world.world_clock;
    tutor_watch(journey->tutor,
                &(tutor_frame){*own, journey->spec.body, world_clock_at(clock, own->t), clock->is_paused, things.items,
                               things.count, sample->car.presses, sample->car.pressed_t});
    for (char *text; (text = tutor_next_speech(journey->tutor)) != NULL; g_free(text))
        sound_speak(host->speakers, text);
    for (json_t *report; (report = tutor_next_report(journey->tutor)) != NULL; json_decref(report)) {
        char *text = json_dumps(report, JSON_COMPACT);
        link_report(journey->link, REPORT_LESSON, text, text != NULL ? strlen(text) : 0);
        free(text);
    }
}

static bool needs_other_profile(const station *host)
{
    return g_strcmp0(host->wanted_profile, host->loaded_profile) != 0;
}

bool attendance_needs_change(const station *host, const drive *journey)
{
    return journey->wants_city || needs_other_profile(host);
}

/* The profile goes through a file that has no name, so that nothing of a pupil stays on the station. */
static bool open_rig_with(station *host, const char *profile, error *err)
{
    int file = memfd_create("profile", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    bool is_open = write(file, profile, strlen(profile)) == (ssize_t)strlen(profile)
                       ? station_reopen_rig(host, path, err)
                       : error_set(err, "there is no memory for it");
    close(file);
    return is_open;
}

/* A pupil whose adapted controls are missing must not be let drive with the ordinary ones. */
static bool change_profile(station *host, error *err)
{
    g_free(host->loaded_profile);
    host->loaded_profile = g_strdup(host->wanted_profile);
    error problem;
    host->has_profile_failed = host->loaded_profile != NULL && !open_rig_with(host, host->loaded_profile, &problem);
    if (host->has_profile_failed)
        log_notice("the pupil's profile from the hub: %s", problem.message);
    bool has_pupils = host->loaded_profile != NULL && !host->has_profile_failed;
    return has_pupils || station_reopen_rig(host, host->options->profile, err);
}

typedef struct city_change {
    drive *journey;
    error *err;
    bool is_made;
} city_change;

static void make_change(void *shared)
{
    city_change *job = shared;
    job->is_made = drive_change_city(job->journey, job->err);
}

static bool change_city(station *host, drive *journey, error *err)
{
    if (host->picture != NULL && !renderer_set_city(host->picture, NULL, err))
        return false;
    city_change job = {journey, err, false};
    waiting_for(host, TR("Preparing the town..."), make_change, &job);
    return job.is_made;
}

bool attendance_change(station *host, drive *journey, error *err)
{
    if (!drive_suspend(journey, err) || (needs_other_profile(host) && !change_profile(host, err)))
        return false;
    journey->is_held = host->has_profile_failed;
    return !journey->wants_city || change_city(host, journey, err);
}

bool attendance_end(station *host, error *err)
{
    g_clear_pointer(&host->wanted_profile, g_free);
    bool is_well = !needs_other_profile(host) || change_profile(host, err);
    if (host->devices != NULL)
        station_cut_force(host, false);
    return is_well;
}
