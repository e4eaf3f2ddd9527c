#include "world/roster.h"

#include "base/array.h"

#include <glib.h>

/* Okabe and Ito's colours, which people with colour blindness can tell apart, and then white. */
static const uint32_t seat_colours[] = {0xD55E00, 0x0072B2, 0xF0E442, 0x009E73, 0xCC79A7, 0x56B4E9, 0xE69F00, 0xE8E8E8};

member *roster_find(roster *self, uint64_t station)
{
    for (member *found = self->members; found < self->members + self->slots_used; found++)
        if (found->presence != PRESENCE_NONE && found->station == station)
            return found;
    return NULL;
}

static member *find_room(roster *self)
{
    member *longest_away = NULL;
    for (member *room = self->members; room < self->members + MOST_STATIONS; room++) {
        if (room->presence == PRESENCE_NONE)
            return room;
        if (room->presence == PRESENCE_AWAY && (longest_away == NULL || room->heard_t < longest_away->heard_t))
            longest_away = room;
    }
    return longest_away;
}

static unsigned lowest_free_seat(const roster *self)
{
    bool is_taken[MOST_STATIONS] = {0};
    for (const member *sitter = self->members; sitter < self->members + self->slots_used; sitter++)
        if (sitter->presence != PRESENCE_NONE && sitter->identity.is_driver)
            is_taken[sitter->seat] = true;
    unsigned seat = 0;
    while (seat < MOST_STATIONS - 1 && is_taken[seat])
        seat++;
    return seat;
}

member *roster_enrol(roster *self, uint64_t station, const join_request *request)
{
    member *room = find_room(self);
    if (room == NULL)
        return NULL;
    room->presence = PRESENCE_NONE;
    unsigned slot = (unsigned)(room - self->members);
    unsigned seat = request->is_spectator ? 0 : lowest_free_seat(self);
    *room = (member){.presence = PRESENCE_AWAY,
                     .station = station,
                     .slot = slot,
                     .seat = seat,
                     .identity = {.id = ++self->last_id,
                                  .model = request->model,
                                  .is_driver = !request->is_spectator,
                                  .colour = seat_colours[seat % COUNT_OF(seat_colours)]}};
    if (request->name[0] != '\0')
        g_strlcpy(room->identity.name, request->name, NAME_CAPACITY);
    else if (request->is_spectator)
        g_strlcpy(room->identity.name, "Spectator", NAME_CAPACITY);
    else
        g_snprintf(room->identity.name, NAME_CAPACITY, "Driver %u", seat + 1);
    self->slots_used = MAX(self->slots_used, slot + 1);
    return room;
}
