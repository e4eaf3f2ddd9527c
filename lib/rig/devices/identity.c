#include "devices/identity.h"

#include "base/array.h"

#include <glib.h>
#include <string.h>

typedef struct matching {
    const device_identity *wanted, *found;
    size_t wanted_count, found_count;
    int *matches;
} matching;

typedef bool evidence(const device_identity *wanted, const device_identity *found);

void identity_copy_text(char field[DEVICE_TEXT_SIZE], const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) plain = g_string_new(valid);
    g_string_replace(plain, "\u00A0", " ", 0); /* as the reader of settings does */
    g_strlcpy(field, plain->str, DEVICE_TEXT_SIZE);

    const char *end;
    g_utf8_validate(field, -1, &end);
    field[end - field] = '\0';
    for (char *letter = field; *letter != '\0'; letter++)
        if (g_ascii_iscntrl(*letter) || *letter == '"')
            *letter = ' ';
    g_strstrip(field);
}

bool identity_is_alike(const device_identity *wanted, const device_identity *found)
{
    return strcmp(wanted->usb_id, found->usb_id) == 0 &&
           (wanted->name[0] == '\0' || strcmp(wanted->name, found->name) == 0) &&
           (wanted->axes == 0 || wanted->axes == found->axes);
}

static bool has_same_serial(const device_identity *wanted, const device_identity *found)
{
    return wanted->serial[0] != '\0' && strcmp(wanted->serial, found->serial) == 0;
}

static bool has_same_socket(const device_identity *wanted, const device_identity *found)
{
    return wanted->socket[0] != '\0' && strcmp(wanted->socket, found->socket) == 0;
}

static bool is_taken(const matching *self, size_t found)
{
    for (size_t i = 0; i < self->wanted_count; i++)
        if (self->matches[i] == (int)found)
            return true;
    return false;
}

static bool fits(const matching *self, size_t wanted, size_t found, evidence *holds)
{
    return self->matches[wanted] < 0 && identity_is_alike(&self->wanted[wanted], &self->found[found]) &&
           holds(&self->wanted[wanted], &self->found[found]) && !is_taken(self, found);
}

/* Cheap boards all report one serial number, so evidence counts only when it points at a single wanted device. */
static bool has_rival(const matching *self, size_t wanted, size_t found, evidence *holds)
{
    for (size_t other = 0; other < self->wanted_count; other++)
        if (other != wanted && fits(self, other, found, holds))
            return true;
    return false;
}

static void match_by(const matching *self, evidence *holds)
{
    for (size_t wanted = 0; wanted < self->wanted_count; wanted++)
        for (size_t found = 0; found < self->found_count; found++)
            if (fits(self, wanted, found, holds))
                self->matches[wanted] = has_rival(self, wanted, found, holds) ? IDENTITY_AMBIGUOUS : (int)found;
}

static bool has_same_serial_and_socket(const device_identity *wanted, const device_identity *found)
{
    return has_same_serial(wanted, found) && has_same_socket(wanted, found);
}

void identity_match(const device_identity *wanted, size_t wanted_count, const device_identity *found,
                    size_t found_count, int *matches)
{
    static evidence *const strongest_first[] = {has_same_serial_and_socket, has_same_serial, has_same_socket,
                                                identity_is_alike};
    matching self = {wanted, found, wanted_count, found_count, matches};
    for (size_t i = 0; i < wanted_count; i++)
        matches[i] = IDENTITY_ABSENT;
    for (size_t step = 0; step < COUNT_OF(strongest_first); step++) {
        for (size_t i = 0; i < wanted_count; i++)
            matches[i] = MAX(matches[i], IDENTITY_ABSENT);
        match_by(&self, strongest_first[step]);
    }
}
