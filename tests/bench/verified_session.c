/* Ten minutes of a real hub and four real stations, two of them on poor links, with an instructor who sets a hazard,
 * pauses, rewinds and changes the weather. `replay --verify` must then reproduce it exactly. */

#include "base/array.h"
#include "base/clock.h"
#include "support/api.h"
#include "support/bench.h"
#include "support/places.h"
#include "support/testing.h"

#include <math.h>
#include <signal.h>

#define PATIENCE_S 600.0
#define POLL_S 0.05

static const char *const links[] = {"0", "0", "50,10,1", "200,20,5"};

/* Spread evenly over the session. With each, the first station's live picture is asked for. */
static const char *const commands[] = {
    "{\"do\":\"mark\",\"text\":\"Under way\"}",
    "{\"do\":\"conditions\",\"rain\":0.6,\"hour\":19}",
    "{\"do\":\"pause\"}",
    "{\"do\":\"resume\"}",
    "{\"do\":\"traffic\",\"count\":200}",
    "{\"do\":\"rewind\",\"world_t\":0}",
    "{\"do\":\"examine\",\"limit_kmh\":30}",
};

static size_t count_cars(const running_hub *hub)
{
    json_auto_t *state = api_get(hub, "api/state");
    const json_t *stations = json_object_get(state, "stations");
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(stations); index++)
        count += json_is_number(json_object_get(json_array_get(stations, index), "x"));
    return count;
}

static void teach(const running_hub *hub, double duration_s)
{
    const double pause_s = 0.2;
    const size_t spells = COUNT_OF(commands) - 1; /* all but the pause */
    for (double end_s = clock_now_s() + PATIENCE_S; count_cars(hub) < COUNT_OF(links); clock_sleep(POLL_S))
        assert_that(clock_now_s() < end_s, "the stations did not join");
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        json_decref(api_command(hub, commands[index]));
        json_auto_t *state = api_get(hub, "api/state");
        double id = json_number_at(json_array_get(json_object_get(state, "stations"), 0), "id");
        assert_int_equal(api_call(hub, text_of("api/picture?station=%.0f", id), NULL).status, 200);
        if (index == 0)
            json_decref(api_command(hub, text_of("{\"do\":\"hazard\",\"kind\":\"child\",\"station\":%.0f}", id)));
        bool is_paused = json_is_true(json_object_get(json_array_get(json_object_get(state, "worlds"), 0), "paused"));
        clock_sleep(is_paused ? pause_s : duration_s / (double)spells);
    }
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    running_hub hub = hub_start(COMMAND("--city", is_short ? "pad" : "harbour", "--traffic", "300"));
    process stations[COUNT_OF(links)];
    for (size_t index = 0; index < COUNT_OF(links); index++)
        stations[index] =
            process_start(COMMAND("causeway-station", "--hub", hub.address, "--headless", "--autopilot", "--name",
                                  text_of("Rig %zu", index + 1), "--link", is_short ? "0" : links[index]));
    teach(&hub, is_short ? 0.6 : 600);
    for (size_t index = 0; index < COUNT_OF(links); index++)
        assert_int_equal(process_stop(&stations[index], SIGTERM).status, 0);
    outcome served = process_stop(&hub.process, SIGTERM);
    assert_that(served.status == 0, "%s", served.err);

    process verifier = process_start(COMMAND("causeway-hub", "replay", "--verify", "--json", hub.recording));
    outcome verified = process_wait(&verifier, PATIENCE_S);
    assert_that(verified.status == 0, "%s", verified.err);
    json_auto_t *found = json_loads(verified.out, 0, NULL);
    assert_int_equal((size_t)json_number_at(found, "drivers"), COUNT_OF(links));
    bench_table("A session of four real stations, verified", "Serving it");
    bench_row("Session, s", json_number_at(found, "duration_s"), NAN, "");
    bench_row("Samples found equal", json_number_at(found, "samples"), NAN, "all");
    bench_row("Records found equal", json_number_at(found, "records"), NAN, "all");
    bench_row("Events found equal", json_number_at(found, "events"), NAN, "all");
    bench_row("Verifying, s of CPU", verified.cpu_s, served.cpu_s, "");
    return EXIT_SUCCESS;
}
