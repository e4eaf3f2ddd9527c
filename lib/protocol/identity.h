/* What does not change about a moving thing while it exists. */
#pragma once

#include "motion/body.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    NAME_CAPACITY = 64 /* bytes of UTF-8, with the closing zero */
};

typedef struct entity_identity {
    uint32_t id; /* never 0 */
    body_model model;
    bool is_driver;
    uint32_t colour;          /* 0xRRGGBB, unless a record says otherwise */
    char name[NAME_CAPACITY]; /* a driver's, or "" */
} entity_identity;
