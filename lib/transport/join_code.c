#include "transport/join_code.h"

#include <glib.h>
#include <string.h>

#define ALPHABET "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

enum {
    LETTER_VALUES = sizeof ALPHABET - 1,
    LETTERS = 2 * JOIN_CODE_HALF_LETTERS,
    GROUP_LETTERS = 5,
};

static bool is_separator(gunichar letter)
{
    GUnicodeType type = g_unichar_type(letter);
    return g_unichar_isspace(letter) || type == G_UNICODE_DASH_PUNCTUATION || type == G_UNICODE_FORMAT;
}

/* -1 for a letter that no code has. */
static int value_of(gunichar letter)
{
    if (letter > 'z')
        return -1;
    char upper = g_ascii_toupper((char)letter);
    if (upper == 'O')
        return 0;
    if (upper == 'I' || upper == 'L')
        return 1;
    const char *found = strchr(ALPHABET, upper);
    return found != NULL ? LETTER_VALUES - (int)strlen(found) : -1;
}

bool join_code_parse(join_code *self, const char *text, error *err)
{
    /* Keyboards for Chinese and Japanese type letters in their wide forms. */
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    uint8_t values[LETTERS];
    size_t count = 0;
    for (const char *at = plain; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (is_separator(letter))
            continue;
        int value = value_of(letter);
        if (value < 0)
            return error_set(err, "character %zu of the join code is not one that codes have; copy it from the hub",
                             count + 1);
        values[count++ % LETTERS] = (uint8_t)value;
    }
    if (count != LETTERS)
        return error_set(err, "a join code has %d letters and digits, and this one has %zu; copy it from the hub",
                         LETTERS, count);
    memcpy(self, values, sizeof *self);
    return true;
}

void join_code_format(const join_code *self, char text[JOIN_CODE_TEXT_CAPACITY])
{
    uint8_t values[LETTERS];
    memcpy(values, self, sizeof values);
    for (size_t index = 0; index < LETTERS; index++) {
        if (index > 0 && index % GROUP_LETTERS == 0)
            *text++ = '-';
        *text++ = ALPHABET[values[index]];
    }
    *text = '\0';
}

void join_code_fill_half(uint8_t half[JOIN_CODE_HALF_LETTERS], const uint8_t random[JOIN_CODE_HALF_LETTERS])
{
    for (size_t index = 0; index < JOIN_CODE_HALF_LETTERS; index++)
        half[index] = random[index] % LETTER_VALUES;
}
