/* Where a car is in its lane, and who is ahead of it there. The examiner and the debrief both go by this. */
#pragma once

#include "city/line.h"
#include "motion/road_user.h"
#include "telemetry/sample.h"

#define LEADER_REACH_M 100.0

typedef struct road_users {
    const road_user *items;
    size_t count;
} road_users;

typedef struct stance {
    const city_lane *lane; /* NULL when the car is in or beside no lane that runs its way */
    const city_road *road; /* NULL then too, and inside a junction */
    xy forward;            /* the car's */
    double speed_m_s;      /* negative in reverse */
    double along_m, offset_m;
    double margin_m;     /* from the outer edge of the nearer front tyre to its line; negative once over it */
    int side;            /* of that line: 1 left, -1 right */
    double sideways_m_s; /* to the left, across the lane */
} stance;

typedef struct leader {
    const road_user *user; /* NULL for nobody */
    double gap_m;          /* from the own front bumper to its rear one, along the lanes */
    double closing_m_s;
} leader;

/* `town` may be NULL. */
stance stance_of(const city *town, const drive_sample *sample, body_model model);

/* The nearest vehicle or cyclist within LEADER_REACH_M that is in the car's path and faces its way. The path goes
 * straight on at junctions, or the way that the car indicates. Away from lanes it is a straight line. */
leader stance_leader(const stance *self, const city *town, const drive_sample *sample, body_model model,
                     road_users others);
