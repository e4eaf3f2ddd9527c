/* Each decoder of the wire by itself, which runs thousands of times as fast as a whole class does in wire.c.
 * What one accepts must be believable, and must be accepted again after it has been encoded. */
#include "fuzz/fuzz.h"
#include "protocol/conversation.h"
#include "protocol/feeling.h"
#include "protocol/instruments.h"
#include "protocol/placing.h"
#include "teaching/briefing.h"
#include "telemetry/formats.h"

#include <glib.h>
#include <string.h>

#define NEAR_T 1000.0
#define LARGEST_FEELING 1e15

enum {
    LANES = 1000
};

static small_note note_of(order_kind kind, fuzz_input input)
{
    small_note made = {.kind = (uint8_t)kind, .size = (uint8_t)MIN(input.size, SMALL_NOTE_BYTES)};
    memcpy(made.bytes, input.bytes, made.size);
    return made;
}

static void decode_messages(fuzz_input input)
{
    wire_reader reader = {input.bytes, input.size, false};
    for (message item; reader.left > 0 && message_read(&item, &reader, NEAR_T);) {
        if (item.kind == MESSAGE_RECORD)
            REQUIRE(is_believable_xyz(item.record.state.position) && is_believable_xyz(item.record.state.velocity));
        if (item.kind == MESSAGE_ARRIVAL)
            REQUIRE(g_utf8_validate(item.arrival.name, -1, NULL));
        uint8_t bytes[PACKET_MOST_BYTES];
        wire_writer writer = {bytes, sizeof bytes, 0};
        message_write(&item, &writer);
        REQUIRE(message_read(&item, &(wire_reader){bytes, writer.size, false}, NEAR_T));
    }
}

static void decode_request(fuzz_input input)
{
    desk_request request;
    refusal reason;
    uint8_t bytes[DESK_MOST_BYTES];
    if (desk_request_decode(&request, input.bytes, input.size, &reason))
        REQUIRE(desk_request_decode(&request, bytes, desk_request_encode(&request, bytes), &reason));
}

static void decode_reply(fuzz_input input)
{
    desk_reply reply = desk_reply_decode(input.bytes, input.size);
    REQUIRE(reply.topic != DESK_JOIN || fabs(reply.welcome.t) <= LATEST_TIME_S);
}

static void decode_feeling(fuzz_input input)
{
    feeling felt;
    if (!feeling_unpack(&felt, input.bytes, input.size))
        return;
    for (size_t index = 0; index < FEELING_MOST_VALUES; index++)
        REQUIRE(fabs(felt.values[index]) <= LARGEST_FEELING);
    small_note again = feeling_pack(&felt, ORDER_FEELING);
    REQUIRE(feeling_unpack(&felt, again.bytes, again.size));
}

static void decode_orders(fuzz_input input)
{
    small_note order = note_of(ORDER_PLACE, input);
    place_order place;
    if (place_order_decode(&place, &order))
        REQUIRE(is_believable_xyz(place.at) && is_believable(place.heading_rad) &&
                fabs(place.speed_m_s) <= FASTEST_PLACING_M_S);

    order.kind = ORDER_INSTRUMENTS;
    instruments_order dials;
    if (instruments_order_decode(&dials, &order))
        REQUIRE(is_believable(dials.speed_m_s) && is_believable(dials.engine_rpm) && is_believable(dials.steer_deg) &&
                is_believable(dials.road_wheel_rad));

    order.kind = ORDER_CITY;
    city_order_decode(&(city_offer){0}, &order);
}

static void decode_briefing(fuzz_input input)
{
    const city town = {.lane_count = LANES};
    briefing told = {0};
    while (input.size > 0) {
        order_kind kind = fuzz_take_number(&input, 1) % 2 == 0 ? ORDER_DUTIES : ORDER_ROUTE;
        small_note order = note_of(kind, fuzz_take_piece(&input));
        briefing_take(&told, &town, &order);
    }
    REQUIRE(is_believable(told.duties.pace_m_s) && is_believable(xy_length(told.duties.cue.mark)));
    REQUIRE(told.route.count <= MOST_ROUTE_LANES && is_believable(told.route.end_along_m));
    for (size_t index = 0; index < told.route.count; index++)
        REQUIRE(told.route.lanes[index] < LANES);
}

static void decode_samples(fuzz_input block)
{
    size_t count = columns_count(&sample_format, block.bytes, block.size);
    if (count == 0)
        return;
    g_autofree drive_sample *samples = g_new(drive_sample, count);
    column_coder *coder = column_coder_create();
    if (columns_decode(coder, &sample_format, block.bytes, block.size, samples))
        for (size_t index = 0; index < count; index++)
            REQUIRE(is_believable_xyz(samples[index].motion.position));
    column_coder_free(coder);
}

int fuzz_one(const uint8_t *bytes, size_t size)
{
    static void (*const decoders[])(fuzz_input) = {decode_messages, decode_request,  decode_reply,  decode_feeling,
                                                   decode_orders,   decode_briefing, decode_samples};
    fuzz_input input = {bytes, size};
    size_t choice = fuzz_take_number(&input, 1) % G_N_ELEMENTS(decoders);
    decoders[choice](input);
    return 0;
}
