/* A screen layout being set with the arrow keys, over its own test pattern. */
#pragma once

#include "base/error.h"
#include "rig/screen_layout.h"

/* Runs until the person accepts the layout with Enter. Fails when they leave instead, or there is no display. */
bool layout_edit(screen_layout *layout, error *err);

/* Saves a picture of the same page, with all screens side by side. */
bool layout_photograph(const screen_layout *layout, const char *path, error *err);
