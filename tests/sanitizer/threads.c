/* Linked into every program of a build with ThreadSanitizer, which cannot see GLib's locks: they call the kernel
 * directly. So it is told that a GAsyncQueue hands its items over. */

#include <dlfcn.h>

void note_release(void *address) __asm__("__tsan_release");
void note_acquire(void *address) __asm__("__tsan_acquire");

const char *race_suppressions(void) __asm__("__tsan_default_suppressions");
void push_noted(void *queue, void *item) __asm__("g_async_queue_push");
void *pop_noted(void *queue) __asm__("g_async_queue_pop");
void *try_pop_noted(void *queue) __asm__("g_async_queue_try_pop");

/* The queue's own links, which its lock guards. And NNG's threads, since it frees messages by a count of references
 * that the sanitizer cannot see; this hides races in our callbacks on those threads too. */
const char *race_suppressions(void)
{
    return "race:g_queue_pop_tail\nrace:libnng.so\n";
}

void push_noted(void *queue, void *item)
{
    void (*push)(void *, void *) = dlsym(RTLD_NEXT, "g_async_queue_push");
    note_release(queue);
    push(queue, item);
}

static void *take(void *queue, const char *function_name)
{
    void *(*pop)(void *) = dlsym(RTLD_NEXT, function_name);
    void *item = pop(queue);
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
