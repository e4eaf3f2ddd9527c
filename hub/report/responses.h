/* How a driver answered hazards, and how near they came to those ahead. */
#pragma once

#include "report/account.h"

#define RESPONSE_WITHIN_S 5.0

/* Each time runs from the frame that first showed the hazard. NAN is no response. */
typedef struct hazard_response {
    const recorded_event *fired;
    const char *hazard, *side; /* may be "" */
    double shown_t;            /* NAN when it never came into view */
    double speed_m_s;
    double release_s, brake_s, steer_s;
    bool was_off_throttle, was_braking; /* already, so that there was no such response to make */
    bool has_collided;
    bool is_cut_short; /* the attempt ended before the time for a response had run out */
    bool is_rewound;   /* it, or some of the time for a response, was taken back */
} hazard_response;

typedef ARRAY(hazard_response) hazard_responses;

/* For the caller to ARRAY_FREE. */
hazard_responses responses_to_hazards(const account *drive, stretch part);

/* Whether it was shown, and the driver answered it or had all of the time to. */
bool response_can_be_judged(const hazard_response *self);

/* Whether it can be judged, and the driver neither slowed nor swerved. */
bool response_is_missing(const hazard_response *self);

/* One spell of closing on one leader. */
typedef struct encounter {
    size_t point;                        /* where it was nearest */
    double least_ttc_s[VIEWPOINT_COUNT]; /* NAN when it was not closing so */
} encounter;

typedef ARRAY(encounter) encounters;

encounters responses_to_leaders(const account *drive, stretch part);
