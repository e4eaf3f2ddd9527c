#include "console/flags.h"

#include "base/cli.h"
#include "base/log.h"
#include "console/parts.h"

#include <unistd.h>

enum {
    KEY_PORT = CLI_FIRST_KEY,
    KEY_LISTEN,
    KEY_OPEN,
};

static const struct argp_option options[] = {
    {"console-port", KEY_PORT, "N", 0,
     "Of the console, on loopback; 0 picks a free one (default: 7421, or 0 with another --port)", 0},
    {"console-listen", KEY_LISTEN, "ADDRESS", 0,
     "Also serve the console there, under TLS, on the next port; 0.0.0.0 is every address", 0},
    {"open", KEY_OPEN, NULL, 0,
     "Open the console in a browser, signed in. If a hub is already running, open that one's", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    console_wish *self = state->input;
    switch (key) {
    case KEY_PORT:
        self->options.port = (uint16_t)cli_integer(state, "--console-port", text, 0, UINT16_MAX - 1);
        self->has_port = true;
        return 0;
    case KEY_LISTEN:
        self->options.tablet_address = listen_host_parse(text);
        if (self->options.tablet_address == NULL)
            cli_refuse(state, "--console-listen takes one of this machine's IPv4 addresses, or " ANY_HOST ", not '%s'",
                       text);
        return 0;
    case KEY_OPEN:
        self->wants_browser = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp console_flags = {.options = options, .parser = parse};

console *console_open_as_wished(const console_wish *wish, server *hub, const char *data_folder, error *err)
{
    console_options chosen = wish->options;
    chosen.data_folder = data_folder;
    if (!wish->has_port && server_port(hub) == DEFAULT_HUB_PORT)
        chosen.port = DEFAULT_CONSOLE_PORT;
    return console_open(hub, &chosen, err);
}

bool console_announce(const console *self, const console_wish *wish, error *err)
{
    g_autofree char *invitation = isatty(STDERR_FILENO) ? access_invitation(self->folder, self->url, err) : NULL;
    log_notice("the console is at %s", invitation != NULL ? invitation : self->url);
    return !wish->wants_browser || console_show(self->folder, self->url, err);
}
