/* Steps a class through a study, with the commands study_open, study_start and study_abort. */
#pragma once

#include "school/school.h"

void study_join_school(school *host);
