/* The control tick while three screens are drawn, beside a bare 1 kHz sleep loop that runs at the same time.
 *
 * The station's own threads run in this process, so that the control thread's allocations can be counted. Key presses
 * stand in for the wheel: from the time stamp on, they take the same path to the thread that feeds the motor. */

#include "base/clock.h"
#include "base/random.h"
#include "sound/sound.h"
#include "station/frames.h"
#include "support/bench.h"
#include "support/hubs.h"
#include "support/places.h"
#include "support/testing.h"

#include <SDL.h>
#include <glib.h>
#include <linux/capability.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    THREAD_NAME_BYTES = 16,
    OTHER_DRIVERS = 2
};

static atomic_int control_allocations;

#ifndef __SANITIZE_ADDRESS__
void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *counted_malloc(size_t size) __asm__("malloc");
void *counted_calloc(size_t count, size_t size) __asm__("calloc");
void *counted_realloc(void *block, size_t size) __asm__("realloc");

/* The control thread names itself before its first tick. */
static void count_allocation(void)
{
    static _Thread_local char name[THREAD_NAME_BYTES];
    if (name[0] == '\0')
        prctl(PR_GET_NAME, name);
    control_allocations += strcmp(name, "control") == 0;
}

void *counted_malloc(size_t size)
{
    count_allocation();
    return libc_malloc(size);
}

void *counted_calloc(size_t count, size_t size)
{
    count_allocation();
    return libc_calloc(count, size);
}

void *counted_realloc(void *block, size_t size)
{
    count_allocation();
    return libc_realloc(block, size);
}
#endif

typedef struct companion {
    drive *journey;
    double duration_s;
    histogram late_us;
} companion;

static void *sleep_barely(void *shared)
{
    companion *self = shared;
    while (self->journey->began_s == 0)
        clock_sleep(0.01);
    control_ask_to_be_punctual();
    /* Half a period from the control thread, so that neither waits for the other. */
    double began_s = self->journey->began_s + VEHICLE_STEP_S / 2;
    for (int tick = 20; tick < (int)(self->duration_s / VEHICLE_STEP_S); tick++) {
        double due_s = began_s + tick * VEHICLE_STEP_S;
        clock_sleep_until(due_s);
        histogram_add(&self->late_us, (clock_now_s() - due_s) * 1e6);
    }
    return NULL;
}

static void *press_keys(void *shared)
{
    companion *self = shared;
    random_source random = {1};
    for (int press = 0; self->journey->began_s == 0 || clock_now_s() < self->journey->began_s + self->duration_s;
         press++) {
        clock_sleep(random_between(&random, 0.03, 0.07));
        SDL_Event event = {.key = {.type = press % 2 == 0 ? SDL_KEYDOWN : SDL_KEYUP,
                                   .keysym = {.scancode = SDL_SCANCODE_LEFT, .sym = SDLK_LEFT}}};
        SDL_PushEvent(&event);
    }
    return NULL;
}

static void report(const companion *bare, station *host, const frame_stats *frames)
{
    const control_timing *timing = control_timing_of(bare->journey->control);
    histogram to_force_ms = rig_input_to_force_ms(host->devices);
    bench_row("Cost of a tick, p50 (us)", histogram_percentile(&timing->tick_us, 50), NAN, "");
    bench_row("Cost of a tick, p99 (us)", histogram_percentile(&timing->tick_us, 99), NAN, "under 30");
    bench_row("Allocations on the control thread", control_allocations, NAN, "0");
    bench_row("Lateness, p50 (us)", histogram_percentile(&timing->late_us, 50),
              histogram_percentile(&bare->late_us, 50), "");
    bench_row("Lateness, p99 (us)", histogram_percentile(&timing->late_us, 99),
              histogram_percentile(&bare->late_us, 99), "ratio at most 1.5");
    bench_row("Input to force, p50 (ms)", histogram_percentile(&to_force_ms, 50), NAN, "");
    bench_row("Input to force, p99 (ms)", histogram_percentile(&to_force_ms, 99), NAN, "at most 5");
    bench_row("Input to frame, p50 (ms)", histogram_percentile(&frames->input_to_frame_ms, 50), NAN, "");
    bench_row("Frame time, p50 (ms)", histogram_percentile(&frames->frame_ms, 50), NAN, "");
    assert_that(control_allocations == 0, "the control thread allocated");
}

static void measure(const char *title, const running_hub *hub, double duration_s)
{
    station_options options = {.where = {.hub = hub->address},
                               .has_autopilot = true,
                               .duration_s = duration_s,
                               .picture = {.screen_count = 3, .width_px = 640, .height_px = 360},
                               .settings = {.quality = PICTURE_QUALITY_LOW}};
    error err;
    station host = {.options = &options};
    assert_that(station_open(&host, &err), "%s", err.message);
    companion bare = {.journey = drive_open(&options, &options.where, &err), .duration_s = duration_s};
    assert_that(bare.journey != NULL, "%s", err.message);

    pthread_t sleeper, presser;
    pthread_create(&sleeper, NULL, sleep_barely, &bare);
    pthread_create(&presser, NULL, press_keys, &bare);
    frame_stats frames = {0};
    assert_that(frames_show(&host, bare.journey, &frames, &err) && drive_finish(bare.journey, &err), "%s", err.message);
    pthread_join(sleeper, NULL);
    pthread_join(presser, NULL);

    bench_table(title, "Bare sleep loop");
    report(&bare, &host, &frames);
    drive_close(bare.journey);
    station_close(&host);
}

static void give_up_real_time(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct powers[_LINUX_CAPABILITY_U32S_3];
    syscall(SYS_capget, &header, powers);
    powers[CAP_TO_INDEX(CAP_SYS_NICE)].effective &= ~(1U << CAP_SYS_NICE);
    syscall(SYS_capset, &header, powers);
    setrlimit(RLIMIT_RTPRIO, &(struct rlimit){0});
}

int main(int argc, char **argv)
{
    double duration_s = bench_is_short(argc, argv) ? 1.5 : 20;
    sound_hush_libraries();
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    running_hub hub = hub_start(COMMAND("--city", "harbour", "--traffic", "0"));
    process others[OTHER_DRIVERS];
    for (int index = 0; index < OTHER_DRIVERS; index++)
        others[index] = process_start(COMMAND("causeway-station", "--hub", hub.address, "--headless", "--autopilot"));

    measure("Control tick, with real-time priority if this user may have it", &hub, duration_s);
    give_up_real_time();
    measure("Control tick, without real-time priority", &hub, duration_s);

    for (int index = 0; index < OTHER_DRIVERS; index++)
        process_stop(&others[index], SIGTERM);
    process_stop(&hub.process, SIGTERM);
    return 0;
}
