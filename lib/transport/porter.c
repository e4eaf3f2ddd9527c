#include "transport/porter.h"

#include "base/clock.h"
#include "transport/allowance.h"

#include <arpa/inet.h>
#include <glib.h>
#include <linux/filter.h>
#include <linux/tcp.h>
#include <netinet/ip.h>
#include <pthread.h>

#define LONGEST_REST_S 0.25
#define CALM_REST_S 0.05
#define CALM_SHARE 0.01 /* of a core */
#define ALERT_REST_S 0.005
#define ALERT_SHARE 0.2
#define ALERT_FOR_S 0.5

#define COST_OF_CONNECTING 0.25
#define COST_OF_SPEAKING 0.75
#define REFUND 2.0   /* also for the introduction that came before */
#define ONE_JOIN 4.0 /* a barred address is let in again when it can afford this */
#define TERMS ((allowance_terms){ATTEMPTS_PER_S, ATTEMPTS_IN_A_BURST, ONE_JOIN})

enum {
    MOST_BARRED = 200, /* a filter's jumps reach 255 instructions; other addresses are shut down on sight */
    MOST_STRANGERS = 2048,
    UNREAD_BYTES = 64 * 1024, /* NNG still reads these after a shutdown, and the kernel would allow megabytes */
    TCP_FLAGS_OFFSET = 13,
    TCP_SYN = 0x02,
    PORT_BITS = 16,
    NO_PEER = 0,
};

typedef struct caller {
    uint32_t address; /* in the host's byte order; first, as the key */
    allowance attempts;
    bool is_barred;
} caller;

typedef struct visit {
    uint64_t peer; /* address and port; first, as the key */
    double began_s, seen_s;
    bool has_spoken;
    nng_pipe pipe; /* once it has been vouched for */
} visit;

struct porter {
    uint16_t port;
    int listener;
    pthread_mutex_t lock; /* over the rest */
    GHashTable *callers, *visits;
    double now_s, alert_until_s;
    size_t stranger_count;
    bool has_new_bars;
};

porter *porter_create(void)
{
    porter *self = g_new0(porter, 1);
    pthread_mutex_init(&self->lock, NULL);
    self->callers = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, NULL);
    self->visits = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return self;
}

/* False when the address is overdrawn. */
static bool charge(porter *self, uint64_t peer, double cost)
{
    caller key = {.address = (uint32_t)(peer >> PORT_BITS)};
    caller *known = g_hash_table_lookup(self->callers, &key);
    if (known == NULL)
        g_hash_table_add(self->callers, known = g_memdup2(&key, sizeof key));
    double now_s = clock_now_s();
    bool is_afforded = allowance_spend(&known->attempts, TERMS, cost, now_s) >= 0;
    self->has_new_bars |= !is_afforded && !known->is_barred;
    known->is_barred |= !is_afforded;
    if (cost > 0)
        self->alert_until_s = now_s + ALERT_FOR_S;
    return is_afforded;
}

static visit *add_visit(porter *self, uint64_t peer)
{
    visit *added = g_new(visit, 1);
    *added = (visit){.peer = peer, .began_s = clock_now_s()};
    g_hash_table_add(self->visits, added);
    return added;
}

static uint64_t peer_of(uint32_t network_address, uint16_t network_port)
{
    return (uint64_t)ntohl(network_address) << PORT_BITS | ntohs(network_port);
}

static uint64_t peer_of_pipe(nng_pipe pipe)
{
    nng_sockaddr remote = {0};
    nng_pipe_get_addr(pipe, NNG_OPT_REMADDR, &remote);
    return peer_of(remote.s_in.sa_addr, remote.s_in.sa_port);
}

void porter_vouch(porter *self, nng_pipe pipe)
{
    uint64_t peer = peer_of_pipe(pipe);
    if (peer == NO_PEER) {
        nng_pipe_close(pipe);
        return;
    }
    pthread_mutex_lock(&self->lock);
    visit *known = g_hash_table_lookup(self->visits, &peer);
    /* As new, so that a round which has already passed its descriptor does not take it for gone. */
    *(known != NULL ? known : add_visit(self, peer)) = (visit){peer, clock_now_s(), .pipe = pipe};
    charge(self, peer, -REFUND);
    pthread_mutex_unlock(&self->lock);
}

void porter_turn_out(porter *self, nng_pipe pipe)
{
    uint64_t peer = peer_of_pipe(pipe);
    pthread_mutex_lock(&self->lock);
    charge(self, peer, INFINITY);
    pthread_mutex_unlock(&self->lock);
    nng_pipe_close(pipe);
}

static bool may_stay(porter *self, uint64_t peer, int descriptor)
{
    visit *known = g_hash_table_lookup(self->visits, &peer);
    double cost = known == NULL ? COST_OF_CONNECTING : 0;
    known = known != NULL ? known : add_visit(self, peer);
    known->seen_s = self->now_s;
    if (nng_pipe_id(known->pipe) > 0)
        return true;

    struct tcp_info counts = {0};
    getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &counts, &(socklen_t){sizeof counts});
    if (counts.tcpi_bytes_received > 0 && !known->has_spoken) {
        known->has_spoken = true;
        cost += COST_OF_SPEAKING;
    }
    if (counts.tcpi_bytes_received > STRANGER_MOST_BYTES)
        cost = INFINITY;
    return (cost == 0 || charge(self, peer, cost)) && self->now_s < known->began_s + STRANGER_PATIENCE_S &&
           ++self->stranger_count <= MOST_STRANGERS;
}

static void inspect(porter *self, int descriptor)
{
    struct sockaddr_in peer = {0};
    if (getpeername(descriptor, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) != 0)
        return;
    pthread_mutex_lock(&self->lock);
    bool stays = may_stay(self, peer_of(peer.sin_addr.s_addr, peer.sin_port), descriptor);
    pthread_mutex_unlock(&self->lock);
    if (stays)
        return;
    /* NNG still owns the descriptor, and closes it when it reads the end. The kernel is then to keep nothing of it. */
    setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    shutdown(descriptor, SHUT_RDWR);
}

static int socket_option(int descriptor, int name)
{
    int value = 0;
    getsockopt(descriptor, SOL_SOCKET, name, &value, &(socklen_t){sizeof value});
    return value;
}

static bool address_of(int descriptor, struct sockaddr_in *address)
{
    return getsockname(descriptor, (struct sockaddr *)address, &(socklen_t){sizeof *address}) == 0 &&
           address->sin_family == AF_INET;
}

/* False when the descriptors cannot be listed, as when there is none left to list them with. */
static bool for_each_socket_on_port(porter *self, void (*attend)(porter *, int))
{
    g_autoptr(GDir) listing = g_dir_open("/proc/self/fd", 0, NULL);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        int descriptor = (int)g_ascii_strtoll(name, NULL, 10);
        struct sockaddr_in own = {0};
        if (address_of(descriptor, &own) && ntohs(own.sin_port) == self->port &&
            socket_option(descriptor, SO_TYPE) == SOCK_STREAM)
            attend(self, descriptor);
    }
    return listing != NULL;
}

/* NNG never notices a connection that ends between two of its reads, and would keep its descriptor for good. */
static gboolean see_off(void *key, __attribute__((unused)) void *value, void *context)
{
    const visit *known = key;
    const porter *self = context;
    bool has_left = known->seen_s < self->now_s && known->began_s < self->now_s;
    if (has_left)
        nng_pipe_close(known->pipe);
    return has_left;
}

static gboolean is_forgiven(void *key, __attribute__((unused)) void *value, void *context)
{
    caller *known = key;
    porter *self = context;
    double left = allowance_spend(&known->attempts, TERMS, 0, clock_now_s());
    if (known->is_barred && left >= ONE_JOIN) {
        known->is_barred = false;
        self->has_new_bars = true;
        self->alert_until_s = self->now_s + ALERT_FOR_S;
    }
    return left >= ATTEMPTS_IN_A_BURST;
}

/* Drops only the packets that open a connection, since an accepted socket inherits the filter. */
static void post_bars(porter *self)
{
    uint32_t barred[MOST_BARRED];
    uint8_t count = 0;
    GHashTableIter callers;
    g_hash_table_iter_init(&callers, self->callers);
    for (void *key; count < MOST_BARRED && g_hash_table_iter_next(&callers, &key, NULL);)
        if (((const caller *)key)->is_barred)
            barred[count++] = ((const caller *)key)->address;

    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(struct sock_filter));
    const struct sock_filter opening[] = {
        BPF_STMT(BPF_LD | BPF_B | BPF_ABS, TCP_FLAGS_OFFSET),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, TCP_SYN, 0, (uint8_t)(count + 1)),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)(SKF_NET_OFF + (int)offsetof(struct iphdr, saddr)))};
    const struct sock_filter keep_or_drop[] = {BPF_STMT(BPF_RET | BPF_K, UINT32_MAX), BPF_STMT(BPF_RET | BPF_K, 0)};
    g_array_append_vals(code, opening, G_N_ELEMENTS(opening));
    for (uint8_t index = 0; index < count; index++) {
        struct sock_filter test = BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, barred[index], (uint8_t)(count - index), 0);
        g_array_append_val(code, test);
    }
    g_array_append_vals(code, keep_or_drop, G_N_ELEMENTS(keep_or_drop));
    struct sock_fprog filter = {(unsigned short)code->len, (void *)code->data};
    setsockopt(self->listener, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter);
    self->has_new_bars = false;
}

/* True while strangers are arriving. */
static bool make_round(porter *self)
{
    self->now_s = clock_now_s();
    self->stranger_count = 0;
    bool has_seen_all = for_each_socket_on_port(self, inspect);

    pthread_mutex_lock(&self->lock);
    if (has_seen_all)
        g_hash_table_foreach_remove(self->visits, see_off, self);
    g_hash_table_foreach_remove(self->callers, is_forgiven, self);
    if (self->has_new_bars)
        post_bars(self);
    bool is_alert = self->now_s < self->alert_until_s;
    pthread_mutex_unlock(&self->lock);
    return is_alert;
}

static void *keep_watch(void *context)
{
    porter *self = context;
    pthread_setname_np(pthread_self(), "porter");
    for (;;) {
        bool is_alert = make_round(self);
        /* With hundreds of stations a round is long, and must not become the hub's main work. */
        double round_s = clock_now_s() - self->now_s;
        double rest_s = is_alert ? fmax(ALERT_REST_S, round_s / ALERT_SHARE) : fmax(CALM_REST_S, round_s / CALM_SHARE);
        clock_sleep(fmin(rest_s, LONGEST_REST_S));
    }
    return NULL;
}

static void note_listener(porter *self, int descriptor)
{
    if (socket_option(descriptor, SO_ACCEPTCONN))
        self->listener = descriptor;
}

bool porter_watch(porter *self, uint16_t port, error *err)
{
    self->port = port;
    self->listener = -1;
    for_each_socket_on_port(self, note_listener);
    if (self->listener < 0)
        return error_set(err, "cannot guard port %u, which takes /proc/self/fd; mount /proc", port);
    setsockopt(self->listener, SOL_SOCKET, SO_RCVBUF, &(int){UNREAD_BYTES}, sizeof(int));
    /* NNG asks for 128, and those of a large class who do not fit would wait for a second or more. */
    listen(self->listener, SOMAXCONN);
    pthread_t thread;
    return (pthread_create(&thread, NULL, keep_watch, self) == 0 && pthread_detach(thread) == 0) ||
           error_set(err, "cannot start the thread that guards port %u", port);
}
