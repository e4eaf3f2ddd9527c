/* What a passenger with a map would say along a journey. */
#pragma once

#include "base/array.h"
#include "city/city.h"

struct journey;

typedef enum direction_kind {
    DIRECTION_LEFT,
    DIRECTION_RIGHT,
    DIRECTION_BACK,
    DIRECTION_FORK_LEFT, /* onto a slip road */
    DIRECTION_FORK_RIGHT,
    DIRECTION_LANE_LEFT,
    DIRECTION_LANE_RIGHT,
    DIRECTION_ROUNDABOUT,
    DIRECTION_STOP,
    DIRECTION_PARK,
    DIRECTION_KIND_COUNT
} direction_kind;

typedef struct direction {
    direction_kind kind;
    double at_m, until_m; /* where it begins on the journey, and where it has been carried out */
    int exit;             /* of a roundabout, from 1 */
    double turn_rad;      /* from the way in to the way out, to the left */
    const char *street;   /* that it leads to; may be empty */
} direction;

typedef ARRAY(direction) direction_list;

/* In order. The last is to stop or park at `end_m`. The caller frees them with ARRAY_FREE. */
direction_list directions_for(const struct journey *way, double end_m, bool ends_parked);

/* Each is translated, and is for the caller to g_free: "Turn left into Mill Road", and "200 metres" or "200 m". */
char *direction_words(const direction *self);
char *distance_words(const city *town, double distance_m, bool is_abbreviated);
