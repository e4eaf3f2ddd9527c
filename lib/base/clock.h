/* This machine's CLOCK_MONOTONIC, in seconds. Logic never reads it: the time is passed in. */
#pragma once

double clock_now_s(void);
void clock_sleep_until(double monotonic_s);
void clock_sleep(double duration_s);
