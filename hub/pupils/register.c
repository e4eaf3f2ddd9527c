/* The list of pupils: one JSON file, which is replaced whole under a lock on its folder. */
#include "pupils/register.h"

#include "base/output.h"
#include "base/paths.h"
#include "protocol/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sodium.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    PUPILS_VERSION = 1,
    MOST_PUPILS = 100000,
    ID_BYTES = 6,
    MOST_NOTES_BYTES = 16384,
    MOST_PROFILE_BYTES = 4096,
};

static const struct {
    const char *key;
    size_t most_bytes;
    bool is_one_line;
} members[] = {
    {"id", NAME_CAPACITY - 1, true},    {"name", NAME_CAPACITY - 1, true},      {"code", NAME_CAPACITY - 1, true},
    {"notes", MOST_NOTES_BYTES, false}, {"profile", MOST_PROFILE_BYTES, false},
};

char *data_folder_open(const char *wanted, error *err)
{
    g_autofree char *named = wanted != NULL ? g_strdup(wanted) : path_in_data("");
    g_autofree char *folder = g_canonicalize_filename(named, NULL);
    g_autofree char *recordings = g_build_filename(folder, RECORDINGS_FOLDER, NULL);
    if (g_mkdir_with_parents(recordings, 0700) == 0)
        return g_steal_pointer(&folder);
    error_set(err, "%s: cannot be made a folder (%s); choose another with --data", folder, g_strerror(errno));
    return NULL;
}

const char *pupil_text(const json_t *pupil, const char *key)
{
    const char *text = json_string_value(json_object_get(pupil, key));
    return text != NULL ? text : "";
}

const char *pupil_label(const json_t *pupil)
{
    return pupil_text(pupil, *pupil_text(pupil, "name") != '\0' ? "name" : "code");
}

person person_of(const json_t *pupil)
{
    return (person){pupil_text(pupil, "id"), pupil_label(pupil)};
}

static bool check_member(const char *key, const json_t *value, error *err)
{
    for (size_t index = 0; index < G_N_ELEMENTS(members); index++) {
        if (strcmp(key, members[index].key) != 0)
            continue;
        if (!json_is_string(value))
            return error_set(err, "a pupil's \"%s\" must be text", key);
        if (json_string_length(value) > members[index].most_bytes)
            return error_set(err, "a pupil's \"%s\" may take %zu bytes at most; shorten it", key,
                             members[index].most_bytes);
        return !members[index].is_one_line || wire_text_is_plain(json_string_value(value), json_string_length(value)) ||
               error_set(err, "a pupil's \"%s\" must be one line of plain text", key);
    }
    return error_set(err, "a pupil has no \"%s\"; there are id, name, code, notes and profile", key);
}

static bool check_pupil(const json_t *pupil, error *err)
{
    if (!json_is_object(pupil))
        return error_set(err, "a pupil must be a JSON object");
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)pupil, key, value)
        if (!check_member(key, value, err))
            return false;
    return true;
}

static bool check_list(const json_t *file, error *err)
{
    const json_t *list = json_object_get(file, "pupils");
    if (json_integer_value(json_object_get(file, "version")) > PUPILS_VERSION)
        return error_set(err, "it was made by a newer Causeway; update Causeway");
    if (!json_is_array(list) || json_object_size(file) != 2)
        return error_set(err, "it must hold just \"version\" and \"pupils\"; move it away, then restore a backup");
    for (size_t index = 0; index < json_array_size(list); index++)
        if (!check_pupil(json_array_get(list, index), err))
            return error_set(err, "pupil %zu: %s", index + 1, err->message);
    return true;
}

json_t *pupils_list(const char *folder, error *err)
{
    g_autofree char *path = g_build_filename(folder, PUPILS_FILE, NULL);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return json_array();
    json_error_t fault;
    json_auto_t *file = json_load_file(path, JSON_REJECT_DUPLICATES, &fault);
    if (file == NULL)
        error_set(err, "%s, line %d: %s; mend it, or move it away and restore a backup", path, fault.line, fault.text);
    else if (!check_list(file, err))
        error_set(err, "%s: %s", path, err->message);
    else
        return json_incref(json_object_get(file, "pupils"));
    return NULL;
}

static char *fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
}

/* How many pupils have that member, whatever its case, with the index of the last. */
static size_t count_with(const json_t *list, const char *key, const char *text, size_t *found)
{
    if (*text == '\0' || !g_utf8_validate(text, -1, NULL))
        return 0;
    g_autofree char *wanted = fold(text);
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(list); index++) {
        g_autofree char *member = fold(pupil_text(json_array_get(list, index), key));
        if (strcmp(member, wanted) == 0) {
            *found = index;
            count++;
        }
    }
    return count;
}

static json_t *find(const char *folder, const char *who, bool allows_guest, error *err)
{
    json_auto_t *list = pupils_list(folder, err);
    if (list == NULL)
        return NULL;
    for (const char *const *key = (const char *const[]){"id", "code", "name", NULL}; *key != NULL; key++) {
        size_t index = 0;
        size_t count = count_with(list, *key, who, &index);
        if (count == 1)
            return json_incref(json_array_get(list, index));
        if (count > 1) {
            error_set(err, "%zu pupils are called \"%s\"; give the code or the id", count, who);
            return NULL;
        }
    }
    json_auto_t *guest = allows_guest ? json_pack("{ss}", "name", who) : NULL;
    json_auto_t *drives = guest != NULL ? drives_of(folder, person_of(guest)) : NULL;
    if (json_array_size(drives) > 0)
        return json_incref(guest);
    error_set(err, "there is no pupil \"%s\"", who);
    return NULL;
}

json_t *pupils_find(const char *folder, const char *who, error *err)
{
    return find(folder, who, false, err);
}

json_t *pupils_find_or_guest(const char *folder, const char *who, error *err)
{
    return find(folder, who, true, err);
}

static gint compare_labels(gconstpointer one, gconstpointer other)
{
    return g_utf8_collate(pupil_label(*(json_t *const *)one), pupil_label(*(json_t *const *)other));
}

static bool write_list(const char *folder, const json_t *list, error *err)
{
    if (json_array_size(list) > MOST_PUPILS)
        return error_set(err, "a data folder holds %d pupils at most; erase some", MOST_PUPILS);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t index = 0; index < json_array_size(list); index++)
        g_ptr_array_add(sorted, json_array_get(list, index));
    g_ptr_array_sort(sorted, compare_labels);
    json_auto_t *file = json_pack("{sis[]}", "version", PUPILS_VERSION, "pupils");
    for (guint index = 0; index < sorted->len; index++)
        json_array_append(json_object_get(file, "pupils"), sorted->pdata[index]);

    g_autofree char *path = g_build_filename(folder, PUPILS_FILE, NULL);
    output draft;
    if (!output_begin(&draft, path, 0600, err))
        return false;
    json_dumpf(file, draft.stream, JSON_INDENT(2));
    return output_finish(&draft, err);
}

typedef bool list_change(json_t *list, void *context, error *err);

static bool change_list(const char *folder, list_change *change, void *context, error *err)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return error_set(err, "%s: cannot be opened (%s)", folder, g_strerror(errno));
    flock(lock, LOCK_EX);
    json_auto_t *list = pupils_list(folder, err);
    bool is_changed = list != NULL && change(list, context, err) && write_list(folder, list, err);
    close(lock);
    return is_changed;
}

/* The letter keeps a spreadsheet from reading an id as a number. */
static json_t *new_pupil(void)
{
    uint8_t bytes[ID_BYTES];
    char id[2 * ID_BYTES + 2] = "p";
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(id + 1, sizeof id - 1, bytes, sizeof bytes);
    return json_pack("{ssssssssss}", "id", id, "name", "", "code", "", "notes", "", "profile", "");
}

static void trim(json_t *pupil, const char *key)
{
    g_autofree char *text = g_strdup(pupil_text(pupil, key));
    json_object_set_new(pupil, key, json_string(g_strstrip(text)));
}

/* `context` is the members to set, and is filled in with the rest. */
static bool save(json_t *list, void *context, error *err)
{
    json_t *given = context;
    const char *id = pupil_text(given, "id");
    size_t index = json_array_size(list);
    if (*id == '\0')
        json_array_append_new(list, new_pupil());
    else if (count_with(list, "id", id, &index) == 0)
        return error_set(err, "there is no pupil with the id \"%s\"", id);

    json_t *pupil = json_array_get(list, index);
    json_object_del(given, "id");
    json_object_update(pupil, given);
    trim(pupil, "name");
    trim(pupil, "code");
    if (*pupil_label(pupil) == '\0')
        return error_set(err, "a pupil needs a name or a code");
    if (count_with(list, "code", pupil_text(pupil, "code"), &index) > 1)
        return error_set(err, "another pupil has the code \"%s\"; choose a new one", pupil_text(pupil, "code"));
    json_object_clear(given);
    return json_object_update(given, pupil) == 0;
}

json_t *pupils_save(const char *folder, const json_t *pupil, error *err)
{
    json_auto_t *saved = check_pupil(pupil, err) ? json_deep_copy(pupil) : NULL;
    return saved != NULL && change_list(folder, save, saved, err) ? json_incref(saved) : NULL;
}

static bool take_out(json_t *list, void *id, G_GNUC_UNUSED error *err)
{
    for (size_t index = 0; count_with(list, "id", id, &index) > 0;)
        json_array_remove(list, index);
    return true;
}

bool pupils_remove(const char *folder, const char *id, error *err)
{
    return change_list(folder, take_out, (void *)id, err);
}

static bool add_new(json_t *list, void *others, G_GNUC_UNUSED error *err)
{
    json_auto_t *ids = json_object();
    for (size_t index = 0; index < json_array_size(list); index++)
        json_object_set_new(ids, pupil_text(json_array_get(list, index), "id"), json_true());
    for (size_t index = 0; index < json_array_size(others); index++)
        if (json_object_get(ids, pupil_text(json_array_get(others, index), "id")) == NULL)
            json_array_append(list, json_array_get(others, index));
    return true;
}

bool pupils_merge(const char *folder, json_t *others, error *err)
{
    return change_list(folder, add_new, others, err);
}
