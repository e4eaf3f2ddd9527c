/* Where files live. Each function returns a string for the caller to g_free. */
#pragma once

/* A file of assets/, found from the running program: BIN/../share/causeway/NAME. */
char *path_of_asset(const char *name);

/* Another of our programs, beside the running one. */
char *path_of_program(const char *name);

/* NAME in our XDG directories. The folders above it are made, for their owner only. */
char *path_in_config(const char *name);
char *path_in_cache(const char *name);
char *path_in_data(const char *name);

/* Deletes the files in this one's folder that have not been written or touched for 30 days. */
void forget_unused_beside(const char *path);
