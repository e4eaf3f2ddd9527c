/* A mesh as the bytes that a city stores, made to be compressed afterwards. Walls share their corners and all numbers
 * are round, so each vertex is told as its difference from those just before it. */
#pragma once

#include "city/scenery.h"

#include <glib.h>

#define MESH_PLAN_STEP_M (1.0 / 256) /* x, y and uv are rounded to this */
#define MESH_HEIGHT_STEP_M (1.0 / 1024)

GBytes *mesh_pack(const scenery_mesh *mesh);

/* Fills an empty mesh. False for bytes that are not a sound mesh; the caller frees the mesh either way. */
bool mesh_unpack(const uint8_t *bytes, size_t size, scenery_mesh *mesh);
