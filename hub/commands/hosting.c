#include "commands/hosting.h"

#include "base/cli.h"
#include "base/clock.h"
#include "base/output.h"
#include "base/stop.h"
#include "commands/commands.h"
#include "transport/address.h"

#include <glib.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define STOP_CHECK_S 0.05
#define LONGEST_DURATION_S 1e9

enum {
    KEY_LISTEN = CLI_FIRST_KEY,
    KEY_PORT,
    KEY_DATA,
    KEY_READY_FILE,
    KEY_DURATION,
};

static const struct argp_option options[] = {
    {"listen", KEY_LISTEN, "ADDRESS", 0, "The one IPv4 address at which stations may join (default: all)", 0},
    {"port", KEY_PORT, "N", 0, "Where stations join; 0 picks a free port (default: 7420)", 0},
    {"data", KEY_DATA, "DIR", 0, DATA_FLAG_HELP, 0},
    {"ready-file", KEY_READY_FILE, "FILE", 0,
     "Write the ports, the join code and the token here, as JSON, once stations can join", 0},
    {"duration", KEY_DURATION, "S", 0, "End after this many seconds (default: at Ctrl-C)", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    hosting *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        *self = (hosting){.server = {.port = DEFAULT_HUB_PORT, .key = {.is_kept = true, .listen_host = ANY_HOST}},
                          .duration_s = INFINITY};
        state->child_inputs[0] = &self->console;
        return 0;
    case KEY_LISTEN:
        self->server.key.listen_host = listen_host_parse(text);
        if (self->server.key.listen_host == NULL)
            cli_refuse(state,
                       "--listen takes one of this machine's IPv4 addresses, such as " LOOPBACK_HOST ", not '%s'",
                       text);
        return 0;
    case KEY_PORT:
        self->server.port = (uint16_t)cli_integer(state, "--port", text, 0, UINT16_MAX);
        return 0;
    case KEY_DATA:
        self->data = text;
        return 0;
    case KEY_READY_FILE:
        self->ready_path = text;
        return 0;
    case KEY_DURATION:
        self->duration_s = cli_number(state, "--duration", text, 0, LONGEST_DURATION_S);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{.argp = &console_flags}, {0}};

const struct argp hosting_flags = {.options = options, .parser = parse, .children = children};

static bool write_ready_file(const hosting *self, const server *hub, const console *pages, error *err)
{
    g_autofree char *recording_path = g_filename_display_name(self->recording_path);
    json_auto_t *ready = json_pack("{si ss ss}", "port", server_port(hub), "code", server_credentials(hub)->code,
                                   "recording", recording_path);
    if (pages != NULL)
        json_object_update_new(ready,
                               json_pack("{ss ss}", "console", console_url(pages), "token", console_token(pages)));
    g_autofree char *text = json_dumps(ready, 0);
    return output_spares_input(self->ready_path, self->input_path, err) &&
           output_write(self->ready_path, text, strlen(text), 0600, err);
}

bool hosting_announce(const hosting *self, const server *hub, const console *pages, error *err)
{
    if (self->ready_path != NULL && !write_ready_file(self, hub, pages, err))
        return false;
    if (self->server.is_private)
        return true;
    server_invite(hub);
    return console_announce(pages, &self->console, err);
}

static bool has_lost_station(const hosting *self)
{
    return self->server.is_private && poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

void hosting_run(const hosting *self, server *hub)
{
    double end_s = clock_now_s() + self->duration_s;
    while (!stop_is_requested() && !has_lost_station(self) && clock_now_s() < end_s)
        server_run_for(hub, STOP_CHECK_S);
}
