/* The scenario `causal-demo`, which shows the causal surface at work. Balls roll to and fro between the first two
 * drivers, and a long beam sways ahead of the start and changes colour. It is meant for level ground, such as `pad`. */
#pragma once

#include "school/school.h"

#define CAUSAL_DEMO_NAME "causal-demo"

entity_source causal_demo_create(void);

/* Adds it to any stage that loads the scenario of that name. */
void causal_demo_join_school(school *host);
