/* The adaptive threshold of Cai, Lee and Chen: how finely one entity must be seen by another. Owners use it to choose
 * their threshold, and the hub to thin what it forwards. Pure functions. */
#pragma once

#include "motion/body.h"
#include "protocol/entity_record.h"

typedef struct interest_party {
    body_model model;
    xy position, velocity;
} interest_party;

static inline interest_party interest_party_of(body_model model, const motion_state *state)
{
    return (interest_party){model, xy_of(state->position), xy_of(state->velocity)};
}

double interest_threshold_m(interest_level level);

/* The radius of the area of interest. */
double interest_area_m(body_model model);

/* The radius of the sensitive region, towards something that is closing at this speed. */
double interest_sensitive_m(body_model model, double closing_m_s);

/* The level that holds, or soon will as the two close. */
interest_level interest_level_of(const interest_party *entity, const interest_party *observer);

/* For thinning. An observer at `level` runs the ghost of `sent`, and `newest` is the owner's latest record. Returns the
 * time, `now_t` or later, by which the observer must be sent `newest` to stay within its threshold. Ask again when
 * there is a newer record or the level changes. */
double interest_forward_by_t(const entity_record *sent, const entity_record *newest, interest_level level,
                             double now_t);
