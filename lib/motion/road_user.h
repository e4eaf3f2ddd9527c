/* Something else on the road, as the own car's driver and its bumpers meet it. */
#pragma once

#include "motion/body.h"
#include "motion/motion_state.h"

typedef struct road_user {
    uint32_t id;
    body_model model;
    motion_state state;
} road_user;
