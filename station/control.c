#include "station/control.h"

#include "base/clock.h"
#include "base/handover.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/prctl.h>

/* A longer stall, such as a suspended laptop's, is skipped instead of being made up. A person's car runs blind while it
 * catches up, but a script or the autopilot goes on driving. */
#define LONGEST_CATCH_UP_S 1.0
#define LONGEST_HANDS_OFF_CATCH_UP_S 2.5

enum {
    TICKS_PER_SAMPLE = 10,
    TICKS_PER_SECOND = 1000,
    QUEUED_SAMPLES = 3000,
    MOST_NEWS_PER_TICK = 32, /* so that a burst is spread over ticks */
    REAL_TIME_PRIORITY = 20, /* below the kernel's interrupt threads, which deliver the wheel's reports */
};

struct control {
    cockpit *logic;
    rig *devices;
    hub_link *link;
    pthread_t thread;
    double due_s, end_s;
    double latest_tick_s; /* in the second that is running */
    news next_news;
    bool has_early_news;
    control_sample sample;
    latest *newest;
    queue *samples;
    atomic_bool must_end, has_run_out, must_stop, must_recover;
    control_timing timing;
};

/* A late tick leaves a reading of the clock until its own time has come, since it would not join up with the last one
 * any earlier. What is behind it waits too. */
static void take_news(control *self)
{
    news *item = &self->next_news;
    for (int count = 0; count < MOST_NEWS_PER_TICK; count++) {
        if (!self->has_early_news && !link_next_news(self->link, LINK_READER_CONTROL, item))
            return;
        self->has_early_news = item->kind == NEWS_CLOCK && item->clock.monotonic_s > self->due_s;
        if (self->has_early_news)
            return;
        cockpit_take_news(self->logic, item, self->due_s);
    }
}

/* A late tick keeps the time at which it was due, so that the car's motion and its time stamps always agree. */
static void tick(control *self, double now_s)
{
    control_sample *sample = &self->sample;
    sample->rig = rig_read(self->devices, sample->car.readings.speed_m_s, now_s);
    take_news(self);

    cockpit_input input = {.person = sample->rig.controls,
                           .must_stop = self->must_stop || sample->rig.status == RIG_STOPPED};
    if (self->must_recover && atomic_exchange(&self->must_recover, false))
        input.person.buttons |= 1U << BUTTON_RECOVER;
    cockpit_output result = cockpit_step(self->logic, &input, self->due_s);
    if (result.is_paused)
        rig_withhold_force(self->devices);
    sample->force = rig_request_force(self->devices, result.torque_nm, now_s);
    for (small_note report; cockpit_next_report(self->logic, &report);)
        link_report_small(self->link, &report);
    if (result.update != NULL)
        link_publish(self->link, result.update);

    sample->car = cockpit_read(self->logic);
    sample->input_s = sample->car.is_hands_off ? self->due_s : sample->rig.input_s;
    latest_put(self->newest, sample);
    if (sample->car.tick % TICKS_PER_SAMPLE == 1)
        queue_push(self->samples, sample);
    self->due_s += VEHICLE_STEP_S;
}

void control_ask_to_be_punctual(void)
{
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){.sched_priority = REAL_TIME_PRIORITY});
    prctl(PR_SET_TIMERSLACK, 1UL);
}

static void note_lateness(control *self, double late_s)
{
    histogram_add(&self->timing.late_us, late_s * 1e6);
    self->latest_tick_s = fmax(self->latest_tick_s, late_s);
    if (self->timing.late_us.count % TICKS_PER_SECOND == 0) {
        self->sample.latest_tick_s = self->latest_tick_s;
        self->latest_tick_s = 0;
    }
}

static void *run(void *shared)
{
    control *self = shared;
    pthread_setname_np(pthread_self(), "control");
    control_ask_to_be_punctual();
    while (!self->must_end && self->due_s <= self->end_s) {
        clock_sleep_until(self->due_s);
        double now_s = clock_now_s();
        note_lateness(self, now_s - self->due_s);
        if (now_s - self->due_s > (self->sample.car.is_hands_off ? LONGEST_HANDS_OFF_CATCH_UP_S : LONGEST_CATCH_UP_S))
            self->due_s = now_s;
        tick(self, now_s);
        histogram_add(&self->timing.tick_us, (clock_now_s() - now_s) * 1e6);
    }
    self->has_run_out = self->due_s > self->end_s;
    return NULL;
}

control *control_start(cockpit *logic, rig *devices, hub_link *link, double duration_s)
{
    control *self = g_new0(control, 1);
    self->logic = logic;
    self->devices = devices;
    self->link = link;
    self->newest = latest_create(sizeof(control_sample));
    self->samples = queue_create(sizeof(control_sample), QUEUED_SAMPLES);
    self->due_s = clock_now_s();
    self->end_s = self->due_s + duration_s + VEHICLE_STEP_S / 2;

    /* All that has come since the join, so that the first tick knows the clock and the others. */
    for (news item; link_next_news(link, LINK_READER_CONTROL, &item);)
        cockpit_take_news(logic, &item, self->due_s);
    tick(self, self->due_s);
    if (pthread_create(&self->thread, NULL, run, self) != 0)
        g_error("cannot start the control thread");
    return self;
}

void control_stop(control *self)
{
    if (!atomic_exchange(&self->must_end, true))
        pthread_join(self->thread, NULL);
}

bool control_has_run_out(const control *self)
{
    return self->has_run_out;
}

void control_free(control *self)
{
    if (self == NULL)
        return;
    control_stop(self);
    latest_free(self->newest);
    queue_free(self->samples);
    g_free(self);
}

const control_sample *control_newest(control *self)
{
    return latest_get(self->newest);
}

bool control_next_sample(control *self, control_sample *sample)
{
    return queue_pop(self->samples, sample);
}

void control_hold(control *self, bool must_stop)
{
    self->must_stop = must_stop;
}

void control_recover(control *self)
{
    self->must_recover = true;
}

const control_timing *control_timing_of(const control *self)
{
    return &self->timing;
}
