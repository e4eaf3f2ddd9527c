/* The hub that this station last joined, its code, and the name that it gave, kept from one start to the next in a file
 * that only its owner can read. */
#pragma once

#include "base/error.h"

/* Each string is empty when there is none. */
typedef struct remembered {
    char hub[280], code[256], name[256];
} remembered;

remembered remembered_read(void);

/* `name` may be NULL. */
bool remembered_write(const char *hub, const char *code, const char *name, error *err);
