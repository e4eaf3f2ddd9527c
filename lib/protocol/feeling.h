/* What stations and the hub say to each other so that drivers can act on one thing at once: claims and verdicts on
 * collisions, the waves of a coupling, and pushes on props. docs/feeling.md explains the methods. */
#pragma once

#include "motion/motion_state.h"
#include "protocol/news.h"

/* Contacts between one pair that are closer in time than this are one collision. */
#define ONE_COLLISION_WITHIN_S 3.0
#define LEAST_CLOSING_M_S 0.05

/* Two cars that meet more slowly lean on each other instead of taking a blow. */
#define GENTLE_TOUCH_M_S 0.8

/* An instructor who presses the brake further than this has taken over. */
#define OVERRIDING_BRAKE 0.05

enum {
    FEELING_MOST_VALUES = 10
};

typedef enum feeling_kind {
    /* Streams. */
    FEELING_WAVE,  /* between the ends of a tow */
    FEELING_WHEEL, /* between dual controls */
    FEELING_PROP,  /* to a station that is pushing the prop `id`; `number` is its last shove that the hub has had */
    FEELING_ROPE,  /* to onlookers: `id` tows `number`; the code is the front car's role */

    /* Events. */
    FEELING_CLAIM,      /* the own car has touched `id` */
    FEELING_VERDICT,    /* on the own car and `id`; the code is a verdict_finding */
    FEELING_SHOVE,      /* on the prop `id`, numbered from 1 */
    FEELING_HITCH_WISH, /* the hitch button was pressed */
    FEELING_COUPLING,   /* with `id`, anew or with changed terms; the code is a coupling_role */
    FEELING_PARTING,    /* of the coupling `number`, either way; the code is a parting_cause */
    FEELING_TAKEOVER,   /* the code is 1 when the instructor takes over, and 0 at handing back */
    FEELING_LOOSE,      /* `id` is a prop */
    FEELING_KIND_COUNT,
} feeling_kind;

typedef enum verdict_finding {
    VERDICT_HIT,    /* with this blow */
    VERDICT_MISS,   /* the bodies never touched */
    VERDICT_STANDS, /* as the station felt it */
    VERDICT_FINDING_COUNT,
} verdict_finding;

typedef enum coupling_role {
    ROLE_NONE,
    ROLE_ROPE_FRONT,
    ROLE_ROPE_BACK,
    ROLE_BAR_FRONT,
    ROLE_BAR_BACK,
    ROLE_LEARNER,
    ROLE_INSTRUCTOR,
    ROLE_COUNT,
} coupling_role;

typedef enum parting_cause {
    CAUSE_UNHITCHED,
    CAUSE_SNAPPED,
    CAUSE_SILENCE, /* the partner's stream stopped, or the partner left */
    CAUSE_MOVED,   /* a car was put somewhere else */
    CAUSE_REFUSED, /* the answer to a wish that cannot be met */
    CAUSE_COUNT,
} parting_cause;

/* A body in plan. In a claim, the claimant's just before the touch. */
typedef struct feeling_pose {
    double t;
    xy position, velocity, acceleration;
    double heading_rad, yaw_rate_rad_s;
    double closing_m_s;
} feeling_pose;

typedef struct feeling_blow {
    double t;
    xy impulse_n_s;
    double twist_n_m_s;
    double closing_m_s;
} feeling_blow;

typedef struct feeling_wave {
    double age_s, wave_n, total_n_s, travel_m, outward_m_s, tension_n;
} feeling_wave;

typedef struct feeling_wheel {
    double steer_deg, brake;
} feeling_wheel;

typedef struct feeling_terms {
    double t;       /* when it was made */
    double delay_s; /* one way, between the partners */
    double span_m, slack_m;
    double wheel_link; /* 1 when the two steering wheels are linked */
} feeling_terms;

typedef struct feeling_rope {
    double front_n, back_n, length_m;
} feeling_rope;

typedef struct feeling {
    feeling_kind kind;
    unsigned code;
    uint32_t id, number;
    union {
        feeling_pose pose;
        feeling_blow blow;
        feeling_wave wave;
        feeling_wheel wheel;
        feeling_terms terms;
        feeling_rope rope;
        double values[FEELING_MOST_VALUES];
    };
} feeling;

/* Both hold every value within a range that physics can take, so neither a NaN nor an absurd value passes. */
small_note feeling_pack(const feeling *self, uint8_t note_kind);
bool feeling_unpack(feeling *self, const uint8_t *bytes, size_t size);

/* False for news of any other kind. */
bool feeling_of_news(feeling *self, const news *item);

feeling_pose feeling_pose_of(const motion_state *state);
motion_state feeling_pose_state(const feeling_pose *pose, double z_m);

static inline bool role_tows(coupling_role role)
{
    return role >= ROLE_ROPE_FRONT && role <= ROLE_BAR_BACK;
}
static inline bool role_is_in_front(coupling_role role)
{
    return role == ROLE_ROPE_FRONT || role == ROLE_BAR_FRONT;
}
static inline bool role_has_bar(coupling_role role)
{
    return role == ROLE_BAR_FRONT || role == ROLE_BAR_BACK;
}

/* What a coupling can carry: changes faster than this do not reach the partner in time to be answered. */
static inline double coupling_bandwidth_hz(double delay_s)
{
    const double shortest_s = 0.001;
    return 1 / (4 * fmax(delay_s, shortest_s));
}
