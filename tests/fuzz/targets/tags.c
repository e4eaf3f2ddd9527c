/* A map as XML or PBF, and all that is made of its tags. */
#include "osm/tags.h"
#include "fuzz/fuzz.h"
#include "rules/limits.h"

#include <sched.h>

/* The reader would share its work among threads, whose timing would change the coverage, and so the next input. */
__attribute__((constructor)) static void keep_to_one_core(void)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)sched_getcpu(), &only);
    sched_setaffinity(0, sizeof only, &only);
}

static void read_values(const osm_map *map, const customs *place)
{
    for (size_t index = 0; index < map->tags.count; index++) {
        const char *value = map->tags.items[index].value;
        double number = 0;
        REQUIRE(!osm_parse_number(value, &number) || isfinite(number));
        REQUIRE(!osm_parse_length(value, &number) || isfinite(number));
        REQUIRE(!limit_parse(value, place, &number) || is_believable(number));
    }
}

static void read_roads(const osm_map *map, const customs *place, repairs *report)
{
    for (const osm_way *way = map->ways.items; way < map->ways.items + map->ways.count; way++) {
        road_class class;
        if (!osm_road_class(map, way->tags, &class))
            continue;
        road_profile road = road_profile_of(map, way, (surroundings){.clearance_m = INFINITY}, place, report);
        REQUIRE(road_half_width_m(&road) > 0 && is_believable(road_half_width_m(&road)));
        for (size_t half = 0; half < 2; half++)
            REQUIRE(road.halves[half].lane_count <= MOST_LANES && is_believable(road.halves[half].limit_m_s));
    }
}

int fuzz_one(const uint8_t *bytes, size_t size)
{
    error err;
    osm_map map = {0};
    repairs report = {0};
    customs place = {0};
    if (osm_map_read(&map, &(osm_input){.path = "input", .bytes = bytes, .size = size}, &report, &err)) {
        REQUIRE(customs_work_out(&place, &map, NULL, &err));
        read_values(&map, &place);
        read_roads(&map, &place, &report);
    }
    customs_free(&place);
    osm_map_free(&map);
    ARRAY_FREE(&report);
    return 0;
}
