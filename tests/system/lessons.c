/* The bundled lessons. The benchmark of the same name takes them in other cities and with other seeds. */

#include "base/json_file.h"
#include "import/resolve.h"
#include "scenario/plan.h"
#include "support/class/lesson_run.h"
#include "support/driving/outing.h"
#include "support/places.h"
#include "support/testing.h"
#include "teaching/catalogue.h"

TEST(the_autopilot_finishes_every_lesson_with_no_fault)
{
    catalogue all = catalogue_list();
    g_autoptr(GString) blemishes = g_string_new("");
    size_t taken = 0;
    for (const catalogue_entry *entry = all.items; entry < all.items + all.count && entry->order < FIRST_EXERCISE;
         entry++, taken++) {
        lesson_room *run = lesson_run("harbour", entry->name, 1);
        if (*lesson_run_blemishes(run) != '\0')
            g_string_append_printf(blemishes, "%s: %s\n", entry->name, lesson_run_blemishes(run));
        if (lesson_room_count(run, "hazard_unused") > 0 ||
            lesson_room_count(run, "hazard_shown") != lesson_room_count(run, "hazard"))
            g_string_append_printf(blemishes, "%s: a hazard did not show\n", entry->name);
        lesson_room_close(run);
    }
    ARRAY_FREE(&all);
    assert_that(blemishes->len == 0, "%s", blemishes->str);
    assert_between((double)taken, 14, 100);
}

TEST(lessons_that_need_no_particular_place_are_laid_out_in_a_real_city)
{
    static const char *const particular[] = {"motorway",       "roundabouts", "hill-start",
                                             "changing-lanes", "meeting",     NULL};
    error err;
    g_autofree char *path = city_resolve(reference_path_or_skip(outing_real_city(0)), &err);
    city *town = path != NULL ? city_open(path, &err) : NULL;
    assert_that(town != NULL, "%s", err.message);
    catalogue all = catalogue_list();
    for (const catalogue_entry *entry = all.items; entry < all.items + all.count && entry->order < FIRST_EXERCISE;
         entry++) {
        scenario *script = scenario_load(entry->name, NULL, &err);
        plan *places = script != NULL ? plan_create(script, town, &err) : NULL;
        assert_that(places != NULL || g_strv_contains(particular, entry->name), "%s", err.message);
        plan_free(places);
        scenario_free(script);
    }
    ARRAY_FREE(&all);
    city_close(town);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_autopilot_finishes_every_lesson_with_no_fault),
        cmocka_unit_test(lessons_that_need_no_particular_place_are_laid_out_in_a_real_city),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
