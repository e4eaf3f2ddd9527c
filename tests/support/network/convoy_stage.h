/* What the processes of a convoy share: a file that each maps, with the plan, its drives and their scores. */
#pragma once

#include "support/network/convoy.h"

enum {
    STAGE_MOST_STRETCHES = 32
};

typedef struct staged_stretch {
    size_t first_sample, sample_count;
    double from_s;
} staged_stretch;

typedef struct convoy_stage {
    size_t bytes; /* of the file */
    double duration_s, delay_s;
    size_t stretch_count;
    staged_stretch stretches[STAGE_MOST_STRETCHES];
    _Atomic size_t joined_count;
    _Atomic double began_s; /* 0 until all have joined or failed to */
    convoy_score scores[STAGE_MOST_STRETCHES * CONVOY_TROUPE_SIZE];
    motion_state samples[];
} convoy_stage;

/* A plan that points into a stage. */
typedef struct staged_plan {
    convoy plan;
    convoy_stretch stretches[STAGE_MOST_STRETCHES];
    recorded_drive drives[STAGE_MOST_STRETCHES];
} staged_plan;

convoy_stage *convoy_stage_create(const char *path, const convoy *plan);
convoy_stage *convoy_stage_open(const char *path, staged_plan *staged);
void convoy_stage_close(convoy_stage *self);
