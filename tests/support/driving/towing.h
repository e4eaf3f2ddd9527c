/* Two cars on a tow, and two linked wheels, each pair joined by simulated channels. */
#pragma once

#include "motion/tow.h"
#include "transport/channel.h"

typedef struct tow_trial {
    double delay_s, jitter_s; /* one way */
    bool has_stalls;          /* of 300 ms, in turn each way */
    bool is_bar;
    bool is_plain_spring;  /* as stiff as the tow is, to the other end's last known place */
    bool is_back_car_held; /* by its brakes; otherwise it rolls */
    double speed_m_s;      /* of both at first */
} tow_trial;

typedef struct tow_result {
    double made_j;      /* the most net work that the coupling had done on the cars at any time */
    double swing_ratio; /* the largest of one swing of the tension to the one before; 0 with no second swing */
    double stretch_m_per_kn, tension_n; /* at the end */
    double most_tension_n;
    tow_fate fate;
} tow_result;

/* A step in the front car's pull, such that the tension settles near 1 kN. */
tow_result measure_tow_step(const tow_trial *trial);

/* Shakes the two ends against each other by 1 cm, and returns the energy that the coupling makes in one cycle. */
double measure_shaken_j(const tow_trial *trial, double frequency_hz);

/* The frequency up to 1/(2 delay) at which that is greatest. */
double measure_worst_hz(const tow_trial *trial, double *made_j);

typedef struct wheel_trial {
    double delay_s, inertia_kg_m2, speed_m_s;
    bool is_learner_holding, is_instructor_holding; /* firmly at `turned_deg`; other hands rest on the rim */
    bool others_are_off;                            /* instead of resting there */
    bool lets_go;                                   /* both take their hands off half way */
    double turned_deg;
    double linked_at_s;
    double capped_nm; /* the motors' torque at the rig's cap; default: as much as is asked */
} wheel_trial;

typedef struct wheel_result {
    double apart_deg, swing_deg, learner_deg; /* over the last two seconds: the most, the range, the end */
    bool is_cut;                              /* either rig's safety has cut its force */
} wheel_result;

/* Each wheel has a station's own end of the coupling, and a rig's force safety before its motor. */
wheel_result measure_linked_wheels(const wheel_trial *trial);
