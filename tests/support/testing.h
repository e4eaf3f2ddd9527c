/* cmocka, with the headers that it needs first, and assertions on real numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdbool.h>
#include <stdlib.h>

/* Ends the test. Unlike cmocka's own assertions, the analyser knows that it does. */
_Noreturn void test_fail(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void test_between(const char *file, int line, const char *name, double value, double low, double high);

#define assert_that(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))
#define assert_between(value, low, high) test_between(__FILE__, __LINE__, #value, (value), (low), (high))
#define assert_near(value, expected, tolerance)                                                                        \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

/* Declares a test. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
