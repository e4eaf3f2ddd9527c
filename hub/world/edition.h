/* One record of an entity, shared by the entity and by every observer whose station holds it. Private to this folder.
 */
#pragma once

#include "protocol/entity_record.h"

typedef struct edition {
    unsigned holders;
    uint32_t number; /* counts an entity's records, from 1 */

    /* Many observers hold the same edition at the same level, so each answer of edition_replace_by_t is kept. */
    uint32_t judged_against[INTEREST_LEVEL_COUNT];
    double replace_by_t[INTEREST_LEVEL_COUNT];

    entity_record record;
} edition;

/* Puts the next edition in `*place`, which may hold NULL. */
void edition_renew(edition **place, const entity_record *record);

/* Lets go of what `*place` holds, and holds `held` instead. Either may be NULL. */
void edition_hold(edition **place, edition *held);

/* By when an observer at this level must be sent `newest` in place of this one. It may be in the past. */
double edition_replace_by_t(edition *self, const edition *newest, interest_level level, double now_t);
