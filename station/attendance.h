/* A station's part in a class, beyond driving: it obeys the hub's orders, and reports how it is doing. For the main
 * thread. */
#pragma once

#include "station/station.h"
#include "station/stats.h"

/* Call once a frame, before it is drawn. `sample` is NULL for a spectator. */
void attendance_keep(station *host, drive *journey, frame_stats *stats, const control_sample *sample, double now_s);

/* Likewise, with what the frame shows: passes on what the lesson has to say, to the driver and to the hub. */
void attendance_follow_lesson(station *host, drive *journey, const control_sample *sample, const motion_state *own,
                              shown_things things);

/* Some orders cannot be obeyed while the car's threads run. The frame loop ends when this is true, and is begun again
 * after attendance_change. */
bool attendance_needs_change(const station *host, const drive *journey);
bool attendance_change(station *host, drive *journey, error *err);

/* When a drive is over: takes back the pupil's profile and whatever else the hub had set. */
bool attendance_end(station *host, error *err);
