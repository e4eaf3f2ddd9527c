/* The hub on one core, against a plain NNG relay on the same transport that sends everything to everyone.
 * The stations run on another core. This program is also each of the two servers, as its own child. */

#include "base/clock.h"
#include "base/output.h"
#include "base/random.h"
#include "server/library.h"
#include "server/server.h"
#include "support/bench.h"
#include "support/class/lap_source.h"
#include "support/network/crowd.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"
#include "transport/tls.h"

#include <glib.h>
#include <nng/nng.h>
#include <nng/protocol/pubsub0/pub.h>
#include <nng/protocol/pubsub0/sub.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

#define TOWN_M 1600.0
#define CAR_PARK_M 100.0
#define APART_M 2000.0

#define START_PATIENCE_S 60.0
#define SETTLING_S 5.0 /* until the last to join has set its clock, and has been told who is in the class */

enum {
    RELAY_QUEUE_MESSAGES = 2048,
    PLATOONS_IN_A_ROW = 8,
    MOST_ROUNDS = 3,
    MOST_FOR_PLAIN_RELAY = 64, /* with more it falls behind, and its figures would mean nothing */
};

typedef enum layout {
    LAYOUT_TOWN,
    LAYOUT_CAR_PARK, /* everybody is near everybody, so interest can save little */
    LAYOUT_APART,    /* each platoon is out of the others' range */
} layout;

typedef struct trial {
    layout layout;
    size_t station_count, entity_count;
    double warm_up_s, measure_s;
    size_t rounds;
    bool has_traffic; /* a free drive's usual traffic, which a plain relay has no part in */
} trial;

typedef struct cores {
    int server, stations;
} cores;

typedef enum figure_kind {
    FIGURE_CPU,
    FIGURE_P50,
    FIGURE_P99,
    FIGURE_DELIVERED,
    FIGURE_BYTES,
    FIGURE_PACKETS,
    FIGURE_MEMORY,
    FIGURE_COUNT,
} figure_kind;

static const struct {
    const char *name, *target;
} rows[FIGURE_COUNT] = {
    [FIGURE_CPU] = {"CPU, % of one core", "at most 0.5"},
    [FIGURE_P50] = {"Relay delay for near cars, p50 ms", ""},
    [FIGURE_P99] = {"Relay delay for near cars, p99 ms", "at most 1"},
    [FIGURE_DELIVERED] = {"Near cars' records delivered, %", ""},
    [FIGURE_BYTES] = {"Bytes a second to a station", ""},
    [FIGURE_PACKETS] = {"Packets a second to a station", ""},
    [FIGURE_MEMORY] = {"Peak memory, MiB", ""},
};

typedef struct figures {
    double of[FIGURE_COUNT];
} figures;

static lap *lay_out(layout kind, size_t count, uint64_t seed)
{
    random_source random = {seed};
    lap *laps = g_new0(lap, count);
    double side_m = kind == LAYOUT_CAR_PARK ? CAR_PARK_M : TOWN_M;
    for (size_t index = 0; index < count; index++) {
        lap *path = &laps[index];
        path->centre.x = random_between(&random, 0, side_m);
        path->centre.y = random_between(&random, 0, side_m);
        path->radius_m = random_between(&random, 30, 60);
        path->speed_m_s = random_between(&random, 6, 10);
        path->phase_s = random_between(&random, 0, 100);
        if (kind == LAYOUT_APART)
            path->centre =
                xy_scale((xy){(double)(index % PLATOONS_IN_A_ROW), floor((double)index / PLATOONS_IN_A_ROW)}, APART_M);
    }
    return laps;
}

static void report_ready(const char *path, int port, const hub_credentials *secrets)
{
    const char *text = text_of("{\"port\": %d, \"code\": \"%s\"}", port, secrets->code);
    error err;
    assert_that(output_write(path, text, strlen(text), 0600, &err), "%s", err.message);
}

static _Noreturn void be_plain_relay(const char *ready_path)
{
    nng_socket up;
    nng_socket down;
    nng_listener listener = NNG_LISTENER_INITIALIZER;
    int port = 0;
    assert_that(nng_sub0_open(&up) == 0 && nng_pub0_open(&down) == 0, "cannot open the relay's sockets");
    nng_socket_set(up, NNG_OPT_SUB_SUBSCRIBE, "", 0);
    nng_socket_set_int(up, NNG_OPT_RECVBUF, RELAY_QUEUE_MESSAGES);
    nng_socket_set_int(down, NNG_OPT_SENDBUF, RELAY_QUEUE_MESSAGES);
    hub_credentials secrets;
    error err;
    assert_true(hub_credentials_make(&secrets, &(hub_key_options){0}, &err) &&
                nng_listener_create(&listener, up, "wss://127.0.0.1:0" RELAY_UP_PATH) == 0 &&
                tls_secure_listener(listener, &secrets.tls) == 0 && nng_listener_start(listener, 0) == 0);
    nng_listener_get_int(listener, NNG_OPT_TCP_BOUND_PORT, &port);
    assert_int_equal(nng_listen(down, text_of("wss://127.0.0.1:%d" RELAY_DOWN_PATH, port), NULL, 0), 0);
    report_ready(ready_path, port, &secrets);
    for (nng_msg *relayed;;)
        if (nng_recvmsg(up, &relayed, 0) == 0)
            nng_sendmsg(down, relayed, 0);
}

static _Noreturn void be_hub(const char *ready_path, const char *city_path, size_t entity_count, bool has_traffic)
{
    error err;
    server *hub = server_open(&(server_options){.is_private = true}, &err);
    json_auto_t *load = json_pack("{ss ss}", "do", "load", "city", city_path);
    if (!has_traffic)
        json_object_set_new(load, "traffic", json_integer(0));
    assert_that(hub != NULL && server_begin(hub, load, &err), "%s", err.message);
    g_autofree lap *laps = lay_out(LAYOUT_TOWN, entity_count, 2);
    if (entity_count > 0)
        world_add_source(school_stage_at(server_school(hub), 0)->world, lap_source_create(laps, entity_count));
    report_ready(ready_path, server_port(hub), server_credentials(hub));
    for (;;)
        server_run_for(hub, 1);
}

static cores choose_cores(void)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    cores chosen = {-1, -1};
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET((size_t)core, &allowed))
            chosen = (cores){core, chosen.stations < 0 ? core : chosen.stations};
    return chosen;
}

static void keep_to_core(int core)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)core, &only);
    sched_setaffinity(0, sizeof only, &only);
}

static process start_server(const char *role, school_city pad, trial tried, cores used, crowd_options *found)
{
    const char *ready_path = scratch_path(text_of("%f.json", clock_now_s()));
    keep_to_core(used.server);
    process child = process_start(COMMAND("/proc/self/exe", role, ready_path, pad.path,
                                          text_of("%zu", tried.entity_count), tried.has_traffic ? "traffic" : "none"));
    keep_to_core(used.stations);
    assert_that(wait_for_file(ready_path, START_PATIENCE_S), "%s", process_wait(&child, 0).err);
    json_auto_t *ready = json_load_file(ready_path, 0, NULL);
    found->port = (uint16_t)json_number_at(ready, "port");
    found->code = text_of("%s", json_string_value(json_object_get(ready, "code")));
    return child;
}

static double cpu_s_of(const process *measured)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    clock_getcpuclockid(measured->id, &clock);
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static figures measure(trial tried, bool is_plain_relay, cores used)
{
    if (is_plain_relay && tried.station_count > MOST_FOR_PLAIN_RELAY)
        return (figures){{NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
    g_autofree lap *laps = lay_out(tried.layout, tried.station_count / PLATOON_SIZE, 1);
    error err;
    library *cities = library_create();
    const school_city *pad = library_open_city(cities, "pad", &err);
    assert_that(pad != NULL, "%s", err.message);
    crowd_options options = {.is_plain_relay = is_plain_relay,
                             .city = pad->offer.digest,
                             .platoon_count = tried.station_count / PLATOON_SIZE,
                             .laps = laps};
    process child = start_server(is_plain_relay ? "--be-relay" : "--be-hub", *pad, tried, used, &options);
    crowd *stations = crowd_join(&options);
    crowd_run(stations, tried.warm_up_s);

    double cpu_before_s = cpu_s_of(&child);
    const crowd_tally *tally = crowd_run(stations, tried.measure_s);
    double station_s = tried.measure_s * (double)tried.station_count;
    double near_records = (double)(tally->records_sent * (PLATOON_SIZE - 1));
    figures found = {
        .of[FIGURE_CPU] = 100 * (cpu_s_of(&child) - cpu_before_s) / tried.measure_s,
        .of[FIGURE_P50] = histogram_percentile(&tally->near_delay_ms, 50),
        .of[FIGURE_P99] = histogram_percentile(&tally->near_delay_ms, 99),
        .of[FIGURE_DELIVERED] = 100 * (double)tally->near_delay_ms.count / near_records,
        .of[FIGURE_BYTES] = (double)tally->bytes_read / station_s,
        .of[FIGURE_PACKETS] = (double)tally->packets_read / station_s,
    };
    found.of[FIGURE_MEMORY] = process_stop(&child, SIGTERM).peak_mib;
    crowd_free(stations);
    library_free(cities);
    return found;
}

static int compare_reals(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

static double median_of(const figures *rounds, size_t count, figure_kind kind)
{
    double values[MOST_ROUNDS] = {0};
    for (size_t round = 0; round < count; round++)
        values[round] = rounds[round].of[kind];
    qsort(values, count, sizeof *values, compare_reals);
    return values[count / 2];
}

/* The two take turns, so that whatever else the machine is doing falls on both. */
static void compare(const char *title, trial tried, bool is_target, cores used)
{
    figures ours[MOST_ROUNDS];
    figures plain[MOST_ROUNDS];
    for (size_t round = 0; round < tried.rounds; round++) {
        ours[round] = measure(tried, false, used);
        plain[round] = measure(tried, true, used);
    }
    bench_table(title, "Plain NNG relay");
    for (figure_kind kind = 0; kind < FIGURE_COUNT; kind++)
        bench_row(rows[kind].name, median_of(ours, tried.rounds, kind), median_of(plain, tried.rounds, kind),
                  is_target ? rows[kind].target : "");
}

static void compare_class_sizes(cores used)
{
    bench_table("Bytes a second to a station that has three neighbours", "Plain NNG relay");
    for (size_t count = 32; count <= 256; count *= 2) {
        trial tried = {LAYOUT_APART, count, 0, SETTLING_S, 2, 1, false};
        double ours = measure(tried, false, used).of[FIGURE_BYTES];
        bench_row(text_of("Class of %zu", count), ours, measure(tried, true, used).of[FIGURE_BYTES],
                  "the same for any class");
    }
}

int main(int argc, char **argv)
{
    if (argc == 6 && strcmp(argv[1], "--be-relay") == 0)
        be_plain_relay(argv[2]);
    if (argc == 6 && strcmp(argv[1], "--be-hub") == 0)
        be_hub(argv[2], argv[3], strtoul(argv[4], NULL, 10), strcmp(argv[5], "traffic") == 0);

    cores used = choose_cores();
    if (bench_is_short(argc, argv)) {
        compare("16 stations and 100 other entities in a town", (trial){LAYOUT_TOWN, 16, 100, 0.5, 0.5, 1, true}, false,
                used);
        return EXIT_SUCCESS;
    }
    compare("64 stations in a town", (trial){LAYOUT_TOWN, 64, 0, 1, 2, MOST_ROUNDS, false}, true, used);
    compare("The same, while the hub also runs traffic", (trial){LAYOUT_TOWN, 64, 0, 1, 2, MOST_ROUNDS, true}, false,
            used);
    compare("64 stations in one car park", (trial){LAYOUT_CAR_PARK, 64, 0, 1, 2, MOST_ROUNDS, false}, false, used);
    compare("256 stations and 2,000 other entities in a town", (trial){LAYOUT_TOWN, 256, 2000, 4, 4, 1, true}, false,
            used);
    compare_class_sizes(used);
    return EXIT_SUCCESS;
}
