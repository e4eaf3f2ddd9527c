#include "server/server.h"

#include "base/clock.h"
#include "base/log.h"
#include "transport/gate.h"
#include "world/exchange.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sodium.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

struct server {
    bool is_private;
    gate *gate;
    exchange *exchange;
    double zero_s; /* when the hub's clock read 0, on the monotonic one */

    /* Read piece by piece, and not mapped, so that a file which is overwritten cannot bring the hub down. */
    int city_file;
    city_offer city;
    uint8_t piece[CITY_PIECE_BYTES];
    uint8_t reply[DESK_MOST_BYTES + CITY_PIECE_BYTES];
};

static double hub_time(const server *self)
{
    return clock_now_s() - self->zero_s;
}

static void send_packet(void *context, unsigned slot, const uint8_t *bytes, size_t size)
{
    server *self = context;
    gate_send(self->gate, slot, bytes, size);
}

static void note_joining(void *context, __attribute__((unused)) unsigned slot, const entity_identity *who)
{
    const server *self = context;
    if (!self->is_private)
        log_notice("%s has joined", who->name);
}

static void note_parting(void *context, unsigned slot, const entity_identity *who, parting how)
{
    static const char *const words[] = {
        [PARTING_GOODBYE] = "has left", [PARTING_HUNG_UP] = "was cut off", [PARTING_SILENT] = "has stopped answering"};
    server *self = context;
    gate_evict(self->gate, slot);
    if (!self->is_private)
        log_notice("%s %s", who->name, words[how]);
}

static bool open_city(server *self, const char *path, error *err)
{
    self->city_file = open(path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GMappedFile) file = self->city_file >= 0 ? g_mapped_file_new_from_fd(self->city_file, FALSE, NULL) : NULL;
    if (file == NULL)
        return error_set(err, "%s: cannot read the city: %s", path, g_strerror(errno));
    self->city.size = g_mapped_file_get_length(file);
    if (self->city.size > LARGEST_CITY_BYTES)
        return error_set(err, "%s: a hub cannot send a city of over 4 GiB; import a smaller part with --bbox", path);
    self->city.digest = city_digest_of(g_mapped_file_get_contents(file), self->city.size);
    return true;
}

/* A station takes up to five descriptors, and the usual allowance is 1,024. */
static void allow_many_descriptors(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

server *server_open(const server_options *options, error *err)
{
    if (sodium_init() < 0) {
        error_set(err, "cannot start libsodium");
        return NULL;
    }
    allow_many_descriptors();
    server *self = g_new0(server, 1);
    self->is_private = options->is_private;
    if (open_city(self, options->city_path, err))
        self->gate = gate_open(options->port, MOST_STATIONS, err);
    if (self->gate == NULL) {
        server_close(self);
        return NULL;
    }

    uint64_t run = 0;
    randombytes_buf(&run, sizeof run);
    self->exchange = exchange_create(&(exchange_options){.outlet = {self, send_packet, note_joining, note_parting},
                                                         .run = run | 1,
                                                         .city = self->city.digest,
                                                         .conditions = options->conditions,
                                                         .lets_stations_pause = options->is_private});
    self->zero_s = clock_now_s();
    return self;
}

void server_close(server *self)
{
    if (self->exchange != NULL)
        exchange_free(self->exchange);
    if (self->city_file >= 0)
        close(self->city_file);
    g_free(self);
}

uint16_t server_port(const server *self)
{
    return gate_port(self->gate);
}

world *server_first_world(const server *self)
{
    return exchange_first_world(self->exchange);
}

static desk_reply read_piece(server *self, uint64_t offset)
{
    ssize_t size =
        offset < self->city.size ? pread(self->city_file, self->piece, sizeof self->piece, (off_t)offset) : 0;
    return (desk_reply){.topic = DESK_CITY_PIECE, .piece = {offset, self->piece, (size_t)MAX(size, 0)}};
}

/* The logic is given only a digest of the key, so that a journal of its inputs holds no secret. */
static uint64_t digest_of_key(const door_key *key)
{
    uint64_t digest[crypto_generichash_BYTES_MIN / sizeof(uint64_t)];
    crypto_generichash((uint8_t *)digest, sizeof digest, key->bytes, sizeof key->bytes, NULL, 0);
    return digest[0];
}

static desk_reply admit(server *self, const desk_request *request)
{
    door_key key;
    memcpy(key.bytes, request->key, sizeof key.bytes);
    double now_t = hub_time(self);
    desk_reply reply = exchange_join(self->exchange, digest_of_key(&key), &request->join, now_t);
    if (reply.topic != DESK_JOIN)
        return reply;
    self->zero_s -= reply.welcome.t - now_t;

    error err;
    if (gate_admit(self->gate, reply.welcome.slot, &key, &err))
        return reply;
    log_notice("%s", err.message);
    return (desk_reply){.topic = DESK_REFUSAL, .refusal = REFUSAL_FULL};
}

static desk_reply answer(server *self, const uint8_t *bytes, size_t size)
{
    desk_request request;
    refusal reason;
    if (!desk_request_decode(&request, bytes, size, &reason))
        return (desk_reply){.topic = DESK_REFUSAL, .refusal = reason};
    if (request.topic == DESK_JOIN)
        return admit(self, &request);
    if (request.topic == DESK_CITY_PIECE)
        return read_piece(self, request.offset);
    return (desk_reply){.topic = DESK_CITY, .city = self->city};
}

static void take_event(server *self, const gate_event *event)
{
    if (event->kind == GATE_PACKET) {
        exchange_hear(self->exchange, event->slot, event->bytes, event->size, hub_time(self));
    } else if (event->kind == GATE_HANG_UP) {
        exchange_hang_up(self->exchange, event->slot, hub_time(self));
    } else {
        desk_reply reply = answer(self, event->bytes, event->size);
        gate_reply(self->gate, self->reply, desk_reply_encode(&reply, self->reply));
    }
}

void server_run_for(server *self, double duration_s)
{
    for (double end_s = clock_now_s() + duration_s; clock_now_s() < end_s;) {
        double next_tick_s = self->zero_s + exchange_advance(self->exchange, hub_time(self));
        gate_event event;
        if (gate_wait(self->gate, next_tick_s, &event))
            take_event(self, &event);
    }
}
