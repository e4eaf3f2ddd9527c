#include "base/flags.h"

#include <glib.h>

static int key_of(const usage *command, const flag *asked)
{
    return asked->letter != 0 ? asked->letter : CLI_FIRST_KEY + (int)(asked - command->flags);
}

static void take(const flag *given, const char *text, const struct argp_state *state)
{
    g_autofree char *name = g_strconcat("--", given->name, NULL);
    if (given->is_on != NULL) {
        *given->is_on = true;
    } else if (given->number != NULL) {
        *given->number = cli_number(state, name, text, given->least, given->most);
    } else if (given->whole != NULL) {
        int64_t most = given->most > 0 ? (int64_t)given->most : INT64_MAX;
        *given->whole = (uint64_t)cli_integer(state, name, text, (int64_t)given->least, most);
    } else if (given->choice != NULL) {
        *given->choice = cli_choice(state, name, text, given->choices);
    } else {
        guint used = given->most > 0 ? g_strv_length((char **)given->text) : 0;
        if (given->most > 0 && used >= given->most)
            cli_refuse(state, "give %s at most %.0f times", name, given->most);
        given->text[used] = text;
    }
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    const usage *command = state->input;
    if (key == ARGP_KEY_INIT && command->child != NULL)
        state->child_inputs[0] = command->child_input;
    if (key == ARGP_KEY_NO_ARGS && command->operand != NULL)
        cli_refuse(state, "name %s", command->operand_name);
    if (key == ARGP_KEY_ARG && command->operand != NULL && state->arg_num == 0) {
        *command->operand = text;
        return 0;
    }
    for (const flag *each = command->flags; each->name != NULL; each++)
        if (key == key_of(command, each)) {
            take(each, text, state);
            return 0;
        }
    return ARGP_ERR_UNKNOWN;
}

void flags_parse(const usage *command, int argc, char **argv)
{
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(struct argp_option));
    for (const flag *each = command->flags; each->name != NULL; each++)
        g_array_append_vals(options,
                            &(struct argp_option){each->name, key_of(command, each), each->value, 0, each->help, 0}, 1);
    const struct argp parser = {.options = &g_array_index(options, struct argp_option, 0),
                                .parser = parse,
                                .args_doc = command->args_doc,
                                .doc = command->doc,
                                .children = (const struct argp_child[]){{.argp = command->child}, {0}}};
    cli_parse(&parser, argc, argv, (void *)command);
}
