#include "server/library.h"

#include "import/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct volume {
    school_city shown;
    char *name, *path;
    city *town;
    int file; /* read piece by piece, and not mapped, so that a file which is overwritten cannot bring the hub down */
    struct stat status;
} volume;

struct library {
    ARRAY(volume *) volumes;
};

library *library_create(void)
{
    return g_new0(library, 1);
}

static void free_volume(volume *self)
{
    city_close(self->town);
    if (self->file >= 0)
        close(self->file);
    g_free(self->name);
    g_free(self->path);
    g_free(self);
}

void library_free(library *self)
{
    for (size_t index = 0; index < self->volumes.count; index++)
        free_volume(self->volumes.items[index]);
    ARRAY_FREE(&self->volumes);
    g_free(self);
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
    self->town = city_open(self->path, err);
    self->shown = (school_city){
        self->name, self->path, self->town, {city_digest_of(g_mapped_file_get_contents(mapped), size), size}};
    return self->town != NULL;
}

static const volume *find_volume(const library *self, const char *path)
{
    struct stat status;
    for (size_t index = 0; index < self->volumes.count && stat(path, &status) == 0; index++) {
        const volume *known = self->volumes.items[index];
        if (known->status.st_dev == status.st_dev && known->status.st_ino == status.st_ino)
            return known;
    }
    return NULL;
}

const school_city *library_open_city(void *self, const char *name, error *err)
{
    library *shelves = self;
    g_autofree char *path = city_resolve(name, err);
    if (path == NULL)
        return NULL;
    const volume *known = find_volume(shelves, path);
    if (known != NULL)
        return &known->shown;

    volume *added = g_new0(volume, 1);
    added->name = g_strdup(name);
    added->path = g_canonicalize_filename(path, NULL);
    if (!read_volume(added, err)) {
        free_volume(added);
        return NULL;
    }
    ARRAY_PUSH(&shelves->volumes, added);
    return &added->shown;
}

size_t library_read(const library *self, const city_digest *digest, uint64_t offset, uint8_t *bytes, size_t size)
{
    for (size_t index = 0; index < self->volumes.count; index++) {
        const volume *known = self->volumes.items[index];
        if (city_digests_match(&known->shown.offer.digest, digest) && offset < known->shown.offer.size) {
            ssize_t read_size = pread(known->file, bytes, size, (off_t)offset);
            return read_size > 0 ? (size_t)read_size : 0;
        }
    }
    return 0;
}
