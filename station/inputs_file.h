/* Reads the file that --inputs names. */
#pragma once

#include "base/error.h"
#include "cockpit/control_script.h"

/* Adds to an empty script, which the caller frees with ARRAY_FREE whatever the outcome. */
bool inputs_file_read(const char *path, control_script *script, error *err);
