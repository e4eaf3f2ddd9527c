/* The token that lets a browser or a script in. */
#pragma once

#include "base/error.h"

/* 128 random bits in hexadecimal, for the caller to g_free. It is made at first use, and then kept in a file that only
 * its owner may read. NULL on failure. */
char *token_kept_at(const char *path, error *err);
