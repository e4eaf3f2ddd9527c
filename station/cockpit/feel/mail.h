/* What one tick has to say to the hub. */
#pragma once

#include "protocol/feeling.h"

enum {
    MOST_MAIL = 16
};

typedef struct mail {
    feeling items[MOST_MAIL];
    size_t count, taken;
} mail;

static inline void mail_post(mail *self, const feeling *item)
{
    if (self->count < MOST_MAIL)
        self->items[self->count++] = *item;
}

static inline bool mail_take(mail *self, small_note *report)
{
    if (self->taken == self->count) {
        self->taken = self->count = 0;
        return false;
    }
    *report = feeling_pack(&self->items[self->taken++], REPORT_FEELING);
    return true;
}
