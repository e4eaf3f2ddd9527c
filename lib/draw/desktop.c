#include "draw/desktop.h"

#include <SDL_syswm.h>
#include <X11/extensions/Xrandr.h>
#include <glib.h>

struct desktop {
    Display *server; /* a connection of its own, since SDL takes every event from the other */
};

desktop *desktop_open(void)
{
    Display *server = g_strcmp0(SDL_GetCurrentVideoDriver(), "x11") == 0 ? XOpenDisplay(NULL) : NULL;
    if (server == NULL)
        return NULL;
    desktop *self = g_new0(desktop, 1);
    self->server = server;
    int first_event = 0, first_error = 0;
    if (!XRRQueryExtension(server, &first_event, &first_error) || desktop_monitors(self).count == 0) {
        desktop_close(self);
        return NULL;
    }
    XRRSelectInput(server, DefaultRootWindow(server), RRCrtcChangeNotifyMask | RROutputChangeNotifyMask);
    return self;
}

void desktop_close(desktop *self)
{
    if (self != NULL)
        XCloseDisplay(self->server);
    g_free(self);
}

static void add_if_lit(Display *server, XRRScreenResources *resources, RROutput socket, monitor_list *found)
{
    XRROutputInfo *output = XRRGetOutputInfo(server, resources, socket);
    bool is_lit = output != NULL && output->connection == RR_Connected && output->crtc != None;
    XRRCrtcInfo *scan = is_lit ? XRRGetCrtcInfo(server, resources, output->crtc) : NULL;
    if (scan != NULL && scan->width > 0)
        monitor_list_add(found, (monitor){socket, {scan->x, scan->y, (int)scan->width, (int)scan->height}});
    g_clear_pointer(&scan, XRRFreeCrtcInfo);
    g_clear_pointer(&output, XRRFreeOutputInfo);
}

monitor_list desktop_monitors(desktop *self)
{
    monitor_list found = {0};
    XRRScreenResources *resources = XRRGetScreenResourcesCurrent(self->server, DefaultRootWindow(self->server));
    for (int i = 0; resources != NULL && i < resources->noutput; i++)
        add_if_lit(self->server, resources, resources->outputs[i], &found);
    g_clear_pointer(&resources, XRRFreeScreenResources);
    return found;
}

bool desktop_has_changed(desktop *self)
{
    bool has_news = false;
    for (XEvent event; XPending(self->server) > 0; has_news = true)
        XNextEvent(self->server, &event);
    return has_news;
}

/* The request of the Extended Window Manager Hints. */
static void ask_full_screen(Display *server, Window pane, bool is_wanted)
{
    XEvent request = {.xclient = {.type = ClientMessage,
                                  .window = pane,
                                  .message_type = XInternAtom(server, "_NET_WM_STATE", False),
                                  .format = 32,
                                  .data.l = {is_wanted, (long)XInternAtom(server, "_NET_WM_STATE_FULLSCREEN", False)}}};
    XSendEvent(server, DefaultRootWindow(server), False, SubstructureNotifyMask | SubstructureRedirectMask, &request);
}

void desktop_place(SDL_Window *pane, SDL_Rect bounds, bool is_full_screen)
{
    SDL_SysWMinfo native;
    SDL_VERSION(&native.version);
    if (!SDL_GetWindowWMInfo(pane, &native))
        return;
    Display *server = native.info.x11.display;
    /* A window manager does not move a window that is full-screen. */
    ask_full_screen(server, native.info.x11.window, false);
    XMoveResizeWindow(server, native.info.x11.window, bounds.x, bounds.y, (unsigned)bounds.w, (unsigned)bounds.h);
    ask_full_screen(server, native.info.x11.window, is_full_screen);
    XFlush(server);
}
