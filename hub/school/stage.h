/* A stage is one world for as long as it keeps one city and lesson. A seat is one station. Others read their fields,
 * and change them only through functions. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "city/city.h"
#include "protocol/desk.h"
#include "protocol/notes.h"
#include "world/world.h"

#include <jansson.h>

typedef struct school school;
typedef struct seat seat;

typedef struct school_city {
    const char *name, *path;
    const city *town;
    city_offer offer;
    const struct network *roads; /* for the traffic of all its stages to share */
    int file;                    /* open on the bytes that are offered, though the path may hold a newer import */
} school_city;

enum {
    MOST_PLANNED_TRAFFIC = 20000
};

/* The strings are g_malloc's, and the plan owns them and the JSON. */
typedef struct stage_plan {
    char *city;
    char *lesson;       /* a name or a file; NULL in a free drive */
    json_t *parameters; /* for the lesson, as the "load" command gave them, or NULL */
    json_t *script;     /* whatever plan_lesson wishes to hand to open_stage, or NULL */
    size_t traffic;
    uint64_t seed;
    world_conditions conditions;
} stage_plan;

typedef struct stage {
    school *school;
    uint32_t id;     /* the API's world; a new lesson keeps it */
    uint32_t number; /* never the same for two stages */
    stage_plan plan;
    const school_city *city;
    world *world;
    bool has_ended;
    ARRAY(seat *) seats; /* those on it now, spectators too */
    struct timeline *timeline;
    struct named_source *sources; /* a list */
} stage;

/* The stage frees it. Sources are stepped in the order of their adding; `name` is for others to find it by. */
void stage_add_source(stage *self, const char *name, entity_source source);
void *stage_find_source(const stage *self, const char *name); /* its context, or NULL */

double stage_world_t(const stage *self);

/* Each is announced, as "pause", "resume", "end" and "conditions". An ended stage is paused until it is rewound. */
void stage_set_paused(stage *self, bool is_paused);
void stage_end(stage *self);
void stage_set_conditions(stage *self, world_conditions conditions);

struct seat {
    school *school;
    uint64_t station;         /* the digest of its key */
    entity_identity identity; /* its id is the API's; its name is the station's own */
    char *pupil;              /* the pupil's id, or NULL */
    char *name;               /* the pupil's, or else the station's */
    bool is_connected;
    stage *stage;      /* NULL while it is away, or loading a city */
    unsigned position; /* among its stage's drivers, from 0: which of a lesson's starts is its own */
    struct seat_state *state;
};

/* False before its car has appeared. Otherwise its ghost, now. */
bool seat_motion(const seat *self, motion_state *state);
double seat_delay_s(const seat *self); /* one way */

const json_t *seat_health(const seat *self); /* as last reported, or NULL */

/* What the station is told: {"force","delay_s","name","profile"}. The caller releases it. */
json_t *seat_settings(const seat *self);

/* Dropped while it is away. See protocol/notes.h for the sizes. The second takes the JSON over. */
void seat_order(seat *self, order_kind kind, const void *bytes, size_t size);
void seat_order_json(seat *self, order_kind kind, json_t *object);

void seat_place(seat *self, city_place place, double speed_m_s);
void seat_say(seat *self, const char *text, bool is_spoken, bool is_shown);

/* The newest small JPEG of what the driver sees, or NULL. It is valid until the school's next input. Asking keeps
 * pictures coming, about one a second. */
const uint8_t *seat_picture(seat *self, size_t *size);
