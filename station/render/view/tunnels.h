/* What can be seen of tunnels from outside: only what lies behind a mouth that is itself in sight. Pure logic. */
#pragma once

#include "city/scenery.h"

typedef struct tunnel_mouth {
    xyz low, high; /* in the world */
} tunnel_mouth;

typedef ARRAY(tunnel_mouth) tunnel_mouths;

bool vertex_is_in_tunnel(const scenery_vertex *vertex);

/* Wherever the floor of a tunnel meets ground that is in the open. */
tunnel_mouths tunnel_mouths_find(const scenery_mesh *mesh, xy origin);

/* False when no line of sight from the eye reaches the box through one of them. */
bool tunnel_mouths_reveal(const tunnel_mouths *self, xyz eye, xyz low, xyz high);
