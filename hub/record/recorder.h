/* Records a school's session in a file, on a thread of its own, so that the relay never waits for the disk.
 *
 * When the file cannot be written, as on a full disk, the session goes on: the recorder says so on standard error, in a
 * "recording_failed" happening and in the state's "recording_problem", and the file keeps what it had. */
#pragma once

#include "school/school.h"

/* Call after the other parts have been added, and before the first "load". The file is whole once the school has been
 * freed. It is removed again if no stage was ever opened. */
void recorder_join_school(school *host, const char *path);
