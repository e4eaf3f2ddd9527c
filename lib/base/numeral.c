#include "base/numeral.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MOST_LETTERS = 64,
    GROUP_DIGITS = 3
};

/* NULL for what is too long, or is not UTF-8. */
static GString *in_ascii(const char *text)
{
    if (strlen(text) >= MOST_LETTERS || !g_utf8_validate(text, -1, NULL))
        return NULL;
    g_autofree char *plain = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    GString *letters = g_string_new(g_strstrip(plain));
    g_string_replace(letters, "−", "-", 0);
    return letters;
}

/* Where the whole part ends, if it is written in groups of thousands; else NULL. */
static const char *end_of_groups(const char *text, char *group_mark)
{
    text += *text == '-' || *text == '+';
    size_t leading = strspn(text, DIGITS);
    const char *end = text + leading;
    *group_mark = *end;
    if (leading == 0 || leading > GROUP_DIGITS || *text == '0' || *end == '\0' || strchr(".,' ", *end) == NULL)
        return NULL;
    while (*end == *group_mark && strspn(end + 1, DIGITS) == GROUP_DIGITS)
        end += 1 + GROUP_DIGITS;
    return end > text + leading ? end : NULL;
}

static double read_whole(const char *text)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(number) ? number : NAN;
}

typedef struct reading {
    double number;
    char mark;        /* what was taken for the decimal mark, or 0 */
    bool is_doubtful; /* that may be a thousands mark */
} reading;

static reading read_freely(const char *text)
{
    g_autoptr(GString) letters = in_ascii(text);
    if (letters == NULL)
        return (reading){.number = NAN};
    char group_mark = 0;
    const char *end = end_of_groups(letters->str, &group_mark);
    bool is_doubtful = end != NULL && (group_mark == '.' || group_mark == ',') &&
                       strchr(letters->str, group_mark) == end - 1 - GROUP_DIGITS && strpbrk(end, ".,") == NULL;
    if (end != NULL && !is_doubtful && strchr(end, group_mark) == NULL)
        g_string_replace(letters, (char[]){group_mark, '\0'}, "", 0);
    const char *mark = strpbrk(letters->str, ".,");
    reading found = {.mark = (char)(mark != NULL ? *mark : 0), .is_doubtful = is_doubtful && *end == '\0'};
    found.number = read_whole(g_strdelimit(letters->str, ",", '.'));
    return found;
}

char numeral_decimal_mark(const char *text)
{
    reading found = strpbrk(text, ".,") != NULL ? read_freely(text) : (reading){0};
    return (char)(isnan(found.number) || found.is_doubtful ? 0 : found.mark);
}

double numeral_read(const char *text, char usual_mark)
{
    double plain = usual_mark != ',' ? read_whole(text) : NAN;
    if (!isnan(plain))
        return plain;
    reading found = read_freely(text);
    return found.is_doubtful && usual_mark != 0 && found.mark != usual_mark ? NAN : found.number;
}
