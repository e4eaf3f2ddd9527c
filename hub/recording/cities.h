/* The cities inside a recording, each under the hash of its file. Private to this folder. */
#pragma once

#include "protocol/desk.h"
#include "recording/database.h"

/* Copies the city in, unless it is there. Returns its hash, for the caller to g_free. */
char *cities_store(database *file, int city_file, const city_digest *digest);

/* The path of a copy in the cache, for the caller to g_free. NULL on failure. */
char *cities_unpack(database *file, const char *hash, error *err);

/* Notes damage unless the pieces have that hash. */
void cities_check(database *file, const char *hash);
