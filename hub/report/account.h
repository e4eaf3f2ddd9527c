/* Everything that is known of one drive, whichever kind of file it came from. Private to this folder. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "recording/recording.h"

#define ENCOUNTER_WITHIN_S 15.0 /* of time to collision */
#define FOLLOWING_WITHIN_S 5.0  /* of time gap */
#define UNDER_WAY_M_S 1.0

/* A sample, while the world was running. What its file lacks is NAN. */
typedef struct trace_point {
    double t, world_t;
    double driven_s; /* without pauses and gaps, and running on through rewinds */
    xy place;
    float speed_m_s, steer_deg, throttle, brake, offset_m;
    uint16_t attempt;
    bool begins_run; /* nothing is measured across from the point before */
    bool is_keeping_lane : 1, has_collided : 1;
    bool is_rewound : 1; /* a later attempt took its place; the rest of its own attempt is rewound too */
} trace_point;

typedef enum viewpoint {
    AS_IT_WAS,
    AS_SHOWN,
    VIEWPOINT_COUNT
} viewpoint;

typedef struct following {
    uint32_t id; /* the leader's, or 0 for nobody */
    float gap_m, length_m, closing_m_s;
} following;

/* The road and the traffic at a point, ten times a second. Only a recording has them. */
typedef struct outlook {
    size_t point;
    uint32_t road; /* or CITY_NONE */
    bool is_limit_guessed;
    float limit_m_s;
    float leeway_m;             /* how far from the centre of the lane the car can be with its tyres inside it */
    float margin_m, crossing_s; /* from a front tyre to its line, and the time to reach it */
    following ahead[VIEWPOINT_COUNT];
} outlook;

typedef struct account {
    uint32_t number;
    char *name, *pupil, *station, *lesson, *title, *city_name, *began; /* never NULL */
    const city *town;                                                  /* NULL for a bare CSV */
    double first_t, last_t;                                            /* pauses included */
    bool is_hands_off;                                                 /* at some time */
    ARRAY(trace_point) points;
    ARRAY(outlook) outlooks;
    ARRAY(const recorded_event *) events; /* the driver's, the stage's and the session's; borrowed */
    ARRAY(const recorded_event *) dismissed;
} account;

typedef ARRAY(account) account_list;

/* Points from `first` up to, but not with, `end`. */
typedef struct stretch {
    size_t first, end;
    bool leaves_out_rewound;
} stretch;

static inline bool stretch_skips(stretch self, const trace_point *point)
{
    return self.leaves_out_rewound && point->is_rewound;
}

void account_free(account *self);

/* Fills in `driven_s` and `begins_run`. The first point of an attempt marks those that its rewind took back. */
void account_add_point(account *self, trace_point point);

/* A change of lane is no lane keeping. Each is given, in order, by the `driven_s` at which the car crossed over. */
void account_leave_out_lane_changes(account *self, const double *crossings_s, size_t count);

/* The first point at or after that time, or else the count. */
size_t account_point_at(const account *self, double t);
size_t account_point_driven(const account *self, double driven_s);
size_t account_outlook_at(const account *self, size_t point);

/* The points of the attempt that this one is in. */
stretch account_attempt_around(const account *self, size_t point);

/* The point nearest to an event, in its own attempt. There must be one. */
const trace_point *account_point_of(const account *self, const recorded_event *event);

/* Whether the event is of that kind, is this driver's, and lies in the stretch. */
bool account_holds(const account *self, stretch part, const recorded_event *event, const char *kind);

static inline stretch account_whole(const account *self)
{
    return (stretch){.end = self->points.count};
}

/* The drive as it stands, which passes through each moment of the world once. */
static inline stretch account_standing(const account *self)
{
    return (stretch){.end = self->points.count, .leaves_out_rewound = true};
}

/* One for each of these drivers, who are of one stage. They borrow from the recording and the city. */
bool accounts_from_recording(account *accounts, recording *source, const recorded_driver *const *drivers, size_t count,
                             const city *town, error *err);

/* One for each value of the column "driver", if there is one. */
bool accounts_from_csv(account_list *list, const char *path, error *err);
