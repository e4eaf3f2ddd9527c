/* A recording as tidy CSV files. docs/recordings.md is their data dictionary. */
#pragma once

#include "base/error.h"

typedef struct tables_options {
    bool has_others; /* also others.csv: what was near each driver, as it was and as shown */
} tables_options;

/* Writes drivers.csv, telemetry.csv, events.csv, measures.csv and timing.csv in the folder, which is made if it is
 * new. They are for their owner alone, and none is replaced unless all could be written. */
bool recording_export(const char *path, const char *folder, tables_options options, error *err);

/* The same files as one ZIP file. */
bool recording_export_zip(const char *path, const char *zip_path, error *err);
