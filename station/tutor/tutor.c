#include "tutor/parts.h"

#include "base/translate.h"

#define PACE_STEP 5.0 /* km/h or mph */
#define PACE_SAID_EVERY_S 8.0

enum {
    MOST_WAITING = 16
};

tutor *tutor_create(const city *town, const ground *land, bool answers_itself)
{
    tutor *self = g_new0(tutor, 1);
    self->town = town;
    self->land = land;
    self->answers_itself = answers_itself;
    self->pace_said_t = -INFINITY;
    self->display.keeps_left = town->side == DRIVE_ON_LEFT;
    return self;
}

static void release_report(void *report)
{
    json_decref(report);
}

void tutor_free(tutor *self)
{
    if (self == NULL)
        return;
    guide_release(&self->guide);
    g_queue_clear_full(&self->reports, release_report);
    g_queue_clear_full(&self->speeches, g_free);
    g_free(self);
}

void tutor_take_order(tutor *self, const small_note *order)
{
    if (briefing_take(&self->briefing, self->town, order))
        guide_take_route(self);
    /* Each lesson numbers its cues afresh. */
    if (self->briefing.duties.cue.kind == CUE_NONE)
        self->cue_reported = 0;
}

static void advise(tutor *self, const tutor_frame *frame)
{
    const duties *asked = &self->briefing.duties;
    char *advice = self->display.advice;
    if (self->was_at_barrier && !asked->is_at_barrier && !asked->is_held)
        tutor_say(self, g_strdup(TR("Go when you are ready.")));
    self->was_at_barrier = asked->is_at_barrier;
    g_strlcpy(advice, asked->is_at_barrier ? TR("Wait here. You will be told when to go.") : "", TUTOR_TEXT_CAPACITY);
    if (!asked->has_pace || !asked->is_pace_told)
        return;
    bool uses_mph = self->town->uses_mph;
    double pace = PACE_STEP * fmax(1, round(asked->pace_m_s * (uses_mph ? MPH_PER_M_S : KMH_PER_M_S) / PACE_STEP));
    g_snprintf(advice, TUTOR_TEXT_CAPACITY, uses_mph ? TR("Drive at about %.0f mph") : TR("Drive at about %.0f km/h"),
               pace);
    if (pace != self->pace_said && frame->own.t > self->pace_said_t + PACE_SAID_EVERY_S) {
        self->pace_said = pace;
        self->pace_said_t = frame->own.t;
        tutor_say(self, g_strdup_printf(TR("Drive at about %.0f"), pace));
    }
}

void tutor_watch(tutor *self, const tutor_frame *frame)
{
    guide_watch(self, frame);
    advise(self, frame);
    side_tasks_watch(self, frame);
    cue_watch(self, frame);
    while (self->speeches.length > MOST_WAITING)
        g_free(g_queue_pop_head(&self->speeches));
}

const tutor_display *tutor_display_of(const tutor *self)
{
    return &self->display;
}

json_t *tutor_next_report(tutor *self)
{
    return g_queue_pop_head(&self->reports);
}

char *tutor_next_speech(tutor *self)
{
    return g_queue_pop_head(&self->speeches);
}
