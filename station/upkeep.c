#include "station/upkeep.h"

#include "base/clock.h"
#include "cockpit/sampling.h"
#include "logs/rows.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

#define PLATFORM_PERIOD_S 0.002 /* a platform that lags behind the picture makes people sick */
#define PERIOD_S 0.02

struct upkeep {
    control *source;
    hub_link *link;
    const city *town;
    ground *land;
    feeds *fed;
    csv_stream *telemetry;
    pthread_t thread;
    atomic_bool must_end, has_failed;
    error failure;
};

static bool keep_up(upkeep *self)
{
    control_sample sample;
    bool has_sample = false;
    while (control_next_sample(self->source, &sample)) {
        has_sample = true;
        feeds_send(self->fed, &sample.car, self->town);
        drive_sample recorded = sample_of_car(&sample.car, sample.force, self->town);
        link_add_sample(self->link, &recorded);
        if (self->telemetry->file != NULL)
            telemetry_write_row(self->telemetry->file, &recorded);
    }
    return (!has_sample || ground_load_around(self->land, xy_of(sample.car.motion.position), &self->failure)) &&
           csv_stream_flush_if_due(self->telemetry, clock_now_s(), &self->failure);
}

static void *run(void *shared)
{
    upkeep *self = shared;
    pthread_setname_np(pthread_self(), "upkeep");
    for (bool is_last = false; !is_last && !self->has_failed;) {
        clock_sleep(self->fed->platform.is_open ? PLATFORM_PERIOD_S : PERIOD_S);
        is_last = self->must_end;
        self->has_failed = !keep_up(self);
    }
    return NULL;
}

upkeep *upkeep_start(control *source, hub_link *link, feeds *fed, const city *town, ground *land, csv_stream *telemetry)
{
    upkeep *self = g_new0(upkeep, 1);
    self->source = source;
    self->link = link;
    self->town = town;
    self->land = land;
    self->fed = fed;
    self->telemetry = telemetry;
    if (pthread_create(&self->thread, NULL, run, self) != 0)
        g_error("cannot start the upkeep thread");
    return self;
}

bool upkeep_has_failed(const upkeep *self)
{
    return self->has_failed;
}

bool upkeep_finish(upkeep *self, error *err)
{
    self->must_end = true;
    pthread_join(self->thread, NULL);
    bool is_well = !self->has_failed;
    if (!is_well)
        *err = self->failure;
    g_free(self);
    return is_well;
}
