#include "record/journal.h"

#include "protocol/conversation.h"
#include "telemetry/formats.h"

#include <elf.h>
#include <glib.h>
#include <link.h>
#include <string.h>

enum {
    MOST_HEAD_BYTES = 64 + DESK_MOST_BYTES,
    WHOLE_TIME = 0, /* the code for a time that is no short step from the last, and follows in full */
    LONGEST_STEP = 1 << 30,
};

static void put_time(int64_t *last_steps, wire_writer *writer, double t)
{
    int64_t steps = llrint(t * TIME_STEPS_PER_S);
    int64_t step = steps - *last_steps;
    *last_steps = steps;
    if (t == time_as_kept(t) && llabs(step) < LONGEST_STEP) {
        wire_put_varying(writer, (uint32_t)(1 + (step < 0 ? -2 * step - 1 : 2 * step)));
    } else {
        wire_put_varying(writer, WHOLE_TIME);
        wire_put_real(writer, t);
    }
}

static double get_time(int64_t *last_steps, wire_reader *reader)
{
    int64_t code = wire_get_varying(reader);
    if (code == WHOLE_TIME) {
        double t = wire_get_real(reader, 0, LATEST_TIME_S);
        *last_steps = llrint(t * TIME_STEPS_PER_S);
        return t;
    }
    *last_steps += code % 2 == 0 ? -code / 2 : code / 2;
    double t = (double)*last_steps / TIME_STEPS_PER_S;
    reader->is_broken |= t < 0 || t > LATEST_TIME_S;
    return t;
}

static bool has_bytes(input_kind kind)
{
    return kind == INPUT_PACKET || kind == INPUT_COMMAND;
}

static void put_input(journal_clock *self, wire_writer *writer, const school_input *input)
{
    wire_put_fixed(writer, input->kind, 1);
    put_time(&self->steps, writer, input->t);
    if (input->kind == INPUT_PACKET || input->kind == INPUT_HANG_UP)
        wire_put_varying(writer, input->slot);
    if (has_bytes(input->kind))
        wire_put_varying(writer, (uint32_t)input->size);
    if (input->kind == INPUT_JOIN) {
        uint8_t request[DESK_MOST_BYTES];
        size_t size = desk_request_encode(&(desk_request){.topic = DESK_JOIN, .join = *input->join}, request);
        wire_put_fixed(writer, input->station, sizeof input->station);
        wire_put_varying(writer, (uint32_t)size);
        wire_put_bytes(writer, request, size);
    }
}

static void get_join(wire_reader *reader, journal_entry *entry)
{
    entry->input.station = wire_get_fixed(reader, sizeof entry->input.station);
    size_t size = wire_get_varying(reader);
    const uint8_t *bytes = wire_skip(reader, size);
    desk_request request;
    refusal reason;
    if (bytes != NULL && desk_request_decode(&request, bytes, size, &reason) && request.topic == DESK_JOIN)
        entry->join = request.join;
    else
        reader->is_broken = true;
}

static void get_input(journal_clock *self, wire_reader *reader, journal_entry *entry)
{
    school_input *input = &entry->input;
    input->kind = wire_get_choice(reader, INPUT_KIND_COUNT);
    input->t = get_time(&self->steps, reader);
    if (input->kind == INPUT_PACKET || input->kind == INPUT_HANG_UP)
        input->slot = wire_get_varying(reader);
    reader->is_broken |= input->slot >= MOST_STATIONS;
    if (has_bytes(input->kind)) {
        input->size = wire_get_varying(reader);
        input->bytes = wire_skip(reader, input->size);
    }
    if (input->kind == INPUT_JOIN)
        get_join(reader, entry);
}

/* These are most of the bytes that a hub takes in. Pictures and health decide nothing, and samples are stored. */
static void blank_bulky_reports(uint8_t *packet, size_t size, double t)
{
    wire_reader reader = {packet, size, false};
    wire_skip(&reader, PACKET_HEADER_BYTES);
    for (message item; reader.left > 0 && message_read(&item, &reader, t);) {
        const note *report = &item.piece.note;
        if (item.kind == MESSAGE_NOTE &&
            (report->kind == REPORT_SAMPLES || report->kind == REPORT_PICTURE || report->kind == REPORT_HEALTH))
            memset(packet + (report->bytes - packet), 0, report->size);
    }
}

void journal_write(journal_clock *self, const journal_entry *entry, byte_array *bytes)
{
    ARRAY_RESERVE(bytes, bytes->count + MOST_HEAD_BYTES);
    wire_writer writer = {bytes->items + bytes->count, MOST_HEAD_BYTES, 0};
    wire_put_fixed(&writer, entry->kind, 1);
    if (entry->kind == JOURNAL_BEGINNING) {
        wire_put_fixed(&writer, entry->run, sizeof entry->run);
        wire_put_fixed(&writer, entry->is_private, 1);
    } else if (entry->kind == JOURNAL_INPUT) {
        put_input(self, &writer, &entry->input);
    } else if (entry->kind == JOURNAL_SAMPLES) {
        wire_put_varying(&writer, entry->sample_count);
        put_time(&(int64_t){self->steps}, &writer, entry->first_sample_t);
    } else if (entry->kind == JOURNAL_RECEIPT) {
        wire_put_varying(&writer, entry->receipt.driver_id);
        wire_put_varying(&writer, entry->receipt.next_number);
    }
    bytes->count += writer.size;

    const school_input *input = &entry->input;
    if (entry->kind != JOURNAL_INPUT || !has_bytes(input->kind))
        return;
    byte_array_append(bytes, input->bytes, input->size);
    if (input->kind == INPUT_PACKET)
        blank_bulky_reports(bytes->items + bytes->count - input->size, input->size, input->t);
}

bool journal_read(journal_clock *self, wire_reader *reader, journal_entry *entry)
{
    *entry = (journal_entry){.kind = wire_get_choice(reader, JOURNAL_KIND_COUNT)};
    if (entry->kind == JOURNAL_BEGINNING) {
        entry->run = wire_get_fixed(reader, sizeof entry->run);
        entry->is_private = wire_get_choice(reader, 2) != 0;
    } else if (entry->kind == JOURNAL_INPUT) {
        get_input(self, reader, entry);
    } else if (entry->kind == JOURNAL_SAMPLES) {
        entry->sample_count = wire_get_varying(reader);
        entry->first_sample_t = get_time(&(int64_t){self->steps}, reader);
    } else if (entry->kind == JOURNAL_RECEIPT) {
        entry->receipt.driver_id = wire_get_varying(reader);
        entry->receipt.next_number = wire_get_varying(reader);
    }
    return !reader->is_broken;
}

/* The first object is the program itself. Its notes hold the linker's build id, a hash of all of its code. */
static int hash_notes(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *checksum)
{
    for (size_t index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        if (segment->p_type == PT_NOTE)
            g_checksum_update(checksum, GSIZE_TO_POINTER(object->dlpi_addr + segment->p_vaddr),
                              (gssize)segment->p_memsz);
    }
    return 1;
}

char *journal_build_name(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    dl_iterate_phdr(hash_notes, checksum);
    return g_strdup(g_checksum_get_string(checksum));
}
