#include "base/settings.h"

#include "base/array.h"
#include "base/spelling.h"

#include <errno.h>
#include <glib.h>
#include <ini.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_BYTES = 65536,
    MOST_LINE_BYTES = 2000,
    MOST_KEYS = 1000
};

/* A # before a digit is part of a name, as in "Wheel #2". Word processors curl the quotes. */
#define COMMENT "[ \t]*(?:(?:;|#(?!\\d)).*)?$"
#define VALUE "(?|\"(.*?)\"|'(.*?)'|\u201c(.*?)\u201d|(.*?))"
#define LINE_PATTERN "(*LF)^(?:[;#].*|(\\[[^]]*])" COMMENT "|)$|^([^[=:][^=:]*[=:])[ \t]*" VALUE COMMENT

#define UNEXPECTED "expected [section], key = value, or a comment that starts with ; or #"
#define BYTE_ORDER_MARK "\uFEFF"
#define NO_BREAK_SPACE "\u00A0" /* as in text copied from a web page */
#define TOO_LONG "the line is too long; shorten it"

typedef struct entry {
    char *section, *key, *value;
    int line;
    bool is_asked_for;
    spelling meant; /* among the keys that its section was asked for and lacks */
} entry;

struct settings {
    char *path;
    ARRAY(entry) entries;
    char **lines;
    GRegex *line_pattern;
    int line;      /* the one being parsed, from 1 */
    char *value;   /* of that line */
    error fault;   /* the first in a line of the file */
    error absence; /* the first required key that is missing, which a misspelt one may explain */
};

static entry *find(const settings *self, const char *section, const char *key)
{
    for (size_t i = 0; i < self->entries.count; i++)
        if (strcmp(self->entries.items[i].section, section) == 0 && strcmp(self->entries.items[i].key, key) == 0)
            return &self->entries.items[i];
    return NULL;
}

static void fail_at(settings *self, int line, const char *reason)
{
    if (self->fault.message[0] == '\0')
        error_set(&self->fault, "%s: line %d: %s", self->path, line, reason);
}

void settings_refuse(settings *self, const char *section, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const entry *found = find(self, section, key);
    if (found != NULL)
        fail_at(self, found->line, reason);
    else if (self->absence.message[0] == '\0')
        error_set(&self->absence, "%s: %s", self->path, reason);
}

/* inih knows no quotes and no # after a value, and overlooks whatever follows a section's name. So it is given only
 * the section or the key, and the value is kept here. */
static char *next_line(char *buffer, int size, void *context)
{
    settings *self = context;
    if (self->lines[self->line] == NULL || self->fault.message[0] != '\0')
        return NULL;
    const char *line = g_strstrip(self->lines[self->line++]);
    if (strlen(line) > MOST_LINE_BYTES) {
        fail_at(self, self->line, TOO_LONG);
        return NULL;
    }
    g_autoptr(GMatchInfo) parts = NULL;
    if (!g_regex_match(self->line_pattern, line, 0, &parts)) {
        fail_at(self, self->line, UNEXPECTED);
        return NULL;
    }
    g_autofree char *name = g_match_info_expand_references(parts, "\\1\\2", NULL);
    g_free(self->value);
    self->value = g_match_info_expand_references(parts, "\\3", NULL);
    if (g_strlcpy(buffer, name, (size_t)size) + strlen(self->value) >= (size_t)size)
        fail_at(self, self->line, TOO_LONG);
    return buffer;
}

static int take_key(void *context, const char *section, const char *key, G_GNUC_UNUSED const char *nothing)
{
    settings *self = context;
    entry added = {g_strstrip(g_ascii_strdown(section, -1)), g_ascii_strdown(key, -1), g_steal_pointer(&self->value),
                   .line = self->line};
    added.meant.written = added.key;
    if (find(self, added.section, added.key) != NULL) {
        g_autofree char *reason = g_strdup_printf("%s is given twice in [%s]; remove one", key, section);
        fail_at(self, self->line, reason);
    }
    ARRAY_PUSH(&self->entries, added);
    if (self->entries.count > MOST_KEYS)
        fail_at(self, self->line, "there are more keys than any settings file has");
    return true;
}

static bool read_text(const char *path, char *text, error *err)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return error_set(err, "%s: %s; check the name", path, g_strerror(errno));
    size_t size = fread(text, 1, MOST_BYTES, file);
    int failure = ferror(file) != 0 ? errno : 0;
    fclose(file);
    if (failure != 0)
        return error_set(err, "%s: %s; check the name", path, g_strerror(failure));
    if (size == MOST_BYTES || memchr(text, '\0', size) != NULL)
        return error_set(err, "%s: a settings file is UTF-8 text of under 64 KiB; save it as that", path);
    text[size] = '\0';
    return true;
}

settings *settings_read(const char *path, error *err)
{
    g_autofree char *text = g_malloc(MOST_BYTES);
    if (!read_text(path, text, err))
        return NULL;
    settings *self = g_new0(settings, 1);
    self->path = g_strdup(path);
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, BYTE_ORDER_MARK, "", 0);
    g_string_replace(plain, NO_BREAK_SPACE, " ", 0);
    self->lines = g_regex_split_simple("\r\n|\r|\n", plain->str, G_REGEX_RAW, 0);
    self->line_pattern = g_regex_new(LINE_PATTERN, G_REGEX_RAW, 0, NULL);
    int bad_line = ini_parse_stream(next_line, self, take_key, self);
    if (bad_line != 0)
        fail_at(self, bad_line, UNEXPECTED);
    g_regex_unref(self->line_pattern);
    g_free(self->value);
    return self;
}

static void refuse_unknown(settings *self, const entry *item)
{
    const char *meant = spelling_suggestion(&item->meant);
    g_autofree char *advice =
        meant != NULL ? g_strdup_printf("did you mean %s?", meant) : g_strdup("correct it or remove it");
    g_autofree char *reason =
        item->section[0] == '\0'
            ? g_strdup_printf("\"%s\" is above the first [section]; move it into one", item->key)
            : g_strdup_printf("\"%s\" means nothing in [%s]; %s", item->key, item->section, advice);
    fail_at(self, item->line, reason);
}

bool settings_finish(settings *self, error *err)
{
    for (size_t i = 0; i < self->entries.count; i++) {
        entry *item = &self->entries.items[i];
        if (!item->is_asked_for)
            refuse_unknown(self, item);
        g_free(item->section);
        g_free(item->key);
        g_free(item->value);
    }
    const error *first = self->fault.message[0] != '\0' ? &self->fault : &self->absence;
    bool is_sound = first->message[0] == '\0';
    if (!is_sound)
        *err = *first;
    ARRAY_FREE(&self->entries);
    g_strfreev(self->lines);
    g_free(self->path);
    g_free(self);
    return is_sound;
}

const char *settings_section(const settings *self, size_t index)
{
    const entry *items = self->entries.items;
    for (size_t i = 0; i < self->entries.count; i++)
        if ((i == 0 || strcmp(items[i].section, items[i - 1].section) != 0) && index-- == 0)
            return items[i].section;
    return NULL;
}

const char *settings_text(settings *self, const char *section, const char *key)
{
    entry *found = find(self, section, key);
    if (found != NULL) {
        found->is_asked_for = true;
        return found->value;
    }
    for (size_t i = 0; i < self->entries.count; i++)
        if (strcmp(self->entries.items[i].section, section) == 0)
            spelling_offer(&self->entries.items[i].meant, g_intern_string(key));
    return NULL;
}

double settings_number(settings *self, const char *section, const char *key, double low, double high, double otherwise)
{
    const char *text = settings_text(self, section, key);
    if (text == NULL)
        return otherwise;
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    char *end = NULL;
    double number = g_ascii_strtod(pointed, &end);
    if (strchr(text, ',') != NULL && g_regex_match_simple("^[-+]?[1-9]\\d{0,2},\\d{3}$", text, G_REGEX_RAW, 0))
        settings_refuse(self, section, key,
                        "%s: the comma in %s may mark thousands or decimals; leave it out, or write %s", key, text,
                        pointed);
    else if (end == pointed || *end != '\0')
        settings_refuse(self, section, key, "%s: \"%s\" is not a number; write it like 1.25, with no unit", key, text);
    else if (!(number >= low && number <= high))
        settings_refuse(self, section, key, "%s is %s; it must be from %.10g to %.10g", key, text, low, high);
    else
        return number;
    return otherwise;
}

int settings_integer(settings *self, const char *section, const char *key, int low, int high, int otherwise)
{
    double number = settings_number(self, section, key, low, high, otherwise);
    if (number == floor(number))
        return (int)number;
    settings_refuse(self, section, key, "%s is %g; it must be a whole number", key, number);
    return otherwise;
}

/* For a switch, yes, on, true and 1 are one word, and so are their opposites. */
static bool are_synonyms(const char *text, const char *name)
{
    static const char *const words[][5] = {{"yes", "on", "true", "1"}, {"no", "off", "false", "0"}};
    g_autofree char *written = g_ascii_strdown(text, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_strv_contains(words[i], written) && g_strv_contains(words[i], name))
            return true;
    return g_ascii_strcasecmp(text, name) == 0;
}

int settings_choice(settings *self, const char *section, const char *key, const char *const *names, int otherwise)
{
    const char *text = settings_text(self, section, key);
    if (text == NULL)
        return otherwise;
    for (int index = 0; names[index] != NULL; index++)
        if (are_synonyms(text, names[index]))
            return index;
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    settings_refuse(self, section, key, "%s is \"%s\"; it must be one of %s", key, text, choices);
    return otherwise;
}

bool settings_require(settings *self, const char *section, const char *key)
{
    bool is_there = find(self, section, key) != NULL;
    if (!is_there)
        settings_refuse(self, section, key, "[%s] lacks %s; add it", section, key);
    return is_there;
}

void settings_require_version(settings *self, const char *section, int newest)
{
    if (!settings_require(self, section, "version") && self->fault.message[0] == '\0')
        error_set(&self->fault, "%s: this is not a %s file, which starts with [%s] and version = %d", self->path,
                  section, section, newest);
    int version = settings_integer(self, section, "version", 1, INT_MAX, newest);
    if (version > newest)
        error_set(&self->fault, "%s: the file has version %d, and this release reads up to %d; update Causeway",
                  self->path, version, newest);
}
