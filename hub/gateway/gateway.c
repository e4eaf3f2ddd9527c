#include "gateway/gateway.h"

#include "base/cli.h"
#include "base/log.h"

enum {
    KEY_DIS = CLI_FIRST_KEY,
    KEY_DIS_LISTEN,
    KEY_DIS_EXERCISE,
    KEY_DIS_SITE,
    KEY_DIS_APPLICATION,
    KEY_MARKERS,
    KEY_MARKS_LISTEN
};
enum {
    HIGHEST_DIS_NUMBER = 65534
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Other simulators and instruments:", 2},
    {"dis", KEY_DIS, "HOST:PORT", 0, "Send entities and collisions as DIS, to a host, a group or a broadcast address",
     0},
    {"dis-listen", KEY_DIS_LISTEN, "[ADDRESS:]PORT", 0, "Take in DIS entities; with no address, from this machine only",
     0},
    {"dis-exercise", KEY_DIS_EXERCISE, "N", 0, "The exercise to send and hear (default: 1)", 0},
    {"dis-site", KEY_DIS_SITE, "N", 0, "The first part of our entities' ids (default: 1)", 0},
    {"dis-application", KEY_DIS_APPLICATION, "N", 0, "The second part (default: picked by chance)", 0},
    {"markers", KEY_MARKERS, "HOST:PORT", 0, "Send each event as it happens, as JSON over UDP", 0},
    {"marks-listen", KEY_MARKS_LISTEN, "[ADDRESS:]PORT", 0, "Record each UDP packet of text as a mark", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    gateway *self = state->input;
    switch (key) {
    case KEY_DIS:
        self->dis.send_to = text;
        return 0;
    case KEY_DIS_LISTEN:
        self->dis.listen_on = text;
        return 0;
    case KEY_DIS_EXERCISE:
        self->dis.exercise = (uint8_t)cli_integer(state, "--dis-exercise", text, 1, UINT8_MAX);
        return 0;
    case KEY_DIS_SITE:
        self->dis.site = (uint16_t)cli_integer(state, "--dis-site", text, 1, HIGHEST_DIS_NUMBER);
        return 0;
    case KEY_DIS_APPLICATION:
        self->dis.application = (uint16_t)cli_integer(state, "--dis-application", text, 1, HIGHEST_DIS_NUMBER);
        return 0;
    case KEY_MARKERS:
        self->markers_to = text;
        return 0;
    case KEY_MARKS_LISTEN:
        self->marks_on = text;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gateway_flags = {.options = options, .parser = parse};

static void take_mark(void *hub, const json_t *command)
{
    error err;
    json_t *reply = server_command(hub, command, &err);
    if (reply == NULL)
        log_notice("a mark was not recorded: %s", err.message);
    json_decref(reply);
}

bool gateway_open(gateway *self, server *hub, error *err)
{
    if (!dis_join_school(server_school(hub), &self->dis, err) || !markers_join_server(hub, self->markers_to, err))
        return false;
    if (self->marks_on != NULL)
        self->listener = mark_listener_start(self->marks_on, take_mark, hub, err);
    return self->marks_on == NULL || self->listener != NULL;
}

void gateway_close(gateway *self)
{
    mark_listener_stop(self->listener);
    self->listener = NULL;
}
