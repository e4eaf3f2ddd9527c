/* Whom a spectator follows, and whether from the seat or from behind. In a replay it begins in the seat of the driver
 * that the replay follows, with that driver's instruments and glances. The zero value follows nobody. */
#pragma once

#include "base/array.h"
#include "cockpit/neighbours.h"
#include "protocol/instruments.h"
#include "scene/scene.h"

typedef struct passenger {
    uint32_t followed_id, watched_id;
    bool is_seated;
    instruments_order dials;
    scene_car car;
    ARRAY(shown_thing) others;
} passenger;

/* Takes any news, and ignores all but a replay's instruments. */
void passenger_take(passenger *self, const news *item);

/* Each driver's seat, then that car from behind, then the next driver, and after the last a free camera. */
void passenger_next_view(passenger *self, shown_things things);

/* Sets the scene's camera, car and things. They are valid until the next call. */
void passenger_compose(passenger *self, shown_things things, double elapsed_s, scene *shown);

void passenger_release(passenger *self);
