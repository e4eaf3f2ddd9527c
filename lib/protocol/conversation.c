#include "protocol/conversation.h"

#include <glib.h>
#include <string.h>

enum {
    USUAL_EVENTS = 32 /* room for more, as for the hundreds of arrivals that greet a station, is given back */
};

static void release_pieces(const conversation *self, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (self->unacknowledged_events.items[index].kind == MESSAGE_NOTE)
            g_free((void *)self->unacknowledged_events.items[index].piece.note.bytes);
}

void conversation_start(conversation *self, uint8_t join_number, packet_outlet outlet)
{
    conversation_end(self);
    *self = (conversation){.outlet = outlet, .join_number = join_number};
}

void conversation_end(conversation *self)
{
    release_pieces(self, self->unacknowledged_events.count);
    ARRAY_FREE(&self->unacknowledged_events);
    ARRAY_FREE(&self->note_so_far);
    self->draft_size = 0;
}

void conversation_flush(conversation *self)
{
    if (!conversation_has_draft(self))
        return;
    wire_writer header = {self->draft, PACKET_HEADER_BYTES, 0};
    wire_put_fixed(&header, self->join_number, sizeof self->join_number);
    wire_put_fixed(&header, ++self->packets_sent, sizeof(uint16_t));
    wire_put_fixed(&header, self->last_packet_heard, sizeof self->last_packet_heard);
    wire_put_fixed(&header, self->last_event_heard, sizeof self->last_event_heard);
    wire_put_fixed(&header, self->gaps_heard, sizeof self->gaps_heard);
    size_t size = PACKET_HEADER_BYTES + self->draft_size;
    self->draft_size = 0;
    self->outlet.send(self->outlet.context, self->draft, size);
}

static void add_to_draft(conversation *self, const message *item)
{
    size_t room = MESSAGE_MOST_BYTES + (item->kind == MESSAGE_NOTE ? item->piece.note.size : 0);
    if (PACKET_HEADER_BYTES + self->draft_size + room > sizeof self->draft)
        conversation_flush(self);
    wire_writer writer = {self->draft + PACKET_HEADER_BYTES + self->draft_size, room, 0};
    message_write(item, &writer);
    self->draft_size += writer.size;
}

void conversation_say(conversation *self, const message *item)
{
    if (item->kind < MESSAGE_FIRST_EVENT) {
        add_to_draft(self, item);
        return;
    }
    message event = *item;
    event.number = (uint16_t)(conversation_event_count(self) + 1);
    if (event.kind == MESSAGE_NOTE)
        event.piece.note.bytes = g_memdup2(item->piece.note.bytes, item->piece.note.size);
    ARRAY_PUSH(&self->unacknowledged_events, event);
    add_to_draft(self, &event);
}

void conversation_say_note(conversation *self, note whole)
{
    g_assert(whole.size <= LARGEST_NOTE_BYTES);
    for (; whole.size > NOTE_PIECE_BYTES; whole.bytes += NOTE_PIECE_BYTES, whole.size -= NOTE_PIECE_BYTES)
        conversation_say(
            self, &(message){.kind = MESSAGE_NOTE, .piece = {{whole.kind, whole.bytes, NOTE_PIECE_BYTES}, true}});
    conversation_say(self, &(message){.kind = MESSAGE_NOTE, .piece = {whole, false}});
}

static void forget_events(conversation *self, size_t count)
{
    if (count == 0)
        return;
    release_pieces(self, count);
    message *events = self->unacknowledged_events.items;
    self->unacknowledged_events.count -= count;
    self->events_acknowledged += count;
    memmove(events, events + count, self->unacknowledged_events.count * sizeof *events);
    if (self->unacknowledged_events.count == 0 && count > USUAL_EVENTS)
        ARRAY_FREE(&self->unacknowledged_events);
}

static void repeat_events(conversation *self)
{
    for (size_t index = 0; index < self->unacknowledged_events.count; index++)
        add_to_draft(self, &self->unacknowledged_events.items[index]);
}

/* Reads the low bits of a count, and returns how far it is ahead of `known`. */
static uint16_t get_advance(wire_reader *reader, uint64_t known)
{
    return (uint16_t)(wire_get_fixed(reader, sizeof(uint16_t)) - known);
}

bool conversation_hear(conversation *self, const uint8_t *bytes, size_t size, heard_packet *packet)
{
    wire_reader reader = {bytes, size, false};
    bool is_ours = wire_get_fixed(&reader, sizeof self->join_number) == self->join_number;
    uint16_t new_packets = get_advance(&reader, self->last_packet_heard);
    uint16_t packets_acknowledged = get_advance(&reader, self->packets_acknowledged);
    uint16_t events_acknowledged = get_advance(&reader, self->events_acknowledged);
    uint8_t gaps = (uint8_t)wire_get_fixed(&reader, sizeof gaps);

    bool is_fresh = new_packets > 0 && new_packets <= INT16_MAX;
    bool is_possible = packets_acknowledged <= self->packets_sent - self->packets_acknowledged &&
                       events_acknowledged <= self->unacknowledged_events.count;
    if (reader.is_broken || !is_ours || !is_fresh || !is_possible)
        return false;

    *packet = (heard_packet){.rest = reader};
    self->last_packet_heard = (uint16_t)(self->last_packet_heard + new_packets);
    if (new_packets > 1)
        self->gaps_heard++;

    forget_events(self, events_acknowledged);
    if (gaps != self->gaps_repaired) {
        self->gaps_repaired = gaps;
        packet->first_in_doubt = self->packets_acknowledged + 1;
        repeat_events(self);
    }
    self->packets_acknowledged += packets_acknowledged;
    return true;
}

/* True when the note is whole, which `piece` then is. One that is too large is dropped. */
static bool gather_note(conversation *self, note_piece *piece)
{
    size_t size = self->note_so_far.count + piece->note.size;
    bool fits = size <= LARGEST_NOTE_BYTES;
    if (fits) {
        ARRAY_RESERVE(&self->note_so_far, size + 1);
        memcpy(self->note_so_far.items + self->note_so_far.count, piece->note.bytes, piece->note.size);
    }
    self->note_so_far.count = piece->has_more ? MIN(size, LARGEST_NOTE_BYTES + 1U) : 0;
    piece->note.bytes = self->note_so_far.items;
    piece->note.size = size;
    return fits && !piece->has_more;
}

bool conversation_next(conversation *self, heard_packet *packet, double near_t, message *item)
{
    while (packet->rest.left > 0 && message_read(item, &packet->rest, near_t)) {
        if (item->kind < MESSAGE_FIRST_EVENT)
            return true;
        if (item->number == (uint16_t)(self->last_event_heard + 1)) {
            self->last_event_heard = item->number;
            if (item->kind != MESSAGE_NOTE || gather_note(self, &item->piece))
                return true;
        }
    }
    return false;
}

bool packet_is_of_join(const uint8_t *bytes, size_t size, uint8_t join_number)
{
    return size >= PACKET_HEADER_BYTES && bytes[0] == join_number;
}
