/* What one driver's station was showing, worked out at the hub: only the records that could have reached it, run on to
 * the moment that its time mode gives each place. No I/O. */
#pragma once

#include "base/array.h"
#include "examiner/stance.h"
#include "protocol/entity_record.h"
#include "sync/surface.h"

#include <glib.h>

#define SIGHTS_PERIOD_S 0.1

enum {
    SIGHTS_KEPT = 200 /* so that the backlog of an outage can still be judged */
};

typedef struct sighted {
    entity_record record;
    body_model model;
} sighted;

typedef struct sight_frame {
    double t;
    GArray *things;       /* of sighted; shared by all drivers, since most things are near several */
    ARRAY(uint32_t) near; /* indices of those */
} sight_frame;

/* The zero value is empty. */
typedef struct sights {
    sight_frame frames[SIGHTS_KEPT];
    size_t frame_count; /* so far */
    surface lags;
    ARRAY(road_user) shown;
} sights;

void sights_free(sights *self);

/* Every SIGHTS_PERIOD_S: begin a frame, and name each of its things that is near the driver. The frame keeps a
 * reference to `things`, which may still grow. */
void sights_begin_frame(sights *self, double now_t, GArray *things);
void sights_add(sights *self, uint32_t thing_index);

/* Valid until the next call. */
road_users sights_at(sights *self, const drive_sample *sample);
