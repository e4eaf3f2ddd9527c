/* The delay from driver to driver through a real hub while one client misbehaves, against the same in the calm between.
 * The client runs at the lowest priority, since in life it would have a machine of its own. */

#include "base/clock.h"
#include "server/library.h"
#include "support/bench.h"
#include "support/network/crowd.h"
#include "support/network/nuisance.h"
#include "support/network/websocket.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define CALM_S 2.0
#define TRIAL_S 4.0
#define SHORT_SHARE 0.05
#define MOST_RATIO 2.0
#define VISIT_S 1.0
#define GLANCE_S 0.05
#define WRONG_TOKEN_REQUEST                                                                                            \
    "GET /api/state HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nAuthorization: Bearer wrong\r\nConnection: close\r\n\r\n"

enum {
    PLATOONS = 4,
    IDLE_CONNECTIONS = 200,
    LOWEST_PRIORITY = 19,
};

typedef struct trial trial;

typedef struct abuse {
    const char *name;
    void (*commit)(trial *);
    nuisance_kind kind;
} abuse;

struct trial {
    const abuse *what;
    const running_hub *hub;
    atomic_bool is_over, has_ended;
    size_t visits;
};

static void keep_visiting(trial *self)
{
    nuisance *visitor = nuisance_create(self->hub, self->what->kind);
    for (; !self->is_over; self->visits++)
        nuisance_visit(visitor, VISIT_S);
    nuisance_free(visitor);
}

static void keep_idle(trial *self)
{
    int idle[IDLE_CONNECTIONS];
    nuisance_open_idle(self->hub->port, idle, IDLE_CONNECTIONS);
    while (!self->is_over)
        clock_sleep(GLANCE_S);
    for (; self->visits < IDLE_CONNECTIONS; self->visits++)
        close(idle[self->visits]);
}

static void keep_guessing_token(trial *self)
{
    g_autoptr(GUri) console = g_uri_parse(self->hub->console, G_URI_FLAGS_NONE, NULL);
    uint16_t port = (uint16_t)g_uri_get_port(console);
    g_autofree char *request = g_strdup_printf(WRONG_TOKEN_REQUEST, port);
    for (; !self->is_over; self->visits++) {
        int descriptor = loopback_connect(port, VISIT_S);
        if (send(descriptor, request, strlen(request), MSG_NOSIGNAL) > 0)
            closes_within(descriptor, VISIT_S);
        close(descriptor);
    }
}

static const abuse abuses[] = {
    {"a forged id", keep_visiting, NUISANCE_FORGED_ID},
    {"200 idle connections", keep_idle, 0},
    {"a wrong token", keep_guessing_token, 0},
    {"a wrong code", keep_visiting, NUISANCE_WRONG_CODE},
    {"an endless header, without the code", keep_visiting, NUISANCE_PLAIN_HEADER},
    {"an endless header, with the code", keep_visiting, NUISANCE_ENDLESS_HEADER},
    {"an oversized message", keep_visiting, NUISANCE_OVERSIZED},
    {"a flood", keep_visiting, NUISANCE_FLOOD},
};

static void *commit(void *context)
{
    trial *self = context;
    setpriority(PRIO_PROCESS, (id_t)gettid(), LOWEST_PRIORITY);
    self->what->commit(self);
    self->has_ended = true;
    return NULL;
}

static double p99_ms(crowd *drivers, double duration_s)
{
    return histogram_percentile(&crowd_run(drivers, duration_s)->near_delay_ms, 99);
}

typedef struct finding {
    double p99_ms;
    size_t visits;
} finding;

static finding measure(const abuse *what, const running_hub *hub, crowd *drivers, double share)
{
    trial running = {.what = what, .hub = hub};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, commit, &running), 0);
    double abused_ms = p99_ms(drivers, share * TRIAL_S);
    running.is_over = true;
    while (!running.has_ended)
        crowd_run(drivers, GLANCE_S);
    pthread_join(thread, NULL);
    return (finding){abused_ms, running.visits};
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    error err;
    library *cities = library_create();
    const school_city *pad = library_open_city(cities, "pad", &err);
    assert_that(pad != NULL, "%s", err.message);
    lap laps[PLATOONS];
    for (size_t index = 0; index < PLATOONS; index++)
        laps[index] = (lap){.centre = {200.0 * (double)index, 0}, .radius_m = 50, .speed_m_s = 8};
    crowd *drivers = crowd_join(&(crowd_options){
        .port = hub.port, .code = hub.code, .city = pad->offer.digest, .platoon_count = PLATOONS, .laps = laps});
    crowd_run(drivers, 1);

    size_t count = is_short ? 3 : G_N_ELEMENTS(abuses);
    double share = is_short ? SHORT_SHARE : 1;
    histogram calms_ms = {0};
    finding found[G_N_ELEMENTS(abuses)];
    for (size_t index = 0; index < count; index++) {
        histogram_add(&calms_ms, p99_ms(drivers, share * CALM_S));
        found[index] = measure(&abuses[index], &hub, drivers, share);
    }

    double normal_ms = histogram_percentile(&calms_ms, 50);
    bool is_within = true;
    bench_table("Delay between 16 drivers, p99 in ms, during", "Median calm");
    for (size_t index = 0; index < count; index++) {
        bench_row(text_of("%s (%zu visits)", abuses[index].name, found[index].visits), found[index].p99_ms, normal_ms,
                  "at most 2");
        is_within &= found[index].p99_ms <= MOST_RATIO * normal_ms;
    }
    return process_stop(&hub.process, SIGTERM).status == 0 && (is_short || is_within) ? EXIT_SUCCESS : EXIT_FAILURE;
}
