/* Traffic in a school: each stage's source, named "traffic", and the command that changes its numbers. */
#pragma once

#include "school/school.h"

void traffic_join_school(school *host);
