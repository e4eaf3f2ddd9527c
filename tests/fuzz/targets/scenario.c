#include "scenario/scenario.h"

#include "fuzz/fuzz.h"

#include <string.h>

int fuzz_one(const uint8_t *bytes, size_t size)
{
    error err;
    scenario *lesson = scenario_parse("input.json", (const char *)bytes, size, NULL, &err);
    if (lesson == NULL) {
        REQUIRE(err.message[0] != '\0' && strchr(err.message, '\n') == NULL);
        return 0;
    }
    REQUIRE(lesson->title != NULL && lesson->city != NULL);
    REQUIRE(lesson->conditions.hour >= 0 && lesson->conditions.hour <= HOURS_PER_DAY);
    REQUIRE(lesson->conditions.rain >= 0 && lesson->conditions.rain <= 1);
    scenario_free(lesson);
    return 0;
}
