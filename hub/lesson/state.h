/* The insides of a running lesson, private to this folder. All that changes is in `progress`, which a rewind puts back.
 * The journeys and the JSON that it points at never change, and last as long as the lesson. */
#pragma once

#include "scenario/plan.h"
#include "school/school.h"
#include "teaching/briefing.h"

#include <glib.h>

#define NO_ACTOR SIZE_MAX
#define STANDING_M_S 0.3

typedef enum actor_gait {
    GAIT_STANDING,
    GAIT_DRIVING, /* along `way` */
    GAIT_WALKING, /* straight to `goal` */
    GAIT_SWINGING /* about its nose, to `goal_rad` */
} actor_gait;

/* A smooth move sideways, laid out along the way. */
typedef struct sidestep {
    double from_m, length_m, from_left_m, to_left_m;
} sidestep;

typedef struct actor {
    bool is_used, is_hidden;
    bool is_spent; /* it goes when nobody can see it go */
    uint32_t id;   /* in the world; 0 while it is not there */
    body_model model;
    uint32_t colour;
    uint8_t lamps; /* besides those that its driving lights */
    motion_state state;
    double clearing_m; /* no cars are parked within this of `home` */
    xy home;

    actor_gait gait;
    double speed_m_s, wanted_m_s, rate_m_s2;
    double swing_m_s, swing_period_s, swing_from_t; /* the wanted speed rises and falls by this much */

    const journey *way;
    double along_m, stop_m; /* of its centre of gravity */
    sidestep sidestep;
    double parking_left_m; /* not 0: it pulls in at `stop_m` */
    bool runs_red_lights, keeps_limits;
    bool hides_easing; /* it slows with no brake lamps, so that their lighting means one thing */

    xyz goal;
    const itinerary *walk; /* whose footsteps it takes in turn, or NULL */
    size_t footstep;
    double goal_rad;
} actor;

/* One driver's part in the lesson. */
typedef struct learner {
    uint32_t id; /* the seat's; 0 while the position is free */
    unsigned position;
    bool is_here; /* its car is where the lesson put it, so the next three are true */
    motion_state state;
    body_model model;
    double delay_s;
    double placed_t; /* on the hub's clock */

    bool has_begun, has_arrived, has_finished, is_bay_announced;
    double begun_t, driven_m, stood_s, astray_s;
    const itinerary *itinerary; /* or NULL */
    const journey *way;         /* the itinerary's, or after a wrong turn one that ends as that does; or NULL */
    double along_m;
    size_t stops_passed;

    duties duties;
    small_note duties_sent;
    int sickness_limit;
    double asked_t;
} learner;

typedef enum hazard_kind {
    HAZARD_CHILD,
    HAZARD_BRAKING_LEADER,
    HAZARD_RED_LIGHT_RUNNER,
    HAZARD_PULLING_OUT,
    HAZARD_DOOR,
    HAZARD_CYCLIST,
    HAZARD_AMBULANCE,
    HAZARD_TYRE_BURST,
    HAZARD_KIND_COUNT
} hazard_kind;

typedef enum hazard_phase {
    PHASE_SEEKING, /* a place */
    PHASE_SET,
    PHASE_CUED,
    PHASE_OVER,
    PHASE_MISSED /* the driver got by before it was ready, so it seeks another place */
} hazard_phase;

typedef struct hazard {
    hazard_kind kind;
    unsigned position; /* of its learner */
    double arrival_s;
    int wanted_side; /* 1 for the left, -1 for the right, 0 for either */
    bool has_place;
    xyz place;
    const char *name; /* or NULL */

    hazard_phase phase;
    double next_search_t, launched_t, cued_t;
    const journey *way; /* the driver's, as foreseen */
    double driver_m;    /* of the driver's front bumper */
    double site_m;      /* where that bumper is level with the hazard as it appears */
    int side;
    size_t actor, prop;
    double mark_m;    /* on the actor's own way, for its centre */
    double in_path_m; /* likewise, where one that crosses is in the driver's way */
    double run_up_s;  /* from its launch to its appearing */
    double cruise_m_s;
    uint32_t own_signal, other_signal;
    bool is_launched;
    hazard_cue cue;
} hazard;

typedef enum pacing_means {
    PACING_BARRIER,
    PACING_SIGNAL,
    PACING_LEAD_CAR,
    PACING_ADVICE,
    PACING_COUNT
} pacing_means;

typedef struct meeting_party {
    unsigned position;
    const journey *way;
    double mark_m, from_m, to_m;         /* where arrivals are timed, and the stretch that both paths share */
    double arrived_t, entered_t, left_t; /* each is NAN until then */
    bool is_held_back;
    size_t signal, lead_car;
    double signal_m;
} meeting_party;

typedef struct meeting {
    const char *name; /* or NULL */
    double gap_s, tolerance_s;
    bool uses[PACING_COUNT];
    meeting_party parties[2];
} meeting;

/* When an event last fired for a learner, or for them all. */
typedef struct firing {
    double t;      /* NAN before the first */
    bool is_asked; /* by the instructor */
} firing;

typedef struct lesson_progress {
    random_source random;
    bool is_barrier_lifted;  /* by the instructor, with too few drivers */
    uint32_t last_number;    /* of cues and questions */
    ARRAY(learner) learners; /* by position */
    ARRAY(firing) firings;   /* a row of events for all, and then one for each learner */
    ARRAY(actor) actors;     /* the scenario's own come first */
    ARRAY(hazard) hazards;   /* each learner's in their order */
    ARRAY(meeting) meetings;
} lesson_progress;

/* Something in the world, as an actor must reckon with it. */
typedef struct neighbour {
    uint32_t id;
    body_model model;
    motion_state state;
} neighbour;

typedef struct lesson {
    stage *stage;
    const city *town;
    scenario *script; /* this and the next two are NULL in a free drive */
    plan *plan;
    const json_t *events;
    GPtrArray *journeys; /* those made on the way */
    json_t *commands;    /* to run between steps, since one may end the stage */
    double t, world_t;
    lesson_progress now;

    ARRAY(neighbour) neighbours;
    double neighbours_t;
} lesson;

static inline actor *actor_at(const lesson *self, size_t index)
{
    return &self->now.actors.items[index];
}

static inline double learner_speed_m_s(const learner *self)
{
    return xy_dot(xy_of(self->state.velocity), xy_from_heading(self->state.heading_rad));
}

static inline double nose_of_m(body_model model)
{
    return body_shape_of(model)->nose_m;
}

static inline double tail_of_m(body_model model)
{
    return body_shape_of(model)->length_m - body_shape_of(model)->nose_m;
}

/* ---- lesson.c */

/* It takes the scenario over, which is NULL for a free drive. The stage owns the lesson. */
bool lesson_open(stage *host, scenario *script, error *err);
lesson *lesson_of(const stage *host); /* or NULL */

const journey *lesson_keep_journey(lesson *self, const city_route *lanes);

/* `who` may be NULL. It takes `details` over. */
void lesson_announce(lesson *self, const learner *who, const char *kind, json_t *details);

/* Takes traffic out of the way of something that is being put there. */
void lesson_make_room(lesson *self, xyz place, double radius_m);

/* ---- learners.c */

void learner_seat(lesson *self, seat *who, bool is_back);
learner *learner_of(const lesson *self, const seat *who);      /* or NULL */
learner *learner_at(const lesson *self, unsigned position);    /* likewise */
seat *learner_seat_of(const lesson *self, const learner *who); /* NULL while it is away */
void learner_step(lesson *self, learner *who, const source_step *step);
void learner_send_duties(lesson *self, learner *who);
void learner_brief_again(lesson *self, learner *who);
void learner_say(lesson *self, const learner *who, const char *text, bool is_aloud);
void learner_finish(lesson *self, learner *who, const char *outcome, const char *text);
void learner_rate_sickness(lesson *self, learner *who, json_t *rating, const char *by);

/* ---- routes.c */

void learner_send_route(lesson *self, const learner *who, bool is_detour);
void learner_follow_route(lesson *self, learner *who);
void learner_mark_bay(lesson *self, const itinerary *planned);

/* Where the route ends on `who->way`. */
double learner_end_m(const learner *who);

/* ---- events.c and actions.c */

void events_step(lesson *self);
firing *event_firing(const lesson *self, size_t event, const learner *who); /* `who` is NULL for all */

/* For one learner, or with NULL for all. `cause` is the one that set the event off, or NULL. */
void action_do(lesson *self, const json_t *action, learner *who, const learner *cause);

/* ---- actors.c and driving.c */

size_t actor_add(lesson *self, body_model model, city_place place);
size_t actor_add_driving(lesson *self, body_model model, const journey *way, double along_m, double left_m);
void actors_add_scripted(lesson *self);
void actors_step(lesson *self);

/* Makes the world's entities match. */
void actors_show(lesson *self, const source_step *step);
void actors_withdraw(lesson *self);

/* Everything in the world, as of this step. */
void actors_look_round(lesson *self);

void actor_drive(lesson *self, actor *driven);
void actor_pose(actor *self);
double actor_left_m(const actor *self, double along_m);
void actor_sidestep(actor *self, double to_left_m, double length_m);

/* It drives on to a free place at the kerb at least this far ahead, and is then spent. */
void actor_retire(lesson *self, size_t index, double distance_m);

/* ---- sites.c: places for hazards. */

/* Each of these three is to the left of the line. */

/* The centre of a vehicle that is parked on that side: in a bay, on a verge, or else against the kerb. */
double site_stand_left_m(const journey *way, double along_m, int side, body_model model);

/* The centre of a body that is just clear of the lanes, be that on the pavement. */
double site_aside_left_m(const journey *way, double along_m, int side, body_model model);

/* For a place that was not chosen for its room: the first of those two, unless that would shut the road. */
double site_wait_left_m(const journey *way, double along_m, int side, body_model model);

/* Where a driver passes a vehicle on that side, which comes within `inner_m` of the line; negative if it is over it. */
double site_passing_left_m(int side, double inner_m);

/* With no bend, turn or line to stop at in the `sight_m` before it. */
bool site_is_plain_approach(const journey *way, double along_m, double sight_m);

/* The first place between two that has a plain approach, and is clear of junctions and crossings. NAN for none. */
double site_find_straight(const journey *way, double from_m, double to_m, int side, double sight_m);

/* Likewise a place to park: in a bay if there is one anywhere near, else on a verge, else where it can be got round. */
double site_find_stand(const journey *way, double from_m, double to_m, int side, double sight_m);

typedef struct crossing_site {
    const journey_leg *leg;
    uint32_t other; /* the movement that crosses it */
    int side;       /* from which that comes */
} crossing_site;

bool site_find_crossing(const journey *way, double from_m, double to_m, int side, double sight_m, bool needs_signals,
                        crossing_site *found);

/* ---- hazards.c */

extern const char *const HAZARD_NAMES[HAZARD_KIND_COUNT + 1];
extern const char *const HAZARD_SIDES[];

/* `request` has a "kind", and may have "arrival_s" and "side". An urgent one goes before those that are waiting. */
hazard *hazard_add(lesson *self, const learner *who, const json_t *request, bool is_urgent);
void hazards_step(lesson *self);
void hazards_abandon(lesson *self, learner *who);
void hazard_take_showing(lesson *self, learner *who, const json_t *report);

/* The driver's time to arrival, less the hazard's own and the causal surface's lag: when it must appear at the hub. */
double hazard_due_in_s(const hazard *self, const learner *who);
double hazard_lag_s(const hazard *self, const learner *who);

/* ---- commands.c */

void lessons_add_commands(school *host);

/* ---- meeting.c */

void meeting_begin(lesson *self, const json_t *action);
void meetings_step(lesson *self);
