/* `causeway-hub reckon`, against figures that a separate program found on two drives of the Boreas data set (Burnett et
 * al., University of Toronto, CC BY 4.0) with exact arithmetic. */
#include "base/array.h"
#include "reckon/tally.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

enum {
    THRESHOLD_COUNT = 5,
    DIS_PACKET_BYTES = 144,
};

#define HEADER "t,x,y,heading,vx,vy,ax,ay,yaw_rate\n"

static const char *const drive_names[] = {"drives/boreas-1.csv.gz", "drives/boreas-2.csv.gz"};
static const double thresholds_m[THRESHOLD_COUNT] = {0.05, 0.1, 0.25, 0.5, 1};

static const double reference_updates_per_s[2][RECKONING_SCHEME_COUNT][THRESHOLD_COUNT] = {
    {
        [RECKONING_HOLD] = {69.313, 51.926, 24.082, 12.915, 6.876},
        [RECKONING_VELOCITY] = {2.534, 1.931, 1.434, 1.216, 1.078},
        [RECKONING_ACCELERATION] = {0.944, 0.753, 0.579, 0.484, 0.425},
        [RECKONING_TWO_STEP_VELOCITY] = {3.451, 2.529, 1.768, 1.418, 1.197},
        [RECKONING_TWO_STEP_ACCELERATION] = {1.569, 1.376, 1.193, 1.093, 1.023},
        [RECKONING_DIRECTION] = {42.268, 23.102, 10.466, 5.570, 3.053},
    },
    {
        [RECKONING_HOLD] = {76.423, 57.951, 25.688, 14.011, 7.446},
        [RECKONING_VELOCITY] = {2.583, 1.966, 1.465, 1.238, 1.096},
        [RECKONING_ACCELERATION] = {0.978, 0.765, 0.585, 0.488, 0.424},
        [RECKONING_TWO_STEP_VELOCITY] = {3.508, 2.559, 1.802, 1.438, 1.220},
        [RECKONING_TWO_STEP_ACCELERATION] = {1.634, 1.424, 1.238, 1.137, 1.053},
        [RECKONING_DIRECTION] = {45.176, 25.487, 11.538, 6.139, 3.354},
    },
};

static tally reckon(const char *path, const char *scheme)
{
    outcome ran = assert_runs(COMMAND("causeway-hub", "reckon", path, "--threshold", "0.1", "--json", scheme));
    json_t *result = json_loads(ran.out, 0, NULL);
    tally cost = {(size_t)json_number_at(result, "updates"), (size_t)json_number_at(result, "bytes"),
                  json_number_at(result, "updates_per_s"), json_number_at(result, "max_error_m")};
    json_decref(result);
    return cost;
}

TEST(every_scheme_agrees_with_the_reference_within_3_percent)
{
    for (size_t number = 0; number < COUNT_OF(drive_names); number++) {
        recorded_drive drive;
        error err;
        assert_that(recorded_drive_read(&drive, reference_path_or_skip(drive_names[number]), &err), "%s", err.message);
        for (reckoning_scheme scheme = RECKONING_DIRECTION; scheme < RECKONING_SCHEME_COUNT; scheme++)
            for (size_t i = 0; i < THRESHOLD_COUNT; i++) {
                tally cost = tally_drive(&drive, scheme, thresholds_m[i]);
                assert_near(cost.updates_per_s / reference_updates_per_s[number][scheme][i], 1, 0.03);
                assert_between(cost.max_error_m, 0, thresholds_m[i]);
            }
        recorded_drive_free(&drive);
    }
}

TEST(the_default_scheme_sends_fewest_updates_and_a_sixth_of_the_bytes_of_dis)
{
    for (size_t number = 0; number < COUNT_OF(drive_names); number++) {
        const char *path = reference_path_or_skip(drive_names[number]);
        tally ours = reckon(path, NULL);
        tally dis = reckon(path, "--scheme=acceleration");
        assert_between(ours.max_error_m, 0, 0.1);
        assert_between(ours.updates_per_s, 0, reference_updates_per_s[number][RECKONING_DIRECTION][1] / 15);
        assert_between((double)ours.updates, 1, (double)dis.updates);
        assert_between((double)ours.bytes, 1, (double)dis.updates * DIS_PACKET_BYTES / 6);
    }
}

/* From rest at 2 m/s^2 for 12 s. A ghost that keeps its velocity is out by T^2, which passes 0.1 m after 0.32 s. */
TEST(steady_acceleration_costs_what_the_closed_form_says)
{
    GString *rows = g_string_new(HEADER);
    for (int row = 0; row <= 1200; row++)
        g_string_append_printf(rows, "%.2f,%.4f,0,0,%.2f,0,2,0,0\n", row / 100.0, square(row / 100.0), row / 50.0);
    const char *path = scratch_file("steady.csv", rows->str);
    g_string_free(rows, TRUE);
    assert_int_equal(reckon(path, "--scheme=velocity").updates, 1 + 1200 / 32);
    assert_int_equal(reckon(path, "--scheme=acceleration").updates, 1 + 12 / 5);
    const char *printed = assert_runs(COMMAND("causeway-hub", "reckon", path)).out;
    for (reckoning_scheme scheme = 0; scheme < RECKONING_SCHEME_COUNT; scheme++)
        assert_non_null(strstr(printed, reckoning_scheme_names[scheme]));
}

static void assert_drive_refused(const char *text, const char *phrase)
{
    assert_refuses(COMMAND("causeway-hub", "reckon", scratch_file("bad.csv", text)), 1, phrase);
}

TEST(a_bad_drive_or_flag_gets_one_clear_line)
{
    assert_drive_refused("", "bad.csv");
    assert_drive_refused("t,x,y\n0,0,0\n", "heading");
    assert_drive_refused(HEADER "0,0,0,0,0,0,0,0,0\n", "two rows");
    assert_drive_refused(HEADER "0,0,0,0,0,0,0,0,0\n1,nan,0,0,0,0,0,0,0\n", "line 3");
    assert_drive_refused(HEADER "1,0,0,0,0,0,0,0,0\n0,0,0,0,0,0,0,0,0\n", "sort the rows");
    assert_drive_refused(HEADER "0,630084,4833438,0,0,0,0,0,0\n1,630084,4833438,0,0,0,0,0,0\n", "262 km");
    assert_refuses(COMMAND("causeway-hub", "reckon", scratch_path("absent.csv")), 1, "absent.csv");
    assert_refuses(COMMAND("causeway-hub", "reckon"), 2, "name the drive");
    assert_refuses(COMMAND("causeway-hub", "reckon", "a.csv", "--scheme", "psychic"), 2, "two-step-velocity");
    assert_refuses(COMMAND("causeway-hub", "reckon", "a.csv", "--threshold", "0"), 2, "--threshold");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scheme_agrees_with_the_reference_within_3_percent),
        cmocka_unit_test(the_default_scheme_sends_fewest_updates_and_a_sixth_of_the_bytes_of_dis),
        cmocka_unit_test(steady_acceleration_costs_what_the_closed_form_says),
        cmocka_unit_test(a_bad_drive_or_flag_gets_one_clear_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
