/* Finds the right word for one that was mistyped. The zero value, with `written` set, is a search that has begun. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct spelling {
    const char *written;
    const char *nearest; /* NULL until a word has been offered */
    size_t slips;        /* letters added, dropped, changed or swapped between the two, whatever their case */
} spelling;

/* The word must outlive the search. */
void spelling_offer(spelling *self, const char *word);

/* The nearest word, or NULL when it is too unlike what was written to be what was meant. */
const char *spelling_suggestion(const spelling *self);

/* The word as our files spell theirs: trimmed, in lower case, and with _ for a space or a hyphen. What is not UTF-8
 * comes out empty. The caller frees the result. */
char *spelling_plain(const char *word);

/* Whether the two have one plain spelling. */
bool spelling_is_same(const char *first, const char *second);
