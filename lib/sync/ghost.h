/* The ghost: where a record says that its entity is at another time. Owner, hub and observers all run this one. */
#pragma once

#include "protocol/entity_record.h"

/* The longest that an owner stays silent. */
#define GHOST_HEARTBEAT_S 5.0

/* An owner's heading is never further than this from its ghost's: 3 degrees. */
#define GHOST_HEADING_BOUND_RAD (M_PI / 60)

/* `t` may be a little before the record. Well after the heartbeat is overdue, the ghost stands still. */
motion_state ghost_at(const entity_record *record, double t);
