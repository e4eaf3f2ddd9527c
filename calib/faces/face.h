/* A way to show the wizard's page and to hear the keys: a window or a terminal. */
#pragma once

#include "base/error.h"
#include "faces/terminal.h"
#include "wizard/page.h"

typedef struct face face;

struct face {
    double period_s; /* between two showings */
    void (*show)(face *self, const page *shown, const seen_devices *seen, const char *remedies);
    int (*next_key)(face *self); /* a character, NO_KEY or KEY_TO_QUIT */
    void (*close)(face *self);
};

face *terminal_face_open(void);
face *window_face_open(error *err); /* NULL on failure */
