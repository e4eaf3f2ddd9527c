/* docs/experiment.md, as it is written. */

#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define PATIENCE_S 400.0

static const char *text_in(const char *relative_path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(source_path(relative_path), &text, NULL, NULL));
    return text_of("%s", text);
}

TEST(the_page_shows_the_examples_as_they_are)
{
    assert_non_null(strstr(text_in("docs/experiment.md"), text_in("assets/examples/pulling-out.json")));
    assert_non_null(strstr(text_in("docs/experiment.md"), text_in("assets/examples/study.json")));
}

/* A column of the printed table, counted from the one after the condition. */
static double printed(const char *out, const char *participant, const char *condition, int column)
{
    g_auto(GStrv) parts =
        g_regex_split_simple(text_of("%s +%s(?: +\\S+){%d} +([0-9.]+)", participant, condition, column), out, 0, 0);
    assert_that(g_strv_length(parts) == 3, "no number in column %d for %s, %s:\n%s", column, participant, condition,
                out);
    return g_ascii_strtod(parts[1], NULL);
}

TEST(its_commands_time_a_hazard_in_each_trial_over_a_slow_link)
{
    g_auto(GStrv) parts = g_regex_split_simple("```sh\n(.*?)```", text_in("docs/experiment.md"), G_REGEX_DOTALL, 0);
    assert_int_equal(g_strv_length(parts), 3);
    assert_runs(COMMAND("cp", "-r", source_path("assets/examples"), scratch_path("pilot")));
    process shell =
        process_start(COMMAND("env", "-C", scratch_path("pilot"),
                              text_of("PATH=%s:%s", program_path(""), g_getenv("PATH")), "bash", "-ec", parts[1]));
    outcome result = process_wait(&shell, PATIENCE_S);
    assert_that(result.status == 0, "it ended with %d: %s", result.status, result.err);
    for (const char *const *condition = COMMAND("early", "late"); *condition != NULL; condition++) {
        assert_between(printed(result.out, "P01", *condition, 0), 195, INFINITY);
        assert_between(printed(result.out, "P02", *condition, 0), 195, INFINITY);
        assert_near(printed(result.out, "P02", *condition, 1), printed(result.out, "P01", *condition, 1), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_shows_the_examples_as_they_are),
                                       cmocka_unit_test(its_commands_time_a_hazard_in_each_trial_over_a_slow_link)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
