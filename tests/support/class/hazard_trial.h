/* One hazard, met at a steady speed on a long straight avenue. */
#pragma once

enum {
    HAZARD_TRIAL_KINDS = 8
};

extern const char *const HAZARD_TRIAL_NAMES[HAZARD_TRIAL_KINDS];

typedef struct hazard_trial {
    double seen_s;     /* the time to arrival at the first frame that showed it, worked out here from that frame */
    double reported_s; /* as the station reported it to the hub */
    const char *side;
} hazard_trial;

/* A map of 5 km of avenue from west to east, with a crossroads every 250 m and signals at every other. */
const char *avenue_map(void);
const char *avenue_with_bays_map(void); /* it has a parking lane on each side */

/* `side` is as a scenario gives it. Each time is NAN if the hazard never came. */
hazard_trial hazard_trial_run(const char *kind, const char *side, double arrival_s, double speed_kmh, double delay_s);
