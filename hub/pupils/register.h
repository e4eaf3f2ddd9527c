/* What the files of this folder share. Private to it. */
#pragma once

#include "pupils/pupils.h"
#include "recording/erasure.h"

#include <sys/types.h>

#define PUPILS_FILE "pupils.json"
#define RECORDINGS_FOLDER "recordings"
#define ERASED_FOLDER "erased"

/* "" for a member that is absent. */
const char *pupil_text(const json_t *pupil, const char *key);

/* The texts are the pupil's own. */
person person_of(const json_t *pupil);

/* A pupil of the list, or else one with only a name: somebody who drove under it without being seated. */
json_t *pupils_find_or_guest(const char *folder, const char *who, error *err);

bool pupils_remove(const char *folder, const char *id, error *err);

/* Adds those of another list whose ids are new. */
bool pupils_merge(const char *folder, json_t *others, error *err);

bool seating_erase(const char *folder, const json_t *pupil, error *err);

bool pupil_was_erased(const char *folder, const char *id);

/* Whether somebody has been erased from the folder, and the recording cannot be opened to look for them. */
bool may_hide_erased(const char *folder, const char *recording_path);

/* Takes out of a recording from elsewhere every driver who has been erased from the folder, and the names in
 * `erased_pupils`, who may be mentioned without having driven. One that cannot be opened is left as it is. */
bool erase_again(const char *folder, const char *recording_path, json_t *erased_pupils, error *err);

/* The paths of the folder's recordings, oldest first, for the caller to g_strfreev. */
char **recording_paths(const char *folder);

typedef struct recording_summary {
    json_t *entry;  /* as recordings_list gives it */
    json_t *drives; /* everybody's */
} recording_summary;

/* The caller releases both. */
recording_summary summary_of_recording(const char *path, off_t bytes);

/* These leave no trace in the index of what has just been deleted or erased. */
bool index_forget_deleted(const char *folder, error *err);
bool index_forget_person(const char *folder, person who, error *err);

/* The drives of one person in all of the folder's recordings, as pupils_progress gives them, however short. */
json_t *drives_of(const char *folder, person who);
