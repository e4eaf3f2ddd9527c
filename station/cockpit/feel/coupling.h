/* The own station's end of a tow or of dual controls. */
#pragma once

#include "feel/mail.h"
#include "motion/road_user.h"
#include "motion/tow.h"
#include "motion/wheel_link.h"

typedef struct coupling {
    coupling_role role;
    uint32_t partner_id, number;
    feeling_terms terms;
    double unseen_s; /* for which the partner has not been among the neighbours */

    tow_end tow;

    feeling_wheel partner_wheel;
    bool has_heard;
    double silent_s, hand_rad, hand_rate_rad_s;
    double strength; /* of the wheels' link, which fades in and out */
    wheel_link link;
    uint64_t steps;
} coupling;

/* Takes the feelings that are about couplings, and ignores the rest. */
void coupling_take(coupling *self, const feeling *item, double t);

void coupling_let_go(coupling *self, parting_cause cause, mail *out);

/* The instructor's brake wins over the learner's feet. */
void coupling_override(const coupling *self, controls *learners);

/* After the car's step. `partner` is NULL when it is not near. */
void coupling_tow(coupling *self, vehicle *car, const road_user *partner, mail *out);

/* `hands` are the person's, whoever drives. Returns the torque that the partner's hands add. */
double coupling_share_wheel(coupling *self, const controls *hands, mail *out);
