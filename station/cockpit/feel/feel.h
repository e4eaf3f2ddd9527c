/* Everything that the own car feels of other people: collisions, props, a tow and dual controls. A plain value for the
 * control thread; it reads no clock and allocates nothing. The zero value is ready. */
#pragma once

#include "feel/bumps.h"
#include "feel/coupling.h"
#include "feel/pushes.h"
#include "protocol/news.h"

enum {
    MOST_SHIFTS = MOST_BUMPS + MOST_PUSHES,
    ROPE_POINTS = 9,
    KNOWN_OWNERS = 2048
};

typedef struct feel {
    const ground *land; /* whose walls stop the props; may be NULL */
    bumps bumps;
    pushes pushes;
    coupling coupling;
    double hub_delay_s;
    ownership owners[KNOWN_OWNERS]; /* of drivers and props, by id modulo their number */
    uint16_t attempt;
    bool is_hitch_held;
    bool is_close_call; /* in the last step: the hub will need to know the car's place finely, to judge it */
    xyz last_position;
    mail out;
} feel;

/* For the picture. */
typedef struct feel_sample {
    thing_shift shifts[MOST_SHIFTS];
    size_t shift_count;
    coupling_role role;
    uint32_t partner_id;
    double delay_s, rope_length_m;
    float tensions_n[ROPE_POINTS]; /* from the own end to the other */
} feel_sample;

/* Takes any news, and ignores the kinds that are not its own. */
void feel_take_news(feel *self, vehicle *car, const news *item, double t);

/* After the car's own step: meets the others, and pulls on the tow. */
void feel_others(feel *self, vehicle *car, const road_user *others, size_t other_count, double t);

/* In every tick that is not paused: the hitch button and the dual controls. Returns the torque that they add. */
double feel_hands(feel *self, const controls *hands);

/* The driver in whose car this station's instructor rides, or 0. */
uint32_t feel_riding_with(const feel *self);

feel_sample feel_read(const feel *self);
