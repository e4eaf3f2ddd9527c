/* A school's cities: the bundled ones, and those that it has imported or corrected, which are kept in the data folder's
 * maps/. Every function may take seconds. Those that write must not run at the same time as each other. */
#pragma once

#include "city/city.h"

#include <jansson.h>

/* Whether a person's text can name a file of its own, on any file system. `what` is for the message: "city". */
bool check_file_title(const char *what, const char *name, error *err);

/* An array of {"name","bundled"}. */
json_t *atlas_list(const char *folder);

/* The path of the school's own city of that name, for the caller to g_free, or NULL when it has none. */
char *atlas_find_own(const char *folder, const char *name);

/* The path of any city in the list, compiled, for the caller to g_free. NULL on failure. */
char *atlas_find(const char *folder, const char *name, error *err);

typedef struct atlas_import {
    const char *name, *map_path;
    const driving_side *side; /* NULL to work it out */
} atlas_import;

/* Replaces any city of that name, keeping its corrections. Each returns the import's summary, or NULL on failure. */
json_t *atlas_add(const char *folder, const atlas_import *wanted, error *err);

/* `changes` are corrections as the file has them. They join the city's earlier ones, or with `replaces` take their
 * place, and the city is compiled again. On failure nothing has changed. */
json_t *atlas_correct(const char *folder, const char *name, json_t *changes, bool replaces, error *err);
