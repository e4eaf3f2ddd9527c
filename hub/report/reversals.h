/* Steering reversals, as docs/debrief.md defines them. */
#pragma once

#include "report/account.h"

/* NAN when the stretch has no steering. */
double reversals_per_min(const account *drive, stretch part);
