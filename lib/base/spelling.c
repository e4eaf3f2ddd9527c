#include "base/spelling.h"

#include <glib.h>
#include <stdint.h>

enum {
    MOST_COMPARED = 64
};

/* The Damerau-Levenshtein distance, in its restricted form. */
static size_t count_slips(const char *first, const char *second)
{
    size_t rows = strnlen(first, MOST_COMPARED), columns = strnlen(second, MOST_COMPARED);
    uint8_t slips[MOST_COMPARED + 1][MOST_COMPARED + 1];
    for (size_t row = 0; row <= rows; row++)
        for (size_t column = 0; column <= columns; column++) {
            int least = (int)(row + column);
            if (row > 0 && column > 0)
                least = MIN(MIN(slips[row - 1][column], slips[row][column - 1]) + 1,
                            slips[row - 1][column - 1] + (first[row - 1] != second[column - 1]));
            if (row > 1 && column > 1 && first[row - 1] == second[column - 2] && first[row - 2] == second[column - 1])
                least = MIN(least, slips[row - 2][column - 2] + 1);
            slips[row][column] = (uint8_t)least;
        }
    return slips[rows][columns];
}

void spelling_offer(spelling *self, const char *word)
{
    g_autofree char *written = g_ascii_strdown(self->written, -1), *offered = g_ascii_strdown(word, -1);
    size_t slips = count_slips(written, offered);
    /* A unit or an ending that was left off is one slip: "speed" for "speed_kmh". */
    if (strlen(written) > 2 && g_str_has_prefix(offered, written))
        slips = MIN(slips, 1);
    if (self->nearest == NULL || slips < self->slips)
        *self = (spelling){self->written, word, slips};
}

const char *spelling_suggestion(const spelling *self)
{
    return self->slips <= MAX(strnlen(self->written, MOST_COMPARED) / 2, 1) ? self->nearest : NULL;
}

char *spelling_plain(const char *word)
{
    /* GLib writes past its own buffer when it normalises what is not UTF-8. */
    g_autofree char *whole =
        g_utf8_validate(word, -1, NULL) ? g_utf8_normalize(word, -1, G_NORMALIZE_ALL_COMPOSE) : NULL;
    return g_strdelimit(g_strstrip(g_utf8_casefold(whole != NULL ? whole : "", -1)), " -", '_');
}

bool spelling_is_same(const char *first, const char *second)
{
    g_autofree char *plain_first = spelling_plain(first), *plain_second = spelling_plain(second);
    return strcmp(plain_first, plain_second) == 0;
}
