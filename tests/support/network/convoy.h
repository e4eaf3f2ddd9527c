/* Plays recorded drives through stations' sync code and scores what each station shows of the others.
 *
 * Each stretch of a drive is played by a troupe of four stations at once, the same motion at known offsets: two side by
 * side, one just far enough to be shown in the past, and one that sweeps to and fro past them all, from beyond every
 * area of interest. So every station knows where the others truly are at any moment. The troupes play at the same time,
 * out of each other's range. */
#pragma once

#include "base/histogram.h"
#include "reckon/recorded_drive.h"
#include "sync/time_mode.h"

enum {
    CONVOY_TROUPE_SIZE = 4
};

/* Played before each stretch and not scored: the stations join, and the clocks and the surface settle. */
#define CONVOY_LEAD_IN_S 5.0

typedef struct convoy_stretch {
    const recorded_drive *drive; /* evenly sampled */
    double from_s;               /* into the drive, where the lead-in begins */
} convoy_stretch;

typedef struct convoy {
    const convoy_stretch *stretches;
    size_t stretch_count;
    double duration_s; /* of each, after the lead-in */
    double delay_s;    /* from driver to driver */
} convoy;

typedef struct mode_score {
    histogram near_mm;       /* within 15 m: from where the car truly is now */
    histogram near_step_mm;  /* within 15 m: between its step from one frame to the next, and its true step */
    histogram far_percent;   /* far: from where it was at `shown_t`, against the viewer's threshold for it */
    histogram far_step_mm;   /* beyond 15 m: as for near, in its shown time */
    histogram far_lag_ms;    /* how far `shown_t` is in the past */
    uint64_t backward_count; /* of frames in which a `shown_t` went back */
    uint64_t missing_count;  /* of frames that lacked a car of the troupe */
} mode_score;

typedef struct convoy_score {
    mode_score modes[TIME_MODE_COUNT]; /* every station shows the same news in all four */
    double near_updates, near_station_s;
    double least_clock_s, most_clock_s; /* of any station's clock, less the true time */
    double latest_tick_s;               /* how late the machine woke a real station, at worst */
} convoy_score;

/* In this process, in simulated time, with a jitter of 10% on each leg. */
convoy_score convoy_simulate(const convoy *plan, double step_s, uint64_t seed);

/* In real time, with a process for each station. They take turns at the `addresses`, a list that ends in NULL, each of
 * which leads to the same hub. */
convoy_score convoy_play(const convoy *plan, const char *const *addresses);

/* The same, through a real hub behind a proxy that gives the plan's delay, with a jitter of 10% on each leg. */
convoy_score convoy_play_through_proxy(const convoy *plan);

/* What the autopilot drives in a city, at 1 kHz. Free it with recorded_drive_free. */
recorded_drive convoy_record_autopilot(const char *city_name, double duration_s, uint64_t seed);

/* Spreads `count` stretches evenly over a drive. */
void convoy_spread(convoy_stretch *stretches, size_t count, const recorded_drive *drive, double duration_s);
