/* Finds, among a sector's few hundred boxes, those that may meet another. The sector is cut into strips each way, and
 * each strip has a set of the boxes that reach it. The outermost strips go on for ever. */
#pragma once

#include "base/array.h"
#include "city/box.h"

#include <stdint.h>

enum {
    SIEVE_STRIPS = 32,
    SIEVE_WORD_BITS = 64
};

/* For 64 boxes, by axis and strip: those that begin in or before it, and those that end in or after it. */
typedef struct sieve_word {
    uint64_t begun[2][SIEVE_STRIPS], unfinished[2][SIEVE_STRIPS];
} sieve_word;

typedef struct sieve {
    plan_box square;
    size_t count;
    ARRAY(sieve_word) words;
} sieve;

/* Empties the sieve, and keeps its memory. */
void sieve_begin(sieve *self, plan_box square);

/* Boxes are numbered from 0. */
void sieve_add(sieve *self, plan_box box);

typedef struct sieve_search {
    const sieve_word *next_word, *end;
    int low[2], high[2];
    uint64_t found;
    size_t next_number; /* of the next word's first box */
} sieve_search;

sieve_search sieve_search_of(const sieve *self, plan_box box);

/* In rising order, and with some that only come near. */
static inline bool sieve_next(sieve_search *self, size_t *number)
{
    for (; self->found == 0; self->next_number += SIEVE_WORD_BITS) {
        if (self->next_word == self->end)
            return false;
        const sieve_word *word = self->next_word++;
        self->found = word->begun[0][self->high[0]] & word->unfinished[0][self->low[0]] &
                      word->begun[1][self->high[1]] & word->unfinished[1][self->low[1]];
    }
    *number = self->next_number - SIEVE_WORD_BITS + (size_t)__builtin_ctzll(self->found);
    self->found &= self->found - 1;
    return true;
}
