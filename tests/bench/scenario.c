/* What a scenario costs to read and to run, at a usual size and at ten times that. */

#include "scenario/scenario.h"
#include "support/bench.h"
#include "support/class/hazard_trial.h"
#include "support/class/learner_rig.h"
#include "support/places.h"
#include "support/testing.h"

#include <time.h>

#define STATION_STEP_S 0.01

enum {
    USUAL_EVENTS = 25,
    DRIVERS = 16
};

static double processor_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Each waits for the one before it, and none comes, so all are looked at for every driver at every step. */
static const char *chain_of(int events)
{
    g_autoptr(GString) text = g_string_new("{'version':1,'title':'Trial','examiner':'off','seats':[{'start':"
                                           "{'x':-2000,'y':-2,'towards':'east'}}],'events':["
                                           "{'name':'step 0','when':{'time_s':9999},'do':[{'do':'hold'}]}");
    for (int event = 1; event < events; event++)
        g_string_append_printf(text, ",{'name':'step %d','when':{'after':'step %d'},'do':[{'do':'hold'}]}", event,
                               event - 1);
    return scenario_written(g_string_append(text, "]}")->str);
}

static double reading_ms(int events)
{
    const char *path = chain_of(events);
    error err;
    double began_s = processor_s();
    scenario *script = scenario_load(path, NULL, &err);
    double taken_s = processor_s() - began_s;
    assert_that(script != NULL, "%s", err.message);
    scenario_free(script);
    return 1e3 * taken_s;
}

static double step_us(int events, double duration_s)
{
    lesson_room *trial = lesson_room_open(avenue_map(), STATION_STEP_S, "{'lesson':'%s'}", chain_of(events));
    for (int driver = 0; driver < DRIVERS; driver++)
        lesson_room_add(trial, &(learner_rig_options){.name = text_of("Rig %d", driver), .steady_m_s = 10});
    classroom_run(trial->room, 1);
    double began_s = processor_s();
    classroom_run(trial->room, duration_s);
    double taken_s = processor_s() - began_s;
    lesson_room_close(trial);
    return 1e6 * taken_s / (duration_s / WORLD_STEP_S);
}

int main(int argc, char **argv)
{
    double duration_s = bench_is_short(argc, argv) ? 1 : 30, bare_us = step_us(1, duration_s);
    bench_table("A scenario of 250 events, in processor time", "25 events");
    bench_row("Reading and checking, ms", reading_ms(10 * USUAL_EVENTS), reading_ms(USUAL_EVENTS), "ratio at most 10");
    bench_row("Added to a step with 16 drivers, us", step_us(10 * USUAL_EVENTS, duration_s) - bare_us,
              step_us(USUAL_EVENTS, duration_s) - bare_us, "a step lasts 20,000");
    return 0;
}
