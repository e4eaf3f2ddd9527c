#include "site/sieve.h"

void sieve_begin(sieve *self, plan_box square)
{
    self->square = square;
    self->count = self->words.count = 0;
}

static void find_strips(const sieve *self, xy point, int strips[2])
{
    xy place = xy_scale(xy_sub(point, self->square.low), SIEVE_STRIPS / (self->square.high.x - self->square.low.x));
    strips[0] = (int)lesser(greater(place.x, 0), SIEVE_STRIPS - 1);
    strips[1] = (int)lesser(greater(place.y, 0), SIEVE_STRIPS - 1);
}

sieve_search sieve_search_of(const sieve *self, plan_box box)
{
    sieve_search search = {.next_word = self->words.items, .end = self->words.items + self->words.count};
    find_strips(self, box.low, search.low);
    find_strips(self, box.high, search.high);
    return search;
}

void sieve_add(sieve *self, plan_box box)
{
    if (self->count % SIEVE_WORD_BITS == 0)
        ARRAY_PUSH(&self->words, (sieve_word){0});
    sieve_word *word = &ARRAY_LAST(&self->words);
    uint64_t bit = UINT64_C(1) << self->count++ % SIEVE_WORD_BITS;
    sieve_search reach = sieve_search_of(self, box);
    for (int axis = 0; axis < 2; axis++) {
        for (int strip = reach.low[axis]; strip < SIEVE_STRIPS; strip++)
            word->begun[axis][strip] |= bit;
        for (int strip = 0; strip <= reach.high[axis]; strip++)
            word->unfinished[axis][strip] |= bit;
    }
}
