#include "sync/time_mode.h"

const char *const time_mode_names[TIME_MODE_COUNT + 1] = {
    [TIME_CAUSAL] = "causal",
    [TIME_CAUSAL_STRICT] = "causal-strict",
    [TIME_SYNCHRONISED] = "synchronised",
    [TIME_UNSYNCHRONISED] = "unsynchronised",
};
