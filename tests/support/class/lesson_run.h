/* The autopilot taking a whole lesson, in as many seats as that needs. */
#pragma once

#include "support/class/learner_rig.h"

enum {
    FIRST_EXERCISE = 200 /* from this "order" on, scenarios are for two people who feel each other */
};

/* Runs until the lesson's end, or a quarter of an hour. The caller closes the room. */
lesson_room *lesson_run(const char *city_name, const char *lesson_name, uint64_t seed);

/* What went wrong in it, in a line: faults, problems, wrong turns, an end not reached. Empty for nothing. */
const char *lesson_run_blemishes(const lesson_room *self);
