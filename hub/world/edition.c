#include "world/edition.h"

#include "sync/interest.h"

#include <glib.h>

void edition_renew(edition **place, const entity_record *record)
{
    edition *next = g_new(edition, 1);
    *next = (edition){.number = *place != NULL ? (*place)->number + 1 : 1, .record = *record};
    edition_hold(place, next);
}

void edition_hold(edition **place, edition *held)
{
    edition *released = *place;
    *place = held;
    if (held != NULL)
        held->holders++;
    if (released != NULL && --released->holders == 0)
        g_free(released);
}

double edition_replace_by_t(edition *self, const edition *newest, interest_level level, double now_t)
{
    if (self->judged_against[level] != newest->number) {
        self->judged_against[level] = newest->number;
        self->replace_by_t[level] = interest_forward_by_t(&self->record, &newest->record, level, now_t);
    }
    return self->replace_by_t[level];
}
