/* What a set of fixtures holds, for those that draw it. */
#pragma once

#include "models/models.h"

#define LAMP_MODEL_HEIGHT_M 8.0
#define SIGNAL_LENSES_M ((xy){0.26, 0.94}) /* all three together, as in signal.csv */

typedef struct fixture {
    scenery_fixture stored;
    xyz foot; /* in the world */
    xy facing;
    double height_m;
    double variety;    /* from 0 to 1, by its place */
    uint64_t face_key; /* the same for two signs or names that read the same */
    const char *name;  /* of a street; else empty */
} fixture;

struct fixture_set {
    ARRAY(fixture) all;
    char *text;
};

/* The middle of a street lamp's bowl. */
xyz fixture_lantern(const fixture *post);

/* The middle of a signal's amber lens. */
xyz fixture_signal_head(const fixture *post);
