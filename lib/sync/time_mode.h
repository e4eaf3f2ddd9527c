/* The four ways in which a station can place others in time. docs/network.md compares them. */
#pragma once

typedef enum time_mode {
    TIME_CAUSAL,
    TIME_CAUSAL_STRICT,
    TIME_SYNCHRONISED,
    TIME_UNSYNCHRONISED,
    TIME_MODE_COUNT,
} time_mode;

/* By mode, and ending in NULL, as cli_choice takes them. */
extern const char *const time_mode_names[TIME_MODE_COUNT + 1];
