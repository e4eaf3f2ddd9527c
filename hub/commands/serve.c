#include "commands/commands.h"

#include "base/cli.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/output.h"
#include "base/stop.h"
#include "console/flags.h"
#include "demo/causal_demo.h"
#include "gateway/gateway.h"
#include "pupils/pupils.h"
#include "record/recorder.h"
#include "server/server.h"
#include "transport/address.h"

#include <glib.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define STOP_CHECK_S 0.05
#define LONGEST_DURATION_S 1e9

enum {
    KEY_CITY = CLI_FIRST_KEY,
    KEY_SCENARIO,
    KEY_TRAFFIC,
    KEY_SEED,
    KEY_HOUR,
    KEY_RAIN,
    KEY_FOG,
    KEY_LISTEN,
    KEY_PORT,
    KEY_DATA,
    KEY_READY_FILE,
    KEY_DURATION,
    KEY_PRIVATE,
};

typedef struct request {
    server_options server;
    gateway gateway;
    console_wish console;
    json_t *load; /* the command that sets up the first world */
    const char *city, *ready_path, *data;
    char *data_folder, *recording_path;
    double duration_s;
} request;

static const struct argp_option options[] = {
    {"city", KEY_CITY, "CITY", 0, "A compiled city, a map, harbour or pad (default: harbour)", 0},
    {"scenario", KEY_SCENARIO, "NAME", 0, CAUSAL_DEMO_NAME ", which is set on pad (default: a free drive)", 0},
    {"traffic", KEY_TRAFFIC, "N", 0, "How many vehicles, cyclists and pedestrians keep near the drivers (default: 0)",
     0},
    {"seed", KEY_SEED, "N", 0, "For whatever the hub moves by chance (default: 0)", 0},
    {"hour", KEY_HOUR, "H", 0, "The time of day, from 0 to 24 (default: 11)", 0},
    {"rain", KEY_RAIN, "SHARE", 0, "From 0 to 1 (default: 0)", 0},
    {"fog", KEY_FOG, "SHARE", 0, "From 0 to 1 (default: 0)", 0},
    {"listen", KEY_LISTEN, "ADDRESS", 0, "The one IPv4 address at which stations may join (default: all)", 0},
    {"port", KEY_PORT, "N", 0, "Where stations join; 0 picks a free port (default: 7420)", 0},
    {"data", KEY_DATA, "DIR", 0, DATA_FLAG_HELP, 0},
    {"ready-file", KEY_READY_FILE, "FILE", 0,
     "Write the ports, the join code and the token here, as JSON, once stations can join", 0},
    {"duration", KEY_DURATION, "S", 0, "End after this many seconds (default: at Ctrl-C)", 0},
    /* How a station starts its own hub: the outcome goes to standard output, and it ends with standard input. */
    {"private", KEY_PRIVATE, NULL, OPTION_HIDDEN, NULL, 0},
    {0},
};

static error_t ask_for(const struct argp_state *state, const char *key, json_t *value)
{
    const request *self = state->input;
    if (json_object_set_new(self->load, key, value) != 0)
        cli_refuse(state, "the name of the %s must be UTF-8 text; rename the file", key);
    return 0;
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &self->gateway;
        state->child_inputs[1] = &self->console;
        return 0;
    case KEY_CITY:
        self->city = text;
        return ask_for(state, "city", json_string(text));
    case KEY_SCENARIO:
        return ask_for(state, "lesson", json_string(text));
    case KEY_TRAFFIC:
        return ask_for(state, "traffic", json_integer(cli_integer(state, "--traffic", text, 0, MOST_PLANNED_TRAFFIC)));
    case KEY_SEED:
        return ask_for(state, "seed", json_integer(cli_integer(state, "--seed", text, 0, INT64_MAX)));
    case KEY_HOUR:
        return ask_for(state, "hour", json_real(cli_number(state, "--hour", text, 0, HOURS_PER_DAY)));
    case KEY_RAIN:
        return ask_for(state, "rain", json_real(cli_number(state, "--rain", text, 0, 1)));
    case KEY_FOG:
        return ask_for(state, "fog", json_real(cli_number(state, "--fog", text, 0, 1)));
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
    case KEY_PRIVATE:
        self->server.is_private = true;
        self->server.port = 0;
        self->server.key = (hub_key_options){0};
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int fail(const request *self, const error *err)
{
    if (!self->server.is_private)
        return cli_fail(err);
    g_autofree char *problem = g_utf8_make_valid(err->message, -1);
    cli_print_json(json_pack("{ss}", "error", problem));
    return EXIT_FAILURE;
}

static bool write_ready_file(const request *self, const server *hub, const console *pages, error *err)
{
    g_autofree char *recording_path = g_filename_display_name(self->recording_path);
    json_auto_t *ready = json_pack("{si ss ss}", "port", server_port(hub), "code", server_credentials(hub)->code,
                                   "recording", recording_path);
    if (pages != NULL)
        json_object_update_new(ready,
                               json_pack("{ss ss}", "console", console_url(pages), "token", console_token(pages)));
    g_autofree char *text = json_dumps(ready, 0);
    return output_spares_input(self->ready_path, self->city, err) &&
           output_write(self->ready_path, text, strlen(text), 0600, err);
}

static bool announce(const request *self, const server *hub, const console *pages, error *err)
{
    uint16_t port = server_port(hub);
    const school_city *first = school_stage_at(server_school(hub), 0)->city;
    if (self->ready_path != NULL && !write_ready_file(self, hub, pages, err))
        return false;
    if (!self->server.is_private) {
        log_notice("serving %s, and recording to %s", first->name, self->recording_path);
        server_invite(hub);
        return console_announce(pages, &self->console, err);
    }
    /* As a URI, because JSON cannot hold every file name. */
    g_autofree char *uri = g_filename_to_uri(first->path, NULL, NULL);
    g_autofree char *recording_uri = g_filename_to_uri(self->recording_path, NULL, NULL);
    cli_print_json(json_pack("{si ss ss ss}", "port", port, "code", server_credentials(hub)->code, "city", uri,
                             "recording", recording_uri));
    fflush(stdout);
    return true;
}

static bool has_lost_station(const request *self)
{
    return self->server.is_private && poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

static void run(const request *self, server *hub)
{
    double end_s = clock_now_s() + self->duration_s;
    while (!stop_is_requested() && !has_lost_station(self) && clock_now_s() < end_s)
        server_run_for(hub, STOP_CHECK_S);
}

static bool serve(request *self, error *err)
{
    g_autofree char *running_url = self->console.wants_browser ? console_find_running(self->data_folder) : NULL;
    if (running_url != NULL)
        return console_show(self->data_folder, running_url, err);
    server *hub = server_open(&self->server, err);
    if (hub == NULL)
        return false;
    bool is_well = gateway_open(&self->gateway, hub, err);
    recorder_join_school(server_school(hub), self->recording_path);
    console *pages = NULL;
    if (is_well && !self->server.is_private)
        is_well = (pages = console_open_as_wished(&self->console, hub, self->data_folder, err)) != NULL;
    is_well = is_well && server_begin(hub, self->load, err);
    stop_catch_signals();
    is_well = is_well && announce(self, hub, pages, err);
    if (is_well)
        run(self, hub);
    server_stop(hub);
    console_close(pages);
    gateway_close(&self->gateway);
    server_close(hub);
    return is_well;
}

int command_serve(int argc, char **argv)
{
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .children = (const struct argp_child[]){{.argp = &gateway_flags}, {.argp = &console_flags}, {0}},
        .doc = "Runs a hub, which stations join to drive in one city together.\vExample:\n  "
               "causeway-hub serve --city town.osm.pbf --hour 21 --rain 0.5"};
    json_auto_t *load = json_pack("{ss}", "do", "load");
    request wanted = {.server = {.port = DEFAULT_HUB_PORT, .key = {.is_kept = true, .listen_host = ANY_HOST}},
                      .load = load,
                      .duration_s = INFINITY};
    cli_parse(&parser, argc, argv, &wanted);

    error err;
    g_autofree char *data_folder = wanted.data_folder = data_folder_open(wanted.data, &err);
    g_autofree char *recording_path = wanted.recording_path =
        data_folder != NULL ? recordings_new_path(data_folder) : NULL;
    return data_folder != NULL && serve(&wanted, &err) ? EXIT_SUCCESS : fail(&wanted, &err);
}
