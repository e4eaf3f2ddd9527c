/* Which library made a call. The allocator asks this, perhaps before the sanitizer has started. */
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>

#define NNG_LIBRARY "/libnng.so"

__attribute__((no_sanitize("address", "thread"))) static inline bool is_called_from(const char *library,
                                                                                    void *return_address)
{
    struct dl_find_object caller;
    return _dl_find_object(return_address, &caller) == 0 && strstr(caller.dlfo_link_map->l_name, library) != NULL;
}
