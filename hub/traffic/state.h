/* The insides of the traffic, private to this folder.
 *
 * Vehicles move as trains do between signals. Each has the right to drive as far as a gate, which is the end of a
 * berth: a stretch where it is in nobody's way, and where it has booked room. To go on it is granted a whole passage
 * to the next berth. On the way it waits only for vehicles whose passages were granted before its own, so no ring of
 * vehicles can wait for each other inside junctions. */
#pragma once

#include "base/random.h"
#include "traffic/network.h"
#include "traffic/traffic.h"

#define STANDING_GAP_M 2.0
#define GATE_ROOM_M 0.6
#define CYCLIST_OFFSET_M 0.65 /* towards the kerb, which keeps a bicycle within the reach of a van */
#define SIGNAL_AT_GATE_M 20.0 /* a signal whose line is this soon after a gate is waited for at the gate */
#define PATIENCE_S 15.0       /* after this, a driver takes the next turn in a stream instead of the next gap */
#define CLAIM_AFTER_S 8.0     /* after this, a driver comes before those who have waited less */
#define LOOKING_S 1.0         /* a driver who gives way looks for this long before pulling out of a stop */
#define STANDING_M_S 0.1
#define COMFORTABLE_BRAKING_M_S2 2.0
#define HARDEST_BRAKING_M_S2 8.5

enum {
    MOST_LEGS = 32,
    MOST_BLOCKERS = 12,
    MOST_CROSSED_LANES = 16
};

/* A lane of a vehicle's route. Once granted, it is in that lane's queue, which is in the order of driving. */
typedef struct leg {
    double start_m; /* the vehicle's odometer when its front is at the lane's start */
    uint32_t lane;
    uint32_t ahead, behind; /* legs, by leg_id, or CITY_NONE */
    uint32_t grant;         /* numbers the grant; 0 while it is only planned */
    bool is_berth, is_booked;

    /* Of its lane, copied here since every step asks. */
    bool has_signal;
    int8_t signal_side; /* as lane_signal_side, or NO_JUNCTION */
    float entry_m_s;
} leg;

enum {
    NO_JUNCTION = INT8_MAX
};

/* The straight of a lane that some point of a vehicle is on. It holds for several steps, which spares each a search. */
typedef struct straight {
    double from_m, to_m; /* on the odometer */
    xyz from, per_m;
} straight;

/* The same for its front. */
typedef struct next_bend {
    double at_m; /* on the odometer: the next point of the lane's line */
    float speed_m_s, limit_m_s;
} next_bend;

/* A vehicle that must be clear of a zone before this one enters it. */
typedef struct blocker {
    uint32_t leg, grant;
    double clear_m; /* on its odometer, for its rear */
    double stop_m;  /* on ours */
} blocker;

typedef struct temperament {
    double speed_share, top_speed_m_s; /* of the limit, and at most */
    double acceleration_m_s2, time_gap_s, politeness;
} temperament;

/* A smooth move sideways, laid out along the road. */
typedef struct swerve {
    double from_m, length_m; /* on the odometer */
    double from_left_m, to_left_m;
} swerve;

/* Going round a cyclist or something that stands in the lane. */
typedef struct overtaking {
    bool is_on;
    uint32_t cyclist, outsider_id; /* one is set, and the other is CITY_NONE or 0 */
    uint32_t oncoming_lane;        /* which it has to itself as far as `end_m`; CITY_NONE if it needs none */
    double end_m;
} overtaking;

/* How far a blow has put it off its line, forwards and to the left. All is 0 for one that has had none. */
typedef struct knock {
    xy offset_m, to_m;
    double turn_rad_per_m; /* for each metre that it is to the left */
    double until_t;        /* it stands until then */
} knock;

typedef struct traffic_vehicle {
    double odometer_m; /* of its front */
    double speed_m_s, acceleration_m_s2;
    double length_m, gate_m;
    double eagerness;  /* 1 on leaving a queue, when drivers follow closely, and fading to 0 */
    double red_line_m; /* on the odometer: a signal that it is waiting at, inside its passage; else infinite */
    double waited_s, stood_s, next_thought_t;
    temperament temperament;
    next_bend bend;
    straight under_axles[2]; /* the front one, and the rear */

    /* Counts that only rise; each is a place in `legs`, modulo MOST_LEGS. */
    uint32_t tail_leg, front_leg, granted_end, planned_end;
    uint32_t blocker_count;
    uint32_t overtaken_by; /* a vehicle, or CITY_NONE */
    uint32_t serial, colour;
    body_model model;
    lane_user user;
    bool has_stopped_at_gate;
    bool is_leaving; /* there is no berth between its gate and the map's end, so it goes at the gate, once unseen */

    knock knock;
    swerve swerve;
    overtaking overtaking;
    leg legs[MOST_LEGS + 1]; /* the last is the lane that it is changing out of */
    blocker blockers[MOST_BLOCKERS];
} traffic_vehicle;

enum {
    LEFT_BEHIND_LEG = MOST_LEGS
};

/* Something other than a vehicle in line that takes up part of a lane, for this step. */
typedef struct obstacle {
    uint32_t lane, next;
    uint32_t outsider_id; /* 0 for a crossing in use or an overtaker */
    double from_m, to_m, speed_m_s;
    double right_m, left_m; /* its edges, to the left of the lane's line */
    bool may_be_passed;
    bool is_foreseen; /* it is not there yet */
} obstacle;

typedef struct lane_state {
    uint32_t first, last; /* legs */
    uint32_t obstacles;
    float booked_m;
    float longest_wait_s; /* of those who want room here, until `wanted_until_t` */
    double wanted_until_t;
    float kept_after_s; /* how long the one has stood for whom nobody is to wait here or across here, until
                           `kept_until_t` */
    double kept_until_t;
    double shunned_until_t; /* after somebody has had to stand here for long */
    double driver_due_t;    /* a person who has no need to stop is coming, until then */
} lane_state;

typedef struct crossed_lane {
    uint32_t lane;
    float from_m, to_m;
} crossed_lane;

typedef enum walker_task {
    WALKING,
    WAITING_TO_CROSS,
    CROSSING
} walker_task;

typedef struct walker {
    uint32_t serial, colour;
    walker_task task;
    uint32_t road;
    int side, direction; /* 1 for the left of the road's line, and along it */
    double along_m, pace_m_s, next_look_t;
    xyz at, goal;
    xy velocity;
    double heading_rad;
    uint32_t crossing; /* the one in use, or the last that it came to */
    uint32_t crossed_count;
    crossed_lane crossed[MOST_CROSSED_LANES];
} walker;

typedef struct standing_outsider {
    uint32_t id;
    double since_t;
} standing_outsider;

struct traffic {
    network roads;
    random_source random;
    double world_t, step_s, next_review_t;
    uint32_t last_serial, last_grant;
    size_t wanted_vehicles, wanted_walkers;
    bool is_gathered;
    xy start;
    lane_state *lanes;
    ARRAY(traffic_vehicle) vehicles;
    ARRAY(walker) walkers;
    ARRAY(obstacle) obstacles;
    ARRAY(standing_outsider) standing;
    ARRAY(xy) watchers;
};

static inline leg *leg_at(const traffic_vehicle *self, uint32_t count)
{
    return (leg *)&self->legs[count % MOST_LEGS];
}

static inline uint32_t vehicle_index(const traffic *all, const traffic_vehicle *self)
{
    return (uint32_t)(self - all->vehicles.items);
}

static inline uint32_t leg_id(const traffic *all, const traffic_vehicle *owner, const leg *self)
{
    return vehicle_index(all, owner) * 2 * MOST_LEGS + (uint32_t)(self - owner->legs);
}

static inline traffic_vehicle *owner_of(const traffic *all, uint32_t id)
{
    return &all->vehicles.items[id / (2 * MOST_LEGS)];
}

static inline leg *leg_of(const traffic *all, uint32_t id)
{
    return &owner_of(all, id)->legs[id % (2 * MOST_LEGS)];
}

/* Of the front of that leg's vehicle, along that leg's lane; negative while it is still on its way there. */
static inline double front_on_lane_m(const traffic *all, uint32_t id)
{
    return owner_of(all, id)->odometer_m - leg_of(all, id)->start_m;
}

static inline const city_lane *lane_of(const traffic *all, const leg *self)
{
    return &all->roads.town->lanes[self->lane];
}

static inline xy lane_end_of(const city *town, uint32_t lane)
{
    city_span line = town->lanes[lane].line;
    return xy_of(town->points[line.first + line.count - 1].at);
}

static inline bool is_changing_lane(const traffic_vehicle *self)
{
    return self->legs[LEFT_BEHIND_LEG].grant != 0;
}

static inline double stopping_distance_m(double speed_m_s, double braking_m_s2)
{
    return square(speed_m_s) / (2 * braking_m_s2);
}

static inline double time_to_cover_s(double distance_m, double speed_m_s, double acceleration_m_s2)
{
    return (sqrt(square(speed_m_s) + 2 * acceleration_m_s2 * fmax(0, distance_m)) - speed_m_s) / acceleration_m_s2;
}

/* ---- queues.c: the order of vehicles on each lane, and the room that they have booked. */

/* `ahead` is the leg to stand behind, or CITY_NONE for the head of the queue. */
void queue_join(traffic *all, traffic_vehicle *owner, leg *joiner, uint32_t ahead);
void queue_leave(traffic *all, traffic_vehicle *owner, leg *leaver);

/* The last leg on the lane whose vehicle's front is beyond `along_m`, or CITY_NONE. */
uint32_t queue_leg_ahead_of(const traffic *all, uint32_t lane, double along_m);
uint32_t queue_leg_behind(const traffic *all, uint32_t lane, uint32_t ahead);

static inline bool berth_fits(const lane_facts *facts, double length_m)
{
    return length_m + GATE_ROOM_M <= facts->berth_to_m - facts->berth_from_m;
}

bool berth_has_room(traffic *all, uint32_t lane, const traffic_vehicle *comer);
void berth_book(traffic *all, const traffic_vehicle *owner, leg *berth);
void berth_release(traffic *all, const traffic_vehicle *owner, leg *berth);

/* ---- passage.c: planning the way from gate to gate, and being granted it. */

/* Not yet granted. */
leg passage_leg(const traffic *all, uint32_t lane, double start_m, bool is_berth);

void passage_seek(traffic *all, traffic_vehicle *self);

/* Gives up all that was granted beyond leg `count`, if that is a berth at whose gate the vehicle can still stop. */
void passage_give_up(traffic *all, traffic_vehicle *self, uint32_t count);

static inline double gate_of_m(const traffic *all, const leg *berth)
{
    return berth->start_m + all->roads.lanes[berth->lane].berth_to_m;
}

/* ---- duties.c: what the signs and signals on a planned passage ask. */

typedef struct duties {
    bool gives_way, must_stop, has_signal;
    bool is_held_at_gate, is_held_further_on; /* by a signal */
    bool must_flow;                           /* it would miss a later green if it waited for anybody on the way */
} duties;

duties duties_of(const traffic *all, const traffic_vehicle *self);

/* For one who is first at a signal. Once it has waited a while, it keeps others from coming to stand in its way. */
void duties_keep_way_clear(traffic *all, const traffic_vehicle *self);

/* Has others avoid a lane where this one has stood for long, or stands in somebody's way. */
void duties_note_standing(traffic *all, const traffic_vehicle *self);

/* ---- turns.c: the order in which vehicles go through zones. */

/* Takes the vehicle's turn at every zone and in every lane of its planned passage, or at none. */
bool turns_take(traffic *all, traffic_vehicle *self, duties owed);

/* ---- following.c: IDM. */

/* With only this in front: `gap_m` is infinite for an open road. */
double following_acceleration(const traffic_vehicle *self, double wanted_m_s, double gap_m, double ahead_m_s);

double following_wanted_speed(const traffic_vehicle *self);
void following_decide(traffic *all, traffic_vehicle *self);
void following_move(traffic *all, traffic_vehicle *self);

/* ---- lane_change.c (MOBIL) and overtaking.c. */

void lane_change_consider(traffic *all, traffic_vehicle *self);
void lane_change_follow_up(traffic *all, traffic_vehicle *self);
void overtaking_consider(traffic *all, traffic_vehicle *self);
void overtaking_follow_up(traffic *all, traffic_vehicle *self);
void overtaking_hold_oncoming_lane(traffic *all, const traffic_vehicle *self);

/* ---- knocks.c: each is only for a vehicle whose knock has an `until_t`. */

void knock_move(const traffic *all, traffic_vehicle *self);
void knock_show(const traffic *all, const knock *self, motion_state *state);

/* ---- saving.c */

void traffic_free_arrays(traffic *self);

/* ---- pose.c */

/* Brings `bend` and `under_axles` up to date: the first after it has driven on, and the second in a new lane. */
void pose_advance(const traffic *all, traffic_vehicle *self);
void pose_reset(const traffic *all, traffic_vehicle *self);

traffic_user vehicle_as_user(const traffic *all, const traffic_vehicle *self);

/* ---- obstacles.c */

void obstacles_clear(traffic *all);
void obstacles_add(traffic *all, obstacle added);
void obstacles_add_outsiders(traffic *all, const traffic_outsider *outsiders, size_t count);

/* The first on the lane that reaches beyond `along_m`, or NULL. */
const obstacle *obstacle_after(const traffic *all, uint32_t lane, double along_m, uint32_t ignored_outsider);

/* ---- walkers.c */

bool walker_place(traffic *all, walker *self, uint32_t road);
void walker_step(traffic *all, walker *self, const traffic_outsider *outsiders, size_t outsider_count);
void walker_hold_crossing(traffic *all, const walker *self);
traffic_user walker_as_user(const traffic *all, const walker *self);

/* ---- population.c: who there is, and where they come and go. */

typedef struct vehicle_placing {
    body_model model;
    uint32_t lane;
    double along_m, speed_m_s; /* of its front */
} vehicle_placing;

/* Fills an empty place with a new vehicle, unless it would be within `gap_m` of another or could not wait there. */
bool population_place(traffic *all, traffic_vehicle *self, const vehicle_placing *placing, double gap_m);

void population_fill(traffic *all);
void population_review(traffic *all);

/* Whether the lane leads only out of the map, at a place that a watcher can see or soon may. */
bool population_is_way_barred(const traffic *all, uint32_t lane);

/* Whether a vehicle may run on through its gate, and vanish there. */
bool population_lets_go(const traffic *all, const traffic_vehicle *self);
void population_see_off(traffic *all, traffic_vehicle *self);

/* The nearest watcher's place, or where drivers start if there is none. */
xy population_focus(const traffic *all, xy place);
