/* A hub's whole session: its stages, the seats on them, its commands and what happens. No I/O, and one thread.
 *
 * A module joins in as a school_part, which hub/server/parts.c adds. It is then told of each stage, seat, report and
 * happening, and may add commands (commands.h) and members to the state. */
#pragma once

#include "school/stage.h"
#include "world/exchange.h"

typedef struct happening {
    const char *kind; /* such as "fault", "collision" or "mark"; docs/api.md lists them */
    stage *stage;     /* default: the seat's; with neither it is of the whole session */
    const seat *seat; /* or NULL */
    bool has_place;   /* default: the seat's car's */
    xyz place;
    json_t *details; /* an object, or NULL for an empty one */

    double t; /* default: now */

    /* Default: by the stage's clock, which is wrong for a `t` from before the last pause or rewind. */
    bool has_world_t;
    double world_t;
    uint16_t attempt;
} happening;

/* Everything that a school takes in. The same options, parts and inputs give the same session. */
typedef enum input_kind {
    INPUT_JOIN,
    INPUT_PACKET,
    INPUT_HANG_UP,
    INPUT_COMMAND, /* the bytes are a JSON object */
    INPUT_ADVANCE, /* only when a tick is due */
    INPUT_KIND_COUNT,
} input_kind;

typedef struct school_input {
    input_kind kind;
    double t;
    unsigned slot;        /* INPUT_PACKET, INPUT_HANG_UP */
    const uint8_t *bytes; /* INPUT_PACKET, INPUT_COMMAND */
    size_t size;
    uint64_t station;         /* INPUT_JOIN */
    const join_request *join; /* INPUT_JOIN */
} school_input;

/* Any function may be NULL. Parts are called in the order of their adding, and closed and freed in reverse. */
typedef struct school_part {
    const char *name;
    void *context;

    /* Before a stage with a lesson is made: fills in what the lesson sets. The plan is then overlaid with what the
     * user asked for. The part that owns lessons has this; false for a lesson that it cannot find or read. */
    bool (*plan_lesson)(void *context, stage_plan *plan, error *err);

    /* Add the stage's sources and taps here. Failing abandons the stage, and close_stage is then still called. */
    bool (*open_stage)(void *context, stage *opened, error *err);
    void (*close_stage)(void *context, stage *closed);

    /* A new seat's station has been welcomed, and has yet to be heard. This falls between two inputs, so the part may
     * call school_command. */
    void (*admitted)(void *context, seat *who);

    /* A seat has come onto `who->stage`, or is about to leave it. A new pupil is a leaving and a coming. `is_back` is
     * for one that had only lost its link: do not move its car, but do repeat any standing orders. */
    void (*seated)(void *context, seat *who, bool is_back);
    void (*unseated)(void *context, seat *who);

    void (*reported)(void *context, seat *who, note report, double now_t);
    void (*happened)(void *context, const happening *what);
    void (*took)(void *context, const school_input *input); /* before it takes effect: for a journal */
    void (*tick)(void *context, double now_t);              /* every WORLD_TICK_S, paused or not */

    /* Each may add members to that object of GET /api/state. */
    void (*describe)(void *context, json_t *state);
    void (*describe_stage)(void *context, const stage *described, json_t *state);
    void (*describe_seat)(void *context, const seat *who, json_t *state);

    void (*free)(void *context);
} school_part;

typedef struct school_options {
    exchange_outlet outlet;
    uint64_t run;
    bool is_private;

    /* The city of that name, which lasts as long as the school. NULL on failure. */
    const school_city *(*open_city)(void *context, const char *name, error *err);
    void *city_context;
} school_options;

/* It has no stage until the first "load" command, which comes after the parts have been added. */
school *school_create(const school_options *options);
void school_free(school *self);

void school_add_part(school *self, school_part part);
void *school_find_part(const school *self, const char *name); /* its context, or NULL */

/* The inputs. Time never goes back. Each runs the ticks that are due first. */
desk_reply school_join(school *self, uint64_t station, const join_request *request, double now_t);
void school_hear(school *self, unsigned slot, const uint8_t *bytes, size_t size, double now_t);
void school_hang_up(school *self, unsigned slot, double now_t);
json_t *school_command(school *self, const json_t *request, double now_t, error *err); /* NULL on failure */
double school_advance(school *self, double now_t); /* returns when the next tick is due */

/* What GET /api/state gives. The caller releases it. */
json_t *school_state(school *self);

/* Tells every part. It takes over `what.details`. */
void school_announce(school *self, happening what);

double school_time(const school *self);
uint64_t school_run(const school *self);
bool school_is_private(const school *self);

/* The first stage is the one that newcomers join. A find gives NULL for an unknown id. */
size_t school_stage_count(const school *self);
stage *school_stage_at(const school *self, size_t index);
stage *school_find_stage(const school *self, uint32_t id);
size_t school_seat_count(const school *self);
seat *school_seat_at(const school *self, size_t index);
seat *school_find_seat(const school *self, uint32_t id);
