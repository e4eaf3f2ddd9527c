#include "protocol/message.h"

#define DELAY_STEP_S 0.0005
#define NOTABLE_DELAY_CHANGE_S 0.002
#define NOTABLE_DELAY_CHANGE_SHARE 0.05

enum {
    COLOUR_BYTES = 3
};

static void put_delay(wire_writer *writer, double delay_s)
{
    wire_put_fixed(writer, (uint64_t)lround(clamp(delay_s, 0, LONGEST_DELAY_S) / DELAY_STEP_S), sizeof(uint16_t));
}

static double get_delay(wire_reader *reader)
{
    return (double)wire_get_fixed(reader, sizeof(uint16_t)) * DELAY_STEP_S;
}

static double get_time(wire_reader *reader)
{
    return wire_get_real(reader, 0, LATEST_TIME_S);
}

void identity_write(const entity_identity *self, wire_writer *writer)
{
    wire_put_varying(writer, self->id);
    wire_put_fixed(writer, self->model, 1);
    wire_put_fixed(writer, self->is_driver, 1);
    wire_put_fixed(writer, self->colour, COLOUR_BYTES);
    wire_put_text(writer, self->name);
}

void identity_read(entity_identity *self, wire_reader *reader)
{
    self->id = wire_get_varying(reader);
    reader->is_broken |= self->id == 0;
    self->model = (body_model)wire_get_choice(reader, BODY_COUNT);
    self->is_driver = wire_get_choice(reader, 2);
    self->colour = (uint32_t)wire_get_fixed(reader, COLOUR_BYTES);
    wire_get_text(reader, self->name, sizeof self->name);
}

static void put_record(wire_writer *writer, const entity_record *record)
{
    uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
    wire_put_bytes(writer, bytes, entity_record_encode(record, bytes));
}

static void get_record(wire_reader *reader, double near_t, entity_record *record)
{
    size_t size = entity_record_decode(reader->bytes, reader->left, near_t, record);
    reader->is_broken |= size == 0;
    wire_skip(reader, size);
}

static void put_piece(wire_writer *writer, const note_piece *piece)
{
    wire_put_fixed(writer, piece->note.kind, 1);
    wire_put_fixed(writer, piece->has_more, 1);
    wire_put_varying(writer, (uint32_t)piece->note.size);
    if (piece->note.size > 0)
        wire_put_bytes(writer, piece->note.bytes, piece->note.size);
}

static void get_piece(wire_reader *reader, note_piece *piece)
{
    piece->note.kind = (uint8_t)wire_get_fixed(reader, 1);
    piece->has_more = wire_get_choice(reader, 2);
    piece->note.size = wire_get_varying(reader);
    piece->note.bytes = wire_skip(reader, piece->note.size);
}

void message_write(const message *self, wire_writer *writer)
{
    wire_put_fixed(writer, self->kind, 1);
    if (self->kind >= MESSAGE_FIRST_EVENT)
        wire_put_fixed(writer, self->number, sizeof self->number);

    switch (self->kind) {
    case MESSAGE_RECORD:
        put_record(writer, &self->record);
        break;
    case MESSAGE_PING:
        wire_put_real(writer, self->ping.sent_s);
        put_delay(writer, self->ping.delay_s);
        wire_put_fixed(writer, self->ping.may_wait, 1);
        break;
    case MESSAGE_PONG:
        wire_put_real(writer, self->pong.sent_s);
        wire_put_real(writer, self->pong.t);
        break;
    case MESSAGE_DELAY:
        wire_put_varying(writer, self->delay.id);
        put_delay(writer, self->delay.delay_s);
        break;
    case MESSAGE_ARRIVAL:
        identity_write(&self->arrival, writer);
        break;
    case MESSAGE_DEPARTURE:
        wire_put_varying(writer, self->departed_id);
        break;
    case MESSAGE_CONDITIONS:
        wire_put_real(writer, self->conditions.hour);
        wire_put_real(writer, self->conditions.rain);
        wire_put_real(writer, self->conditions.fog);
        break;
    case MESSAGE_WORLD_CLOCK:
        wire_put_real(writer, self->world_clock.t);
        wire_put_real(writer, self->world_clock.world_t);
        wire_put_fixed(writer, self->world_clock.attempt, sizeof self->world_clock.attempt);
        wire_put_fixed(writer, self->world_clock.is_paused, 1);
        wire_put_varying(writer, self->world_clock.stage);
        break;
    case MESSAGE_PAUSE_WISH:
        wire_put_fixed(writer, self->wishes_pause, 1);
        break;
    case MESSAGE_NOTE:
        put_piece(writer, &self->piece);
        break;
    case MESSAGE_GOODBYE:
    case MESSAGE_KIND_COUNT:
        break;
    }
}

bool message_read(message *self, wire_reader *reader, double near_t)
{
    self->kind = (message_kind)wire_get_choice(reader, MESSAGE_KIND_COUNT);
    self->number = self->kind >= MESSAGE_FIRST_EVENT ? (uint16_t)wire_get_fixed(reader, sizeof self->number) : 0;

    switch (self->kind) {
    case MESSAGE_RECORD:
        get_record(reader, near_t, &self->record);
        break;
    case MESSAGE_PING:
        self->ping.sent_s = get_time(reader);
        self->ping.delay_s = get_delay(reader);
        self->ping.may_wait = wire_get_choice(reader, 2);
        break;
    case MESSAGE_PONG:
        self->pong.sent_s = get_time(reader);
        self->pong.t = get_time(reader);
        break;
    case MESSAGE_DELAY:
        self->delay.id = wire_get_varying(reader);
        self->delay.delay_s = get_delay(reader);
        break;
    case MESSAGE_ARRIVAL:
        identity_read(&self->arrival, reader);
        break;
    case MESSAGE_DEPARTURE:
        self->departed_id = wire_get_varying(reader);
        break;
    case MESSAGE_CONDITIONS:
        self->conditions.hour = wire_get_real(reader, 0, HOURS_PER_DAY);
        self->conditions.rain = wire_get_real(reader, 0, 1);
        self->conditions.fog = wire_get_real(reader, 0, 1);
        break;
    case MESSAGE_WORLD_CLOCK:
        self->world_clock.t = get_time(reader);
        self->world_clock.world_t = get_time(reader);
        self->world_clock.attempt = (uint16_t)wire_get_fixed(reader, sizeof self->world_clock.attempt);
        self->world_clock.is_paused = wire_get_choice(reader, 2);
        self->world_clock.stage = wire_get_varying(reader);
        break;
    case MESSAGE_PAUSE_WISH:
        self->wishes_pause = wire_get_choice(reader, 2);
        break;
    case MESSAGE_NOTE:
        get_piece(reader, &self->piece);
        break;
    case MESSAGE_GOODBYE:
    case MESSAGE_KIND_COUNT:
        break;
    }
    return !reader->is_broken;
}

bool delay_has_changed(double told_s, double delay_s)
{
    return fabs(delay_s - told_s) > fmax(NOTABLE_DELAY_CHANGE_S, NOTABLE_DELAY_CHANGE_SHARE * delay_s);
}
