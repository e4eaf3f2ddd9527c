/* The insides of a school, private to this folder. */
#pragma once

#include "protocol/placing.h"
#include "school/commands.h"

#include <glib.h>

struct school {
    school_options options;
    exchange *exchange;
    double now_t, next_tick_t;
    bool is_force_cut; /* for newcomers */
    uint32_t last_stage_id, last_stage_number;
    ARRAY(school_part) parts;
    ARRAY(school_command_kind) commands;
    ARRAY(stage *) stages;
    ARRAY(seat *) seats;
    seat *by_slot[MOST_STATIONS];
};

typedef struct seat_state {
    unsigned slot, hub_seat;
    stage *home;            /* where it belongs, also while it is away or loading */
    uint32_t seated_number; /* of the stage that it was last on; 0 before the first */
    city_digest city;       /* that the station has loaded */
    double away_since_t;
    place_order start; /* on its stage */
    bool is_being_seated;
    bool missed_rewind; /* while it was away, to `missed_place` */
    place_order missed_place;

    bool is_force_cut;
    double added_delay_s;
    char *profile;

    json_t *health;
    GBytes *picture;
    double picture_ordered_t;
} seat_state;

/* Calls one function of every part that has it. */
#define TELL_PARTS(self, function, ...)                                                                                \
    for (size_t told = 0; told < (self)->parts.count; told++)                                                          \
        if ((self)->parts.items[told].function != NULL)                                                                \
    (self)->parts.items[told].function((self)->parts.items[told].context, __VA_ARGS__)

/* Takes an item out of an ARRAY that holds it, and keeps the order of the rest. */
#define ARRAY_TAKE_OUT(array, item)                                                                                    \
    do {                                                                                                               \
        size_t kept = 0;                                                                                               \
        for (size_t read = 0; read < (array)->count; read++)                                                           \
            if ((array)->items[read] != (item))                                                                        \
                (array)->items[kept++] = (array)->items[read];                                                         \
        (array)->count = kept;                                                                                         \
    } while (0)

/* ---- stage.c */

/* Takes the plan over, also on failure. The stage is not yet in the school's list. */
stage *stage_open(school *host, stage_plan plan, uint32_t id, bool is_paused, error *err);
void stage_close(stage *self);
void stage_plan_clear(stage_plan *self);

/* ---- timeline.c: the moments that a stage can be rewound to. */

struct timeline *timeline_create(void);
void timeline_free(struct timeline *self);
void timeline_keep_up(stage *owner);

/* To the latest moment kept that is at or before `world_t`, which it returns. */
double timeline_rewind(stage *owner, double world_t);

/* ---- seat.c */

seat *seat_create(school *host, uint64_t station, const welcome *given);
void seat_free(seat *self);

/* Brings it onto its home stage if it is connected and has the city, or else sends it for the city. */
void seat_settle(seat *self);
void seat_begin_afresh(seat *self); /* tells the parts of a seat that is new to them */
void seat_leave_stage(seat *self);
void seat_set_home(seat *self, stage *home);

/* Now, or when it is back on its stage. */
void seat_rewind(seat *self, place_order place);

void seat_order_small(seat *self, small_note order);
void seat_order_settings(seat *self);
void seat_take_report(seat *self, note report);

/* ---- The school's own commands. */

void add_loading_command(school *self);
void add_stage_commands(school *self);
void add_seat_commands(school *self);

/* Over what is there, from the keys "hour", "rain" and "fog". */
world_conditions command_conditions(command_call *call, world_conditions conditions);

/* The seat that `key` names, on a stage or not. */
seat *command_any_seat(command_call *call, const char *key);
