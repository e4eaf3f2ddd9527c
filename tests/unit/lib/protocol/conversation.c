/* The bytes of the protocol, and its repairs. */

#include "protocol/conversation.h"

#include "base/random.h"
#include "protocol/desk.h"
#include "support/testing.h"
#include "transport/channel.h"

#include <string.h>

typedef struct side {
    conversation talk;
    channel *out;
    double now_s;
    uint32_t said, heard;
    uint64_t first_in_doubt;
} side;

static void put_in_channel(void *context, const uint8_t *bytes, size_t size)
{
    side *self = context;
    channel_put(self->out, self->now_s, bytes, size);
}

static void start(side *self, channel_quality quality, uint64_t seed)
{
    *self = (side){.out = channel_create(quality, seed)};
    conversation_start(&self->talk, 9, (packet_outlet){self, put_in_channel});
}

static void end(side *self)
{
    conversation_end(&self->talk);
    channel_free(self->out);
}

static void ping(side *self)
{
    conversation_say(&self->talk, &(message){.kind = MESSAGE_PING});
    conversation_flush(&self->talk);
}

/* The events are departures, whose ids count up. */
static void listen_to(side *self, side *other)
{
    size_t size = 0;
    for (const uint8_t *bytes; (bytes = channel_take(other->out, self->now_s, &size)) != NULL;) {
        heard_packet packet;
        assert_true(conversation_hear(&self->talk, bytes, size, &packet));
        self->first_in_doubt = packet.first_in_doubt;
        for (message item; conversation_next(&self->talk, &packet, 0, &item);)
            if (item.kind == MESSAGE_DEPARTURE)
                assert_int_equal(item.departed_id, ++self->heard);
    }
}

TEST(a_packet_has_the_documented_bytes)
{
    side hub;
    start(&hub, (channel_quality){0}, 0);
    conversation_say(&hub.talk, &(message){.kind = MESSAGE_ARRIVAL, .arrival = {300, BODY_VAN, true, 0xD55E00, "Jo"}});
    conversation_say(&hub.talk, &(message){.kind = MESSAGE_DELAY, .delay = {300, 0.05}});
    conversation_flush(&hub.talk);

    const char expected[] = "\x09\x01\x00\x00\x00\x00\x00\x00"
                            "\x04\x01\x00\xAC\x02\x02\x01\x00\x5E\xD5\x02Jo"
                            "\x03\xAC\x02\x64\x00";
    size_t size = 0;
    const uint8_t *bytes = channel_take(hub.out, 0, &size);
    assert_int_equal(size, sizeof expected - 1);
    assert_memory_equal(bytes, expected, size);
    end(&hub);
}

TEST(events_arrive_once_and_in_order_both_ways_over_a_lossy_link_until_the_counts_have_wrapped)
{
    enum {
        ROUNDS = 70000,
        QUIET_ROUNDS = 500
    };
    side sides[2];
    for (uint64_t index = 0; index < 2; index++)
        start(&sides[index], (channel_quality){3, 1, 0.1}, index);
    for (int round = 0; round < ROUNDS + QUIET_ROUNDS; round++)
        for (int index = 0; index < 2; index++) {
            side *self = &sides[index];
            self->now_s = round;
            listen_to(self, &sides[1 - index]);
            if (round < ROUNDS)
                conversation_say(&self->talk, &(message){.kind = MESSAGE_DEPARTURE, .departed_id = ++self->said});
            ping(self);
        }
    for (int index = 0; index < 2; index++) {
        assert_int_equal(sides[index].heard, ROUNDS);
        assert_int_equal(sides[index].talk.unacknowledged_events.count, 0);
        end(&sides[index]);
    }
}

TEST(a_lost_packet_puts_it_and_those_after_it_in_doubt)
{
    side hub;
    side station;
    start(&hub, (channel_quality){0}, 0);
    start(&station, (channel_quality){0}, 0);
    for (int packet = 1; packet <= 4; packet++) {
        channel_set_quality(hub.out, (channel_quality){.loss_share = packet == 3});
        ping(&hub);
        listen_to(&station, &hub);
        ping(&station);
        listen_to(&hub, &station);
        assert_int_equal(hub.first_in_doubt, packet == 4 ? 3 : 0);
    }
    end(&hub);
    end(&station);
}

TEST(a_packet_that_is_repeated_cut_off_of_another_join_or_boasting_is_ignored)
{
    side self;
    start(&self, (channel_quality){0}, 0);
    heard_packet packet;
    const uint8_t good[] = {9, 1, 0, 0, 0, 0, 0, 0};
    assert_false(conversation_hear(&self.talk, good, sizeof good - 1, &packet));
    assert_false(conversation_hear(&self.talk, (uint8_t[]){8, 1, 0, 0, 0, 0, 0, 0}, sizeof good, &packet));
    assert_false(conversation_hear(&self.talk, (uint8_t[]){9, 1, 0, 1, 0, 0, 0, 0}, sizeof good, &packet));
    assert_false(conversation_hear(&self.talk, (uint8_t[]){9, 1, 0, 0, 0, 1, 0, 0}, sizeof good, &packet));
    assert_true(conversation_hear(&self.talk, good, sizeof good, &packet));
    assert_false(conversation_hear(&self.talk, good, sizeof good, &packet));
    end(&self);
}

static bool survives_the_wire(message item)
{
    uint8_t bytes[MESSAGE_MOST_BYTES];
    wire_writer writer = {bytes, sizeof bytes, 0};
    message_write(&item, &writer);
    for (size_t size = 0; size < writer.size; size++)
        assert_false(message_read(&(message){0}, &(wire_reader){bytes, size, false}, 0));
    return message_read(&item, &(wire_reader){bytes, writer.size, false}, 0);
}

TEST(absurd_values_and_cut_off_messages_are_refused)
{
    message longest = {.kind = MESSAGE_ARRIVAL, .arrival = {.id = UINT32_MAX}};
    memset(longest.arrival.name, 'x', NAME_CAPACITY - 1);
    assert_true(survives_the_wire(longest));
    assert_true(survives_the_wire((message){.kind = MESSAGE_CONDITIONS, .conditions = {24, 1, 1}}));

    const message absurd[] = {
        {.kind = MESSAGE_CONDITIONS, .conditions = {NAN, 0, 0}},
        {.kind = MESSAGE_CONDITIONS, .conditions = {12, 1.5, 0}},
        {.kind = MESSAGE_PONG, .pong = {0, INFINITY}},
        {.kind = MESSAGE_PING, .ping = {.sent_s = -1}},
        {.kind = MESSAGE_WORLD_CLOCK, .world_clock = {.world_t = 1e300}},
        {.kind = MESSAGE_ARRIVAL, .arrival = {.id = 0}},
        {.kind = MESSAGE_ARRIVAL, .arrival = {.id = 1, .model = BODY_COUNT}},
        {.kind = MESSAGE_ARRIVAL, .arrival = {.id = 1, .name = "\033[2J"}},
        {.kind = MESSAGE_ARRIVAL, .arrival = {.id = 1, .name = "Ren\xE9"}},
        {.kind = MESSAGE_KIND_COUNT},
    };
    for (size_t index = 0; index < COUNT_OF(absurd); index++)
        assert_that(!survives_the_wire(absurd[index]), "message %zu got through", index);
}

TEST(a_join_and_its_welcome_survive_the_wire)
{
    desk_request sent = {
        .topic = DESK_JOIN, .key = {1, 2}, .join = {7, {{3}}, BODY_VAN, true, "O'Néill, \"Jo\"", 99, 12.5, 5, 200}};
    uint8_t bytes[DESK_MOST_BYTES];
    size_t size = desk_request_encode(&sent, bytes);
    assert_memory_equal(bytes, "CWAY\x01\x00\x03\x01\x02", 9);
    desk_request got;
    refusal reason;
    assert_true(desk_request_decode(&got, bytes, size, &reason));
    assert_string_equal(got.join.name, sent.join.name);
    assert_true(got.join.is_spectator && got.join.model == BODY_VAN && got.join.hub_run == 99 && got.join.t == 12.5);
    assert_true(got.join.id == 5 && got.join.seat == 200);

    desk_reply reply = {.topic = DESK_JOIN, .welcome = {7, 300, 200, {.id = 5, .name = "Jo"}, 99, 12.5}};
    welcome given = desk_reply_decode(bytes, desk_reply_encode(&reply, bytes)).welcome;
    assert_true(given.slot == 300 && given.seat == 200 && given.identity.id == 5 && given.t == 12.5);
}

TEST(another_version_is_told_from_nonsense)
{
    const uint8_t newer[] = "CWAY\x02\x00 and whatever a later version says";
    const uint8_t nonsense[] = "HTTP/1.1 200 OK";
    desk_request request;
    refusal reason;
    assert_false(desk_request_decode(&request, newer, sizeof newer, &reason));
    assert_int_equal(reason, REFUSAL_VERSION);
    assert_false(desk_request_decode(&request, nonsense, sizeof nonsense, &reason));
    assert_int_equal(reason, REFUSAL_MALFORMED);

    desk_reply reply = desk_reply_decode(newer, sizeof newer);
    assert_true(reply.topic == DESK_REFUSAL && reply.refusal == REFUSAL_VERSION && reply.version == 2);
    assert_int_equal(desk_reply_decode(nonsense, sizeof nonsense).refusal, REFUSAL_MALFORMED);
}

TEST(whatever_random_bytes_are_read_as_is_written_again_in_no_more_bytes)
{
    random_source random = {1};
    int read_count = 0;
    for (int trial = 0; trial < 100000; trial++) {
        uint8_t bytes[MESSAGE_MOST_BYTES];
        for (size_t index = 0; index < sizeof bytes; index++)
            bytes[index] = (uint8_t)random_below(&random, index == 0 || trial % 2 == 0 ? MESSAGE_KIND_COUNT : 256);
        size_t size = random_below(&random, sizeof bytes);
        wire_reader reader = {bytes, size, false};
        message item;
        if (!message_read(&item, &reader, 100))
            continue;
        read_count++;
        wire_writer writer = {bytes, sizeof bytes, 0};
        message_write(&item, &writer);
        assert_in_range(writer.size, 1, size - reader.left);
    }
    assert_in_range(read_count, 10000, 90000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packet_has_the_documented_bytes),
        cmocka_unit_test(events_arrive_once_and_in_order_both_ways_over_a_lossy_link_until_the_counts_have_wrapped),
        cmocka_unit_test(a_lost_packet_puts_it_and_those_after_it_in_doubt),
        cmocka_unit_test(a_packet_that_is_repeated_cut_off_of_another_join_or_boasting_is_ignored),
        cmocka_unit_test(absurd_values_and_cut_off_messages_are_refused),
        cmocka_unit_test(a_join_and_its_welcome_survive_the_wire),
        cmocka_unit_test(another_version_is_told_from_nonsense),
        cmocka_unit_test(whatever_random_bytes_are_read_as_is_written_again_in_no_more_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
