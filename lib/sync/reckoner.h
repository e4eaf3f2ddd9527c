/* Decides when an owner must tell the others about its entity, by running the ghost that they run.
 * A plain value. Nothing here allocates, so the control thread may call it. */
#pragma once

#include "protocol/entity_record.h"

/* Slower than this, a thing counts as standing. */
#define RECKONER_STANDING_M_S 0.1

typedef enum reckoning_scheme {
    RECKONING_VEHICLE,
    RECKONING_DIRECTION,
    RECKONING_HOLD,
    RECKONING_VELOCITY,
    RECKONING_ACCELERATION,
    RECKONING_TWO_STEP_VELOCITY,
    RECKONING_TWO_STEP_ACCELERATION,
    RECKONING_SCHEME_COUNT,
} reckoning_scheme;

/* By scheme, and ending in NULL, as cli_choice takes them. */
extern const char *const reckoning_scheme_names[RECKONING_SCHEME_COUNT + 1];

typedef struct reckoner_options {
    uint32_t id;             /* the entity's, for its records */
    reckoning_scheme scheme; /* default: RECKONING_VEHICLE */
    double fixed_speed_m_s;  /* of RECKONING_DIRECTION; default: a town's mean, 8.7 */
    double reach_m; /* from the centre to a long thing's end, which then keeps the threshold too; default: none */
} reckoner_options;

/* A measured term with its tremor taken out, and how fast it is changing. */
typedef struct trend {
    double value, rate;
} trend;

typedef struct reckoner {
    reckoner_options options;
    bool has_sent;          /* clear it to have the next step send, as after reconnecting */
    entity_record sent;     /* the record whose ghost the others run */
    motion_state sent_from; /* the truth when it was sent */
    motion_state previous;  /* the truth at the last step */
    trend along, across;    /* the acceleration, along the path and to its left */
    trend yaw;
    double climb_m_s;
    bool is_urged;
    bool has_colour;
    uint32_t colour;
} reckoner;

reckoner reckoner_start(const reckoner_options *options);

/* Call at every step of the entity, with `truth->t` on the hub's clock. True when an update is due: `self->sent` is
 * then the quantised record to publish. One is due when the ghost strays, or is about to, beyond the level's threshold
 * or by 3 degrees, when the lamps or colour change, at an impact or a jump, and at the heartbeat. */
bool reckoner_step(reckoner *self, const motion_state *truth, interest_level level);

/* The same under the published rule, for comparing schemes: a fixed threshold on the ground plane, 3 degrees and the
 * heartbeat, with no looking ahead. */
bool reckoner_step_within(reckoner *self, const motion_state *truth, double threshold_m);

/* For an entity whose colour changes. It goes out with the next step. */
void reckoner_set_colour(reckoner *self, uint32_t colour);

/* Makes a record due at the next reckoner_step, unless the last is under 50 ms old. */
void reckoner_urge(reckoner *self, double now_t);

/* Makes one due whatever the last one's age. */
void reckoner_insist(reckoner *self);
