/* ZIP files of people's data, which appear whole or not at all and are for their owner alone. */
#pragma once

#include "base/error.h"

typedef struct bundle bundle;

/* NULL on failure. */
bundle *bundle_begin(const char *zip_path, error *err);

/* An empty folder beside the ZIP file, in which to prepare what is added. It goes when the bundle ends. */
const char *bundle_workshop(const bundle *self);

/* `name` is the path within the ZIP file. */
bool bundle_add_file(bundle *self, const char *name, const char *path, error *err);

/* Adds every file in the workshop, under `prefix`, and removes it from there. */
bool bundle_add_workshop(bundle *self, const char *prefix, error *err);

/* Frees the bundle, and keeps the file if `is_wanted`. Returns whether it did. */
bool bundle_end(bundle *self, bool is_wanted, error *err);

/* The names in a folder, in order, for the caller to g_strfreev. None if it cannot be read. */
char **folder_names(const char *folder);
