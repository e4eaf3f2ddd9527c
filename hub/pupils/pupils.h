/* A school's data folder: its pupils, and the recordings of their sessions. docs/recordings.md shows the layout.
 *
 * `folder` is what --data names. No function keeps anything in memory, so any thread or process may call it, but not
 * the relay's. Results are new references, and NULL on failure.
 * A pupil is {"id","name","code","notes","profile"}, all text. `who` is a pupil's id, code or name. */
#pragma once

#include "base/error.h"

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

/* The folder, made for its owner alone if it is new, for the caller to g_free. With NULL it is the XDG one. */
char *data_folder_open(const char *wanted, error *err);

/* An array of pupils, in order of name. */
json_t *pupils_list(const char *folder, error *err);
json_t *pupils_find(const char *folder, const char *who, error *err);

/* Adds a pupil, who needs a name or a code, or with "id" changes the given members of one. Returns the pupil. */
json_t *pupils_save(const char *folder, const json_t *pupil, error *err);

/* What a pupil is called on pages and in recordings: the name, or else the code. Borrowed. */
const char *pupil_label(const json_t *pupil);

/* Seating a pupil begins a drive, and so does loading a lesson. One in which the car stood is not worth listing. */
static inline bool has_moved(double distance_m)
{
    return distance_m >= 1;
}

/* An array of the drives in which the pupil moved, oldest first:
 * {"recording","driver","pupil","name","began","city","lesson","duration_s","distance_m","attempts","faults","collisions"}.
 */
json_t *pupils_progress(const char *folder, const char *who, error *err);

/* Writes a ZIP file of all that is held on one pupil, and nothing of anybody else. */
bool pupils_export(const char *folder, const char *who, const char *zip_path, error *err);

/* Removes the pupil from the list and from every recording, leaving the others' results. No backup that is restored
 * into this folder brings them back. */
bool pupils_erase(const char *folder, const char *who, error *err);

/* Who sits where, as the hub on that port last wrote it: an object of seats, each with any of "pupil", "name",
 * "profile" and "force". Writing an empty one removes the file. */
json_t *seating_read(const char *folder, uint16_t port);
bool seating_write(const char *folder, uint16_t port, const json_t *plan, error *err);
bool seat_is_for(const json_t *seat, const json_t *pupil);
bool seating_unseat(json_t *plan, const json_t *pupil); /* returns whether the pupil had a seat */

/* An array, newest first: {"name","path","began","duration_s","bytes","city","lesson","drivers":[NAME...]}, and
 * "problem" for one that cannot be opened. Like a pupil's progress, it opens only those that have changed. */
json_t *recordings_list(const char *folder);

/* The path of the recording with a "name" from that list, for the caller to g_free. It refuses any other text. */
char *recordings_find(const char *folder, const char *name, error *err);

/* Those of that list that began before the day, which is written as 2026-01-31. */
json_t *recordings_before(const char *folder, const char *day, error *err);

/* In the order of the list. It stops at one that a hub is writing. */
bool recordings_delete(const char *folder, const json_t *names, error *err);

/* Where the next recording is to go, for the caller to g_free. No name is part of it. */
char *recordings_new_path(const char *folder);

/* All pupils, recordings, scenarios, studies and maps as one ZIP file, also while a hub is recording. Restoring adds
 * what the folder lacks, but for erased pupils, and replaces nothing. */
bool data_back_up(const char *folder, const char *zip_path, error *err);
bool data_restore(const char *folder, const char *zip_path, error *err);
