/* The table behind POST /api/commands: {"do": NAME, ...} in, and a JSON object or an error out. */
#pragma once

#include "school/school.h"

/* Reading an argument that is missing or wrong sets the error and `has_failed`, and gives the fallback, 0 or NULL.
 * So read them all, and then check once. */
typedef struct command_call {
    school *school;
    const json_t *request;
    json_t *reply; /* an empty object, to add to */
    error *err;
    bool has_failed;
} command_call;

typedef struct school_command_kind {
    const char *name;
    const char *keys; /* those that it takes besides "do", with spaces between them; any other is refused */
    void (*run)(void *context, command_call *call);
    void *context;
} school_command_kind;

/* A command that succeeds is announced as a happening of kind "command", with the request as its details. */
void school_add_command(school *self, school_command_kind kind);

/* Runs a command from inside the school, as a lesson's action might. It is no input. NULL on failure. */
json_t *school_do(school *self, const json_t *request, error *err);

/* Whether there is such a command with such keys, and whether it would take one more. Neither runs it. */
bool school_knows_command(const school *self, const json_t *request, error *err);
bool school_command_takes(const school *self, const json_t *request, const char *key);

void command_fail(command_call *call, const char *format, ...) __attribute__((format(printf, 2, 3)));

bool command_has(const command_call *call, const char *key);

/* A fallback of NAN or NULL means that the key is needed. Text is at most 4,096 bytes, with no control characters. */
double command_number(command_call *call, const char *key, double low, double high, double fallback);
const char *command_text(command_call *call, const char *key, const char *fallback);
bool command_flag(command_call *call, const char *key, bool fallback);

/* The stage that "world" names. The key may be left out while there is only one. */
stage *command_stage(command_call *call);

/* The seat that `key` names, which must be on a stage. */
seat *command_seat(command_call *call, const char *key);
