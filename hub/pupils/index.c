/* The summaries of a folder's recordings, each read again only when its file has changed. */
#include "pupils/register.h"

#include <glib.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SETTLED_S = 2 /* a file's time is coarse, so a fresh one could change again without showing it */
};

typedef struct card {
    recording_summary summary;
    struct stat status;
    bool is_settled;
} card;

struct recording_index {
    char *folder;
    pthread_mutex_t lock;
    GHashTable *cards; /* by path */
};

static void free_card(void *pointer)
{
    card *self = pointer;
    json_decref(self->summary.entry);
    json_decref(self->summary.drives);
    g_free(self);
}

static GHashTable *no_cards(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_card);
}

recording_index *recording_index_create(const char *folder)
{
    recording_index *self = g_new(recording_index, 1);
    *self = (recording_index){g_strdup(folder), PTHREAD_MUTEX_INITIALIZER, no_cards()};
    return self;
}

void recording_index_free(recording_index *self)
{
    g_hash_table_unref(self->cards);
    g_free(self->folder);
    g_free(self);
}

static card read_card(const card *known, const char *path)
{
    card fresh = {0};
    g_autofree char *log_path = g_strconcat(path, "-wal", NULL);
    fresh.is_settled = stat(path, &fresh.status) == 0 && time(NULL) - fresh.status.st_mtime >= SETTLED_S &&
                       access(log_path, F_OK) != 0;
    if (fresh.is_settled && known != NULL && known->is_settled && known->status.st_ino == fresh.status.st_ino &&
        known->status.st_mtime == fresh.status.st_mtime)
        fresh.summary = (recording_summary){json_incref(known->summary.entry), json_incref(known->summary.drives)};
    else
        fresh.summary = summary_of_recording(path, fresh.status.st_size);
    return fresh;
}

/* The entries newest first, and the drives oldest first. The caller releases both arrays. */
static recording_summary read_all(recording_index *self)
{
    recording_summary all = {json_array(), json_array()};
    pthread_mutex_lock(&self->lock);
    GHashTable *cards = no_cards();
    g_auto(GStrv) paths = recording_paths(self->folder);
    for (char **path = paths; *path != NULL; path++) {
        card fresh = read_card(g_hash_table_lookup(self->cards, *path), *path);
        json_array_insert(all.entry, 0, fresh.summary.entry);
        json_array_extend(all.drives, fresh.summary.drives);
        g_hash_table_insert(cards, g_strdup(*path), g_memdup2(&fresh, sizeof fresh));
    }
    g_hash_table_unref(self->cards);
    self->cards = cards;
    pthread_mutex_unlock(&self->lock);
    return all;
}

json_t *recording_index_list(recording_index *self)
{
    recording_summary all = read_all(self);
    json_decref(all.drives);
    return all.entry;
}

static json_t *find_drives(recording_index *self, person who, bool must_have_moved)
{
    recording_summary all = read_all(self);
    json_t *found = json_array();
    for (size_t index = 0; index < json_array_size(all.drives); index++) {
        json_t *drive = json_array_get(all.drives, index);
        recorded_driver driver = {.pupil = pupil_text(drive, "pupil"), .name = pupil_text(drive, "name")};
        if (recorded_driver_is(&driver, who) &&
            (!must_have_moved || has_moved(json_number_value(json_object_get(drive, "distance_m")))))
            json_array_append(found, drive);
    }
    json_decref(all.entry);
    json_decref(all.drives);
    return found;
}

json_t *recording_index_progress(recording_index *self, const char *who, error *err)
{
    json_auto_t *pupil = pupils_find_or_guest(self->folder, who, err);
    return pupil != NULL ? find_drives(self, person_of(pupil), true) : NULL;
}

json_t *recordings_list(const char *folder)
{
    g_autoptr(recording_index) once = recording_index_create(folder);
    return recording_index_list(once);
}

json_t *pupils_progress(const char *folder, const char *who, error *err)
{
    g_autoptr(recording_index) once = recording_index_create(folder);
    return recording_index_progress(once, who, err);
}

json_t *drives_of(const char *folder, person who)
{
    g_autoptr(recording_index) once = recording_index_create(folder);
    return find_drives(once, who, false);
}
