/* What the picture must remember of each moving thing from frame to frame. No OpenGL. */
#pragma once

#include "base/array.h"
#include "scene/scene.h"
#include "view/tunnels.h"

#define ACTOR_FADE_S 0.5

typedef struct actor {
    shown_thing thing;  /* one that has left the scene keeps its last state, without its name or slices */
    double travelled_m; /* forwards: turns wheels and swings legs */
    double speed_m_s;
    double presence; /* rises to 1 after it arrives, and falls to 0 after it leaves */
    double indoors;  /* from 0 in the open to 1 in a tunnel */
    bool is_own;
} actor;

typedef ARRAY(actor) actor_array;

/* The zero value is empty. */
typedef struct actors {
    actor_array now, before; /* by id, with the own car last */
    double t;
    bool has_begun;
} actors;

/* Things come and go at once unless the scene follows closely on the one before, so that a still picture is whole. */
void actors_update(actors *self, const scene *shown, tunnel_floor_list floors);
void actors_free(actors *self);
