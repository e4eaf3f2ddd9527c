#include "commands/commands.h"

#include "base/cli.h"
#include "transport/credentials.h"

#include <stdlib.h>

enum {
    KEY_RENEW = CLI_FIRST_KEY,
    KEY_JSON,
};

typedef struct request {
    hub_key_options key;
    bool wants_json;
} request;

static const struct argp_option options[] = {
    {"renew", KEY_RENEW, NULL, 0, "Replace the code; the old one works until the hub is started again", 0},
    {"json", KEY_JSON, NULL, 0, "Print one JSON object", 0},
    {0},
};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the type
static error_t parse(int key, __attribute__((unused)) char *text, struct argp_state *state)
{
    request *self = state->input;
    if (key == KEY_RENEW)
        self->key.is_renewed = true;
    else if (key == KEY_JSON)
        self->wants_json = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

int command_code(int argc, char **argv)
{
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .doc = "Prints the code with which stations join this account's hub.\vExample:\n  causeway-hub code --renew"};
    request wanted = {.key.is_kept = true};
    cli_parse(&parser, argc, argv, &wanted);

    error err;
    hub_credentials hub;
    if (!hub_credentials_make(&hub, &wanted.key, &err))
        return cli_fail(&err);
    if (wanted.wants_json)
        cli_print_json(json_pack("{ss}", "code", hub.code));
    else
        puts(hub.code);
    return EXIT_SUCCESS;
}
