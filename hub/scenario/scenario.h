/* A scenario's file, checked against assets/schemas/scenario.schema.json and with its parameters filled in. It belongs
 * to no city yet: plan.h finds its places in one. docs/scenarios.md is the manual. */
#pragma once

#include "base/json_file.h"
#include "protocol/conditions.h"

enum {
    SCENARIO_VERSION = 1
};

typedef enum scenario_examining {
    EXAMINING_TELL, /* the learner hears of each fault at once */
    EXAMINING_QUIET,
    EXAMINING_OFF,
} scenario_examining;

/* It never changes, so any thread may read it. */
typedef struct scenario {
    json_file file; /* `text` is as it was written, and `root` has the parameters filled in */
    char *name;     /* the file's, without its folder and ending */
    char *city;     /* as city_resolve takes it: "harbour" unless the file names one */
    const char *title, *summary;
    world_conditions conditions;
    size_t traffic;
    uint64_t seed;
    scenario_examining examining;
    long *earlier_events; /* for each event, the one that it comes "after", or -1 */
} scenario;

/* `name_or_path` is a file, or a name in teaching/catalogue.h. `parameters` is NULL, or an object whose members replace
 * the file's defaults. NULL on failure, with the line and field. */
scenario *scenario_load(const char *name_or_path, const json_t *parameters, error *err);

/* The same for a file's bytes. `label` is what messages call it. */
scenario *scenario_parse(const char *label, const char *bytes, size_t size, const json_t *parameters, error *err);
void scenario_free(scenario *self);

/* Which of the "actors" or "events" has this name, or -1. */
long scenario_find_named(const scenario *self, const char *list, const char *name);

/* Whether a scenario or a city is given as a file, and not by a name. */
bool scenario_name_is_path(const char *name);
