/* The main thread during a drive: one pass for each frame, from the car's appearing until the drive ends. */
#pragma once

#include "station/station.h"
#include "station/stats.h"

/* Draws, sounds, and takes the keys. */
bool frames_show(station *host, drive *journey, frame_stats *stats, error *err);

/* With no picture: only observes the others, 60 times a second. */
bool frames_observe(station *host, drive *journey, frame_stats *stats, error *err);
