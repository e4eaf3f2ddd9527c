#include "base/array.h"

#include <glib.h>

enum {
    LEAST_CAPACITY = 8
};

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    *capacity = MAX(MAX(needed, (size_t)LEAST_CAPACITY), *capacity + *capacity / 2);
    return g_realloc_n(items, *capacity, item_size);
}
