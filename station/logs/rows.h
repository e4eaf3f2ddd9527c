/* The rows of --telemetry and --observed. docs/station.md defines each column. */
#pragma once

#include "sync/shown.h"
#include "telemetry/sample.h"

#include <stdio.h>

#define TELEMETRY_HEADER                                                                                               \
    "t,world_t,attempt,monotonic,x,y,z,heading,speed,vx,vy,ax,ay,yaw_rate,steer,road_wheel,throttle,brake,clutch,"     \
    "gear,force,lane_offset"
#define OBSERVED_HEADER "t,monotonic,id,name,kind,shown_t,x,y,z,heading"

void telemetry_write_row(FILE *file, const drive_sample *sample);
void observed_write_row(FILE *file, const shown_thing *thing, double t, double monotonic_s);
