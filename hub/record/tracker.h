/* Copies one stage, its settings and every record of its moving things into the batch. Private to this folder. */
#pragma once

#include "recording/batch.h"
#include "school/school.h"

typedef struct tracker tracker;

/* The batch must outlive it, and it must outlive the stage's world. */
tracker *tracker_create(stage *tracked, recording_batch *batch);
void tracker_free(tracker *self);

/* The stage is about to close. */
void tracker_end(tracker *self);

/* NULL after tracker_end. */
const stage *tracker_stage(const tracker *self);
