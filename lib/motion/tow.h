/* One end of a tow rope or bar whose other end is on another machine.
 *
 * The ends trade waves, w = tension + impedance x speed, which make a lossless line that no delay can make unstable.
 * A lossless line would swing for ever, so each end joins its car through a spring with a damper across it. */
#pragma once

#include "motion/vehicle.h"

enum {
    TOW_MEMORY = 64, /* waves, each way */
    TOW_STEPS_PER_WAVE = 20
};

typedef struct tow_terms {
    bool is_bar;            /* it pushes too, and has no slack */
    double delay_s;         /* one way */
    double span_m, slack_m; /* between the eyes at first, and how much longer the rope is */
    double age_s;           /* how long ago it was hitched */
} tow_terms;

typedef struct tow_wave {
    double age_s;     /* the coupling's, at the end of the wave's interval */
    double wave_n;    /* its mean over that interval */
    double total_n_s; /* its integral so far, from which the receiver makes up for what came late or never */
    double travel_m, outward_m_s, tension_n;
} tow_wave;

typedef enum tow_fate {
    TOW_HOLDS,
    TOW_SNAPPED,
    TOW_ABANDONED, /* the other end's waves have stopped */
} tow_fate;

typedef struct tow_end {
    tow_terms terms;
    double impedance_n_s_m, line_delay_s, spring_n_m, damper_n_s_m;
    double stretch_m, slack_m;
    double taken_n_s;
    bool is_playing;
    tow_wave own, heard[TOW_MEMORY];
    uint64_t heard_count, playing, steps;
    double sent_total_n_s;
    double outgoing_n[TOW_MEMORY], incoming_n[TOW_MEMORY]; /* at this end, for drawing */
    double tension_n;                                      /* on the car; negative when a bar pushes */
    tow_fate fate;
} tow_end;

void tow_begin(tow_end *self, const tow_terms *terms);
void tow_hear(tow_end *self, const tow_wave *wave);

/* One step of VEHICLE_STEP_S. `outward_m_s` is the own eye's speed away from the other, and `span_m` the distance that
 * is seen between them. True when `own` is due to be sent. */
bool tow_step(tow_end *self, double outward_m_s, double span_m);

/* The tension at a share of the way to the other end, one delay ago: the newest moment that is known all along. */
double tow_tension_along(const tow_end *self, double share);

/* Where the rope is made fast, from the centre of gravity in the body's frame. */
xyz tow_eye(body_model model, bool is_at_rear);
xyz tow_eye_in_world(body_model model, const motion_state *state, bool is_at_rear);
