#include "commands/commands.h"

#include "base/cli.h"
#include "base/log.h"
#include "base/stop.h"
#include "commands/hosting.h"
#include "gateway/gateway.h"
#include "pupils/pupils.h"
#include "record/recorder.h"

#include <glib.h>
#include <signal.h>

enum {
    KEY_CITY = CLI_FIRST_KEY,
    KEY_SCENARIO,
    KEY_TRAFFIC,
    KEY_SEED,
    KEY_HOUR,
    KEY_RAIN,
    KEY_FOG,
    KEY_PRIVATE,
};

typedef struct request {
    hosting host;
    gateway gateway;
    json_t *load; /* the command that sets up the first world */
    const char *data_folder;
} request;

static const struct argp_option options[] = {
    {"city", KEY_CITY, "CITY", 0, "A compiled city, a map, harbour or pad (default: harbour)", 0},
    {"scenario", KEY_SCENARIO, "FILE|NAME", 0,
     "A scenario's file, or a name that 'lessons' lists (default: a free drive)", 0},
    {"traffic", KEY_TRAFFIC, "N", 0,
     "How many vehicles, cyclists and pedestrians keep near the drivers (default: the scenario's, or 150; none on pad)",
     0},
    {"seed", KEY_SEED, "N", 0, "For whatever the hub moves by chance (default: 0)", 0},
    {"hour", KEY_HOUR, "H", 0, "The time of day, from 0 to 24 (default: 11)", 0},
    {"rain", KEY_RAIN, "SHARE", 0, "From 0 to 1 (default: 0)", 0},
    {"fog", KEY_FOG, "SHARE", 0, "From 0 to 1 (default: 0)", 0},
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
        state->child_inputs[1] = &self->host;
        return 0;
    case KEY_CITY:
        self->host.input_path = text;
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
    case KEY_PRIVATE:
        self->host.server.is_private = true;
        self->host.server.port = 0;
        self->host.server.key = (hub_key_options){0};
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static int fail(const request *self, const error *err)
{
    if (!self->host.server.is_private)
        return cli_fail(err);
    g_autofree char *problem = g_utf8_make_valid(err->message, -1);
    cli_print_json(json_pack("{ss}", "error", problem));
    return EXIT_FAILURE;
}

static void tell_station(G_GNUC_UNUSED void *context, const char *words, double share_done)
{
    /* With no newline after it, which the station would take for the start of the next. */
    json_auto_t *step = json_pack("{ss sf}", "stage", words, "share_done", share_done);
    json_dumpf(step, stdout, 0);
    fflush(stdout);
}

static bool announce(const request *self, const server *hub, const console *pages, error *err)
{
    uint16_t port = server_port(hub);
    const school_city *first = school_stage_at(server_school(hub), 0)->city;
    if (!hosting_announce(&self->host, hub, pages, err))
        return false;
    if (!self->host.server.is_private) {
        log_notice("serving %s, and recording to %s", first->name, self->host.recording_path);
        return true;
    }
    /* As a URI, because JSON cannot hold every file name. */
    g_autofree char *uri = g_filename_to_uri(first->path, NULL, NULL);
    g_autofree char *recording_uri = g_filename_to_uri(self->host.recording_path, NULL, NULL);
    cli_print_json(json_pack("{si ss ss ss}", "port", port, "code", server_credentials(hub)->code, "city", uri,
                             "recording", recording_uri));
    fflush(stdout);
    return true;
}

static bool serve(request *self, error *err)
{
    g_autofree char *running_url = self->host.console.wants_browser ? console_find_running(self->data_folder) : NULL;
    if (running_url != NULL)
        return console_show(self->data_folder, running_url, err);
    server *hub = server_open(&self->host.server, err);
    if (hub == NULL)
        return false;
    bool is_well = gateway_open(&self->gateway, hub, err);
    recorder_join_school(server_school(hub), self->host.recording_path);
    console *pages = NULL;
    if (is_well && !self->host.server.is_private)
        is_well = (pages = console_open_as_wished(&self->host.console, hub, self->data_folder, err)) != NULL;
    progress_listen(self->host.server.is_private ? tell_station : NULL, NULL);
    is_well = is_well && server_begin(hub, self->load, err);
    progress_listen(NULL, NULL);
    stop_catch_signals();
    /* Ctrl-C reaches the station too, which has its last samples to hand in before it ends this hub. */
    if (self->host.server.is_private)
        signal(SIGINT, SIG_IGN);
    is_well = is_well && announce(self, hub, pages, err);
    if (is_well)
        hosting_run(&self->host, hub);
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
        .children = (const struct argp_child[]){{.argp = &gateway_flags}, {.argp = &hosting_flags}, {0}},
        .doc = "Runs a hub, which stations join to drive in one city together.\vExample:\n  "
               "causeway-hub serve --city town.osm.pbf --hour 21 --rain 0.5"};
    json_auto_t *load = json_pack("{ss}", "do", "load");
    request wanted = {.load = load};
    cli_parse(&parser, argc, argv, &wanted);

    error err;
    g_autofree char *data_folder = data_folder_open(wanted.host.data, &err);
    g_autofree char *recording_path = data_folder != NULL ? recordings_new_path(data_folder) : NULL;
    wanted.data_folder = data_folder;
    wanted.host.recording_path = recording_path;
    return data_folder != NULL && serve(&wanted, &err) ? EXIT_SUCCESS : fail(&wanted, &err);
}
