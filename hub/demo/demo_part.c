#include "demo/causal_demo.h"

#include <glib.h>

static bool is_demo(const stage_plan *plan)
{
    return g_strcmp0(plan->lesson, CAUSAL_DEMO_NAME) == 0;
}

static bool plan_lesson(__attribute__((unused)) void *context, stage_plan *plan, error *err)
{
    if (!is_demo(plan))
        return error_set(err, "there is no scenario \"%s\"; the only one is " CAUSAL_DEMO_NAME, plan->lesson);
    g_free(plan->city);
    plan->city = g_strdup("pad");
    return true;
}

static bool open_stage(__attribute__((unused)) void *context, stage *opened, __attribute__((unused)) error *err)
{
    if (is_demo(&opened->plan))
        stage_add_source(opened, CAUSAL_DEMO_NAME, causal_demo_create());
    return true;
}

void causal_demo_join_school(school *host)
{
    school_add_part(host,
                    (school_part){.name = CAUSAL_DEMO_NAME, .plan_lesson = plan_lesson, .open_stage = open_stage});
}
