/* A station that waits for its hub shows that it does and can be closed. */
#include "support/hubs.h"
#include "support/picture/display.h"
#include "support/places.h"
#include "support/testing.h"

#include <X11/Xlib.h>
#include <netinet/in.h>
#include <signal.h>
#include <unistd.h>

#define PATIENCE_S 120.0

enum {
    WIDTH_PX = 320,
    HEIGHT_PX = 180,
    ACCENT = 0xFFC847, /* of the bar of progress, and of a warning */
    LEAST_ACCENT_PX = 15
};

/* As a window manager does when its button is clicked. */
static void ask_windows_to_close(Display *server)
{
    Window root, parent, *children = NULL;
    unsigned count = 0;
    XGrabServer(server); /* or one might go before it is asked */
    XQueryTree(server, DefaultRootWindow(server), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count; i++) {
        XEvent request = {.xclient = {.type = ClientMessage,
                                      .window = children[i],
                                      .message_type = XInternAtom(server, "WM_PROTOCOLS", False),
                                      .format = 32,
                                      .data.l = {(long)XInternAtom(server, "WM_DELETE_WINDOW", False)}}};
        XSendEvent(server, children[i], False, NoEventMask, &request);
    }
    XUngrabServer(server);
    XSync(server, False);
    XFree(children);
}

static void assert_shows_its_wait_and_closes(const char *const *words)
{
    process xvfb = display_start(WIDTH_PX, HEIGHT_PX);
    Display *server = XOpenDisplay(NULL);
    assert_that(server != NULL, "the X server does not answer");
    process station = process_start(words);
    display_await_colour(ACCENT, LEAST_ACCENT_PX);
    ask_windows_to_close(server);
    outcome ended = process_wait(&station, PATIENCE_S);
    assert_that(ended.status == 0, "the station ended with %d: %s", ended.status, ended.err);
    XCloseDisplay(server);
    display_stop(&xvfb);
}

/* A socket that is bound and does not listen refuses every connection at once. */
TEST(so_it_is_between_tries_at_a_hub_that_is_not_there)
{
    int refuser = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_that(refuser >= 0, "there is no socket");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(bind(refuser, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(refuser, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    assert_shows_its_wait_and_closes(COMMAND("causeway-station", "--wait", "--hub",
                                             text_of("127.0.0.1:%u", ntohs(address.sin_port)), "--code",
                                             "7K3QM-0XW2D-RT9BH-4CZ6N", "--size", "320x180"));
    close(refuser);
}

TEST(so_it_is_with_a_hub_that_does_not_answer)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    kill(hub.process.id, SIGSTOP);
    assert_shows_its_wait_and_closes(COMMAND("causeway-station", "--wait", "--hub", hub.address, "--size", "320x180"));
    process_stop(&hub.process, SIGKILL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(so_it_is_between_tries_at_a_hub_that_is_not_there),
        cmocka_unit_test(so_it_is_with_a_hub_that_does_not_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
