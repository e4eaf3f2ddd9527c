/* Waiting in real time for what other threads and processes bring about. */
#pragma once

#include "base/clock.h"
#include "support/testing.h"

#define AWAIT_PATIENCE_S 120.0
#define AWAIT_GLANCE_S 0.05

/* Fails the test if the condition does not come to hold. */
#define AWAIT(condition)                                                                                               \
    for (double end_s = clock_now_s() + AWAIT_PATIENCE_S; !(condition); clock_sleep(AWAIT_GLANCE_S))                   \
    assert_that(clock_now_s() < end_s, "%s did not come about", #condition)
