#include "base/json_file.h"

#include "base/array.h"
#include "base/spelling.h"

#include <errno.h>
#include <glib.h>

#define UTF8_MARK "\xef\xbb\xbf"
#define SPACES " \t\r\n"

enum {
    ENDING_BYTES = 200 /* before a fault, in which its cause is looked for */
};

static char *decode(const char *bytes, size_t size)
{
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL);
    size_t mark = size >= strlen(UTF8_MARK) && memcmp(bytes, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
    return g_utf8_validate_len(bytes + mark, size - mark, NULL) ? g_strndup(bytes + mark, size - mark) : NULL;
}

static const char *advice_on(const char *text, const json_error_t *fault)
{
    static const char *const advice[][2] = {
        {"near '\xe2\x80", "; use straight quotes"},
        {"near '''", "; use double quotes"},
        {"near '/'", "; JSON has no comments"},
        {"near '#'", "; JSON has no comments"},
        {"near '`'", "; remove the lines of ```"},
        {"invalid escape", "; write / in a path, or else \\\\"},
        {"'[' or '{' expected near end", "; the file is empty"},
    };
    for (size_t index = 0; index < COUNT_OF(advice); index++)
        if (strstr(fault->text, advice[index][0]) != NULL)
            return advice[index][1];
    gssize read = (gssize)MIN((size_t)MAX(fault->position, 0), strlen(text));
    g_autofree char *ending = g_strndup(text + MAX(read - ENDING_BYTES, 0), (gsize)MIN(read, ENDING_BYTES));
    if (g_regex_match_simple(",\\s*[]}]$", ending, G_REGEX_RAW, 0))
        return "; remove the comma before it";
    return g_regex_match_simple("\\d,\\d+$", ending, G_REGEX_RAW, 0) ? "; write decimals with a point" : "";
}

/* Members keep their order, by which their lines are found. */
static bool make_keys_plain(const json_file *self, json_t *value, error *err)
{
    json_auto_t *plain = json_is_object(value) ? json_object() : NULL;
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach (value, key, child) {
        g_autofree char *plain_key = spelling_plain(key);
        if (json_object_get(plain, plain_key) != NULL)
            return json_file_refuse(self, value, key, err, "\"%.100s\" is given twice; remove one", plain_key);
        json_object_set(plain, plain_key, child);
        if (!make_keys_plain(self, child, err))
            return false;
    }
    json_array_foreach (value, index, child) {
        if (!make_keys_plain(self, child, err))
            return false;
    }
    json_object_clear(value);
    json_object_update(value, plain);
    return true;
}

bool json_file_parse(json_file *self, const char *label, const char *bytes, size_t size, error *err)
{
    *self = (json_file){.label = g_strdup(label)};
    if (size > JSON_FILE_MOST_BYTES)
        return error_set(err, "%s is over 1 MiB, which is the most", label);
    self->text = decode(bytes, size);
    if (self->text == NULL)
        return error_set(err, "%s is not text in UTF-8; save it as that", label);
    json_error_t fault;
    self->root = json_loads(self->text, JSON_REJECT_DUPLICATES, &fault);
    if (self->root == NULL)
        return error_set(err, "%s:%d: %s%s", label, fault.line, fault.text, advice_on(self->text, &fault));
    return make_keys_plain(self, self->root, err);
}

bool json_file_read(json_file *self, const char *path, error *err)
{
    *self = (json_file){0};
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return error_set(err, "cannot read %s: %s", path, g_strerror(errno));
    g_autofree char *bytes = g_malloc(JSON_FILE_MOST_BYTES + 1);
    size_t size = fread(bytes, 1, JSON_FILE_MOST_BYTES + 1, file);
    int failure = ferror(file) ? errno : 0;
    (void)fclose(file);
    return failure == 0 ? json_file_parse(self, path, bytes, size, err)
                        : error_set(err, "cannot read %s: %s", path, g_strerror(failure));
}

void json_file_close(json_file *self)
{
    g_free(self->label);
    g_free(self->text);
    json_decref(self->root);
    *self = (json_file){0};
}

/* Where the nth member or item begins, of the object or array that is the value of the one beginning at `at`. A value
 * that is neither in the text, having been put in its place since, stands for all that it holds. */
static const char *find_child(const char *at, size_t number)
{
    const char *start = at;
    for (int depth = 0; *at != '\0'; at++) {
        if (*at == '"')
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        bool opens = *at == '{' || *at == '[';
        depth += opens - (*at == '}' || *at == ']');
        if (depth < 0 || (depth == 0 && *at == ','))
            break;
        if (depth == 1 && (opens || *at == ',') && number-- == 0)
            return at + 1 + strspn(at + 1, SPACES);
    }
    return start;
}

typedef struct trail {
    GString *field;
    ARRAY(size_t) numbers; /* of each member or item on the way, innermost first */
} trail;

/* Jansson keeps members in the order of the text, so a member's number is enough to find it there. */
static bool trace(json_t *within, const json_t *value, const char *key, trail *way)
{
    if (within == value && key == NULL)
        return true;
    size_t number = 0;
    const char *name;
    json_t *child;
    json_object_foreach (within, name, child) {
        if (within == value ? g_strcmp0(name, key) == 0 : trace(child, value, key, way)) {
            g_string_prepend_c(g_string_prepend(way->field, name), '.');
            ARRAY_PUSH(&way->numbers, number);
            return true;
        }
        number++;
    }
    json_array_foreach (within, number, child)
        if (trace(child, value, key, way)) {
            g_autofree char *index = g_strdup_printf("[%zu]", number);
            g_string_prepend(way->field, index);
            ARRAY_PUSH(&way->numbers, number);
            return true;
        }
    return within == value;
}

bool json_file_refuse(const json_file *self, const json_t *value, const char *key, error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) field = g_string_new("");
    trail way = {.field = field};
    trace(self->root, value, key, &way);
    const char *found = self->text + strspn(self->text, SPACES);
    while (way.numbers.count > 0)
        found = find_child(found, way.numbers.items[--way.numbers.count]);
    ARRAY_FREE(&way.numbers);
    int line = 1;
    for (const char *at = self->text; at < found; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return error_set(err, "%s:%d: %.200s%s%s", self->label, line, field->str + (field->str[0] == '.'),
                     field->len > 0 ? ": " : "", reason);
}

double json_number_or(const json_t *object, const char *key, double otherwise)
{
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : otherwise;
}

const char *json_text_or(const json_t *object, const char *key, const char *otherwise)
{
    const json_t *member = json_object_get(object, key);
    return json_is_string(member) ? json_string_value(member) : otherwise;
}

bool json_flag_or(const json_t *object, const char *key, bool otherwise)
{
    const json_t *member = json_object_get(object, key);
    return json_is_boolean(member) ? json_is_true(member) : otherwise;
}

int json_choice_or(const json_t *object, const char *key, const char *const *names, int otherwise)
{
    const char *text = json_text_or(object, key, NULL);
    for (int index = 0; text != NULL && names[index] != NULL; index++)
        if (g_ascii_strcasecmp(text, names[index]) == 0)
            return index;
    return otherwise;
}
