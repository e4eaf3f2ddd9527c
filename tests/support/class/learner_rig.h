/* A station in a classroom, as far as lessons go: the real cockpit and tutor, with frames at 60 Hz and no picture. */
#pragma once

#include "cockpit/cockpit.h"
#include "cockpit/neighbours.h"
#include "support/class/classroom.h"
#include "tutor/tutor.h"

#include <glib.h>

typedef struct learner_rig learner_rig;

typedef struct learner_rig_options {
    const char *name;
    double delay_s;
    uint64_t seed;

    /* In place of the autopilot: a car that holds this speed and its heading from wherever it is put. */
    double steady_m_s;
    bool leaves_button_alone; /* nobody presses the response button, but for learner_rig_press */

    void (*watch)(void *context, const tutor_frame *frame, const tutor_display *shown);
    void *context;
} learner_rig_options;

/* A classroom that steps every millisecond, with everything that happens in it. */
typedef struct lesson_room {
    classroom *room;
    json_t *happenings; /* each is its details, with "kind", "t", "world_t" and "station" */
    GPtrArray *rigs;
} lesson_room;

/* `load` is JSON for the first "load" command, made as by printf. With no autopilots, `step_s` may be up to 0.005. */
lesson_room *lesson_room_open(const char *city_name, double step_s, const char *load, ...)
    __attribute__((format(printf, 3, 4)));
void lesson_room_close(lesson_room *self);
learner_rig *lesson_room_add(lesson_room *self, const learner_rig_options *options);

/* Runs until there have been `count` happenings of that kind. False after `most_s` without. */
bool lesson_room_await(lesson_room *self, const char *kind, size_t count, double most_s);

size_t lesson_room_count(const lesson_room *self, const char *kind);
const json_t *lesson_room_find(const lesson_room *self, const char *kind, size_t number); /* NULL past the last */

/* Writes a scenario to a scratch file, and returns its path. Single quotes stand for double ones. */
const char *scenario_written(const char *text);

unsigned learner_rig_id(const learner_rig *self);
cockpit_sample learner_rig_read(const learner_rig *self);
const char *learner_rig_heard(const learner_rig *self); /* all that was said to it, a line each */
void learner_rig_press(learner_rig *self);
