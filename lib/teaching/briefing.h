/* What a lesson asks of one station, and the small orders that carry it. A plain value, which the control thread and
 * the frame loop each keep. Nothing here allocates. */
#pragma once

#include "city/city.h"
#include "protocol/notes.h"

#define CUE_TURNED_RAD 0.2

enum {
    MOST_ROUTE_LANES = 2048,
    WORST_SICKNESS = 20
};

typedef enum guidance_kind {
    GUIDANCE_SPOKEN, /* and shown */
    GUIDANCE_SHOWN,
    GUIDANCE_OFF,
    GUIDANCE_KIND_COUNT
} guidance_kind;

/* What makes a hazard show itself. Its actor must also not be hidden behind a vehicle or the scenery. */
typedef enum cue_kind {
    CUE_NONE,
    CUE_PASSING, /* its nose is beyond `mark`, in the direction of `heading_rad` */
    CUE_LAMPS,   /* it has one of `lamps` lit */
    CUE_TURNING, /* it has turned by CUE_TURNED_RAD from `heading_rad` */
    CUE_BURST,   /* there is no actor: the tyre has gone */
    CUE_KIND_COUNT
} cue_kind;

typedef struct hazard_cue {
    cue_kind kind;
    uint32_t number, actor_id;
    xy mark;
    double heading_rad;
    uint8_t lamps;
} hazard_cue;

/* All that stands until further notice. The zero value is a free drive. */
typedef struct duties {
    bool is_held, is_at_barrier;
    bool has_pace, is_pace_told; /* the autopilot keeps to a pace, whether or not a person is told it */
    double pace_m_s;
    bool has_detection_task, has_peripheral_targets;
    uint32_t seed;     /* of those two */
    uint32_t question; /* numbers the sickness rating that is being asked for; 0 for none */
    bool has_burst, is_burst_on_left;
    double burst_world_t;
    hazard_cue cue;
} duties;

typedef struct briefed_route {
    size_t count; /* 0 for none */
    guidance_kind guidance;
    double end_along_m, end_left_m; /* on its last lane; it ends parked if that is not 0 */
    bool is_detour;
    uint32_t lanes[MOST_ROUTE_LANES];
} briefed_route;

typedef struct briefing {
    duties duties;
    briefed_route route, coming;
} briefing;

/* Takes any order, and ignores other kinds and malformed ones. True when `route` has been replaced. */
bool briefing_take(briefing *self, const city *town, const small_note *order);

small_note duties_order(const duties *self);

/* A route takes several orders. Call with `*sent` at 0, and then until it is the route's count. */
small_note route_order(const briefed_route *self, size_t *sent);
