/* Whether two recordings hold the same session. Private to this folder. */
#pragma once

#include "replay/verify.h"

#include "recording/recording.h"

/* Fails with the first difference in their stages, drivers, tracks or events. Added events do not count. */
bool recordings_agree(recording *original, recording *again, verification *tally, error *err);
