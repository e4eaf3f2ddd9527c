/* How long it takes for a hub to listen, for stations to join it, and for a class to change its city. The slow link is
 * two network namespaces, so that TCP's own handshake is delayed too. Those who join are links in this process. */

#include "base/clock.h"
#include "base/geometry.h"
#include "link/link.h"
#include "support/api.h"
#include "support/bench.h"
#include "support/network/tunnel.h"
#include "support/network/websocket.h"
#include "support/places.h"
#include "support/testing.h"
#include "transport/doors.h"
#include "transport/introduction.h"
#include "transport/line.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#define ROUND_TRIP_S 0.1
#define PATIENCE_S 120.0
#define GLANCE_S 0.001

enum {
    CLASS_SIZE = 32,
    MOST_ROUNDS = 5,
};

typedef struct plan {
    const char *city;
    size_t rounds, class_size;
} plan;

static double ms_since(double began_s)
{
    return (clock_now_s() - began_s) * MS_PER_S;
}

/* ---- Joining */

typedef struct joiner {
    const running_hub *hub;
    hub_link *link;
    pthread_t thread;
} joiner;

static void *join(void *context)
{
    joiner *self = context;
    error err;
    self->link = link_open(&(link_options){.hub = self->hub->address}, &err);
    assert_that(self->link != NULL, "%s", err.message);
    return NULL;
}

static void *leave(void *context)
{
    link_close(((joiner *)context)->link);
    return NULL;
}

static void all_do(joiner *joiners, size_t count, void *(*deed)(void *))
{
    for (size_t index = 0; index < count; index++)
        assert_int_equal(pthread_create(&joiners[index].thread, NULL, deed, &joiners[index]), 0);
    for (size_t index = 0; index < count; index++)
        pthread_join(joiners[index].thread, NULL);
}

/* The median, until the last of them has the city, the world and the hub's time. */
static double joining_ms(const running_hub *hub, size_t count, size_t rounds)
{
    histogram taken_ms = {0};
    for (size_t round = 0; round < rounds; round++) {
        joiner joiners[CLASS_SIZE];
        for (size_t index = 0; index < count; index++)
            joiners[index] = (joiner){.hub = hub};
        double began_s = clock_now_s();
        all_do(joiners, count, join);
        histogram_add(&taken_ms, ms_since(began_s));
        all_do(joiners, count, leave);
    }
    return histogram_percentile(&taken_ms, 50);
}

static void show_steps(const running_hub *hub, double round_trip_ms)
{
    error err;
    hub_address address;
    join_code code;
    assert_true(hub_address_parse(&address, hub->address, &err) && join_code_parse(&code, hub->code, &err));
    certificate shown;
    double began_s = clock_now_s();
    assert_that(introduction_make(&shown, &address, &err), "%s", err.message);
    bench_row("  The introduction", ms_since(began_s), 2 * round_trip_ms, "");

    credentials station;
    began_s = clock_now_s();
    assert_true(station_credentials_make(&station, &code, &shown, &err));
    bench_row("  Argon2id and the station's key", ms_since(began_s), NAN, "");

    began_s = clock_now_s();
    hub_line *line = hub_line_open(&address, &station, &err);
    for (line_event event; !hub_line_reaches_desk(line);)
        assert_that(hub_line_wait(line, began_s + PATIENCE_S, &event), "the dial did not get through");
    bench_row("  One dial", ms_since(began_s), 3 * round_trip_ms, "");
    hub_line_retire(line);
}

/* A join takes 11 round trips, and 9 at a hub that the station knows. */
static void time_joining(const plan *self, running_hub *hub, double round_trip_ms)
{
    assert_runs(
        COMMAND("rm", "-rf", scratch_path("cache/causeway/fetched"), scratch_path("cache/causeway/last-hub.pem")));
    bench_row("A new station, which fetches the city", joining_ms(hub, 1, 1), 11 * round_trip_ms, "");
    bench_row("One that has been there", joining_ms(hub, 1, self->rounds), 9 * round_trip_ms, "under 1,000");
    show_steps(hub, round_trip_ms);
    bench_row(text_of("%zu at once, all on this machine", self->class_size),
              joining_ms(hub, self->class_size, self->rounds), 9 * round_trip_ms, "under 1,000");
    process_stop(&hub->process, SIGTERM);
}

static running_hub time_starting(const plan *self)
{
    running_hub hub = hub_start(COMMAND("--city", self->city));
    process_stop(&hub.process, SIGTERM);
    hub = hub_start(COMMAND("--city", self->city));
    bench_row("The hub listens, with its city cached", ms_since(hub.process.began_s), NAN, "");
    return hub;
}

/* ---- Changing the city */

/* Keeps asking at the desk, which the thread that relays packets also answers. */
typedef struct prober {
    websocket *desk;
    atomic_bool is_over;
    double longest_ms;
} prober;

static void *probe(void *context)
{
    prober *self = context;
    for (; !self->is_over; clock_sleep(GLANCE_S)) {
        double began_s = clock_now_s();
        websocket_ask_desk(self->desk, &(desk_request){.topic = DESK_CITY});
        self->longest_ms = fmax(self->longest_ms, ms_since(began_s));
    }
    return NULL;
}

static bool is_station_driving(const running_hub *hub)
{
    json_auto_t *state = api_get(hub, "api/state");
    const json_t *station = json_array_get(json_object_get(state, "stations"), 0);
    return json_is_false(json_object_get(station, "loading")) && json_is_number(json_object_get(station, "x"));
}

static void await_driving(const running_hub *hub)
{
    for (double end_s = clock_now_s() + PATIENCE_S; !is_station_driving(hub);)
        assert_that(clock_now_s() < end_s, "the station did not begin to drive");
}

static void time_load(const running_hub *hub, websocket *desk, const char *measure, const char *city)
{
    const char *lesson =
        scratch_file(text_of("%s.json", measure),
                     text_of("{\"version\": 1, \"title\": \"A\", \"traffic\": 150, \"city\": \"%s\"}", city));
    prober watcher = {.desk = desk};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, probe, &watcher), 0);
    double began_s = clock_now_s();
    json_decref(api_command(hub, text_of("{\"do\": \"load\", \"lesson\": \"%s\"}", lesson)));
    await_driving(hub);
    double taken_ms = ms_since(began_s);
    watcher.is_over = true;
    pthread_join(thread, NULL);
    bench_row(measure, taken_ms, NAN, "");
    bench_row("  The longest that the relay was held up", watcher.longest_ms, NAN, "");
}

static void time_changing(const char *size_km)
{
    const char *map = scratch_path(text_of("%s.osm", size_km));
    assert_runs(COMMAND("causeway-hub", "generate", "--size", size_km, "-o", map));
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    process station = process_start(COMMAND("causeway-station", "--headless", "--hub", hub.address));
    await_driving(&hub);
    websocket_dialer *dialer = websocket_dialer_create(hub.port, hub.code);
    websocket *desk = websocket_open(dialer, DESK_PATH, "rep");

    bench_table(text_of("From loading a lesson in a town of %s km until a station drives there, ms", size_km), "");
    time_load(&hub, desk, "A map that is not yet compiled", map);
    time_load(&hub, desk, "Back to the pad", "pad");
    time_load(&hub, desk, "The town again", map);
    websocket_close(desk);
    websocket_dialer_free(dialer);
    process_stop(&station, SIGTERM);
    process_stop(&hub.process, SIGTERM);
    assert_runs(COMMAND("causeway-hub", "replay", "--verify", hub.recording));
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    plan chosen = is_short ? (plan){"pad", 1, 4} : (plan){"harbour", MOST_ROUNDS, CLASS_SIZE};
    tunnel *way = !is_short && tunnel_prepare() ? tunnel_open((channel_quality){.delay_s = ROUND_TRIP_S / 2}) : NULL;

    bench_table("Joining on loopback, ms", "");
    running_hub hub = time_starting(&chosen);
    time_joining(&chosen, &hub, NAN);
    if (way != NULL) {
        tunnel_enter(way, TUNNEL_HUB_END);
        hub = hub_start(COMMAND("--city", chosen.city, "--listen", TUNNEL_HUB_HOST));
        hub.address = text_of(TUNNEL_HUB_HOST ":%u", hub.port);
        tunnel_enter(way, TUNNEL_STATION_END);
        bench_table("Joining over a round trip of 100 ms", "Its round trips");
        time_joining(&chosen, &hub, ROUND_TRIP_S * MS_PER_S);
    }
    time_changing(is_short ? "1" : "2.5");
    if (!is_short)
        time_changing("8");
    return EXIT_SUCCESS;
}
