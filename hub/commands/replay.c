#include "commands/commands.h"

#include "base/flags.h"
#include "base/log.h"
#include "base/stop.h"
#include "commands/hosting.h"
#include "pupils/pupils.h"
#include "replay/playback.h"
#include "replay/verify.h"

#include <glib.h>

#define SLOWEST_REPLAY 0.01

typedef struct request {
    hosting host;
    playback_options playback;
    const char *path;
    bool wants_verifying, wants_json;
} request;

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
    request wanted = {0};
    uint64_t driver = 0;
    const flag flags[] = {
        {"driver", "N", "Whose seat a spectator takes (default: the first driver)", .whole = &driver, .least = 1,
         .most = UINT32_MAX},
        {"from", "T", "Where to begin, in seconds on the hub's clock (default: where that driver began)",
         .number = &wanted.playback.from_t, .most = LATEST_TIME_S},
        {"rate", "R", "How many times faster than life, up to 16 (default: 1)", .number = &wanted.playback.rate,
         .least = SLOWEST_REPLAY, .most = FASTEST_REPLAY},
        {"verify", NULL, "Serve nothing: run the session again from its journal, and compare",
         .is_on = &wanted.wants_verifying},
        {"json", NULL, "With --verify: print the result as JSON", .is_on = &wanted.wants_json},
        {0},
    };
    const usage command = {.flags = flags,
                           .operand = &wanted.path,
                           .operand_name = "the recording; causeway-hub recordings lists them",
                           .child = &hosting_flags,
                           .child_input = &wanted.host,
                           .args_doc = "RECORDING",
                           .doc = "Plays a recording to the console and to stations, or verifies it.\vExample:\n  "
                                  "causeway-hub replay lesson.recording --driver 2 --open"};
    flags_parse(&command, argc, argv);
    if (wanted.wants_json && !wanted.wants_verifying)
        cli_refuse(FLAGS_STATE(argv), "--json goes with --verify; use --ready-file to learn the ports");
    wanted.playback.driver = (uint32_t)driver;
    stop_catch_signals();

    error err;
    return (wanted.wants_verifying ? verify(&wanted, &err) : replay(&wanted, &err)) ? EXIT_SUCCESS : cli_fail(&err);
}
