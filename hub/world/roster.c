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

static unsigned choose_seat(const roster *self, const join_request *request)
{
    bool is_taken[MOST_STATIONS] = {0};
    for (const member *sitter = self->members; sitter < self->members + self->slots_used; sitter++)
        if (sitter->presence != PRESENCE_NONE && sitter->identity.is_driver)
            is_taken[sitter->seat] = true;
    if (request->id != 0 && !is_taken[request->seat])
        return request->seat;
    unsigned seat = 0;
    while (seat < MOST_STATIONS - 1 && is_taken[seat])
        seat++;
    return seat;
}

/* An id never passes from one station to another, since a recording knows them by it. */
static uint32_t choose_id(roster *self, uint64_t station, uint32_t wanted)
{
    bool is_free = wanted > 0 && wanted <= STATION_IDS &&
                   (!self->holders[wanted].is_known || self->holders[wanted].station == station);
    uint32_t id = is_free ? wanted : self->last_station_id + 1;
    if (id > STATION_IDS)
        return ++self->last_id;
    self->holders[id] = (id_holder){true, station};
    self->last_station_id = MAX(self->last_station_id, id);
    return id;
}

member *roster_enrol(roster *self, uint64_t station, const join_request *request)
{
    member *room = find_room(self);
    if (room == NULL)
        return NULL;
    room->presence = PRESENCE_NONE;
    unsigned slot = (unsigned)(room - self->members);
    unsigned seat = request->is_spectator ? 0 : choose_seat(self, request);
    *room = (member){.presence = PRESENCE_AWAY,
                     .station = station,
                     .slot = slot,
                     .seat = seat,
                     .identity = {.id = choose_id(self, station, request->id),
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
