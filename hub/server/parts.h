/* The parts of a hub's school that decide what happens in it. A replay or a test that adds the same gets the same. */
#pragma once

#include "school/school.h"

void school_add_usual_parts(school *host);
