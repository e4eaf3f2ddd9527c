#include "server/server.h"

#include "base/clock.h"
#include "base/log.h"
#include "server/foresight.h"
#include "server/parts.h"
#include "server/timekeeper.h"
#include "telemetry/formats.h"
#include "transport/gate.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <sodium.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct errand {
    void (*work)(void *context, school *host);
    void *context;
    bool is_done;
} errand;

struct server {
    bool is_private, keeps_clock;
    hub_credentials credentials;
    gate *gate;
    library *cities;
    school *school;
    timekeeper clock;

    /* The server's own thread takes no lock, which a caller of lower priority might be holding. */
    pthread_mutex_t turn;   /* among the callers */
    errand *_Atomic errand; /* NULL for none, and `no_more` once stopped */
    errand no_more;
    sem_t answered;

    uint8_t piece[CITY_PIECE_BYTES];
    uint8_t reply[DESK_MOST_BYTES + CITY_PIECE_BYTES];
};

/* In whole microseconds, which a journal holds exactly in two or three bytes. */
static double hub_time(const server *self)
{
    return time_as_kept(timekeeper_t(&self->clock));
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
    static const char *const words[] = {[PARTING_GOODBYE] = "has left",
                                        [PARTING_HUNG_UP] = "was cut off",
                                        [PARTING_SILENT] = "has stopped answering",
                                        [PARTING_REMOVED] = "was removed"};
    server *self = context;
    gate_evict(self->gate, slot);
    if (!self->is_private)
        log_notice("%s %s", who->name, words[how]);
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
    hub_credentials made;
    if (!hub_credentials_make(&made, &options->key, err))
        return NULL;
    allow_many_descriptors();
    gate *opened = gate_open(&made.tls, options->port, MOST_STATIONS, err);
    if (opened == NULL)
        return NULL;

    server *self = g_new0(server, 1);
    self->is_private = options->is_private;
    self->keeps_clock = options->key.is_kept;
    self->credentials = made;
    self->gate = opened;
    self->cities = library_create();
    pthread_mutex_init(&self->turn, NULL);
    sem_init(&self->answered, 0, 0);
    uint64_t run = 0;
    randombytes_buf(&run, sizeof run);
    self->school = school_create(&(school_options){.outlet = {self, send_packet, note_joining, note_parting},
                                                   .run = run | 1,
                                                   .is_private = options->is_private,
                                                   .open_city = library_open_city,
                                                   .city_context = self->cities});
    school_add_usual_parts(self->school);
    return self;
}

bool server_begin(server *self, const json_t *load, error *err)
{
    if (!shelve_cities_for(self->cities, load, err))
        return false;
    bool is_resumed = self->keeps_clock && timekeeper_resume(&self->clock, server_port(self));
    json_auto_t *reply = school_command(self->school, load, is_resumed ? hub_time(self) : 0, err);
    if (!is_resumed)
        timekeeper_start_from_zero(&self->clock);
    return reply != NULL;
}

void server_stop(server *self)
{
    const errand *waiting = atomic_exchange(&self->errand, &self->no_more);
    if (waiting != NULL && waiting != &self->no_more)
        sem_post(&self->answered);
}

void server_close(server *self)
{
    timekeeper_end(&self->clock, school_seat_count(self->school) > 0);
    school_free(self->school);
    library_free(self->cities);
    sem_destroy(&self->answered);
    pthread_mutex_destroy(&self->turn);
    g_free(self);
}

bool server_call(server *self, void (*work)(void *context, school *host), void *context)
{
    errand asked = {work, context, false};
    errand *none = NULL;
    pthread_mutex_lock(&self->turn);
    if (atomic_compare_exchange_strong(&self->errand, &none, &asked))
        TEMP_FAILURE_RETRY(sem_wait(&self->answered));
    pthread_mutex_unlock(&self->turn);
    return asked.is_done;
}

static void run_errand(server *self)
{
    errand *asked = self->errand;
    if (asked == NULL || asked == &self->no_more)
        return;
    asked->work(asked->context, self->school);
    asked->is_done = true;
    self->errand = NULL;
    sem_post(&self->answered);
}

typedef struct command_errand {
    const json_t *request;
    json_t *reply;
    error *err;
} command_errand;

static void run_command(void *context, school *host)
{
    command_errand *self = context;
    self->reply = school_command(host, self->request, school_time(host), self->err);
}

json_t *server_command(server *self, const json_t *request, error *err)
{
    if (!shelve_cities_for(self->cities, request, err))
        return NULL;
    command_errand asked = {request, NULL, err};
    if (!server_call(self, run_command, &asked))
        error_set(err, "the hub is stopping");
    return asked.reply;
}

double server_time(const server *self)
{
    return self->clock.zero_s != 0 ? hub_time(self) : 0;
}

uint16_t server_port(const server *self)
{
    return gate_port(self->gate);
}

const hub_credentials *server_credentials(const server *self)
{
    return &self->credentials;
}

void server_invite(const server *self)
{
    bool shows_code = isatty(STDERR_FILENO);
    g_auto(GStrv) hosts = listen_host_addresses(self->credentials.tls.own.certificate.names.listen_host);
    for (char **host = hosts; *host != NULL; host++)
        log_notice("join with: causeway-station --hub %s:%u --code %s", *host, server_port(self),
                   shows_code ? self->credentials.code : "CODE");
    if (!shows_code)
        log_notice("the console shows the code, and so does `causeway-hub code`");
}

school *server_school(const server *self)
{
    return self->school;
}

static desk_reply read_piece(server *self, const desk_request *request)
{
    size_t size = library_read(self->cities, &request->city, request->offset, self->piece, sizeof self->piece);
    return (desk_reply){.topic = DESK_CITY_PIECE, .piece = {request->offset, self->piece, size}};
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
    desk_reply reply = school_join(self->school, digest_of_key(&key), &request->join, now_t);
    if (reply.topic != DESK_JOIN)
        return reply;
    timekeeper_skip(&self->clock, reply.welcome.t - now_t);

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
        return read_piece(self, &request);
    return (desk_reply){.topic = DESK_CITY, .city = school_stage_at(self->school, 0)->city->offer};
}

static void take_event(server *self, const gate_event *event)
{
    if (event->kind == GATE_PACKET) {
        school_hear(self->school, event->slot, event->bytes, event->size, hub_time(self));
    } else if (event->kind == GATE_HANG_UP) {
        school_hang_up(self->school, event->slot, hub_time(self));
    } else {
        desk_reply reply = answer(self, event->bytes, event->size);
        gate_reply(self->gate, self->reply, desk_reply_encode(&reply, self->reply));
    }
}

void server_run_for(server *self, double duration_s)
{
    for (double end_s = clock_now_s() + duration_s; clock_now_s() < end_s;) {
        double next_tick_t = school_advance(self->school, hub_time(self));
        run_errand(self);
        gate_event event;
        if (gate_wait(self->gate, clock_now_s() + next_tick_t - hub_time(self), &event))
            take_event(self, &event);
    }
}
