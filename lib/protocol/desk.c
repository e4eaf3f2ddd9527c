#include "protocol/desk.h"

#include "protocol/message.h"

#include <sodium.h>
#include <string.h>

#define MARK 0x59415743U /* "CWAY" */

city_digest city_digest_of(const void *bytes, size_t size)
{
    city_digest digest;
    crypto_generichash(digest.bytes, sizeof digest.bytes, bytes, size, NULL, 0);
    return digest;
}

bool city_digests_match(const city_digest *one, const city_digest *other)
{
    return memcmp(one->bytes, other->bytes, sizeof one->bytes) == 0;
}

static void put_heading(wire_writer *writer, desk_topic topic)
{
    wire_put_fixed(writer, MARK, sizeof(uint32_t));
    wire_put_fixed(writer, PROTOCOL_VERSION, sizeof(uint16_t));
    wire_put_fixed(writer, topic, 1);
}

static unsigned get_version(wire_reader *reader)
{
    bool is_marked = wire_get_fixed(reader, sizeof(uint32_t)) == MARK;
    reader->is_broken |= !is_marked;
    return (unsigned)wire_get_fixed(reader, sizeof(uint16_t));
}

static void put_join(wire_writer *writer, const join_request *join)
{
    wire_put_fixed(writer, join->join_number, 1);
    wire_put_bytes(writer, &join->city, sizeof join->city);
    wire_put_fixed(writer, join->model, 1);
    wire_put_fixed(writer, join->is_spectator, 1);
    wire_put_text(writer, join->name);
    wire_put_fixed(writer, join->hub_run, sizeof join->hub_run);
    wire_put_real(writer, join->t);
    wire_put_varying(writer, join->id);
    wire_put_varying(writer, join->seat);
}

static void get_join(wire_reader *reader, join_request *join)
{
    join->join_number = (uint8_t)wire_get_fixed(reader, 1);
    wire_get_bytes(reader, &join->city, sizeof join->city);
    join->model = (body_model)wire_get_choice(reader, BODY_COUNT);
    join->is_spectator = wire_get_choice(reader, 2);
    wire_get_text(reader, join->name, sizeof join->name);
    join->hub_run = wire_get_fixed(reader, sizeof join->hub_run);
    /* Half, so that a hub which takes this time for its own can go on counting. */
    join->t = wire_get_real(reader, 0, LATEST_TIME_S / 2);
    join->id = wire_get_varying(reader);
    join->seat = wire_get_varying(reader);
    reader->is_broken |= join->seat >= MOST_STATIONS;
}

size_t desk_request_encode(const desk_request *self, uint8_t bytes[DESK_MOST_BYTES])
{
    wire_writer writer = {bytes, DESK_MOST_BYTES, 0};
    put_heading(&writer, self->topic);
    wire_put_bytes(&writer, self->key, sizeof self->key);
    if (self->topic == DESK_CITY_PIECE) {
        wire_put_bytes(&writer, &self->city, sizeof self->city);
        wire_put_fixed(&writer, self->offset, sizeof self->offset);
    }
    if (self->topic == DESK_JOIN)
        put_join(&writer, &self->join);
    return writer.size;
}

bool desk_request_decode(desk_request *self, const uint8_t *bytes, size_t size, refusal *reason)
{
    wire_reader reader = {bytes, size, false};
    unsigned version = get_version(&reader);
    *reason = reader.is_broken || version == PROTOCOL_VERSION ? REFUSAL_MALFORMED : REFUSAL_VERSION;

    *self = (desk_request){.topic = (desk_topic)wire_get_choice(&reader, DESK_TOPIC_COUNT)};
    wire_get_bytes(&reader, self->key, sizeof self->key);
    if (self->topic == DESK_CITY_PIECE) {
        wire_get_bytes(&reader, &self->city, sizeof self->city);
        self->offset = wire_get_fixed(&reader, sizeof self->offset);
    }
    if (self->topic == DESK_JOIN)
        get_join(&reader, &self->join);
    return version == PROTOCOL_VERSION && self->topic != DESK_REFUSAL && !reader.is_broken && reader.left == 0;
}

static void put_welcome(wire_writer *writer, const welcome *given)
{
    wire_put_fixed(writer, given->join_number, 1);
    wire_put_varying(writer, given->slot);
    wire_put_varying(writer, given->seat);
    identity_write(&given->identity, writer);
    wire_put_fixed(writer, given->hub_run, sizeof given->hub_run);
    wire_put_real(writer, given->t);
}

static void get_welcome(wire_reader *reader, welcome *given)
{
    given->join_number = (uint8_t)wire_get_fixed(reader, 1);
    given->slot = wire_get_varying(reader);
    given->seat = wire_get_varying(reader);
    identity_read(&given->identity, reader);
    given->hub_run = wire_get_fixed(reader, sizeof given->hub_run);
    given->t = wire_get_real(reader, 0, LATEST_TIME_S);
    reader->is_broken |= given->slot >= MOST_STATIONS || given->seat >= MOST_STATIONS;
}

size_t desk_reply_encode(const desk_reply *self, uint8_t *bytes)
{
    wire_writer writer = {bytes, DESK_MOST_BYTES + self->piece.size, 0};
    put_heading(&writer, self->topic);
    if (self->topic == DESK_CITY) {
        wire_put_bytes(&writer, &self->city.digest, sizeof self->city.digest);
        wire_put_fixed(&writer, self->city.size, sizeof self->city.size);
    } else if (self->topic == DESK_CITY_PIECE) {
        wire_put_fixed(&writer, self->piece.offset, sizeof self->piece.offset);
        wire_put_bytes(&writer, self->piece.bytes, self->piece.size);
    } else if (self->topic == DESK_JOIN) {
        put_welcome(&writer, &self->welcome);
    } else {
        wire_put_fixed(&writer, self->refusal, 1);
    }
    return writer.size;
}

desk_reply desk_reply_decode(const uint8_t *bytes, size_t size)
{
    wire_reader reader = {bytes, size, false};
    desk_reply reply = {.version = get_version(&reader)};
    if (!reader.is_broken && reply.version != PROTOCOL_VERSION)
        return (desk_reply){.topic = DESK_REFUSAL, .refusal = REFUSAL_VERSION, .version = reply.version};

    reply.topic = (desk_topic)wire_get_choice(&reader, DESK_TOPIC_COUNT);
    if (reply.topic == DESK_CITY) {
        wire_get_bytes(&reader, &reply.city.digest, sizeof reply.city.digest);
        reply.city.size = wire_get_fixed(&reader, sizeof reply.city.size);
    } else if (reply.topic == DESK_CITY_PIECE) {
        reply.piece.offset = wire_get_fixed(&reader, sizeof reply.piece.offset);
        reply.piece.size = reader.left;
        reply.piece.bytes = wire_skip(&reader, reader.left);
    } else if (reply.topic == DESK_JOIN) {
        get_welcome(&reader, &reply.welcome);
    } else {
        reply.refusal = (refusal)wire_get_choice(&reader, REFUSAL_COUNT);
    }
    if (reader.is_broken || reader.left > 0)
        return (desk_reply){.topic = DESK_REFUSAL, .refusal = REFUSAL_MALFORMED, .version = reply.version};
    return reply;
}
