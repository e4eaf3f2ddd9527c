/* A failure travels up in an `error` that the caller owns. Only `main` prints it. */
#pragma once

#include <stdbool.h>

typedef struct error {
    char message[1024]; /* one line that names the file, the place in it, and what to do */
} error;

/* Sets the message, with control characters turned into spaces so that it stays one line. The arguments may include
 * the present message, to put context in front of it. Always returns false. */
bool error_set(error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
