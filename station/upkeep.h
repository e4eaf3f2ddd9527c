/* The thread that does the control thread's waiting for it: it loads the ground round the car, and passes samples on
 * to the hub and the telemetry. */
#pragma once

#include "city/ground.h"
#include "feeds/feeds.h"
#include "logs/stream.h"
#include "station/control.h"

typedef struct upkeep upkeep;

/* It has the loading side of `land`, and the stream, to itself until it is finished. */
upkeep *upkeep_start(control *source, hub_link *link, feeds *fed, const city *town, ground *land,
                     csv_stream *telemetry);

bool upkeep_has_failed(const upkeep *self);

/* Writes what is left, and frees it. Call it after control_stop. */
bool upkeep_finish(upkeep *self, error *err);
