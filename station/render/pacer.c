#include "render/pacer.h"

#include <math.h>

enum {
    IGNORED_SLOW_FRAMES = 3 /* of the history: a rare slow frame must not slow all that follow */
};

/* Starting early costs a little delay, and starting late a whole period. */
static const double WORK_MARGIN = 1.15, SPARE_S = 0.002;

static double usual_work_s(const pacer *self)
{
    double usual_s = 0;
    for (size_t i = 0; i < PACER_HISTORY; i++) {
        size_t as_slow = 0;
        for (size_t other = 0; other < PACER_HISTORY; other++)
            as_slow += self->work_s[other] >= self->work_s[i];
        if (as_slow > IGNORED_SLOW_FRAMES)
            usual_s = fmax(usual_s, self->work_s[i]);
    }
    return usual_s;
}

void pacer_plan(pacer *self, double now_s)
{
    double work_s = usual_work_s(self);
    if (!self->is_locked) {
        double interval_s = self->period_s > 0 ? fmax(self->period_s, work_s) : 0;
        self->start_s = fmax(self->start_s + interval_s, now_s);
        self->due_s = self->start_s + work_s;
        return;
    }
    double lead_s = work_s * WORK_MARGIN + SPARE_S;
    double periods = ceil(lead_s / self->period_s);
    self->due_s = fmax(self->due_s + periods * self->period_s, now_s + work_s);
    self->start_s = fmax(self->due_s - lead_s, now_s);
}

double pacer_present_s(const pacer *self)
{
    return self->period_s > 0 && !self->is_locked ? self->due_s : self->start_s;
}

void pacer_note_frame(pacer *self, double drawn_s, double shown_s)
{
    self->work_s[self->frame_count++ % PACER_HISTORY] = (self->period_s > 0 ? drawn_s : shown_s) - self->start_s;
    self->due_s = shown_s;
}
