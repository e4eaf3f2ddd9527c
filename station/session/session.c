#include "session/session.h"

#include "protocol/conversation.h"
#include "session/acquaintances.h"
#include "sync/clock_estimate.h"
#include "sync/ghost.h"

#include <glib.h>
#include <string.h>

#define JOIN_INTERVAL_S 0.5

/* Pings also carry the acknowledgements, and show that the station is alive. */
#define LONGEST_PING_INTERVAL_S 0.25

/* Between the first pings, and the last, whose answers the driver is waiting for. */
#define URGENT_PING_INTERVAL_S 0.004

/* A ping shares a record's packet once this much of its interval has passed. */
#define EARLY_PING_SHARE 0.6

/* While pings are more frequent than this, the clock is settling, and their answers must not wait. */
#define SETTLED_PING_INTERVAL_S 0.1

/* Pongs come often enough that a longer silence is a stall or an outage. */
#define USUAL_SILENCE_S 0.5

enum {
    MOST_EARLY_ORDERS = 256
};

typedef enum stage {
    STAGE_ASKING,
    STAGE_WELCOMED, /* and no packet has come yet */
    STAGE_TALKING,
} stage;

struct session {
    session_outlet outlet;
    join_request request;
    welcome welcome;
    stage stage;
    link_state state;
    bool is_connected, is_ready, wishes_pause, owes_city;
    ARRAY(small_note) early_orders; /* that came before it was ready */
    double asked_s, welcomed_s, heard_s, pinged_s;
    double last_packet_s;
    uint64_t packets_before_flush;
    unsigned urgent_pings; /* still to send */
    session_counts counts;
    sample_outbox *samples;

    bool has_record;
    entity_record record;
    acquaintances *known;
    conversation conversation;
    clock_estimate clock;
};

session *session_create(const session_options *options)
{
    session *self = g_new0(session, 1);
    self->outlet = options->outlet;
    self->request =
        (join_request){.city = options->city, .model = options->model, .is_spectator = options->is_spectator};
    g_strlcpy(self->request.name, options->name != NULL ? options->name : "", sizeof self->request.name);
    self->asked_s = -INFINITY;
    self->urgent_pings = CLOCK_TRIPS_TO_BE_READY;
    self->known = acquaintances_create();
    self->samples = sample_outbox_create();
    return self;
}

void session_free(session *self)
{
    if (self == NULL)
        return;
    conversation_end(&self->conversation);
    acquaintances_free(self->known);
    sample_outbox_free(self->samples);
    ARRAY_FREE(&self->early_orders);
    g_free(self);
}

static double hub_time(const session *self, double now_s)
{
    return self->clock.is_ready ? clock_line_t(&self->clock.line, now_s) : self->welcome.t + (now_s - self->welcomed_s);
}

static double own_delay_s(const session *self)
{
    return self->clock.round_trip_s / 2;
}

static void tell_nobody(__attribute__((unused)) void *context, __attribute__((unused)) const news *item)
{
}

static teller teller_of(const session *self, double now_s)
{
    news_outlet outlet = {self->outlet.context, self->is_ready ? self->outlet.tell : tell_nobody};
    return (teller){outlet, hub_time(self, now_s)};
}

static void set_state(session *self, link_state state, double now_s)
{
    if (state != self->state)
        teller_tell(teller_of(self, now_s), (news){.kind = NEWS_LINK_STATE, .link_state = state});
    self->state = state;
}

void session_retell(const session *self, news_outlet outlet, double now_s)
{
    teller to = {outlet, hub_time(self, now_s)};
    const entity_identity *own = &self->welcome.identity;
    teller_tell(to, (news){.kind = NEWS_OWN_ID, .id = own->id, .identity = *own});
    teller_tell(to, (news){.kind = NEWS_CLOCK, .clock = self->clock.line});
    teller_tell(to, (news){.kind = NEWS_LINK_STATE, .link_state = self->state});
    acquaintances_retell(self->known, to);
}

static link_state state_after(refusal reason)
{
    if (reason == REFUSAL_FULL)
        return LINK_LOST;
    return reason == REFUSAL_REMOVED ? LINK_REMOVED : LINK_REFUSED;
}

bool session_take_reply(session *self, const desk_reply *reply, double now_s)
{
    if (self->stage != STAGE_ASKING)
        return false;
    self->heard_s = now_s;
    if (reply->topic == DESK_REFUSAL)
        set_state(self, state_after(reply->refusal), now_s);
    if (reply->topic != DESK_JOIN || reply->welcome.join_number != self->request.join_number)
        return false;

    /* Another hub's clock may differ by too little for slow trips to show it. */
    if (reply->welcome.hub_run != self->welcome.hub_run)
        self->clock.trip_count = 0;
    self->welcome = reply->welcome;
    self->request.id = self->welcome.identity.id;
    self->request.seat = self->welcome.seat;
    self->stage = STAGE_WELCOMED;
    self->welcomed_s = now_s;
    self->pinged_s = -INFINITY;
    self->packets_before_flush = 0;
    conversation_start(&self->conversation, self->request.join_number,
                       (packet_outlet){self->outlet.context, self->outlet.send});
    return true;
}

static void redial(session *self, double now_s)
{
    self->heard_s = now_s;
    if (self->outlet.redial != NULL)
        self->outlet.redial(self->outlet.context);
}

static void lose_hub(session *self, double now_s)
{
    redial(self, now_s);
    self->stage = STAGE_ASKING;
    self->request.join_number++;
    self->asked_s = -INFINITY;
    acquaintances_forget_all(self->known, teller_of(self, now_s));
    set_state(self, LINK_LOST, now_s);
}

void session_set_connected(session *self, bool is_connected, double now_s)
{
    /* Once the hub has hung up, even before its first packet, it lets in only those who ask again. */
    bool was_in = self->stage == STAGE_TALKING || (self->stage == STAGE_WELCOMED && self->is_connected);
    if (was_in && !is_connected)
        lose_hub(self, now_s);
    self->is_connected = is_connected;
}

static bool can_send(const session *self)
{
    return self->stage != STAGE_ASKING && self->is_connected;
}

static double ping_interval_s(const session *self)
{
    if (self->urgent_pings > 0)
        return URGENT_PING_INTERVAL_S;
    if (self->clock.trip_count == 0)
        return LONGEST_PING_INTERVAL_S;
    return fmin(clock_estimate_interval_s(&self->clock), LONGEST_PING_INTERVAL_S);
}

static void say_ping(session *self, double now_s)
{
    ping_message ping = {now_s, own_delay_s(self), ping_interval_s(self) >= SETTLED_PING_INTERVAL_S};
    conversation_say(&self->conversation, &(message){.kind = MESSAGE_PING, .ping = ping});
    self->pinged_s = now_s;
    self->urgent_pings -= self->urgent_pings > 0;
}

static void send_record(session *self, double now_s)
{
    /* An old record's time would be misread, and its owner has evidently stopped. */
    if (!self->has_record || hub_time(self, now_s) - self->record.state.t > 2 * GHOST_HEARTBEAT_S)
        return;
    self->record.id = self->welcome.identity.id;
    if (now_s - self->pinged_s >= EARLY_PING_SHARE * ping_interval_s(self))
        say_ping(self, now_s);
    conversation_say(&self->conversation, &(message){.kind = MESSAGE_RECORD, .record = self->record});
    conversation_flush(&self->conversation);
    self->counts.updates_sent++;
}

void session_publish(session *self, const entity_record *record, double now_s)
{
    self->record = *record;
    self->has_record = true;
    if (self->stage == STAGE_TALKING)
        send_record(self, now_s);
}

void session_ask_pause(session *self, bool is_paused)
{
    self->wishes_pause = is_paused;
    if (self->stage == STAGE_TALKING)
        conversation_say(&self->conversation, &(message){.kind = MESSAGE_PAUSE_WISH, .wishes_pause = is_paused});
}

bool session_report(session *self, note report)
{
    if (self->stage == STAGE_TALKING)
        conversation_say_note(&self->conversation, report);
    return self->stage == STAGE_TALKING;
}

bool session_add_sample(session *self, const drive_sample *sample, double now_s)
{
    drive_sample whole = *sample;
    double silent_s = now_s - self->last_packet_s;
    whole.hub_delay_s = own_delay_s(self);
    whole.unheard_s = silent_s > USUAL_SILENCE_S ? silent_s : 0;
    sample_outbox_add(self->samples, &whole);
    return sample_outbox_added(self->samples) % SAMPLES_PER_PARCEL == 0;
}

static void send_samples(session *self)
{
    note parcel = {.kind = REPORT_SAMPLES};
    while (self->stage == STAGE_TALKING && (parcel.bytes = sample_outbox_next(self->samples, &parcel.size)) != NULL)
        session_report(self, parcel);
}

void session_flush_samples(session *self)
{
    sample_outbox_flush(self->samples);
    send_samples(self);
    self->urgent_pings = 1;
    self->packets_before_flush = self->conversation.packets_sent;
}

delivery session_delivery(const session *self)
{
    if (self->stage != STAGE_TALKING)
        return DELIVERY_FAILED;
    bool is_done = !sample_outbox_has_unsent(self->samples) && self->conversation.unacknowledged_events.count == 0 &&
                   self->conversation.packets_acknowledged > self->packets_before_flush;
    return is_done ? DELIVERY_DONE : DELIVERY_UNDER_WAY;
}

const sample_outbox *session_samples(const session *self)
{
    return self->samples;
}

static void report_city(session *self)
{
    bool is_told = session_report(self, (note){REPORT_CITY, self->request.city.bytes, sizeof self->request.city.bytes});
    self->owes_city = !is_told;
}

void session_set_city(session *self, city_digest city)
{
    self->request.city = city;
    report_city(self);
}

static void tell_order(const session *self, const small_note *order, double now_s)
{
    teller_tell(teller_of(self, now_s), (news){.kind = NEWS_ORDER, .order = *order});
}

static void take_order(session *self, note order, double now_s)
{
    if (order.kind == ORDER_RECEIPT) {
        wire_reader reader = {order.bytes, order.size, false};
        sample_outbox_acknowledge(self->samples, (uint32_t)wire_get_fixed(&reader, sizeof(uint32_t)));
        return;
    }
    if (order.kind >= ORDER_FIRST_JSON && self->outlet.ordered != NULL)
        self->outlet.ordered(self->outlet.context, order);
    if (order.kind >= ORDER_FIRST_JSON || order.size > SMALL_NOTE_BYTES)
        return;
    small_note small = {.kind = order.kind, .size = (uint8_t)order.size};
    memcpy(small.bytes, order.bytes, order.size);
    if (self->is_ready)
        tell_order(self, &small, now_s);
    else if (self->early_orders.count < MOST_EARLY_ORDERS)
        ARRAY_PUSH(&self->early_orders, small);
}

static void become_ready(session *self, double now_s)
{
    self->is_ready = true;
    session_retell(self, teller_of(self, now_s).outlet, now_s);
    for (size_t index = 0; index < self->early_orders.count; index++)
        tell_order(self, &self->early_orders.items[index], now_s);
    ARRAY_FREE(&self->early_orders);
}

void session_say_goodbye(session *self)
{
    if (!can_send(self))
        return;
    conversation_say(&self->conversation, &(message){.kind = MESSAGE_GOODBYE});
    conversation_flush(&self->conversation);
}

static void take_pong(session *self, const pong_message *pong, double now_s)
{
    clock_estimate_add(&self->clock, pong->sent_s, pong->t, now_s);
    if (self->outlet.timed != NULL)
        self->outlet.timed(self->outlet.context, now_s - pong->sent_s);
    teller to = teller_of(self, now_s);
    teller_tell(to, (news){.kind = NEWS_CLOCK, .clock = self->clock.line});
    acquaintances_set_own_delay(self->known, own_delay_s(self), to);
}

static void begin_talking(session *self, double now_s)
{
    self->stage = STAGE_TALKING;
    sample_outbox_start_again(self->samples);
    self->state = LINK_CONNECTED;
    if (!self->is_ready)
        return;
    self->counts.reconnects++;
    if (self->wishes_pause)
        session_ask_pause(self, true);
    if (self->owes_city)
        report_city(self);
    session_retell(self, teller_of(self, now_s).outlet, now_s);
}

void session_hear(session *self, const uint8_t *bytes, size_t size, double now_s)
{
    heard_packet packet;
    if (self->stage == STAGE_ASKING || !conversation_hear(&self->conversation, bytes, size, &packet))
        return;
    self->heard_s = self->last_packet_s = now_s;
    bool is_first = self->stage == STAGE_WELCOMED;
    if (is_first)
        begin_talking(self, now_s);

    teller to = teller_of(self, now_s);
    message item;
    while (conversation_next(&self->conversation, &packet, to.now_t, &item)) {
        if (item.kind == MESSAGE_PONG)
            take_pong(self, &item.pong, now_s);
        else if (item.kind == MESSAGE_NOTE)
            take_order(self, item.piece.note, now_s);
        else
            acquaintances_take(self->known, &item, to);
    }

    if (is_first || packet.first_in_doubt > 0)
        send_record(self, now_s);
    if (!self->is_ready && self->clock.is_ready && acquaintances_know_world(self->known))
        become_ready(self, now_s);
}

static double ask_if_due(session *self, double now_s)
{
    if (self->state == LINK_LOST && now_s - self->heard_s > FIRST_PACKET_LIMIT_S)
        redial(self, now_s);
    if (now_s >= self->asked_s + JOIN_INTERVAL_S) {
        self->asked_s = now_s;
        self->request.hub_run = self->clock.is_ready ? self->welcome.hub_run : 0;
        self->request.t = self->clock.is_ready ? fmax(0, hub_time(self, now_s) + own_delay_s(self)) : 0;
        self->outlet.ask_to_join(self->outlet.context, &self->request);
    }
    return self->asked_s + JOIN_INTERVAL_S;
}

double session_advance(session *self, double now_s)
{
    double silence_limit_s = self->stage == STAGE_TALKING ? SILENCE_LIMIT_S : FIRST_PACKET_LIMIT_S;
    if (self->stage != STAGE_ASKING && now_s - self->heard_s > silence_limit_s)
        lose_hub(self, now_s);
    if (self->stage == STAGE_ASKING)
        return ask_if_due(self, now_s);
    if (!can_send(self))
        return now_s + LONGEST_PING_INTERVAL_S;

    if (now_s >= self->pinged_s + ping_interval_s(self))
        say_ping(self, now_s);
    send_samples(self);
    conversation_flush(&self->conversation);
    return self->pinged_s + ping_interval_s(self);
}

bool session_is_ready(const session *self)
{
    return self->is_ready;
}

const welcome *session_welcome(const session *self)
{
    return &self->welcome;
}

session_counts session_count(const session *self)
{
    session_counts counts = self->counts;
    counts.samples_added = sample_outbox_added(self->samples);
    counts.samples_acknowledged = sample_outbox_acknowledged(self->samples);
    return counts;
}
