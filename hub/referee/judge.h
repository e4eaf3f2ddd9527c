/* Settles each collision on a stage once.
 *
 * Stations see each other late, so their claims may be wrong, and both may miss a real touch. The judge waits until
 * both drivers' records for a moment are in, and then runs the two cars as they would have gone had neither taken a
 * blow. */
#pragma once

#include "protocol/feeling.h"
#include "school/school.h"

typedef struct judge judge;

/* It taps the stage's world. `last_number` is the hub's count of collisions. */
judge *judge_create(stage *place, uint32_t *last_number);
void judge_free(judge *self);

void judge_take_claim(judge *self, const seat *claimant, const feeling *claim, double now_t);
void judge_step(judge *self, const source_step *step);

/* After a rewind. */
void judge_forget(judge *self);
