#include "demo/causal_demo.h"

#include "base/spelling.h"

#include <glib.h>

static bool is_demo(const stage_plan *plan)
{
    g_autofree char *file = g_path_get_basename(plan->lesson != NULL ? plan->lesson : "");
    return spelling_is_same(file, CAUSAL_DEMO_NAME) || spelling_is_same(file, CAUSAL_DEMO_NAME ".json");
}

static bool open_stage(__attribute__((unused)) void *context, stage *opened, __attribute__((unused)) error *err)
{
    if (is_demo(&opened->plan))
        stage_add_source(opened, CAUSAL_DEMO_NAME, causal_demo_create());
    return true;
}

void causal_demo_join_school(school *host)
{
    school_add_part(host, (school_part){.name = CAUSAL_DEMO_NAME, .open_stage = open_stage});
}
