/* Writes a recording as the session goes. Each batch is one transaction, so the file is whole whenever the program is
 * killed. One thread uses it, and waits on the disk. */
#pragma once

#include "recording/batch.h"

typedef struct recording_writer recording_writer;

/* Makes a new file, for its owner alone. `build` names this program, for the journal. NULL on failure. */
recording_writer *recording_writer_create(const char *path, const char *build, error *err);

/* Once it has failed it writes no more, and the file keeps the batches before. */
bool recording_writer_add(recording_writer *self, const recording_batch *batch, error *err);

/* Frees the writer, and leaves the recording as a single file. */
bool recording_writer_finish(recording_writer *self, error *err);
