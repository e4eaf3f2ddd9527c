/* The autopilot takes every bundled lesson for learners: `lessons [CITY [LESSON [SEED]]]`. */

#include "base/clock.h"
#include "base/json_file.h"
#include "support/bench.h"
#include "support/class/lesson_run.h"
#include "teaching/catalogue.h"

enum {
    LAST_SHORT = 30
};

static void take(const char *city_name, const char *name, uint64_t seed)
{
    double began_s = clock_now_s();
    lesson_room *run = lesson_run(city_name, name, seed);
    double driven_s = classroom_hub_t(run->room);
    printf("| %s | %.0f | %.0f | %zu of %zu | %s |\n", name, driven_s, driven_s / (clock_now_s() - began_s),
           lesson_room_count(run, "hazard_shown"),
           lesson_room_count(run, "hazard") + lesson_room_count(run, "hazard_unused"),
           *lesson_run_blemishes(run) != '\0' ? lesson_run_blemishes(run) : "none");
    if (g_getenv("CAUSEWAY_VERBOSE") != NULL) {
        for (size_t index = 0; index < json_array_size(run->happenings); index++) {
            json_dumpf(json_array_get(run->happenings, index), stdout, JSON_COMPACT | JSON_REAL_PRECISION(4));
            putchar('\n');
        }
        printf("%s", learner_rig_heard(run->rigs->pdata[0]));
    }
    (void)fflush(stdout);
    lesson_room_close(run);
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    const char *city_name = argc > 1 && !is_short ? argv[1] : "harbour", *only = argc > 2 ? argv[2] : "*";
    printf("| Lesson in %s | Seconds | Times real time | Hazards shown | Faults |\n|---|--:|--:|--:|---|\n", city_name);
    catalogue all = catalogue_list();
    for (const catalogue_entry *entry = all.items; entry < all.items + all.count; entry++)
        if (entry->order < (is_short ? LAST_SHORT : FIRST_EXERCISE) && g_pattern_match_simple(only, entry->name))
            take(city_name, entry->name, argc > 3 ? g_ascii_strtoull(argv[3], NULL, 10) : 1);
    ARRAY_FREE(&all);
    return 0;
}
