/* Taking people out of recordings, and copying and deleting them. The first two work while a hub is writing the file.
 */
#pragma once

#include "recording/recording.h"

#include <string.h>

/* A driver is this person if seated as the pupil, or if nobody was seated and the station bore the name. */
typedef struct person {
    const char *pupil; /* an id, or "" */
    const char *name;  /* or "" */
} person;

static inline bool recorded_driver_is(const recorded_driver *self, person who)
{
    return *self->pupil != '\0' ? strcmp(self->pupil, who.pupil) == 0 : strcmp(self->name, who.name) == 0;
}

/* The word as it stands within a JSON string, for the caller to g_free. */
char *word_as_json(const char *word);

/* Removes the person's samples, events and timing, every mention of them in other events, and the journal, and
 * overwrites the space that those took. The car's path stays, with no name, because the others' headways and
 * collisions rest on it. A recording that knows nothing of the person is not touched. */
bool recording_erase(const char *path, person who, error *err);

/* The same for everybody else. */
bool recording_erase_all_but(const char *path, person who, error *err);

/* Removes the file and its log, also when it is damaged. It refuses one that a hub is writing. */
bool recording_delete(const char *path, error *err);

/* A whole copy as of now, in one new file for its owner alone. */
bool recording_copy(const char *path, const char *copy_path, error *err);
