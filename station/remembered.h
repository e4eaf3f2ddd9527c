/* The hub that this station last joined, and the name that it gave, kept from one start to the next. */
#pragma once

#include "base/error.h"

/* Each string is empty when there is none. */
typedef struct remembered {
    char hub[280], name[256];
} remembered;

remembered remembered_read(void);

/* `name` may be NULL. */
bool remembered_write(const char *hub, const char *name, error *err);
