/* Runs scenarios on a school's stages, and hazards in a free drive too. docs/scenarios.md says what they do. */
#pragma once

#include "scenario/scenario.h"
#include "school/school.h"

/* After traffic, whose source a lesson looks for as its stage opens. */
void lessons_join_school(school *host);

/* That the school has each command which the scenario runs, with those keys. */
bool lessons_check_commands(const school *host, const scenario *script, error *err);
