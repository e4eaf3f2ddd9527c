#include "commands/commands.h"

#include "base/cli.h"
#include "base/log.h"
#include "base/stop.h"
#include "commands/hosting.h"
#include "pupils/pupils.h"
#include "replay/playback.h"
#include "replay/verify.h"

#include <glib.h>

#define SLOWEST_REPLAY 0.01

enum {
    KEY_VERIFY = CLI_FIRST_KEY,
    KEY_JSON,
    KEY_DRIVER,
    KEY_FROM,
    KEY_RATE,
};

typedef struct request {
    hosting host;
    playback_options playback;
    const char *path;
    bool wants_verifying, wants_json;
} request;

static const struct argp_option options[] = {
    {"driver", KEY_DRIVER, "N", 0, "Whose seat a spectator takes (default: the first driver)", 0},
    {"from", KEY_FROM, "T", 0, "Where to begin, in seconds on the hub's clock (default: where that driver began)", 0},
    {"rate", KEY_RATE, "R", 0, "How many times faster than life, up to 16 (default: 1)", 0},
    {"verify", KEY_VERIFY, NULL, 0, "Serve nothing: run the session again from its journal, and compare", 0},
    {"json", KEY_JSON, NULL, 0, "With --verify: print the result as JSON", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &self->host;
        return 0;
    case KEY_DRIVER:
        self->playback.driver = (uint32_t)cli_integer(state, "--driver", text, 1, UINT32_MAX);
        return 0;
    case KEY_FROM:
        self->playback.from_t = cli_number(state, "--from", text, 0, LATEST_TIME_S);
        return 0;
    case KEY_RATE:
        self->playback.rate = cli_number(state, "--rate", text, SLOWEST_REPLAY, FASTEST_REPLAY);
        return 0;
    case KEY_VERIFY:
        self->wants_verifying = true;
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (self->path != NULL)
            cli_refuse(state, "give one recording; \"%s\" is a second", text);
        self->path = text;
        return 0;
    case ARGP_KEY_END:
        if (self->path == NULL)
            cli_refuse(state, "name the recording; causeway-hub recordings lists them");
        if (self->wants_json && !self->wants_verifying)
            cli_refuse(state, "--json goes with --verify; use --ready-file to learn the ports");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool verify(const request *self, error *err)
{
    verification found;
    if (!recording_verify(self->path, &found, err))
        return false;
    if (self->wants_json)
        cli_print_json(json_pack("{sb sf sI sI sI sI}", "verified", true, "duration_s", found.duration_s, "drivers",
                                 (json_int_t)found.drivers, "samples", (json_int_t)found.samples, "records",
                                 (json_int_t)found.records, "events", (json_int_t)found.events));
    else
        printf("Reproduced exactly: %.1f s, with %zu driving, %zu records of moving things and %zu events.\n",
               found.duration_s, found.drivers, found.records, found.events);
    return true;
}

static bool serve(const request *self, recording *source, const char *data_folder, error *err)
{
    server *hub = server_open(&self->host.server, err);
    if (hub == NULL)
        return false;
    json_auto_t *load = playback_join_school(server_school(hub), source, self->playback, err);
    console *pages = load != NULL ? console_open_as_wished(&self->host.console, hub, data_folder, err) : NULL;
    bool is_well = pages != NULL && server_begin(hub, load, err) && hosting_announce(&self->host, hub, pages, err);
    if (is_well) {
        log_notice("replaying %s; a station watches from the driver's seat with --spectate", self->path);
        hosting_run(&self->host, hub);
    }
    server_stop(hub);
    console_close(pages);
    server_close(hub);
    return is_well;
}

static bool replay(request *self, error *err)
{
    self->host.input_path = self->host.recording_path = self->host.console.options.recording_path = self->path;
    recording *source = recording_open(self->path, err);
    g_autofree char *data_folder = source != NULL ? data_folder_open(self->host.data, err) : NULL;
    bool is_well = data_folder != NULL && serve(self, source, data_folder, err);
    recording_close(source);
    return is_well;
}

int command_replay(int argc, char **argv)
{
    const struct argp parser = {.options = options,
                                .parser = parse,
                                .args_doc = "RECORDING",
                                .children = (const struct argp_child[]){{.argp = &hosting_flags}, {0}},
                                .doc = "Plays a recording to the console and to stations, or verifies it.\vExample:\n  "
                                       "causeway-hub replay lesson.recording --driver 2 --open"};
    request wanted = {0};
    cli_parse(&parser, argc, argv, &wanted);
    stop_catch_signals();

    error err;
    return (wanted.wants_verifying ? verify(&wanted, &err) : replay(&wanted, &err)) ? EXIT_SUCCESS : cli_fail(&err);
}
