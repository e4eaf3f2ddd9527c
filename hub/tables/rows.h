/* The rows of each exported table. Private to this folder. */
#pragma once

#include "recording/recording.h"

#include <stdio.h>

typedef struct export_source {
    recording *file;
    const json_t *drivers; /* as report_summarise gives them */
} export_source;

bool write_drivers(const export_source *from, FILE *stream, error *err);
bool write_telemetry(const export_source *from, FILE *stream, error *err);
bool write_events(const export_source *from, FILE *stream, error *err);
bool write_measures(const export_source *from, FILE *stream, error *err);
bool write_timing(const export_source *from, FILE *stream, error *err);
bool write_others(const export_source *from, FILE *stream, error *err);

bool recording_has_trials(const recording *source);
bool write_trials(const export_source *from, FILE *stream, error *err);
