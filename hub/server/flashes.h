/* Has stations flash their patch, for a photodiode, at each mark, hazard and segment. */
#pragma once

#include "school/school.h"

void flashes_join_school(school *host);
