#include "record/stints.h"

#include <glib.h>
#include <string.h>

/* `stage_number` is 0 for any. */
static stint *find_on_stage(stint_book *self, uint32_t seat_id, uint32_t stage_number, double t)
{
    stint *found = NULL;
    for (size_t index = self->stints.count; index-- > 0 && (found == NULL || found->since_t > t);) {
        stint *tried = &self->stints.items[index];
        if (tried->seat_id == seat_id && (stage_number == 0 || tried->stage == stage_number))
            found = tried;
    }
    return found;
}

stint *stint_book_find(stint_book *self, uint32_t seat_id, double t)
{
    return find_on_stage(self, seat_id, 0, t);
}

stint *stint_book_find_for(stint_book *self, uint32_t seat_id, const drive_sample *sample)
{
    /* What a station kept for a hub that was killed may name a stage that this hub never had. */
    stint *found = find_on_stage(self, seat_id, sample->stage, sample->motion.t);
    return found != NULL ? found : stint_book_find(self, seat_id, sample->motion.t);
}

void stint_book_keep_up(stint_book *self, const seat *who, recording_batch *batch)
{
    if (who->stage == NULL || !who->identity.is_driver)
        return;
    const char *pupil = who->pupil != NULL ? who->pupil : "";
    const stint *last = stint_book_find(self, who->identity.id, INFINITY);
    if (last != NULL && last->stage == who->stage->number && strcmp(last->name, who->name) == 0 &&
        strcmp(last->pupil, pupil) == 0)
        return;

    stint begun = {.seat_id = who->identity.id,
                   .driver = ++self->last_driver,
                   .stage = who->stage->number,
                   .since_t = school_time(who->school),
                   .name = g_strdup(who->name),
                   .pupil = g_strdup(pupil)};
    ARRAY_PUSH(&self->stints, begun);
    ARRAY_PUSH(&batch->drivers, (driver_entry){begun.driver, begun.seat_id, begun.stage, who->identity.model,
                                               g_strdup(who->name), g_strdup(pupil), g_strdup(who->identity.name)});
}

void stint_book_prune(stint_book *self, const school *host)
{
    size_t kept = 0;
    for (size_t index = 0; index < self->stints.count; index++) {
        stint *old = &self->stints.items[index];
        if (host != NULL && school_find_seat(host, old->seat_id) != NULL) {
            self->stints.items[kept++] = *old;
        } else {
            g_free(old->name);
            g_free(old->pupil);
        }
    }
    self->stints.count = kept;
}

void stint_book_release(stint_book *self)
{
    stint_book_prune(self, NULL);
    ARRAY_FREE(&self->stints);
}
