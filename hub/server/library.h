/* The cities that a hub has loaded. Each stays open until the end, since a station may still be fetching it. */
#pragma once

#include "school/stage.h"

typedef struct library library;

library *library_create(void);
void library_free(library *self);

/* As school_options.open_city. A file that has been replaced since is opened anew. */
const school_city *library_open_city(void *self, const char *name, error *err);

/* Returns how many bytes it read, which is 0 for an unknown city or past its end. */
size_t library_read(const library *self, const city_digest *digest, uint64_t offset, uint8_t *bytes, size_t size);
