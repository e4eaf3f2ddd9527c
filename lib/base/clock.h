/* This machine's CLOCK_MONOTONIC, in seconds. Logic never reads it: the time is passed in. */
#pragma once

#include <time.h>

double clock_now_s(void);
void clock_sleep_until(double monotonic_s);
void clock_sleep(double duration_s);

/* As the system takes a time, which must not be negative. */
struct timespec timespec_of(double time_s);
