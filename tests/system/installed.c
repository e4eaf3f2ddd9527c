/* What `cmake --install` leaves works by itself, from a prefix with a space in its name. */

#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

static const char *installed(const char *name)
{
    return scratch_path(text_of("my programs/%s", name));
}

static int install(void **state)
{
    (void)state;
    return process_run(COMMAND("cmake", "--install", program_path(".."), "--prefix", installed(""))).status;
}

TEST(the_installed_programs_take_a_map_to_a_debrief)
{
    assert_runs(COMMAND(source_path("tests/first-use"), installed("bin"), scratch_path("work")));
}

TEST(manual_pages_entries_and_units_are_in_order)
{
    assert_non_null(
        strstr(assert_runs(COMMAND("zcat", installed("share/man/man1/causeway-hub-import.1.gz"))).out, "bbox"));
    assert_non_null(
        strstr(assert_runs(COMMAND("zcat", installed("share/man/man1/causeway-station.1.gz"))).out, "telemetry"));
    const char *programs[] = {"causeway-hub", "causeway-station", "causeway-calib"};
    for (size_t index = 0; index < G_N_ELEMENTS(programs); index++) {
        const char *entry = installed(text_of("share/applications/%s.desktop", programs[index]));
        assert_runs(COMMAND("desktop-file-validate", entry));
        assert_runs(COMMAND("grep", "-F", text_of("/bin/%s\"", programs[index]), entry));
    }
    assert_runs(COMMAND("grep", "-E", "^ExecStart=\".*/my programs/+bin/causeway-station\" --wait$",
                        installed("lib/systemd/user/causeway-station.service")));
}

static void assert_completes(const char *words, const char *expected)
{
    const char *script =
        "source \"$0\"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); PATH=$2:$PATH;"
        "_causeway \"${COMP_WORDS[0]}\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo -n \"${COMPREPLY[*]}\"";
    assert_string_equal(
        assert_runs(COMMAND("bash", "-c", script, installed("share/bash-completion/completions/causeway-hub"), words,
                            installed("bin")))
            .out,
        expected);
}

TEST(bash_completes_commands_flags_and_values)
{
    assert_completes("causeway-hub imp", "import");
    assert_completes("causeway-hub import --bb", "--bbox");
    assert_completes("causeway-station --quality m", "medium");
}

TEST(the_hub_needs_neither_sdl_nor_opengl)
{
    const char *libraries = assert_runs(COMMAND("ldd", installed("bin/causeway-hub"))).out;
    assert_false(g_regex_match_simple("libSDL|libGL|libEGL|libepoxy|libX11", libraries, 0, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_installed_programs_take_a_map_to_a_debrief),
                                       cmocka_unit_test(manual_pages_entries_and_units_are_in_order),
                                       cmocka_unit_test(bash_completes_commands_flags_and_values),
                                       cmocka_unit_test(the_hub_needs_neither_sdl_nor_opengl)};
    return cmocka_run_group_tests(tests, install, NULL);
}
