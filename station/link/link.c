#include "link/link.h"

#include "base/clock.h"
#include "base/handover.h"
#include "base/stop.h"
#include "link/access.h"
#include "link/news_queue.h"
#include "link/unsent.h"
#include "protocol/message.h"
#include "session/session.h"

#include <glib.h>
#include <pthread.h>
#include <sodium.h>
#include <stdatomic.h>
#include <string.h>

/* Joining takes two dials and a few round trips to learn the time. */
#define JOIN_PATIENCE_S 20.0
#define JOIN_PATIENCE_DELAYS 10

/* A round trip this long means a wide-area link, or one that loses packets. TCP then takes long to repair a loss, and
 * holds up everything behind it, so the line is doubled. */
#define DOUBLING_ROUND_TRIP_S 0.04

#define BACKLOG_PATIENCE_S 30.0
#define GOODBYE_PATIENCE_S 0.5

enum {
    RECORDS_WAITING = 256,
    ORDERS_WAITING = 256,
};

typedef struct json_order {
    order_kind kind;
    json_t *object;
} json_order;

struct hub_link {
    hub_access access;
    welcome first_welcome;
    queue *records, *small_reports;
    GAsyncQueue *orders; /* of json_order */
    news_queue *readers[LINK_READER_COUNT];
    pthread_t thread;
    atomic_bool is_closing;

    pthread_mutex_t lock; /* over the rest, which the link's thread holds except while it waits */
    session *session;
    channel *up, *down;
    channel_quality quality;
    line_traffic traffic;
    double now_s, wake_s;
    bool is_refused;
    desk_reply refusal;
    histogram round_trips_ms;
};

static void ask_to_join(void *context, const join_request *request)
{
    const hub_link *self = context;
    enquirer_post(&self->access.desk, (desk_request){.topic = DESK_JOIN, .join = *request});
}

static void send_packet(void *context, const uint8_t *bytes, size_t size)
{
    hub_link *self = context;
    channel_put(self->up, self->now_s, bytes, size);
}

static void tell_readers(void *context, const news *item)
{
    hub_link *self = context;
    for (int reader = 0; reader < LINK_READER_COUNT; reader++)
        news_queue_push(self->readers[reader], item);
}

static void note_round_trip(void *context, double round_trip_s)
{
    hub_link *self = context;
    histogram_add(&self->round_trips_ms, round_trip_s * MS_PER_S);
    double simulated_s = 2 * (self->quality.delay_s + self->quality.jitter_s);
    if (round_trip_s - simulated_s > DOUBLING_ROUND_TRIP_S)
        hub_line_double(self->access.desk.line);
}

static void redial(void *context)
{
    const hub_link *self = context;
    hub_line_redial(self->access.desk.line);
}

static void free_order(void *order)
{
    json_decref(((json_order *)order)->object);
    g_free(order);
}

static void take_order(void *context, note order)
{
    const hub_link *self = context;
    json_auto_t *object = json_loadb((const char *)order.bytes, order.size, 0, NULL);
    if (json_is_object(object) && g_async_queue_length(self->orders) < ORDERS_WAITING) {
        json_order taken = {(order_kind)order.kind, g_steal_pointer(&object)};
        g_async_queue_push(self->orders, g_memdup2(&taken, sizeof taken));
    }
}

static void take_event(hub_link *self, const line_event *event)
{
    if (event->kind == LINE_PACKET)
        channel_put(self->down, self->now_s, event->bytes, event->size);
    if (event->kind != LINE_REPLY)
        return;
    desk_reply reply = desk_reply_decode(event->bytes, event->size);
    if (session_take_reply(self->session, &reply, self->now_s))
        hub_line_enter(self->access.desk.line, reply.welcome.slot);
    if (reply.topic == DESK_REFUSAL) {
        self->is_refused = true;
        self->refusal = reply;
    }
}

static void feed_session(hub_link *self)
{
    session_set_connected(self->session, hub_line_carries_packets(self->access.desk.line), self->now_s);
    size_t size = 0;
    for (const uint8_t *packet; (packet = channel_take(self->down, self->now_s, &size)) != NULL;)
        session_hear(self->session, packet, size, self->now_s);
    for (entity_record record; queue_pop(self->records, &record);)
        session_publish(self->session, &record, self->now_s);
    for (small_note report; queue_pop(self->small_reports, &report);)
        session_report(self->session, (note){report.kind, report.bytes, report.size});
    for (int reader = 0; reader < LINK_READER_COUNT; reader++)
        if (news_queue_wants_present(self->readers[reader]))
            session_retell(self->session, (news_outlet){self->readers[reader], news_queue_push}, self->now_s);
}

/* Waits for one event or for the next thing due, and does all that follows from it. */
static void turn(hub_link *self)
{
    line_event event;
    bool has_event = hub_line_wait(self->access.desk.line, self->wake_s, &event);

    pthread_mutex_lock(&self->lock);
    self->now_s = clock_now_s();
    if (has_event)
        take_event(self, &event);
    feed_session(self);
    double session_due_s = session_advance(self->session, self->now_s);
    size_t size = 0;
    for (const uint8_t *packet; (packet = channel_take(self->up, self->now_s, &size)) != NULL;)
        hub_line_send(self->access.desk.line, packet, size);
    self->traffic = hub_line_traffic(self->access.desk.line);
    self->wake_s = fmin(session_due_s, fmin(channel_next_due_s(self->up), channel_next_due_s(self->down)));
    pthread_mutex_unlock(&self->lock);
}

static void hand_in_samples(hub_link *self)
{
    double deadline_s = clock_now_s() + BACKLOG_PATIENCE_S;
    session_flush_samples(self->session);
    self->wake_s = self->now_s;
    while (session_delivery(self->session) == DELIVERY_UNDER_WAY && clock_now_s() < deadline_s)
        turn(self);
    bool is_removed = self->is_refused && self->refusal.refusal == REFUSAL_REMOVED;
    if (session_delivery(self->session) != DELIVERY_DONE && !is_removed)
        unsent_keep(session_samples(self->session));
}

/* The hub hangs up when it has heard. Without a goodbye it would keep the seat for a while. */
static void say_goodbye(hub_link *self)
{
    session_say_goodbye(self->session);
    self->wake_s = self->now_s;
    double deadline_s = clock_now_s() + GOODBYE_PATIENCE_S + self->quality.delay_s + self->quality.jitter_s;
    while (hub_line_carries_packets(self->access.desk.line) && clock_now_s() < deadline_s)
        turn(self);
}

static void *run(void *context)
{
    hub_link *self = context;
    pthread_setname_np(pthread_self(), "link");
    while (!self->is_closing)
        turn(self);
    hand_in_samples(self);
    say_goodbye(self);
    return NULL;
}

static bool check_name(const char *name, error *err)
{
    if (name == NULL)
        return true;
    if (strlen(name) >= NAME_CAPACITY)
        return error_set(err, "the name is %zu bytes long and the most is %d; give a shorter --name", strlen(name),
                         NAME_CAPACITY - 1);
    return wire_text_is_plain(name, strlen(name)) ||
           error_set(err, "the name must be UTF-8 text with no control characters; give another --name");
}

static bool join(hub_link *self, const link_options *options, city_digest city, error *err)
{
    self->session = session_create(&(session_options){
        .outlet = {self, ask_to_join, send_packet, tell_readers, note_round_trip, redial, take_order},
        .city = city,
        .name = options->name,
        .model = options->model,
        .is_spectator = options->is_spectator,
    });
    double deadline_s = clock_now_s() + JOIN_PATIENCE_S + JOIN_PATIENCE_DELAYS * options->quality.delay_s;
    while (!session_is_ready(self->session)) {
        if (self->is_refused)
            return enquirer_explain_refusal(&self->access.desk, &self->refusal, err);
        if (stop_is_requested() || clock_now_s() > deadline_s) {
            say_goodbye(self);
            return hub_address_explain_silence(&self->access.desk.address, err);
        }
        turn(self);
    }
    self->first_welcome = *session_welcome(self->session);
    return true;
}

static hub_link *create(channel_quality quality)
{
    hub_link *self = g_new0(hub_link, 1);
    pthread_mutex_init(&self->lock, NULL);
    self->small_reports = queue_create(sizeof(small_note), RECORDS_WAITING);
    self->orders = g_async_queue_new_full(free_order);
    self->records = queue_create(sizeof(entity_record), RECORDS_WAITING);
    for (int reader = 0; reader < LINK_READER_COUNT; reader++)
        self->readers[reader] = news_queue_create();
    self->quality = quality;
    self->up = channel_create(quality, randombytes_random());
    self->down = channel_create(quality, randombytes_random());
    return self;
}

static void destroy(hub_link *self)
{
    hub_access_release(&self->access);
    session_free(self->session);
    channel_free(self->up);
    channel_free(self->down);
    for (int reader = 0; reader < LINK_READER_COUNT; reader++)
        news_queue_free(self->readers[reader]);
    queue_free(self->records);
    queue_free(self->small_reports);
    g_async_queue_unref(self->orders);
    pthread_mutex_destroy(&self->lock);
    g_free(self);
}

hub_link *link_open(const link_options *options, error *err)
{
    if (sodium_init() < 0) {
        error_set(err, "cannot start libsodium");
        return NULL;
    }
    hub_link *self = create(options->quality);
    city_digest city;
    if (check_name(options->name, err) &&
        (options->hub != NULL ? hub_access_reach(&self->access, options->hub, options->code, err)
                              : hub_access_start_private(&self->access, options->private_hub_words, err)) &&
        hub_access_get_city(&self->access, &city, err) && join(self, options, city, err) &&
        (pthread_create(&self->thread, NULL, run, self) == 0 || error_set(err, "cannot start the link's thread")))
        return self;
    destroy(self);
    return NULL;
}

void link_close(hub_link *self)
{
    if (self == NULL)
        return;
    self->is_closing = true;
    hub_line_wake(self->access.desk.line);
    pthread_join(self->thread, NULL);
    destroy(self);
}

const entity_identity *link_identity(const hub_link *self)
{
    return &self->first_welcome.identity;
}

unsigned link_seat(const hub_link *self)
{
    return self->first_welcome.seat;
}

const char *link_city_path(const hub_link *self)
{
    return self->access.city_path;
}

const char *link_hub_address(const hub_link *self)
{
    return self->access.address_text;
}

const char *link_join_code(const hub_link *self)
{
    return self->access.code_text;
}

const char *link_recording_path(const hub_link *self)
{
    return self->access.child.recording_path;
}

bool link_next_news(hub_link *self, link_reader reader, news *item)
{
    return news_queue_pop(self->readers[reader], item);
}

void link_publish(hub_link *self, const entity_record *record)
{
    queue_push(self->records, record);
    hub_line_wake(self->access.desk.line);
}

void link_report_small(hub_link *self, const small_note *report)
{
    queue_push(self->small_reports, report);
    hub_line_wake(self->access.desk.line);
}

json_t *link_next_order(hub_link *self, order_kind *kind)
{
    g_autofree json_order *order = g_async_queue_try_pop(self->orders);
    if (order == NULL)
        return NULL;
    *kind = order->kind;
    return order->object;
}

bool link_report(hub_link *self, report_kind kind, const void *bytes, size_t size)
{
    pthread_mutex_lock(&self->lock);
    self->now_s = clock_now_s();
    bool is_said = size <= LARGEST_NOTE_BYTES && session_report(self->session, (note){(uint8_t)kind, bytes, size});
    pthread_mutex_unlock(&self->lock);
    hub_line_wake(self->access.desk.line);
    return is_said;
}

bool link_fetch_city(hub_link *self, const city_offer *offer, error *err)
{
    return hub_access_change_city(&self->access, offer, err);
}

void link_report_city(hub_link *self, const city_offer *offer)
{
    pthread_mutex_lock(&self->lock);
    session_set_city(self->session, offer->digest);
    pthread_mutex_unlock(&self->lock);
    hub_line_wake(self->access.desk.line);
}

void link_retell(hub_link *self, link_reader reader)
{
    pthread_mutex_lock(&self->lock);
    news_queue_start_afresh(self->readers[reader]);
    session_retell(self->session, (news_outlet){self->readers[reader], news_queue_push}, clock_now_s());
    pthread_mutex_unlock(&self->lock);
}

void link_add_sample(hub_link *self, const drive_sample *sample)
{
    pthread_mutex_lock(&self->lock);
    bool has_parcel = session_add_sample(self->session, sample, clock_now_s());
    pthread_mutex_unlock(&self->lock);
    if (has_parcel)
        hub_line_wake(self->access.desk.line);
}

void link_ask_pause(hub_link *self, bool is_paused)
{
    pthread_mutex_lock(&self->lock);
    session_ask_pause(self->session, is_paused);
    pthread_mutex_unlock(&self->lock);
    hub_line_wake(self->access.desk.line);
}

void link_set_quality(hub_link *self, channel_quality quality)
{
    pthread_mutex_lock(&self->lock);
    self->quality = quality;
    channel_set_quality(self->up, quality);
    channel_set_quality(self->down, quality);
    pthread_mutex_unlock(&self->lock);
}

void link_read_stats(hub_link *self, link_stats *stats)
{
    pthread_mutex_lock(&self->lock);
    session_counts counts = session_count(self->session);
    *stats = (link_stats){counts.updates_sent, self->traffic.bytes_sent, self->traffic.bytes_received,
                          counts.reconnects, self->round_trips_ms};
    pthread_mutex_unlock(&self->lock);
}
