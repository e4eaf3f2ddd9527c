/* Notices for the person at the terminal, on standard error. Not for logic, nor for the control thread. */
#pragma once

#include <stdbool.h>

void log_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A line that shows how far long work has come. It appears only on a terminal, and only after the first second. */
typedef struct progress {
    double began_s, shown_s;
    bool is_visible;
} progress;

/* Also tells `listener` of all progress, from whichever thread makes it; or nobody, with NULL. Call it while there is
 * none. */
typedef void progress_listener(void *context, const char *stage, double share_done);
void progress_listen(progress_listener *listener, void *context);

/* Tells the listener alone, of progress that another process has made. */
void progress_pass_on(const char *stage, double share_done);

progress progress_begin(void);
void progress_show(progress *self, const char *stage, double share_done);
void progress_end(progress *self);
