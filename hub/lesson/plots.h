/* What each kind of hazard does. Its time to arrival is how long the driver's front bumper would take, at the present
 * speed, to draw level with the nearest part of it, at the moment when it appears on that driver's screen. */
#pragma once

#include "lesson/state.h"

#define CLEARING_M 28.0
#define LEAST_SIGHT_M 30.0
#define AT_PLACE_M 90.0 /* a spot within this of a given place is preferred to a better one beyond */
#define SAME_ROAD_M 12.0
#define SIGHT_M_S 14.0  /* the speed for which a straight approach is sought, unless the driver is faster */
#define LINGER_S 1.0    /* in the way, after the driver would have arrived */
#define AFTERMATH_S 5.0 /* before the next hazard is sought */
#define PULLING_OUT_M 11.0
#define MOVING_M_S 2.0
#define ONWARD_M 400.0 /* of road for an actor that leaves the driver's way */

typedef struct plot {
    double arrival_s;                                                                  /* by default */
    bool (*set)(lesson *host, hazard *self, learner *who, double from_m, double to_m); /* false with no place */
    hazard_phase (*wait)(lesson *host, hazard *self, learner *who);
    hazard_phase (*play)(lesson *host, hazard *self, learner *who);
} plot;

const plot *plot_of(hazard_kind kind);

extern const plot CHILD_PLOT, BRAKING_LEADER_PLOT, RED_LIGHT_RUNNER_PLOT, PULLING_OUT_PLOT, DOOR_PLOT, CYCLIST_PLOT,
    AMBULANCE_PLOT, TYRE_BURST_PLOT;

/* ---- What the plots share. */

/* Of straight road, that the driver needs before it. */
double plot_sight_m(const hazard *self, const learner *who);

/* The one that was asked for, or else the kerb's. */
int plot_side(const lesson *host, const hazard *self);

/* Each sets the hazard's side and site, as its namesake in sites.c finds it. False with no place. */
bool plot_find_straight(hazard *self, const learner *who, double from_m, double to_m, int side);
bool plot_find_stand(hazard *self, const learner *who, double from_m, double to_m, int side);

/* Adds an actor on the hazard's side, with its tail at `tail_m` and ready to drive off. */
size_t plot_park(lesson *host, const hazard *self, body_model model, double tail_m);

/* Of something sudden: it shows no sooner than the news of it arrives. */
double plot_news_lead_s(const hazard *self, const learner *who);

/* For an actor that must pass `mark_m` at speed, at just the right moment: the first sets the cue, and the second is
 * its wait. */
void plot_mark_passing(hazard *self, const actor *runner);
hazard_phase plot_run_to_mark(lesson *host, hazard *self, const learner *who, bool may_go);

double plot_since_cue_s(const lesson *host, const hazard *self);
hazard_phase plot_over_after(const lesson *host, const hazard *self, double duration_s);

/* The play of one that needs nothing more done. */
hazard_phase plot_play_out(lesson *host, hazard *self, learner *who);
