/* What an examiner marks. docs/faults.md gives the rule and the thresholds of each kind. */
#pragma once

#include "base/geometry.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum fault_kind {
    FAULT_SPEEDING,
    FAULT_RED_LIGHT,
    FAULT_MISSED_STOP,
    FAULT_GIVE_WAY,
    FAULT_WRONG_SIDE,
    FAULT_WRONG_WAY,
    FAULT_TOO_CLOSE,
    FAULT_NO_INDICATOR,
    FAULT_NO_LOOK,
    FAULT_HESITATION,
    FAULT_DRIFTING,
    FAULT_KERB,
    FAULT_WRONG_PEDAL,
    FAULT_HARSH_BRAKING,
    FAULT_STALL,
    FAULT_PARKING,
    FAULT_COLLISION,
    FAULT_OTHER, /* only an instructor marks it */
    FAULT_KIND_COUNT
} fault_kind;

typedef enum fault_severity {
    SEVERITY_MINOR,
    SEVERITY_SERIOUS,   /* could have put someone in danger */
    SEVERITY_DANGEROUS, /* did */
    SEVERITY_COUNT
} fault_severity;

enum {
    FAULT_TEXT_SIZE = 240
};

typedef struct fault {
    fault_kind kind;
    fault_severity severity;
    double t, world_t;
    uint16_t attempt;
    xyz place;
    bool rests_on_guess;        /* the map did not state the limit or the priority; the text says so too */
    char text[FAULT_TEXT_SIZE]; /* what happened, as a sentence in the hub's language */
} fault;

/* As files and the API spell them, each ending in NULL. */
extern const char *const fault_kind_names[FAULT_KIND_COUNT + 1];
extern const char *const fault_severity_names[SEVERITY_COUNT + 1];

/* Where `name`, which may be NULL, is in one of those lists, or -1. */
int fault_name_index(const char *const *names, const char *name);

/* A bit for each kind that a JSON list names. */
uint32_t fault_kinds_named(const json_t *names);

/* For people, translated: "Red light"; what to do next time; the rule with its thresholds; "Serious". */
const char *fault_title(fault_kind kind);
const char *fault_advice(fault_kind kind);
const char *fault_rule(fault_kind kind);
const char *fault_severity_title(fault_severity severity);

/* The details of a "fault" event: {"fault":"red_light","title":"Red light","severity":"serious","text":"…",
 * "guessed":false}. The caller releases them. */
json_t *fault_to_details(const fault *self);

/* The reverse, leaving times and place at zero. An unknown kind is FAULT_OTHER, and an unknown severity is minor. */
fault fault_from_details(const json_t *details);
