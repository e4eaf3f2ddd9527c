/* A drive from a CSV file with the columns t, x, y, heading, vx, vy, ax, ay and yaw_rate, and perhaps z. A station's
 * --telemetry is one. */
#pragma once

#include "base/error.h"
#include "motion/motion_state.h"

#include <stddef.h>

typedef struct recorded_drive {
    motion_state *samples; /* at least two, with times that rise */
    size_t count;
} recorded_drive;

bool recorded_drive_read(recorded_drive *self, const char *path, error *err);
void recorded_drive_free(recorded_drive *self);

double recorded_drive_duration_s(const recorded_drive *self);
