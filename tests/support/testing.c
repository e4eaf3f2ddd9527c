#include "support/testing.h"

#include <stdio.h>

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void test_between(const char *file, int line, const char *name, double value, double low, double high)
{
    if (!(value >= low && value <= high))
        test_fail(file, line, "%s is %.9g, outside %.9g to %.9g", name, value, low, high);
}
