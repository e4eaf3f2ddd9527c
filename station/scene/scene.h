/* Everything that one frame shows, apart from the city itself. The renderer keeps none of these pointers. */
#pragma once

#include "protocol/conditions.h"
#include "sync/shown.h"

typedef enum camera_kind {
    CAMERA_SEAT,
    CAMERA_CHASE,
    CAMERA_FREE
} camera_kind;

typedef struct scene_camera {
    camera_kind kind;
    double look_rad; /* how far the driver's head is turned to the left */
    xyz position;    /* this and the angles are for CAMERA_FREE */
    double heading_rad, pitch_rad;
} scene_camera;

/* The driver's own car and what its instruments read. */
typedef struct scene_car {
    shown_thing thing;
    double speed_m_s, engine_rpm, steer_deg, road_wheel_rad;
    int gear;
    bool is_automatic, is_stalled, has_handbrake_on, has_wipers_on;
} scene_car;

/* A coloured line in the world, for showing how the network's methods work. */
typedef struct scene_line {
    xyz from, to;
    uint32_t colour; /* 0xRRGGBBAA */
} scene_line;

typedef struct scene {
    double t; /* on the hub's clock: drives fades, blinking and rain */
    scene_camera camera;
    world_conditions conditions;
    const scene_car *car; /* NULL for a spectator */
    const shown_thing *things;
    size_t thing_count;
    const scene_line *lines;
    size_t line_count;
    bool explains_network; /* the lines include the drawing that has a key */

    /* The world's time that is shown at a place, for signals. NULL shows `t` everywhere. */
    double (*world_t_at)(const void *context, xy place);
    const void *world_t_context;
} scene;
