#include "station/waiting.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "base/translate.h"

#include <SDL.h>
#include <glib.h>
#include <signal.h>

#define QUIET_WAIT_S 0.3 /* a shorter wait needs no words, and drawing them would only lengthen it */
#define WAITING_FRAME_S 0.1
#define SKY_PITCH_RAD 0.35

menu_action waiting_show_sky(station *self)
{
    double now_s = renderer_wait_for_frame(self->picture);
    station_attend_rig(self, now_s);
    rig_reading reading = rig_read(self->devices, 0, clock_now_s());
    menu_action action = station_take_controls(self, &reading, now_s);
    bool is_spare = false;
    for (SDL_Event event; action == MENU_NOTHING && SDL_PollEvent(&event);)
        action = station_take_event(self, &event, &is_spare);

    scene sky = {
        .t = now_s, .camera = {.kind = CAMERA_FREE, .pitch_rad = SKY_PITCH_RAD}, .conditions = DEFAULT_CONDITIONS};
    station_show(self, &sky, NULL, now_s);
    self->must_quit = self->must_quit || stop_is_requested();
    return action;
}

typedef struct errand {
    void (*work)(void *context);
    void *context;
    GMutex lock;
    GCond ending;
    bool is_done;
    shown_progress progress;
} errand;

static void note_progress(void *shared, const char *stage, double share_done)
{
    errand *self = shared;
    g_mutex_lock(&self->lock);
    self->progress = (shown_progress){TR(g_intern_string(stage)), share_done};
    g_mutex_unlock(&self->lock);
}

static void *run(void *shared)
{
    errand *self = shared;
    self->work(self->context);
    g_mutex_lock(&self->lock);
    self->is_done = true;
    g_cond_signal(&self->ending);
    g_mutex_unlock(&self->lock);
    return NULL;
}

static bool ends_within(errand *self, double limit_s, shown_progress *made)
{
    gint64 until_us = g_get_monotonic_time() + (gint64)(limit_s * G_USEC_PER_SEC);
    g_mutex_lock(&self->lock);
    while (!self->is_done && g_cond_wait_until(&self->ending, &self->lock, until_us))
        continue;
    bool is_done = self->is_done;
    *made = self->progress;
    g_mutex_unlock(&self->lock);
    return is_done;
}

void waiting_for(station *self, const char *words, void (*work)(void *context), void *context)
{
    if (self->picture == NULL) {
        work(context);
        return;
    }
    errand job = {work, context, .progress = {words, NAN}};
    g_mutex_init(&job.lock);
    g_cond_init(&job.ending);
    progress_listen(note_progress, &job);
    GThread *worker = g_thread_new("errand", run, &job);
    renderer_warm_up(self->picture);
    for (double limit_s = QUIET_WAIT_S; !ends_within(&job, limit_s, &self->progress);) {
        limit_s = WAITING_FRAME_S;
        waiting_show_sky(self);
        if (self->must_quit && !stop_is_requested())
            raise(SIGTERM);
    }
    g_thread_join(worker);
    progress_listen(NULL, NULL);
    self->progress = (shown_progress){0};
    g_cond_clear(&job.ending);
    g_mutex_clear(&job.lock);
}

void waiting_idle(station *self, double duration_s)
{
    for (double until_s = clock_now_s() + duration_s; clock_now_s() < until_s && !self->must_quit;) {
        if (self->picture != NULL)
            waiting_show_sky(self);
        clock_sleep(WAITING_FRAME_S);
    }
}
