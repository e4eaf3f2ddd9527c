#include "support/class/lesson_run.h"

#include "base/json_file.h"
#include "scenario/scenario.h"
#include "support/places.h"
#include "support/testing.h"

#define LONGEST_LESSON_S 900.0

lesson_room *lesson_run(const char *city_name, const char *lesson_name, uint64_t seed)
{
    error err;
    scenario *script = scenario_load(lesson_name, NULL, &err);
    assert_that(script != NULL, "%s", err.message);
    size_t drivers = (size_t)json_number_or(script->file.root, "wait_for", 1);
    scenario_free(script);
    lesson_room *self = lesson_room_open(city_name, VEHICLE_STEP_S, "{'lesson':'%s'}", lesson_name);
    for (size_t number = 0; number < drivers; number++)
        lesson_room_add(self, &(learner_rig_options){.name = text_of("Driver %zu", number + 1), .seed = seed + number});
    lesson_room_await(self, "end", 1, LONGEST_LESSON_S);
    return self;
}

const char *lesson_run_blemishes(const lesson_room *self)
{
    static const char *const kinds[] = {"fault", "collision", "wrong_turn", "lesson_problem", NULL};
    g_autoptr(GString) found = g_string_new(lesson_room_count(self, "end") == 0 ? "it did not end; " : "");
    size_t index;
    json_t *entry;
    json_array_foreach (self->happenings, index, entry)
        if (json_choice_or(entry, "kind", kinds, -1) >= 0)
            g_string_append_printf(found, "%s at %.0f s (%.0f,%.0f) %s; ",
                                   json_text_or(entry, "fault", json_text_or(entry, "kind", "")),
                                   json_number_or(entry, "world_t", 0), json_number_or(entry, "x", 0),
                                   json_number_or(entry, "y", 0), json_text_or(entry, "text", ""));
    return text_of("%s", found->str);
}
