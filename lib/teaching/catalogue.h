/* The scenarios that can be asked for by name: the bundled ones, and the user's own in the data folder's scenarios/. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* Its strings last as long as the program. */
typedef struct catalogue_entry {
    const char *name, *path, *title, *summary;
    long order;
    size_t least_drivers;
    bool is_bundled, has_own_city;
} catalogue_entry;

typedef ARRAY(catalogue_entry) catalogue;

/* The bundled ones first, each lot in its order. The caller frees it with ARRAY_FREE. */
catalogue catalogue_list(void);
catalogue catalogue_list_in(const char *data_folder); /* in place of the XDG one */
