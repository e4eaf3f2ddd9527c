#include "base/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* A signal handler can reach nothing but a global. */
static atomic_bool is_requested;

static void note_request(int signal_number)
{
    (void)signal_number;
    is_requested = true;
}

void stop_catch_signals(void)
{
    struct sigaction action = {.sa_handler = note_request, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool stop_is_requested(void)
{
    return is_requested;
}
