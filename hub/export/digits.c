#include "export/digits.h"

void append_decimal(GString *text, char before, int64_t scaled, int decimals)
{
    char digits[32];
    char *first = digits + sizeof digits;
    uint64_t rest = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    for (int place = 0; place <= decimals || rest > 0; place++, rest /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + rest % 10);
    }
    if (scaled < 0)
        *--first = '-';
    *--first = before;
    g_string_append_len(text, first, digits + sizeof digits - first);
}
