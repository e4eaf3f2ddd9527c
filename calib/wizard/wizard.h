/* The calibration wizard as a state machine: readings, answers and the time go in; a page, a force and a rig come
 * out. It touches no device and no screen, so the window and the terminal show one and the same wizard. */
#pragma once

#include "wizard/effects.h"
#include "wizard/finder.h"
#include "wizard/probe.h"

typedef enum wizard_stage {
    STAGE_WAKE,
    STAGE_LEFT_LOCK,
    STAGE_RIGHT_LOCK,
    STAGE_CENTRE,
    STAGE_QUARTER_TURN,
    STAGE_CONTROL,
    STAGE_HANDS_OFF,
    STAGE_PROBE,
    STAGE_CHECK,
    STAGE_DONE,
} wizard_stage;

typedef enum wizard_answer {
    ANSWER_NEXT,
    ANSWER_SKIP,
    ANSWER_SKIP_BUTTONS,
    ANSWER_BACK,
    ANSWER_WEAKER,
    ANSWER_STRONGER,
    ANSWER_CUT_FORCE,
    ANSWER_COUNT,
} wizard_answer;

typedef struct wizard_step {
    wizard_stage stage;
    rig_control control;
} wizard_step;

enum {
    WIZARD_HINT_SIZE = 256
};

/* Large: keep it on the heap. */
typedef struct wizard {
    wizard_step steps[CONTROL_COUNT + STAGE_DONE];
    size_t step_count, at;
    bool is_whole_rig;
    rig_setup setup;  /* its devices are all that were seen, in their places */
    binding steering; /* while it is being found */
    finder finder;
    probe probe;
    effect_player player;
    bool is_force_cut;
    double force;                /* in the device's own sign */
    char hint[WIZARD_HINT_SIZE]; /* what was just found, or what is in the way */
} wizard;

/* Finds a whole rig. With `only`, which has an entry for each control, finds just those, and no force. */
void wizard_start(wizard *self, const bool *only);

/* Call a few hundred times a second. */
void wizard_watch(wizard *self, const seen_devices *seen, double now_s);

/* An answer that the present step does not take is ignored. */
void wizard_answer_with(wizard *self, wizard_answer answer, const seen_devices *seen, double now_s);
bool wizard_takes(const wizard *self, wizard_answer answer);

wizard_step wizard_present_step(const wizard *self);

/* The seen device whose motor must be connected and be sent `force`, or -1. */
int wizard_motor(const wizard *self);

/* What has been found, with only the devices that it uses. */
rig_setup wizard_result(const wizard *self);
