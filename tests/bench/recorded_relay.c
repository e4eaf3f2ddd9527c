/* What recording and an open console add to the relay's delay, with 32 stations and 1,000 road users. Stations send
 * their samples either way. This program is also the hub, as its own child, since `serve` always records. */

#include "base/clock.h"
#include "base/output.h"
#include "console/console.h"
#include "pupils/pupils.h"
#include "record/recorder.h"
#include "server/library.h"
#include "support/bench.h"
#include "support/network/crowd.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

#define START_PATIENCE_S 60.0
#define POLL_S 0.1

enum {
    MOST_PLATOONS = 8
};

typedef struct trial {
    size_t platoon_count, traffic, rounds;
    double warm_up_s, measure_s;
} trial;

static _Noreturn void be_hub(const char *ready_path, const char *city_path, int traffic, bool is_watched)
{
    error err;
    server *hub = server_open(&(server_options){.is_private = true}, &err);
    const char *folder = data_folder_open(text_of("%s.data", ready_path), &err);
    assert_that(hub != NULL && folder != NULL, "%s", err.message);
    json_t *ready = json_pack("{si ss}", "port", server_port(hub), "code", server_credentials(hub)->code);
    if (is_watched) {
        recorder_join_school(server_school(hub), recordings_new_path(folder));
        const console *pages = console_open(hub, &(console_options){.data_folder = folder}, &err);
        assert_that(pages != NULL, "%s", err.message);
        json_object_update(ready, json_pack("{ss ss}", "console", console_url(pages), "token", console_token(pages)));
    }
    json_t *load = json_pack("{ss ss si}", "do", "load", "city", city_path, "traffic", traffic);
    const char *text = json_dumps(ready, 0);
    assert_that(server_begin(hub, load, &err) && output_write(ready_path, text, strlen(text), 0600, &err), "%s",
                err.message);
    for (;;)
        server_run_for(hub, 1);
}

static const char *text_in(const json_t *object, const char *key)
{
    return text_of("%s", json_string_value(json_object_get(object, key)));
}

static void add_histogram(histogram *sum, const histogram *part)
{
    sum->count += part->count;
    sum->max = fmax(sum->max, part->max);
    for (size_t bin = 0; bin < COUNT_OF(sum->bins); bin++)
        sum->bins[bin] += part->bins[bin];
}

typedef struct browser {
    process stream, pictures;
} browser;

/* As the console's page does, it reads the stream, and asks for every station's picture once a second over six
 * connections. It is niced, because a real one's work is not the hub's. It ends when the hub does. */
static browser open_console(const json_t *ready, size_t station_count)
{
    const char *curl = text_of("nice curl --silent --fail --noproxy '*' --oauth2-bearer %s", text_in(ready, "token"));
    const char *url = text_in(ready, "console");
    return (browser){
        process_start(COMMAND("sh", "-c", text_of("exec %s '%sapi/stream'", curl, url))),
        process_start(COMMAND("sh", "-c",
                              text_of("while %s --parallel --parallel-max 6 --output /dev/null --write-out "
                                      "'%%{size_download}\\n' '%sapi/picture?station=[1-%zu]'; do sleep 1; done",
                                      curl, url, station_count)))};
}

static bool has_printed(const process *reader, const char *pattern)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(reader->out_path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

static void await_pictures(const browser *open, crowd *stations)
{
    for (double end_s = clock_now_s() + START_PATIENCE_S;
         !has_printed(&open->pictures, "^[1-9]") || !has_printed(&open->stream, "\"recording\"");
         crowd_run(stations, POLL_S))
        assert_that(clock_now_s() < end_s, "the console got no state, or no picture");
}

static void measure(trial tried, const school_city *town, bool is_watched, histogram *delays_ms)
{
    const char *ready_path = scratch_path(text_of("%f.json", clock_now_s()));
    process hub = process_start(COMMAND("/proc/self/exe", is_watched ? "--be-watched" : "--be-bare", ready_path,
                                        town->path, text_of("%zu", tried.traffic)));
    assert_that(wait_for_file(ready_path, START_PATIENCE_S), "%s", process_wait(&hub, 0).err);
    json_auto_t *ready = json_load_file(ready_path, 0, NULL);
    lap laps[MOST_PLATOONS];
    for (size_t index = 0; index < tried.platoon_count; index++)
        laps[index] =
            (lap){.centre = {150.0 * (double)index - 500, index % 2 == 0 ? -200 : 200}, .radius_m = 45, .speed_m_s = 8};
    crowd *stations = crowd_join(&(crowd_options){.port = (uint16_t)json_number_at(ready, "port"),
                                                  .code = text_in(ready, "code"),
                                                  .city = town->offer.digest,
                                                  .sends_samples = true,
                                                  .platoon_count = tried.platoon_count,
                                                  .laps = laps});
    browser open = is_watched ? open_console(ready, tried.platoon_count * PLATOON_SIZE) : (browser){0};
    crowd_run(stations, tried.warm_up_s);
    if (is_watched)
        await_pictures(&open, stations);
    add_histogram(delays_ms, &crowd_run(stations, tried.measure_s)->near_delay_ms);
    process_stop(&hub, SIGKILL);
    if (is_watched) {
        process_wait(&open.stream, START_PATIENCE_S);
        process_wait(&open.pictures, START_PATIENCE_S);
    }
    crowd_free(stations);
}

int main(int argc, char **argv)
{
    if (argc == 5 && g_str_has_prefix(argv[1], "--be-"))
        be_hub(argv[2], argv[3], (int)strtol(argv[4], NULL, 10), strcmp(argv[1], "--be-watched") == 0);
    trial tried = bench_is_short(argc, argv) ? (trial){2, 50, 1, 0.3, 0.3} : (trial){MOST_PLATOONS, 1000, 3, 1.5, 6};
    error err;
    library *cities = library_create();
    const school_city *town = library_open_city(cities, "harbour", &err);
    assert_that(town != NULL, "%s", err.message);

    /* The two take turns, so that whatever else the machine is doing falls on both. */
    histogram watched_ms = {0}, bare_ms = {0};
    for (size_t round = 0; round < tried.rounds; round++) {
        measure(tried, town, true, &watched_ms);
        measure(tried, town, false, &bare_ms);
    }
    bench_table(text_of("%zu stations and %zu road users, recorded and with a console open",
                        tried.platoon_count * PLATOON_SIZE, tried.traffic),
                "With neither");
    bench_row("Relay delay for near cars, p50 ms", histogram_percentile(&watched_ms, 50),
              histogram_percentile(&bare_ms, 50), "");
    bench_row("Relay delay for near cars, p99 ms", histogram_percentile(&watched_ms, 99),
              histogram_percentile(&bare_ms, 99), "under 1.2");
    bench_row("Records timed", (double)watched_ms.count, (double)bare_ms.count, "");
    library_free(cities);
    return EXIT_SUCCESS;
}
