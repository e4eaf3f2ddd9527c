/* A study's file: who drives, under which conditions, and in what order. docs/lab.md describes it. */
#pragma once

#include "base/json_file.h"

typedef struct study {
    json_file file;
    char *scenario; /* as the "load" command takes it */
} study;

/* Its members are borrowed from the study. */
typedef struct trial {
    size_t group, position; /* from 0: which participants, and which of their trials */
    json_t *participants;   /* a list of codes */
    const char *condition;
    json_t *parameters; /* or NULL */
} trial;

/* Whether the file is JSON with participants or conditions, which a scenario never has. */
bool path_holds_study(const char *path);

/* Also tries the scenario under every condition. Close the study whatever the outcome. */
bool study_read(study *self, const char *path, error *err);
void study_close(study *self);

/* Each group goes through all of its conditions before the next begins. */
size_t study_trial_count(const study *self);
trial study_trial_at(const study *self, size_t index);

/* Williams' design: over every `count` groups, or twice that if it is odd, each condition comes at each position, and
 * after each other condition, equally often. */
size_t counterbalanced_condition(size_t group, size_t position, size_t count);
