/* Preloaded into a program, this moves its wall clock by as many seconds as the symbolic link named in
 * CAUSEWAY_CLOCK_STEP points to, so that a test can step it while the program runs. */

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int stepped_clock(clockid_t clock, struct timespec *now) __asm__("clock_gettime");
int stepped_time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
time_t stepped_time(time_t *now) __asm__("time");

static long step_s(void)
{
    int kept_errno = errno;
    char digits[32] = "";
    const char *path = getenv("CAUSEWAY_CLOCK_STEP");
    long step = path != NULL && readlink(path, digits, sizeof digits - 1) > 0 ? strtol(digits, NULL, 10) : 0;
    errno = kept_errno;
    return step;
}

int stepped_clock(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        now->tv_sec += step_s();
    return result;
}

int stepped_time_of_day(struct timeval *now, __attribute__((unused)) void *zone)
{
    struct timespec exact = {0};
    stepped_clock(CLOCK_REALTIME, &exact);
    TIMESPEC_TO_TIMEVAL(now, &exact);
    return 0;
}

time_t stepped_time(time_t *now)
{
    struct timespec exact = {0};
    stepped_clock(CLOCK_REALTIME, &exact);
    if (now != NULL)
        *now = exact.tv_sec;
    return exact.tv_sec;
}
