#include "base/error.h"

#include <glib.h>
#include <stdarg.h>

bool error_set(error *err, const char *format, ...)
{
    error made;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    for (char *letter = made.message; *letter != '\0'; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    *err = made;
    return false;
}
