/* The cities that a hub has loaded. Each stays open until the end, since a station may still be fetching it. Any thread
 * may use it, and one that only asks for what is already there never waits. */
#pragma once

#include "school/stage.h"

typedef struct library library;

library *library_create(void);
void library_free(library *self);

/* Makes the name stand for what its file holds now, which may take an import. NULL on failure. */
const school_city *library_shelve(library *self, const char *name, error *err);

/* What the name was last shelved as, or NULL. */
const school_city *library_find(const library *self, const char *name);

/* As school_options.open_city: finds it, or else shelves it. */
const school_city *library_open_city(void *self, const char *name, error *err);

/* Returns how many bytes it read, which is 0 for an unknown city or past its end. */
size_t library_read(const library *self, const city_digest *digest, uint64_t offset, uint8_t *bytes, size_t size);
