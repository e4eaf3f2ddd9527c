#include "support/network/crowd.h"

#include "base/clock.h"
#include "base/geometry.h"
#include "base/random.h"
#include "session/session.h"
#include "support/network/websocket.h"
#include "support/testing.h"
#include "transport/doors.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#define PUBLISH_INTERVAL_S 0.2
#define FOLLOWING_S 0.4

enum {
    SENDINGS_KEPT = 32,
    SAMPLES_PER_HEALTH = 25,
    PICTURE_BYTES = 10000, /* about those of a street, 320 pixels wide */
    EVENTS_AT_ONCE = 64,
};

typedef struct sending {
    double record_t, sent_s;
} sending;

typedef struct crowd_station {
    crowd *owner;
    size_t platoon;
    uint32_t id;
    lap path;
    websocket *up, *down;
    session *session; /* NULL against a plain relay */
    clock_line clock;
    double publish_due_s, sample_due_s, session_due_s;
    size_t sent_count, sample_count;
    bool owes_picture;
    sending sendings[SENDINGS_KEPT];
} crowd_station;

struct crowd {
    crowd_options options;
    bool is_lost;
    int watcher;
    websocket_dialer *dialer;
    websocket *desk;
    double read_s;
    crowd_tally tally;
    size_t count;
    crowd_station stations[];
};

static void expect(crowd *self, bool is_well, const char *otherwise)
{
    assert_that(is_well || self->options.may_be_lost, "%s", otherwise);
    self->is_lost |= !is_well;
}

bool crowd_is_lost(const crowd *self)
{
    return self->is_lost;
}

static void note_record(crowd_station *self, const entity_record *record)
{
    crowd *all = self->owner;
    all->tally.records_read++;
    const crowd_station *mates = &all->stations[self->platoon * PLATOON_SIZE];
    for (const crowd_station *mate = mates; mate < mates + PLATOON_SIZE; mate++) {
        if (mate == self || mate->id != record->id)
            continue;
        for (const sending *sent = mate->sendings; sent < mate->sendings + SENDINGS_KEPT; sent++)
            if (sent->record_t == record->state.t)
                histogram_add(&all->tally.near_delay_ms, (all->read_s - sent->sent_s) * MS_PER_S);
    }
}

static void take_news(void *context, const news *item)
{
    crowd_station *self = context;
    if (item->kind == NEWS_CLOCK)
        self->clock = item->clock;
    if (item->kind == NEWS_UPDATE)
        note_record(self, &item->record);
    expect(self->owner, item->kind != NEWS_LINK_STATE || item->link_state == LINK_CONNECTED,
           "a station has lost the hub");
}

static void send_packet(void *context, const uint8_t *bytes, size_t size)
{
    const crowd_station *self = context;
    websocket_send(self->up, bytes, size);
}

static void take_order(void *context, note order)
{
    crowd_station *self = context;
    self->owes_picture |= order.kind == ORDER_PICTURE;
}

static void join_at_desk(void *context, const join_request *join)
{
    crowd_station *self = context;
    websocket *desk = self->owner->desk;
    assert_non_null(desk);
    expect(self->owner, self->up == NULL, "a station has lost the hub while joining");
    if (self->owner->is_lost)
        return;
    desk_request request = {.topic = DESK_JOIN, .join = *join};
    randombytes_buf(request.key, sizeof request.key);
    desk_reply reply = websocket_ask_desk(desk, &request);
    assert_that(session_take_reply(self->session, &reply, clock_now_s()), "refusal %d", reply.refusal);
    self->id = reply.welcome.identity.id;
    websocket_open_slot(self->owner->dialer, reply.welcome.slot, request.key, &self->up, &self->down);
}

static void connect_station(crowd_station *self)
{
    const crowd_options *options = &self->owner->options;
    if (options->is_plain_relay) {
        self->down = websocket_open(self->owner->dialer, RELAY_DOWN_PATH, "pub");
        self->up = websocket_open(self->owner->dialer, RELAY_UP_PATH, "sub");
        self->session_due_s = INFINITY;
    } else {
        self->session = session_create(&(session_options){
            .outlet = {self, join_at_desk, send_packet, take_news, NULL, NULL, take_order}, .city = options->city});
        session_advance(self->session, clock_now_s());
        session_set_connected(self->session, true, clock_now_s());
    }
    assert_that(self->up != NULL && self->down != NULL, "a station was not let in");
    struct epoll_event readable = {.events = EPOLLIN, .data.ptr = self};
    epoll_ctl(self->owner->watcher, EPOLL_CTL_ADD, websocket_descriptor(self->down), &readable);
}

crowd *crowd_join(const crowd_options *options)
{
    size_t count = options->platoon_count * PLATOON_SIZE;
    crowd *self = g_malloc0(sizeof *self + count * sizeof(crowd_station));
    self->options = *options;
    self->dialer = websocket_dialer_create(options->port, options->code);
    self->watcher = epoll_create1(EPOLL_CLOEXEC);
    if (!options->is_plain_relay)
        self->desk = websocket_open(self->dialer, DESK_PATH, "rep");

    random_source random = {0};
    for (size_t index = 0; index < count && !self->is_lost; index++) {
        crowd_station *joiner = &self->stations[index];
        *joiner = (crowd_station){.owner = self, .platoon = index / PLATOON_SIZE, .id = (uint32_t)index + 1};
        joiner->path = options->laps[joiner->platoon];
        joiner->path.phase_s -= FOLLOWING_S * (double)(index % PLATOON_SIZE);
        joiner->publish_due_s = random_between(&random, 0, PUBLISH_INTERVAL_S);
        connect_station(joiner);
        self->count++;
        /* Those who have joined must keep speaking. */
        crowd_run(self, 1 / MS_PER_S);
    }
    return self;
}

void crowd_free(crowd *self)
{
    for (crowd_station *freed = self->stations; freed < self->stations + self->count; freed++) {
        session_free(freed->session);
        websocket_close(freed->up);
        websocket_close(freed->down);
    }
    websocket_close(self->desk);
    websocket_dialer_free(self->dialer);
    close(self->watcher);
    g_free(self);
}

static void publish(crowd_station *self, double now_s)
{
    self->publish_due_s += PUBLISH_INTERVAL_S * (floor((now_s - self->publish_due_s) / PUBLISH_INTERVAL_S) + 1);
    if (self->session != NULL && !session_is_ready(self->session))
        return;
    motion_state truth = lap_state_at(&self->path, clock_line_t(&self->clock, now_s));
    entity_record record = {.id = self->id, .level = INTEREST_SENSITIVE, .state = truth};
    record = entity_record_quantise(&record);
    self->sendings[self->sent_count++ % SENDINGS_KEPT] = (sending){record.state.t, clock_now_s()};
    self->owner->tally.records_sent++;

    uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
    if (self->session != NULL)
        session_publish(self->session, &record, clock_now_s());
    else
        websocket_send(self->up, bytes, entity_record_encode(&record, bytes));
}

static void report_for_console(crowd_station *self)
{
    static const char health[] =
        "{\"steer\":40.5,\"throttle\":0.31,\"brake\":0.0,\"clutch\":0.0,\"gear\":2,\"force\":0.12,\"wheel\":\"wheel\","
        "\"wheel_status\":\"ready\",\"fps\":60.0,\"slowest_frame_ms\":17.1,\"tick_late_ms\":0.2,\"profile_failed\":"
        "false}";
    if (++self->sample_count % SAMPLES_PER_HEALTH == 0)
        session_report(self->session, (note){REPORT_HEALTH, (const uint8_t *)health, sizeof health - 1});
    if (self->owes_picture) {
        static const uint8_t zeros[PICTURE_BYTES];
        note picture = self->owner->options.picture;
        self->owes_picture =
            !session_report(self->session, picture.size > 0 ? picture : (note){REPORT_PICTURE, zeros, sizeof zeros});
        self->session_due_s = 0;
    }
}

static void take_sample(crowd_station *self, double now_s)
{
    self->sample_due_s = fmax(self->sample_due_s, now_s - PUBLISH_INTERVAL_S) + SAMPLE_PERIOD_S;
    double t = clock_line_t(&self->clock, now_s);
    drive_sample sample = {.world_t = t,
                           .monotonic_s = now_s,
                           .motion = lap_state_at(&self->path, t),
                           .steer_deg = 40 + sin(t),
                           .throttle = 0.3 + 0.1 * cos(t),
                           .lane = UINT32_MAX};
    if (session_is_ready(self->session) && session_add_sample(self->session, &sample, now_s))
        self->session_due_s = now_s;
    report_for_console(self);
}

static void read_packets(crowd_station *self)
{
    crowd *all = self->owner;
    uint64_t bytes_before = websocket_bytes_read(self->down);
    expect(all, websocket_fill(self->down), "the hub has hung up");
    all->read_s = clock_now_s();
    all->tally.bytes_read += websocket_bytes_read(self->down) - bytes_before;

    size_t size = 0;
    for (const uint8_t *packet; (packet = websocket_next(self->down, &size)) != NULL;) {
        all->tally.packets_read++;
        entity_record record;
        if (self->session != NULL)
            session_hear(self->session, packet, size, all->read_s);
        else if (entity_record_decode(packet, size, all->read_s, &record) > 0)
            note_record(self, &record);
    }
}

const crowd_tally *crowd_run(crowd *self, double duration_s)
{
    self->tally = (crowd_tally){0};
    for (double end_s = clock_now_s() + duration_s, now_s; !self->is_lost && (now_s = clock_now_s()) < end_s;) {
        for (crowd_station *station = self->stations; station < self->stations + self->count; station++) {
            if (now_s >= station->publish_due_s)
                publish(station, now_s);
            if (self->options.sends_samples && now_s >= station->sample_due_s)
                take_sample(station, now_s);
            if (now_s >= station->session_due_s)
                station->session_due_s = session_advance(station->session, clock_now_s());
        }
        struct epoll_event events[EVENTS_AT_ONCE];
        int event_count = epoll_wait(self->watcher, events, EVENTS_AT_ONCE, 1);
        for (int index = 0; index < event_count; index++)
            read_packets(events[index].data.ptr);
    }
    return &self->tally;
}
