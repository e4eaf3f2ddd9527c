/* The props that the own car is pushing. The station runs its own copy of each, so the contact is firm at any delay.
 * It sends the hub every impulse with its time, and rebuilds the copy from the hub's word and what is still on the way.
 */
#pragma once

#include "feel/mail.h"
#include "feel/shift.h"
#include "motion/prop.h"

enum {
    MOST_PUSHES = 6,
    REMEMBERED_SHOVES = 64
};

typedef struct shove {
    double t;
    blow struck;
} shove;

typedef struct prop_push {
    road_user copy; /* its id is 0 when there is none */
    thing_shift seen;
    double touched_t, sent_t;
    double trust; /* in the copy over what is shown, from 0 to 1 */
    bool has_gathered;
    shove gathered;
    uint32_t first_number, number; /* of the shoves on this copy: the first, and the last so far */
    shove sent[REMEMBERED_SHOVES];
} prop_push;

typedef struct pushes {
    prop_push items[MOST_PUSHES];
} pushes;

/* Meets the prop, or the copy of it. True, with `found` filled in, while they touch. */
bool pushes_touch(pushes *self, vehicle *car, const road_user *shown, double t, contact *found);

/* Call after the touches of a tick. */
void pushes_step(pushes *self, const ground *land, double hub_delay_s, double t, mail *out);

void pushes_take_word(pushes *self, const ground *land, const feeling *word);
