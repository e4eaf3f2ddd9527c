#include "server/foresight.h"

#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <string.h>

static const char *city_named(const char *name)
{
    assert_runs(COMMAND("cp", "--remove-destination", source_path("tests/samples/version-1.city"), scratch_path(name)));
    return scratch_path(name);
}

/* Takes the request over. */
static void shelve_for(library *cities, json_t *request)
{
    error err;
    assert_that(shelve_cities_for(cities, request, &err), "%s", err.message);
    json_decref(request);
}

static const char *lesson_that_loads(const char *name, const char *city_name, const char *next)
{
    return scratch_file(name, text_of("{\"version\": 1, \"title\": \"A\", \"city\": \"%s\", \"events\": [{\"do\": "
                                      "[{\"do\": \"command\", \"command\": {\"do\": \"load\", \"lesson\": \"%s\"}}]}]}",
                                      city_name, scratch_path(next)));
}

TEST(the_cities_of_lessons_that_load_each_other_are_all_shelved_at_once)
{
    const char *one = city_named("one.city"), *other = city_named("other.city");
    const char *first = lesson_that_loads("first.json", "one.city", "second.json");
    lesson_that_loads("second.json", "other.city", "first.json");
    library *cities = library_create();
    shelve_for(cities, json_pack("{ss ss}", "do", "load", "lesson", first));
    assert_non_null(library_find(cities, one));
    assert_non_null(library_find(cities, other));
    assert_null(library_find(cities, "harbour"));

    error err;
    json_auto_t *request = json_pack("{ss ss}", "do", "load", "lesson", first);
    lesson_that_loads("second.json", "absent.osm", "first.json");
    assert_false(shelve_cities_for(cities, request, &err));
    assert_non_null(strstr(err.message, "absent.osm"));
    library_free(cities);
}

TEST(opening_a_study_shelves_the_city_of_every_condition)
{
    const char *day = city_named("day.city"), *night = city_named("night.city");
    scratch_file("trial.json",
                 "{\"version\": 1, \"title\": \"A\", \"city\": \"$town\", \"parameters\": {\"town\": \"day.city\"}}");
    const char *path = scratch_file(
        "study.json", "{\"version\": 1, \"scenario\": \"trial.json\", \"participants\": [[\"P-01\"]], \"conditions\": "
                      "[{\"name\": \"a\"}, {\"name\": \"b\", \"parameters\": {\"town\": \"night.city\"}}]}");
    library *cities = library_create();
    shelve_for(cities, json_pack("{ss ss}", "do", "study_open", "file", path));
    assert_non_null(library_find(cities, day));
    assert_non_null(library_find(cities, night));
    library_free(cities);
}

TEST(a_replaced_city_is_read_only_when_it_is_shelved_again)
{
    const char *path = city_named("town.city");
    library *cities = library_create();
    error err;
    const school_city *old = library_shelve(cities, path, &err);
    assert_ptr_equal(library_shelve(cities, path, &err), old);
    city_named("town.city");
    assert_ptr_equal(library_open_city(cities, path, &err), old);
    const school_city *new = library_shelve(cities, path, &err);
    assert_true(new != NULL &&new != old);
    assert_ptr_equal(library_open_city(cities, path, &err), new);
    library_free(cities);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cities_of_lessons_that_load_each_other_are_all_shelved_at_once),
        cmocka_unit_test(opening_a_study_shelves_the_city_of_every_condition),
        cmocka_unit_test(a_replaced_city_is_read_only_when_it_is_shelved_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
