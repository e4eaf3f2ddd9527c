/* All of a sample as a row of CSV. docs/recordings.md defines each column. */
#pragma once

#include "telemetry/sample.h"

#include <glib.h>

#define SAMPLE_ROW_HEADER                                                                                              \
    "t,world_t,attempt,monotonic,x,y,z,heading,speed,vx,vy,ax,ay,yaw_rate,steer,road_wheel,throttle,brake,clutch,"     \
    "gear,force,lane_offset,lane,handbrake,engine_rpm,indicator,headlamps,horn,look,respond,kerb_hits,stalls,"         \
    "collisions,wheels_off_road,hands_off,paused,hub_delay,unheard,time_mode,sample\n"

/* A comma goes before each cell, the first included, and a newline after the last. */
void sample_row_append(GString *row, const drive_sample *sample);
