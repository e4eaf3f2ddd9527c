#include "server/library.h"

#include "import/resolve.h"
#include "traffic/network.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct volume {
    school_city shown;
    char *name, *path;
    city *town;
    network roads;
    int file; /* read piece by piece, and not mapped, so that a file which is overwritten cannot bring the hub down */
    struct stat status;
} volume;

/* A list, with the newest first. Nothing in it changes. */
typedef struct entry {
    struct entry *next;
    char *name;
    volume *meant;
    bool is_owner;
} entry;

struct library {
    entry *_Atomic entries;
    pthread_mutex_t turn; /* among those who add */
};

library *library_create(void)
{
    library *self = g_new0(library, 1);
    pthread_mutex_init(&self->turn, NULL);
    return self;
}

static void free_volume(volume *self)
{
    network_free(&self->roads);
    city_close(self->town);
    if (self->file >= 0)
        close(self->file);
    g_free(self->name);
    g_free(self->path);
    g_free(self);
}

void library_free(library *self)
{
    while (self->entries != NULL) {
        g_autofree entry *first = self->entries;
        self->entries = first->next;
        if (first->is_owner)
            free_volume(first->meant);
        g_free(first->name);
    }
    pthread_mutex_destroy(&self->turn);
    g_free(self);
}

typedef struct hashing {
    GMappedFile *file;
    city_digest digest;
} hashing;

static void *hash_file(void *job)
{
    hashing *self = job;
    self->digest = city_digest_of(g_mapped_file_get_contents(self->file), g_mapped_file_get_length(self->file));
    return NULL;
}

static bool read_volume(volume *self, error *err)
{
    self->file = open(self->path, O_RDONLY | O_CLOEXEC);
    bool is_open = self->file >= 0 && fstat(self->file, &self->status) == 0;
    g_autoptr(GMappedFile) mapped = is_open ? g_mapped_file_new_from_fd(self->file, FALSE, NULL) : NULL;
    if (mapped == NULL)
        return error_set(err, "%s: cannot read the city: %s", self->path, g_strerror(errno));
    size_t size = g_mapped_file_get_length(mapped);
    if (size > LARGEST_CITY_BYTES)
        return error_set(err, "%s: a hub cannot send a city of over 4 GiB; import a smaller part with --bbox",
                         self->path);
    hashing job = {.file = mapped};
    GThread *hasher = g_thread_new("hasher", hash_file, &job);
    self->town = city_open(self->path, err);
    if (self->town != NULL)
        self->roads = network_make(self->town);
    g_thread_join(hasher);
    self->shown = (school_city){self->name, self->path, self->town, {job.digest, size}, &self->roads, self->file};
    return self->town != NULL;
}

static volume *open_volume(const char *name, const char *path, error *err)
{
    volume *self = g_new0(volume, 1);
    self->name = g_strdup(name);
    self->path = g_canonicalize_filename(path, NULL);
    if (read_volume(self, err))
        return self;
    free_volume(self);
    return NULL;
}

static volume *find_volume(const library *self, const char *path)
{
    struct stat status;
    for (const entry *known = stat(path, &status) == 0 ? self->entries : NULL; known != NULL; known = known->next)
        if (known->meant->status.st_dev == status.st_dev && known->meant->status.st_ino == status.st_ino)
            return known->meant;
    return NULL;
}

const school_city *library_find(const library *self, const char *name)
{
    for (const entry *known = self->entries; known != NULL; known = known->next)
        if (strcmp(known->name, name) == 0)
            return &known->meant->shown;
    return NULL;
}

const school_city *library_shelve(library *self, const char *name, error *err)
{
    g_autofree char *path = city_resolve(name, err);
    if (path == NULL)
        return NULL;
    pthread_mutex_lock(&self->turn);
    volume *known = find_volume(self, path);
    volume *meant = known != NULL ? known : open_volume(name, path, err);
    if (meant != NULL && library_find(self, name) != &meant->shown)
        self->entries = g_memdup2(&(entry){self->entries, g_strdup(name), meant, known == NULL}, sizeof(entry));
    pthread_mutex_unlock(&self->turn);
    return meant != NULL ? &meant->shown : NULL;
}

const school_city *library_open_city(void *self, const char *name, error *err)
{
    const school_city *known = library_find(self, name);
    return known != NULL ? known : library_shelve(self, name, err);
}

size_t library_read(const library *self, const city_digest *digest, uint64_t offset, uint8_t *bytes, size_t size)
{
    for (const entry *known = self->entries; known != NULL; known = known->next) {
        const city_offer *offer = &known->meant->shown.offer;
        if (city_digests_match(&offer->digest, digest) && offset < offer->size) {
            ssize_t read_size = pread(known->meant->file, bytes, size, (off_t)offset);
            return read_size > 0 ? (size_t)read_size : 0;
        }
    }
    return 0;
}
