/* SIGINT and SIGTERM as a request to end cleanly. */
#pragma once

#include <stdbool.h>

/* Call once, early in a command that polls stop_is_requested. A second signal ends the program at once. */
void stop_catch_signals(void);
bool stop_is_requested(void);
