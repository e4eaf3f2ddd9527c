#include "support/request_cost.h"

#include "base/clock.h"
#include "support/api.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define NS_PER_S 1e9

static hub_cost spent_by(const running_hub *hub)
{
    clockid_t clock;
    struct timespec whole;
    clock_getcpuclockid(hub->process.id, &clock);
    clock_gettime(clock, &whole);
    g_autofree char *main_thread = NULL;
    bool is_told = g_file_get_contents(text_of("/proc/%d/schedstat", hub->process.id), &main_thread, NULL, NULL);
    return (hub_cost){clock_now_s(), (double)whole.tv_sec + (double)whole.tv_nsec / NS_PER_S,
                      is_told ? g_ascii_strtod(main_thread, NULL) / NS_PER_S : NAN};
}

static hub_cost spent_since(const running_hub *hub, hub_cost before)
{
    hub_cost now = spent_by(hub);
    return (hub_cost){now.wall_s - before.wall_s, now.hub_s - before.hub_s, now.relay_s - before.relay_s};
}

costed_hub costed_hub_watch(running_hub hub, double duration_s)
{
    hub_cost before = spent_by(&hub);
    clock_sleep(duration_s);
    return (costed_hub){hub, spent_since(&hub, before)};
}

static hub_cost beyond_idle(const costed_hub *on, hub_cost before, double divisor)
{
    hub_cost busy = spent_since(&on->hub, before);
    double share = busy.wall_s / on->idle.wall_s;
    return (hub_cost){busy.wall_s / divisor, fmax(0, busy.hub_s - share * on->idle.hub_s) / divisor,
                      isnan(busy.relay_s) ? NAN : fmax(0, busy.relay_s - share * on->idle.relay_s) / divisor};
}

hub_cost request_cost(const costed_hub *on, const char *path, const char *body, int repeats)
{
    const running_hub *hub = &on->hub;
    const char *url = text_of("%sapi/%s", hub->console, path);
    const char *const *words =
        COMMAND("--oauth2-bearer", hub->token, "--output", "/dev/null", body != NULL ? "--data-binary" : NULL, body);
    hub_cost before = spent_by(hub);
    for (int turn = 0; turn < repeats; turn++)
        assert_that(api_request(url, words).status == 200, "%s: %s", path,
                    api_call(hub, text_of("api/%s", path), body).body);
    return beyond_idle(on, before, repeats);
}

hub_cost stream_cost(const costed_hub *on, double duration_s, double *bytes)
{
    hub_cost before = spent_by(&on->hub);
    outcome read = process_run(COMMAND("curl", "--silent", "--noproxy", "*", "--oauth2-bearer", on->hub.token,
                                       "--max-time", text_of("%f", duration_s),
                                       text_of("%sapi/stream?rate=50&events=state,things", on->hub.console)));
    hub_cost whole = beyond_idle(on, before, 1);
    double updates = 0;
    for (const char *next = read.out; (next = strstr(next, "event: state")) != NULL; next++)
        updates++;
    *bytes = (double)strlen(read.out) / updates;
    return (hub_cost){whole.wall_s / updates, whole.hub_s / updates, whole.relay_s / updates};
}
