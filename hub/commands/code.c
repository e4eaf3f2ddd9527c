#include "commands/commands.h"

#include "base/flags.h"
#include "transport/credentials.h"

#include <stdlib.h>

int command_code(int argc, char **argv)
{
    hub_key_options key = {.is_kept = true};
    bool wants_json = false;
    const flag flags[] = {
        {"renew", NULL, "Replace the code; the old one works until the hub is started again", .is_on = &key.is_renewed},
        {"json", NULL, "Print one JSON object", .is_on = &wants_json},
        {0},
    };
    const usage command = {
        .flags = flags,
        .doc = "Prints the code with which stations join this account's hub.\vExample:\n  causeway-hub code --renew"};
    flags_parse(&command, argc, argv);

    error err;
    hub_credentials hub;
    if (!hub_credentials_make(&hub, &key, &err))
        return cli_fail(&err);
    if (wants_json)
        cli_print_json(json_pack("{ss}", "code", hub.code));
    else
        puts(hub.code);
    return EXIT_SUCCESS;
}
