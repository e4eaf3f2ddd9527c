/* What a dead-reckoning scheme costs on a drive, through the reckoner and the codec that stations use. */
#pragma once

#include "reckon/recorded_drive.h"
#include "sync/reckoner.h"

typedef struct tally {
    size_t updates, bytes;
    double updates_per_s;
    double max_error_m; /* on the ground plane, of the ghost that a receiver decodes, with no delay */
} tally;

tally tally_drive(const recorded_drive *drive, reckoning_scheme scheme, double threshold_m);
