/* The insides of a tutor, private to this folder. */
#pragma once

#include "base/random.h"
#include "teaching/journey.h"
#include "tutor/tutor.h"

#include <glib.h>

typedef struct guide {
    journey *way; /* NULL with no route */
    direction_list directions;
    double along_m;
    bool is_found; /* the car has been matched to the way */
    size_t next;
    int times_said;
} guide;

typedef struct side_tasks {
    random_source random;
    uint32_t presses;
    double detection_due_t, target_due_t; /* on the world's clock; 0 while the task is off */
    stimulus_kind open;                   /* awaits a press, though it may have gone dark */
    stimulus_kind owed_side;
    double onset_t, own_press_t;
    uint32_t question, answered;
    double rated_t;
} side_tasks;

struct tutor {
    const city *town;
    const ground *land;
    bool answers_itself;
    briefing briefing;
    guide guide;
    side_tasks tasks;
    uint32_t cue_reported;
    double pace_said, pace_said_t;
    bool was_at_barrier;
    tutor_display display;
    GQueue reports, speeches;
};

/* It takes the text over. */
static inline void tutor_say(tutor *self, char *text)
{
    g_queue_push_tail(&self->speeches, text);
}

void guide_take_route(tutor *self);
void guide_watch(tutor *self, const tutor_frame *frame);
void guide_release(guide *self);

void side_tasks_watch(tutor *self, const tutor_frame *frame);
void cue_watch(tutor *self, const tutor_frame *frame);
