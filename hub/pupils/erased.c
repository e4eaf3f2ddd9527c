/* Erasing a pupil, and remembering that it was done, so that no backup brings them back. An erasure leaves two
 * marks, named by digests of the pupil's id and of their name. Each is a file that holds the time. */
#include "pupils/register.h"

#include "base/output.h"
#include "base/parallel.h"

#include <glib.h>

static char *mark_path(const char *folder, const char *word)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, word, -1);
    return g_build_filename(folder, ERASED_FOLDER, digest, NULL);
}

static bool leave_mark(const char *folder, const char *word, error *err)
{
    if (*word == '\0')
        return true;
    g_autofree char *path = mark_path(folder, word);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *when = g_date_time_format_iso8601(now);
    return output_write(path, when, strlen(when), 0600, err);
}

typedef struct erasing {
    char **paths;
    person who;
    error *failures; /* one for each worker; its message is empty while it has none */
} erasing;

static void erase_from_one(void *context, size_t index, size_t worker)
{
    const erasing *job = context;
    error failure;
    if (!recording_erase(job->paths[index], job->who, &failure))
        job->failures[worker] = failure;
}

/* The index cannot say which recordings mention somebody who did not drive in them, so every one is opened. */
static bool erase_from_all(const char *folder, person who, error *err)
{
    g_auto(GStrv) paths = recording_paths(folder);
    size_t workers = parallel_worker_count();
    g_autofree error *failures = g_new0(error, workers);
    parallel_for(g_strv_length(paths), erase_from_one, &(erasing){paths, who, failures});
    if (!index_forget_person(folder, who, err))
        return false;
    for (size_t worker = 0; worker < workers; worker++)
        if (failures[worker].message[0] != '\0')
            return error_set(
                err, "the pupil is gone from all other recordings; mend or delete this one, and erase again: %s",
                failures[worker].message);
    return true;
}

bool pupils_erase(const char *folder, const char *who, error *err)
{
    json_auto_t *pupil = pupils_find_or_guest(folder, who, err);
    /* The marks come first, since a guest whose drives are gone cannot be found for a second try. */
    return pupil != NULL && leave_mark(folder, pupil_text(pupil, "id"), err) &&
           leave_mark(folder, pupil_label(pupil), err) && seating_erase(folder, pupil, err) &&
           erase_from_all(folder, person_of(pupil), err) && pupils_remove(folder, pupil_text(pupil, "id"), err);
}

bool pupil_was_erased(const char *folder, const char *id)
{
    g_autofree char *path = mark_path(folder, id);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Somebody else may drive under the same name afterwards. */
static bool guest_was_erased(const char *folder, const char *name, const char *began)
{
    g_autofree char *path = mark_path(folder, name);
    g_autofree char *when = NULL;
    if (!g_file_get_contents(path, &when, NULL, NULL))
        return false;
    g_autoptr(GDateTime) erased = g_date_time_new_from_iso8601(when, NULL);
    g_autoptr(GDateTime) driven = g_date_time_new_from_iso8601(began, NULL);
    return erased == NULL || driven == NULL || g_date_time_compare(driven, erased) <= 0;
}

static void add_erased_drivers(json_t *people, const char *folder, const recording_contents *contents)
{
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++)
        if (*who->pupil != '\0' ? pupil_was_erased(folder, who->pupil)
                                : guest_was_erased(folder, who->name, contents->began))
            json_array_append_new(people, json_pack("{ss ss}", "id", who->pupil, "name", who->name));
}

bool may_hide_erased(const char *folder, const char *recording_path)
{
    g_autofree char *marks = g_build_filename(folder, ERASED_FOLDER, NULL);
    if (!g_file_test(marks, G_FILE_TEST_IS_DIR))
        return false;
    error damage;
    recording *source = recording_open(recording_path, &damage);
    bool is_unreadable = source == NULL;
    recording_close(source);
    return is_unreadable;
}

bool erase_again(const char *folder, const char *recording_path, json_t *erased_pupils, error *err)
{
    error damage;
    recording *source = recording_open(recording_path, &damage);
    if (source == NULL)
        return true;
    json_auto_t *people = json_copy(erased_pupils);
    add_erased_drivers(people, folder, recording_contents_of(source));
    recording_close(source);
    for (size_t index = 0; index < json_array_size(people); index++)
        if (!recording_erase(recording_path, person_of(json_array_get(people, index)), err))
            return false;
    return true;
}
