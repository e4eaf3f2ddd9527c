/* Linked into every program of a build with AddressSanitizer. When a connection breaks, NNG 1.5 may lose the message
 * that it is writing, or the one that it has just read. A suppression could name only the whole library, and would hide
 * what our callbacks allocate on its threads too. So only NNG's own blocks are overlooked, and the inbox's test shows
 * that we free the messages that we are given. */

#include "callers.h"

void *calloc_checked(size_t count, size_t size) __asm__("__interceptor_calloc");
void overlook(const void *block) __asm__("__lsan_ignore_object");

void *calloc_noted(size_t count, size_t size) __asm__("calloc");

__attribute__((no_sanitize("address"))) void *calloc_noted(size_t count, size_t size)
{
    void *block = calloc_checked(count, size);
    void *caller = __builtin_return_address(0);
    /* The checker would overlook the loader's blocks by itself, but this function hides whose they are. */
    if (is_called_from(NNG_LIBRARY, caller) || is_called_from("/ld-linux", caller))
        overlook(block);
    return block;
}
