/* Linked into every program of a build with ThreadSanitizer, which cannot see GLib's locks, since they call the kernel
 * directly, nor NNG's counts of references. */

#include "callers.h"

#include <dlfcn.h>

void begin_ignoring(const char *file, int line) __asm__("AnnotateIgnoreWritesBegin");
void end_ignoring(const char *file, int line) __asm__("AnnotateIgnoreWritesEnd");
void free_checked(void *memory) __asm__("__interceptor_free");
void note_release(void *address) __asm__("__tsan_release");
void note_acquire(void *address) __asm__("__tsan_acquire");

void free_noted(void *memory) __asm__("free");
void push_noted(void *queue, void *item) __asm__("g_async_queue_push");
void *pop_noted(void *queue) __asm__("g_async_queue_pop");
void *try_pop_noted(void *queue) __asm__("g_async_queue_try_pop");

/* Whichever of NNG's threads is the last to finish with a message frees it. Only that freeing is overlooked, so our
 * callbacks on those threads are still checked. */
__attribute__((no_sanitize("thread"))) void free_noted(void *memory)
{
    bool is_nngs = is_called_from(NNG_LIBRARY, __builtin_return_address(0));
    if (is_nngs)
        begin_ignoring(__FILE__, __LINE__);
    free_checked(memory);
    if (is_nngs)
        end_ignoring(__FILE__, __LINE__);
}

/* The rest says that a GAsyncQueue hands its items over, and that its lock guards its own links. */
void push_noted(void *queue, void *item)
{
    void (*push)(void *, void *) = dlsym(RTLD_NEXT, "g_async_queue_push");
    note_release(queue);
    push(queue, item);
}

static void *take(void *queue, const char *function_name)
{
    void *(*pop)(void *) = dlsym(RTLD_NEXT, function_name);
    begin_ignoring(__FILE__, __LINE__);
    void *item = pop(queue);
    end_ignoring(__FILE__, __LINE__);
    note_acquire(queue);
    return item;
}

void *pop_noted(void *queue)
{
    return take(queue, "g_async_queue_pop");
}

void *try_pop_noted(void *queue)
{
    return take(queue, "g_async_queue_try_pop");
}
