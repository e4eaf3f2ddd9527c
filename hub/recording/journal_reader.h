/* A recording's journal, as bytes. hub/record gives them their meaning. */
#pragma once

#include "recording/recording.h"
#include "telemetry/columns.h"

/* The build that wrote it, for the caller to g_free. NULL when an erasure has taken the journal away. */
char *recording_journal_build(recording *self);

/* The piece that starts at `position`: 0, or the end of another. It holds whole batches, and is empty at the end. */
bool recording_read_journal(recording *self, uint64_t position, byte_array *piece, error *err);
