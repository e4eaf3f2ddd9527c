#include "transport/inbox.h"

#include "base/clock.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>

enum {
    MOST_WAITING_LETTERS = 8192 /* later messages are dropped, which the protocol repairs */
};

struct inbox {
    GAsyncQueue *letters;
    sem_t bell;
    letter *taken;
    bool sends_much;
};

typedef struct receiver {
    inbox *destination;
    nng_socket socket;
    nng_aio *operation;
    int tag;
} receiver;

inbox *inbox_create(bool sends_much)
{
    inbox *self = g_new0(inbox, 1);
    self->sends_much = sends_much;
    self->letters = g_async_queue_new();
    sem_init(&self->bell, 0, 0);
    return self;
}

static void deliver(void *context)
{
    receiver *self = context;
    int result = nng_aio_result(self->operation);
    if (result == NNG_ECLOSED)
        return;
    if (result == 0) {
        nng_msg *message = nng_aio_get_msg(self->operation);
        if (g_async_queue_length(self->destination->letters) < MOST_WAITING_LETTERS)
            inbox_post(self->destination, (letter){self->tag, nng_msg_get_pipe(message), message});
        else
            nng_msg_free(message);
    }
    nng_recv_aio(self->socket, self->operation);
    if (self->destination->sends_much && sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

void inbox_receive_from(inbox *self, nng_socket socket, int tag)
{
    receiver *added = g_new(receiver, 1);
    *added = (receiver){.destination = self, .socket = socket, .tag = tag};
    if (nng_aio_alloc(&added->operation, deliver, added) != 0)
        g_error("out of memory");
    nng_recv_aio(socket, added->operation);
}

void inbox_post(inbox *self, letter item)
{
    g_async_queue_push(self->letters, g_memdup2(&item, sizeof item));
    inbox_wake(self);
}

void inbox_wake(inbox *self)
{
    sem_post(&self->bell);
}

letter *inbox_take(inbox *self, double until_s)
{
    if (self->taken != NULL && self->taken->message != NULL)
        nng_msg_free(self->taken->message);
    g_clear_pointer(&self->taken, g_free);

    struct timespec until = timespec_of(fmax(until_s, 0));
    if (sem_clockwait(&self->bell, CLOCK_MONOTONIC, &until) == 0)
        self->taken = g_async_queue_try_pop(self->letters);
    return self->taken;
}

void send_or_drop(nng_socket socket, nng_msg *message)
{
    if (nng_sendmsg(socket, message, 0) != 0)
        nng_msg_free(message);
}

nng_msg *message_of(const void *bytes, size_t size)
{
    nng_msg *message = NULL;
    if (nng_msg_alloc(&message, size) != 0)
        g_error("out of memory");
    memcpy(nng_msg_body(message), bytes, size);
    return message;
}
