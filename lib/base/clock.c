#include "base/clock.h"

#include <errno.h>

#define NANOSECONDS 1e9

double clock_now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

struct timespec timespec_of(double time_s)
{
    time_t whole_s = (time_t)time_s;
    return (struct timespec){whole_s, (long)((time_s - (double)whole_s) * NANOSECONDS)};
}

void clock_sleep_until(double monotonic_s)
{
    struct timespec until = timespec_of(monotonic_s);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

void clock_sleep(double duration_s)
{
    clock_sleep_until(clock_now_s() + duration_s);
}
