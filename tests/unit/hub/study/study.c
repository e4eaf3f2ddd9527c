#include "study/study.h"
#include "support/places.h"
#include "support/testing.h"

#include <string.h>

enum {
    MOST = 7
};

TEST(each_condition_comes_at_each_place_and_after_each_other_equally_often)
{
    for (size_t count = 1; count <= MOST; count++) {
        size_t repeats = 1 + count % 2, at[MOST][MOST] = {0}, after[MOST][MOST] = {0};
        for (size_t group = 0; group < repeats * count; group++)
            for (size_t position = 0; position < count; position++) {
                size_t condition = counterbalanced_condition(group, position, count);
                at[condition][position]++;
                if (position > 0)
                    after[condition][counterbalanced_condition(group, position - 1, count)]++;
            }
        for (size_t condition = 0; condition < count; condition++)
            for (size_t other = 0; other < count; other++) {
                assert_int_equal(at[condition][other], repeats);
                assert_int_equal(after[condition][other], condition == other ? 0 : repeats);
            }
    }
}

static void assert_study_refused(const char *members, const char *phrase)
{
    study read;
    error err;
    assert_false(study_read(
        &read, scratch_file("study.json", text_of("{\"scenario\": \"hazard-perception\",\n%s}", members)), &err));
    assert_that(strstr(err.message, "study.json:2") != NULL && strstr(err.message, phrase) != NULL, "%s", err.message);
    study_close(&read);
}

TEST(a_mistake_is_named_with_its_line)
{
    assert_study_refused("\"participants\": [[\"A\"], [\"A\"]], \"conditions\": [{\"name\": \"x\"}]", "listed twice");
    assert_study_refused("\"participants\": [[\"a\", \"A \"]], \"conditions\": [{\"name\": \"x\"}]", "listed twice");
    assert_study_refused("\"version\": 2, \"novelty\": 1", "from a newer Causeway");
    assert_study_refused("\"participants\": [[\"A\"]], \"conditions\": [{\"name\": \"x\"}, {\"name\": \"x\"}]",
                         "two conditions");
    assert_study_refused("\"participants\": [[\"A\"]], \"conditions\": [{\"name\": \"x\", \"paramters\": {}}]",
                         "parameters");
    assert_study_refused(
        "\"participants\": [[\"A\"]], \"conditions\": [{\"name\": \"x\", \"parameters\": {\"wings\": 2}}]", "wings");
}

TEST(a_study_reads_the_same_however_it_is_typed)
{
    const char *path = scratch_file(
        "typed.json",
        "\xef\xbb\xbf{\"Scenario\": \"Hazard-Perception\",\r\n\"Order\": \"As Listed\", \"Participants\": [[16], [17]],"
        "\"CONDITIONS\": [{\"Name\": \"Soon\", \"Parameters\": {\"Arrival_S\": 2}}, {\"Name\": \"Late\"}]}");
    study read;
    error err;
    assert_true(path_holds_study(path));
    assert_that(study_read(&read, path, &err), "%s", err.message);
    trial third = study_trial_at(&read, 2);
    assert_string_equal(third.condition, "Soon");
    assert_string_equal(json_string_value(json_array_get(third.participants, 0)), "17");
    assert_near(json_number_or(third.parameters, "arrival_s", 0), 2, 0);
    study_close(&read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_condition_comes_at_each_place_and_after_each_other_equally_often),
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_study_reads_the_same_however_it_is_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
