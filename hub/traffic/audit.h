/* Judges traffic from the outside, by where its users are and what the signals show. */
#pragma once

#include "traffic/traffic.h"

#define STUCK_AFTER_S 180.0

typedef struct traffic_verdict {
    uint64_t vehicle_updates;
    uint64_t collisions; /* outlines that overlap; a pair counts again only after 3 s apart. Pedestrians may brush each
                            other */
    uint64_t red_lights_run;
    uint64_t stuck;               /* vehicles that ever stood for over STUCK_AFTER_S */
    uint64_t left;                /* vehicles that drove off the map, at its border or a dead end */
    uint64_t removed;             /* vehicles that vanished otherwise */
    size_t vehicles, pedestrians; /* the most at once; at the last look */
    double mean_speed_m_s;
    uint64_t hash; /* of where everyone was, each second */
} traffic_verdict;

typedef struct audit audit;

audit *audit_create(const city *town);
void audit_free(audit *self);

/* After every step. */
void audit_look(audit *self, const traffic *judged, double world_t);
traffic_verdict audit_verdict(const audit *self);
