#include "base/digits.h"

enum {
    MOST_BYTES = 24 /* of one number, with what goes before it and the string's end */
};

static int digits_in(uint64_t number)
{
    int count = 1;
    for (uint64_t bound = 10; number >= bound; bound *= 10)
        count++;
    return count;
}

/* It writes in place, from the last digit back: copying bytes that were only just stored one by one stalls a core. */
void append_decimal(GString *text, char before, int64_t scaled, int decimals)
{
    uint64_t rest = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    if (rest == 0)
        decimals = 0;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    size_t length = text->len;
    if (length + MOST_BYTES >= text->allocated_len)
        g_string_set_size(text, length + MOST_BYTES);

    char *first = text->str + length;
    *first++ = before;
    *first = '-';
    first += scaled < 0;
    int digits = digits_in(rest);
    char *next = first + MAX(digits, decimals + 1) + (decimals > 0);
    *next = '\0';
    text->len = (size_t)(next - text->str);
    if (decimals > 0) {
        for (; decimals > 0; decimals--, rest /= 10)
            *--next = (char)('0' + rest % 10);
        *--next = '.';
    }
    for (; next > first; rest /= 10)
        *--next = (char)('0' + rest % 10);
}
