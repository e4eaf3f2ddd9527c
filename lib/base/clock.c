#include "base/clock.h"

#include <errno.h>
#include <time.h>

#define NANOSECONDS 1e9

double clock_now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

void clock_sleep_until(double monotonic_s)
{
    struct timespec until = {.tv_sec = (time_t)monotonic_s};
    until.tv_nsec = (long)((monotonic_s - (double)until.tv_sec) * NANOSECONDS);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

void clock_sleep(double duration_s)
{
    clock_sleep_until(clock_now_s() + duration_s);
}
