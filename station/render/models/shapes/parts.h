/* Models that are put together from tubes, boxes and sheets: people, props, street furniture and the cockpit.
 * docs/models.md describes their tables. */
#pragma once

#include "base/error.h"
#include "shapes/mesh.h"

/* Builds assets/models/NAME.csv into an empty mesh, which the caller frees whether or not this succeeds. */
bool parts_build(const char *name, int level, mesh *built, error *err);
