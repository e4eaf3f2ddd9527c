/* Where a sector's tunnels are: what stands in one, and what can be seen of them from outside, which is only what lies
 * behind a mouth that is itself in sight. Pure logic. */
#pragma once

#include "city/scenery.h"

typedef struct ground_tile ground_tile;

typedef struct tunnel_mouth {
    xyz low, high; /* in the world */
} tunnel_mouth;

typedef ARRAY(tunnel_mouth) tunnel_mouths;

bool vertex_is_in_tunnel(const scenery_vertex *vertex);

/* The floors of the mesh's tunnels, for the caller to release. NULL when it has none. */
ground_tile *tunnel_floors_find(const scenery_mesh *mesh, xy origin);

/* Of each sector that has any. */
typedef ARRAY(const ground_tile *) tunnel_floor_list;

/* Whether something that stands at `foot` is on one of them, and not on the ground above. */
bool tunnel_floors_bear(tunnel_floor_list floors, xyz foot);

/* Wherever the floor of a tunnel meets ground that is in the open. */
tunnel_mouths tunnel_mouths_find(const scenery_mesh *mesh, xy origin);

/* False when no line of sight from the eye reaches the box through one of them. */
bool tunnel_mouths_reveal(const tunnel_mouths *self, xyz eye, xyz low, xyz high);
