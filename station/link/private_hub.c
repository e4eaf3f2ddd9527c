#include "link/private_hub.h"

#include "base/log.h"
#include "base/paths.h"
#include "base/stop.h"

#include <glib.h>
#include <jansson.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STOP_CHECK_MS = 100
};

static bool spawn(private_hub *self, const char *const *words, int *report, error *err)
{
    g_autofree char *program = path_of_program("causeway-hub");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, "serve", "--private", NULL);
    if (words != NULL)
        g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GError) failure = NULL;
    if (!g_spawn_async_with_pipes(NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL,
                                  &self->id, &self->lifeline, report, NULL, &failure))
        return error_set(err, "%s; causeway-hub must be installed beside this program", failure->message);
    return true;
}

/* NULL when the hub ends first, or a stop is requested. */
static json_t *read_object(int report)
{
    /* Stopping is looked for first, since reports of progress may come without a gap. */
    struct pollfd watched = {.fd = report, .events = POLLIN};
    while (!stop_is_requested())
        if (poll(&watched, 1, STOP_CHECK_MS) > 0)
            return json_loadfd(report, JSON_DISABLE_EOF_CHECK, NULL);
    return NULL;
}

/* The hub prints a JSON object for each step of an import, and then one for the outcome. */
static json_t *read_report(int report)
{
    for (;;) {
        json_t *next = read_object(report);
        const char *stage = NULL;
        double share_done = 0;
        if (json_unpack(next, "{ss sF}", "stage", &stage, "share_done", &share_done) != 0)
            return next;
        progress_pass_on(stage, share_done);
        json_decref(next);
    }
}

bool private_hub_start(private_hub *self, const char *const *words, error *err)
{
    int report = -1;
    if (!spawn(self, words, &report, err))
        return false;
    json_auto_t *ready = read_report(report);
    close(report);

    const char *problem = NULL;
    if (json_unpack(ready, "{ss}", "error", &problem) == 0)
        return error_set(err, "%s", problem);
    int port = 0;
    const char *code = NULL;
    const char *city_uri = NULL;
    if (json_unpack(ready, "{si ss ss}", "port", &port, "code", &code, "city", &city_uri) != 0)
        return error_set(err, stop_is_requested() ? "stopped before the drive began"
                                                  : "the private hub ended before it was ready");
    self->address = (hub_address){LOOPBACK_HOST, (uint16_t)port};
    self->city_path = g_filename_from_uri(city_uri, NULL, NULL);
    self->recording_path = g_filename_from_uri(json_string_value(json_object_get(ready, "recording")), NULL, NULL);
    return join_code_parse(&self->code, code, err);
}

void private_hub_end(private_hub *self)
{
    if (self->id == 0)
        return;
    close(self->lifeline);
    /* One that is still importing is not yet watching its pipe. */
    if (self->address.port == 0)
        kill(self->id, SIGTERM);
    waitpid(self->id, NULL, 0);
    g_free(self->city_path);
    g_free(self->recording_path);
    *self = (private_hub){0};
}
