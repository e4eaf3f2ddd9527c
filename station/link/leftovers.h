/* What a station drove after it had lost its hub for good, which is then in no recording. Private to this folder. */
#pragma once

#include "telemetry/outbox.h"

/* Writes the samples that the hub has not recorded as a telemetry file, up to where the car last moved, and says where.
 * Does nothing if the car stood still throughout. */
void leftovers_keep(const sample_outbox *samples);
