/* The couplings on a stage: who tows whom, and who rides with whom. A driver has one at a time. The hub makes and ends
 * them and passes their streams on; the forces are worked out at the two stations. */
#pragma once

#include "protocol/feeling.h"
#include "school/school.h"

typedef struct tie {
    uint32_t number;
    uint32_t ids[2]; /* the front car or the learner, then the other */
    coupling_role roles[2];
    feeling_terms terms;
    double tensions_n[2];
    bool has_taken_over;
    double braked_t;
} tie;

typedef struct ties {
    stage *place;
    uint32_t *last_number;
    ARRAY(tie) items;
    double shown_t;
} ties;

bool ties_tow(ties *self, seat *front, seat *back, bool is_bar, error *err);

/* For a pair that is riding together already, it only links or unlinks the wheels. */
bool ties_ride(ties *self, seat *learner, seat *instructor, bool links_wheels, error *err);

/* False when the driver has no coupling. */
bool ties_part(ties *self, uint32_t id, parting_cause cause);

/* Takes the feelings that are about couplings, and ignores the rest. */
void ties_take(ties *self, seat *sender, const feeling *item, double now_t);

void ties_step(ties *self, double t);

/* Adds "coupling" to a seat's state. */
void ties_describe(const ties *self, const seat *who, json_t *state);
