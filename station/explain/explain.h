/* Draws the network's methods over the road, so that a newcomer can see them work. No I/O: it only makes lines. */
#pragma once

#include "cockpit/neighbours.h"
#include "scene/scene.h"

/* One line of the key to the drawing. */
typedef struct explain_key {
    uint32_t colour;  /* 0xRRGGBBAA */
    const char *text; /* for TR */
} explain_key;

enum {
    EXPLAIN_KEY_COUNT = 6
};

extern const explain_key explain_keys[EXPLAIN_KEY_COUNT];

typedef struct explanation explanation;

explanation *explanation_create(void);
void explanation_free(explanation *self);

/* Sets the lines of `frame`, whose t, car and things must be those of the last neighbours_show, from `viewer`. The
 * lines last until the next call. */
void explanation_draw(explanation *self, const neighbours *others, const motion_state *viewer, scene *frame);
