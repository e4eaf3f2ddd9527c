/* An INI file as people edit it: any letter case in names, any line ending, a byte-order mark, indentation,
 * comments after ; or #, values in quotes, and decimal commas.
 *
 * Ask for every key that the format has, then call settings_finish. It reports the first fault with its line, and
 * takes any key that nobody asked for as one, so the calls between need no checks. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct settings settings;

/* NULL, with the reason, for a file that cannot be read, is not text or is over 64 KiB. */
settings *settings_read(const char *path, error *err);

/* Frees the settings. */
bool settings_finish(settings *self, error *err);

/* The sections that have keys, in lower case and in the file's order. NULL past the last. */
const char *settings_section(const settings *self, size_t index);

/* NULL when the key is absent. Valid until settings_finish. */
const char *settings_text(settings *self, const char *section, const char *key);

/* Each of these gives `otherwise` for a key that is absent or at fault. `names` ends in NULL. */
double settings_number(settings *self, const char *section, const char *key, double low, double high, double otherwise);
int settings_integer(settings *self, const char *section, const char *key, int low, int high, int otherwise);
int settings_choice(settings *self, const char *section, const char *key, const char *const *names, int otherwise);

/* Makes it a fault that the key is absent. Returns whether it is there. */
bool settings_require(settings *self, const char *section, const char *key);

/* Requires a `version` from 1 to `newest`. Ask first, since a newer file's other faults mean nothing. */
void settings_require_version(settings *self, const char *section, int newest);

/* Records a fault of the caller's own finding, at the line of this key. */
void settings_refuse(settings *self, const char *section, const char *key, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
