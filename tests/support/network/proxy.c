#include "support/network/proxy.h"

#include "base/array.h"
#include "base/clock.h"
#include "support/places.h"
#include "support/testing.h"
#include "transport/address.h"
#include "transport/channel.h"

#include <arpa/inet.h>
#include <glib.h>
#include <math.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#define LONGEST_WAIT_S 0.05

enum {
    CHUNK_BYTES = 65536
};

/* One direction of one connection. */
typedef struct pump {
    proxy *owner;
    int from, to;
    bool carries_replies;
    size_t bytes_left;
    pthread_t thread;
} pump;

struct proxy {
    proxy_options options;
    int listener;
    const char *address;
    pthread_t acceptor;
    atomic_bool is_holding;
    _Atomic uint64_t reply_bytes;
    pthread_mutex_t lock;
    ARRAY(pump *) pumps;
};

static bool pass_on_due(const pump *self, channel *delayed)
{
    size_t size = 0;
    for (const uint8_t *chunk; (chunk = channel_take(delayed, clock_now_s(), &size)) != NULL;)
        if (send(self->to, chunk, size, MSG_NOSIGNAL) != (ssize_t)size)
            return false;
    return true;
}

/* False at the end of the stream. */
static bool take_in(pump *self, channel *delayed)
{
    struct timespec wait = timespec_of(fmax(0, fmin(channel_next_due_s(delayed) - clock_now_s(), LONGEST_WAIT_S)));
    struct pollfd watched = {.fd = self->from, .events = POLLIN};
    if (ppoll(&watched, 1, &wait, NULL) <= 0)
        return true;
    uint8_t chunk[CHUNK_BYTES];
    ssize_t size = read(self->from, chunk, MIN(sizeof chunk, self->bytes_left));
    if (size <= 0)
        return false;
    self->bytes_left -= (size_t)size;
    channel_put(delayed, clock_now_s(), chunk, (size_t)size);
    if (self->carries_replies)
        self->owner->reply_bytes += (uint64_t)size;
    return self->bytes_left > 0;
}

static void *run_pump(void *context)
{
    pump *self = context;
    const proxy_options *options = &self->owner->options;
    channel *delayed = channel_create((channel_quality){options->delay_s, options->jitter_s, 0}, (uint64_t)self->from);
    bool is_open = true;
    while (is_open) {
        if (self->carries_replies && self->owner->is_holding)
            clock_sleep(LONGEST_WAIT_S);
        else
            is_open = take_in(self, delayed) && pass_on_due(self, delayed);
    }
    do
        clock_sleep_until(isinf(channel_next_due_s(delayed)) ? 0 : channel_next_due_s(delayed));
    while (pass_on_due(self, delayed) && !isinf(channel_next_due_s(delayed)));
    shutdown(self->to, SHUT_RDWR);
    channel_free(delayed);
    return NULL;
}

static void start_pump(proxy *self, int from, int to, bool carries_replies, size_t most_bytes)
{
    setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    pump *started = g_new(pump, 1);
    *started = (pump){self, from, to, carries_replies, .bytes_left = most_bytes};
    pthread_create(&started->thread, NULL, run_pump, started);
    pthread_mutex_lock(&self->lock);
    ARRAY_PUSH(&self->pumps, started);
    pthread_mutex_unlock(&self->lock);
}

static struct sockaddr_in address_of(const char *host, uint16_t port)
{
    return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {inet_addr(host)}};
}

static void *run_acceptor(void *context)
{
    proxy *self = context;
    struct sockaddr_in target_address = address_of(LOOPBACK_HOST, self->options.target_port);
    size_t count = 0;
    for (int client; (client = accept4(self->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        int target = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (connect(target, (struct sockaddr *)&target_address, sizeof target_address) == 0) {
            start_pump(self, client, target, false, SIZE_MAX);
            start_pump(self, target, client, true,
                       count < self->options.cut_count ? self->options.cuts[count] : SIZE_MAX);
            count++;
        } else {
            close(target);
            close(client);
        }
    }
    return NULL;
}

proxy *proxy_start(const proxy_options *options)
{
    proxy *self = g_new0(proxy, 1);
    self->options = *options;
    pthread_mutex_init(&self->lock, NULL);

    const char *host = options->listen_host != NULL ? options->listen_host : LOOPBACK_HOST;
    struct sockaddr_in address = address_of(host, 0);
    self->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_that(bind(self->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                    listen(self->listener, SOMAXCONN) == 0 &&
                    getsockname(self->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0,
                "the proxy cannot listen on %s", host);
    self->address = text_of("%s:%u", host, ntohs(address.sin_port));
    pthread_create(&self->acceptor, NULL, run_acceptor, self);
    return self;
}

void proxy_cut(proxy *self)
{
    pthread_mutex_lock(&self->lock);
    for (size_t index = 0; index < self->pumps.count; index++)
        shutdown(self->pumps.items[index]->from, SHUT_RDWR);
    pthread_mutex_unlock(&self->lock);
}

void proxy_stop(proxy *self)
{
    shutdown(self->listener, SHUT_RDWR);
    pthread_join(self->acceptor, NULL);
    close(self->listener);
    self->is_holding = false;
    proxy_cut(self);
    for (size_t index = 0; index < self->pumps.count; index++)
        pthread_join(self->pumps.items[index]->thread, NULL);
    for (size_t index = 0; index < self->pumps.count; index++) {
        close(self->pumps.items[index]->from);
        g_free(self->pumps.items[index]);
    }
    ARRAY_FREE(&self->pumps);
    g_free(self);
}

const char *proxy_address(const proxy *self)
{
    return self->address;
}

void proxy_hold_replies(proxy *self, bool is_holding)
{
    self->is_holding = is_holding;
}

uint64_t proxy_reply_bytes(const proxy *self)
{
    return self->reply_bytes;
}
