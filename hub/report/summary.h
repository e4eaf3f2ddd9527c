/* A drive as plain data: what `report --json` prints, measures.csv tabulates and the debrief puts into words. */
#pragma once

#include "report/account.h"

/* docs/debrief.md lists the members. The caller releases it. */
json_t *summary_of(const account *drive);
