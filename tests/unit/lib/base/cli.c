#include "base/cli.h"
#include "support/process.h"
#include "support/testing.h"

#include <errno.h>
#include <string.h>

enum {
    KEY_FAILING = CLI_FIRST_KEY,
    KEY_FORGOTTEN
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    (void)text, (void)state;
    return key == KEY_FAILING ? ENOMEM : ARGP_ERR_UNKNOWN;
}

TEST(every_failure_to_parse_is_explained_in_one_line)
{
    assert_refuses(COMMAND("/proc/self/exe", "parse", "--failing"), EXIT_USAGE, "Cannot allocate memory");
    assert_refuses(COMMAND("/proc/self/exe", "parse", "--forgotten=1"), EXIT_USAGE, "cannot use these arguments");
    assert_refuses(COMMAND("/proc/self/exe", "parse", "--forgotten"), EXIT_USAGE, "--forgotten");
    assert_refuses(COMMAND("/proc/self/exe", "parse", "--unheard-of"), EXIT_USAGE, "--unheard-of");
    assert_refuses(COMMAND("/proc/self/exe", "parse", "word"), EXIT_USAGE, "\"word\" was not expected");
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "parse") == 0) {
        const struct argp_option options[] = {
            {.name = "failing", .key = KEY_FAILING}, {.name = "forgotten", .key = KEY_FORGOTTEN, .arg = "N"}, {0}};
        cli_parse(&(struct argp){.options = options, .parser = parse}, argc - 1, argv + 1, NULL);
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_failure_to_parse_is_explained_in_one_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
