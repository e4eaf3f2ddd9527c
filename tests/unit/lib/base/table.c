#include "base/table.h"

#include "base/array.h"
#include "base/numeral.h"
#include "base/spelling.h"
#include "support/drive_logs.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

TEST(a_table_reads_the_same_however_it_was_saved)
{
    const char *const savings[] = {
        "t,name\n0.5,a\n-1.25,\"b, c\"\n",
        "\uFEFFT,Name\r\n0.5,a\r\n\r\n,\r\n-1.25,\"b, c\"",
        "t,name\r0.5,a\r-1.25,\"b, c\"\r",
        "My drive;\n\nt;name\n0,5;a\n-1,25;b, c\n",
        "name\t t \tspare\na\t0.5\t\nb, c\t-1.25e0\n",
    };
    for (size_t index = 0; index < COUNT_OF(savings); index++) {
        error err;
        table *rows = table_read(scratch_file("saved.csv", savings[index]), COMMAND("t", "name"), &err);
        assert_that(rows != NULL, "%s", err.message);
        assert_int_equal(table_row_count(rows), 2);
        assert_near(cell_number(rows, 0, "t"), 0.5, 0);
        assert_near(cell_number(rows, 1, "t"), -1.25, 0);
        assert_string_equal(cell_text(rows, 1, "name"), "b, c");
        table_free(rows);
    }
}

TEST(a_table_that_could_be_misread_is_refused)
{
    error err;
    assert_null(table_read(scratch_file("commas.csv", "t,x\n0,5,1,5\n"), COMMAND("t", "x"), &err));
    assert_non_null(strstr(err.message, "line 2"));
    assert_null(table_read(scratch_file("twice.csv", "t,x,X\n1,2,3\n"), COMMAND("t", "x"), &err));
    assert_non_null(strstr(err.message, "two columns"));
}

/* The sanitizers do not see into GLib, so the text ends where readable memory does. */
TEST(a_cell_that_ends_in_half_a_letter_is_not_read_beyond_its_end)
{
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    const char latin_1[] = "1\xF4";
    const char *cell = memcpy(pages + page - sizeof latin_1, latin_1, sizeof latin_1);
    assert_true(isnan(numeral_read(cell, '.')));
    assert_false(spelling_is_same(cell, "1"));
    munmap(pages, 2 * page);
}

TEST(text_in_a_cell_is_never_a_formula)
{
    char written[64] = {0};
    FILE *stream = fmemopen(written, sizeof written, "w");
    table_write_text(stream, "=1+\"1\"");
    fclose(stream);
    assert_string_equal(written, "\"'=1+\"\"1\"\"\"");
}

/* Of the last row. NAN, with `err` set, when it is refused. */
static double top_speed_in(const char *text, error *err)
{
    table *rows = table_read(scratch_file("speeds.csv", text), COMMAND("t"), err);
    assert_that(rows != NULL, "%s", err->message);
    assert_int_equal(table_row_count(rows), 1);
    double speed_m_s = 0;
    bool is_read = table_amount(rows, 0, table_column(rows, "top_speed"), "m/s", &speed_m_s, err);
    table_free(rows);
    return is_read ? speed_m_s : NAN;
}

TEST(numbers_and_units_are_read_as_they_were_meant)
{
    const struct {
        const char *text;
        double speed_m_s;
    } cases[] = {
        {"t,Top Speed\n0,−1.5\n", -1.5},
        {"t,top-speed\n0,１．５\n", 1.5},
        {"t,top_speed\n0,\"1,050.25\"\n", 1050.25},
        {"t,top_speed\n0,\"1,050,000\"\n", 1050000},
        {"t,top_speed\n\"0,5\",\"1,050\"\n", 1.05},
        {"t;top_speed\n0,5;1.050,25\n", 1050.25},
        {"t;top_speed\n0,5;1\u00a0050,25\n", 1050.25},
        {"t;top_speed\n0.5;1'050.25\n", 1050.25},
        {"t;top_speed\n0,5;1,050\n", 1.05},
        {"t;top_speed\n0,5;1,050E+02\n", 105},
        {"t;top_speed\n0.5;1.050\n", 1.05},
        {"t (s),Top speed (km/h)\n0,36\n", 10},
        {"t,top_speed [mph]\n0,100\n", 44.704},
        {"t,top_speed,pulse\ns,km/h,bpm\n0,36,60\n", 10},
        {"t,top_speed\n[s],[m/s]\n0,36\n", 36},
        {"t,top_speed\n-,-\n0,36\n", 36},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        error err = {0};
        double speed_m_s = top_speed_in(cases[index].text, &err);
        assert_that(fabs(speed_m_s / cases[index].speed_m_s - 1) < 1e-6, "%s gave %g %s", cases[index].text, speed_m_s,
                    err.message);
    }
}

TEST(a_number_or_unit_that_could_be_misread_is_refused_with_its_cause)
{
    const char *const cases[][2] = {
        {"t;top_speed\n0,5;1.050\n", "thousands or decimals"},
        {"t\ttop_speed\n0.5\t1,050\n", "thousands or decimals"},
        {"t,top_speed\n0,\"1,050\"\n", "thousands or decimals"},
        {"t;top_speed\n0;1,05,0\n", "not a number"},
        {"t;top_speed\n0;1.050.25\n", "not a number"},
        {"t;top_speed\n0;1 5\n", "not a number"},
        {"t,top_speed\n0,inf\n", "not a number"},
        {"t,top_speed (knots)\n0,1\n", "\"knots\"; give it in m/s"},
        {"t,top_speed\ns,km\n0,1\n", "\"km\"; give it in m/s"},
        {"t,top_speed,Top speed (mph)\n0,1,2\n", "two columns"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        error err = {0};
        assert_that(isnan(top_speed_in(cases[index][0], &err)) && strstr(err.message, cases[index][1]) != NULL,
                    "%s gave \"%s\"", cases[index][0], err.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_table_that_could_be_misread_is_refused),
        cmocka_unit_test(a_cell_that_ends_in_half_a_letter_is_not_read_beyond_its_end),
        cmocka_unit_test(text_in_a_cell_is_never_a_formula),
        cmocka_unit_test(numbers_and_units_are_read_as_they_were_meant),
        cmocka_unit_test(a_number_or_unit_that_could_be_misread_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
