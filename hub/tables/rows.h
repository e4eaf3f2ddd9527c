/* The rows of each exported table. Private to this folder. */
#pragma once

#include "recording/recording.h"

#include <stdio.h>

bool write_drivers(recording *source, FILE *stream, error *err);
bool write_telemetry(recording *source, FILE *stream, error *err);
bool write_events(recording *source, FILE *stream, error *err);
bool write_timing(recording *source, FILE *stream, error *err);
bool write_others(recording *source, FILE *stream, error *err);

bool recording_has_trials(const recording *source);
bool write_trials(recording *source, FILE *stream, error *err);
