/* The own car's collisions with other people's cars and with the hub's traffic.
 *
 * The car takes the impulse that it predicts in the tick that it sees the touch, and files a claim. The hub's verdict
 * then replaces that impulse, by degrees. Contacts with one body that are under 3 s apart are one collision. */
#pragma once

#include "feel/mail.h"
#include "feel/shift.h"
#include "motion/contact.h"

enum {
    MOST_BUMPS = 8
};

typedef enum mover {
    MOVER_HUB, /* traffic and actors, which do not give way */
    MOVER_DRIVER,
    MOVER_ANYONE, /* a prop */
} mover;

/* Who moves another body, and how late its news comes. */
typedef struct ownership {
    uint32_t id;
    mover mover;
    double delay_s;
} ownership;

typedef struct bump {
    thing_shift seen; /* of the other body, whose id it holds */
    double touched_t;
    double leans_from_t; /* until then the other's ghost knows nothing of the blow, and is not leant on */
    bool is_settled;
    blow taken; /* so far, or as it will be once `owed` is paid */
    blow owed;
    int owed_steps;
    xy knock_m_s; /* what the other body is expected to have gained */
} bump;

typedef struct bumps {
    bump items[MOST_BUMPS];
    uint32_t felt_count, upheld_count; /* jolts; and verdicts that found a collision */
    double last_closing_m_s;
} bumps;

/* `other` is overlapping the car, as `found` says. */
void bumps_touch(bumps *self, vehicle *car, const road_user *other, const contact *found, ownership owner, double t,
                 mail *out);

void bumps_take_verdict(bumps *self, vehicle *car, const feeling *verdict, double delay_s, double t);

/* A record has come that shows the other body's own answer to a blow. */
void bumps_see_impact(bumps *self, uint32_t other_id);

void bumps_step(bumps *self, vehicle *car, double t);

/* Drops what is owed, as when the car is put somewhere else. */
void bumps_forget(bumps *self);
