/* The DIS gateway: the first world's entities and collisions go out, and other simulators' entities come in. */
#pragma once

#include "school/school.h"

/* With neither address there is no gateway. */
typedef struct dis_options {
    const char *send_to, *listen_on;
    uint8_t exercise;           /* default: 1 */
    uint16_t site, application; /* defaults: 1, and one by chance, so that like machines differ */
} dis_options;

bool dis_join_school(school *host, const dis_options *options, error *err);
