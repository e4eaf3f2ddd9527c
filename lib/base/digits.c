#include "base/digits.h"

#include <string.h>

enum {
    MOST_BYTES = 24 /* of one number, with what goes before it and the string's end */
};

void append_decimal(GString *text, char before, int64_t scaled, int decimals)
{
    char digits[2 * MOST_BYTES] = {0};
    char *end = digits + MOST_BYTES, *first = end;
    uint64_t rest = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    if (rest == 0)
        decimals = 0;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    if (decimals > 0) {
        for (; decimals > 0; decimals--, rest /= 10)
            *--first = (char)('0' + rest % 10);
        *--first = '.';
    }
    do
        *--first = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (scaled < 0)
        *--first = '-';
    *--first = before;

    /* A copy of a fixed size needs no call, and g_string_append_len makes two. */
    if (text->len + MOST_BYTES >= text->allocated_len) {
        g_string_append_len(text, first, end - first);
        return;
    }
    memcpy(text->str + text->len, first, MOST_BYTES);
    text->len += (size_t)(end - first);
}
