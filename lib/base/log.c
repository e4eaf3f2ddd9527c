#include "base/log.h"

#include "base/clock.h"

#include <errno.h>
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define PROGRESS_QUIET_S 1.0
#define PROGRESS_PERIOD_S 0.1
#define CLEAR_LINE "\r\033[K"

void log_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A notice may quote a peer's name, which must not steer the terminal. */
    for (char *letter = text; *letter != '\0'; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, text);
}

/* Like the terminal, there is one for the process. */
static struct {
    progress_listener *hear;
    void *context;
} audience;

void progress_listen(progress_listener *listener, void *context)
{
    audience.hear = listener;
    audience.context = context;
}

void progress_pass_on(const char *stage, double share_done)
{
    if (audience.hear != NULL)
        audience.hear(audience.context, stage, share_done);
}

progress progress_begin(void)
{
    return (progress){.began_s = clock_now_s()};
}

void progress_show(progress *self, const char *stage, double share_done)
{
    double now_s = clock_now_s();
    if (now_s - self->began_s < PROGRESS_QUIET_S || now_s - self->shown_s < PROGRESS_PERIOD_S)
        return;
    self->shown_s = now_s;
    progress_pass_on(stage, share_done);
    self->is_visible = isatty(STDERR_FILENO);
    if (self->is_visible)
        fprintf(stderr, CLEAR_LINE "%s: %.0f%%", stage, 100 * share_done);
}

void progress_end(progress *self)
{
    if (self->is_visible)
        fputs(CLEAR_LINE, stderr);
    self->is_visible = false;
}
