#include "support/driving/lane_rules.h"

#include "city/line.h"
#include "city/signals.h"
#include "city/soundness.h"
#include "roads/path.h"
#include "support/testing.h"

#define JOINT_M 0.11
#define STEEPEST_GRADE 0.23
#define SIGNAL_STEP_S 0.5

static xyz end_of_lane(const city *town, const city_lane *lane, bool is_last)
{
    return town->points[lane->line.first + (is_last ? lane->line.count - 1 : 0)].at;
}

static const city_junction *junction_ahead(const city *town, uint32_t lane)
{
    const city_road *road = &town->roads[town->lanes[lane].road];
    const city_strip *strip = &town->strips[road->strips.first];
    while (strip->lane != lane)
        strip++;
    return &town->junctions[strip->direction > 0 ? road->to_junction : road->from_junction];
}

/* At the border, no road leaves the junction at all. */
static void assert_ends_at_border(const city *town, uint32_t lane)
{
    const city_junction *junction = junction_ahead(town, lane);
    assert_that(junction->kind == JUNCTION_BORDER, "lane %u leads nowhere at node %lld", lane,
                (long long)junction->osm_node);
    for (uint32_t i = 0; i < junction->arms.count; i++) {
        const city_arm *arm = &town->arms[junction->arms.first + i];
        assert_that(arm->is_road_end && town->roads[arm->road].flags & ROAD_ONE_WAY, "node %lld has a way on",
                    (long long)junction->osm_node);
    }
}

static void assert_leads_on(const city *town, uint32_t index)
{
    const city_lane *lane = &town->lanes[index];
    if (lane->next.count == 0)
        assert_ends_at_border(town, index);
    bool stays_in_core = false;
    for (const city_lane *next = town->lanes + lane->next.first;
         next < town->lanes + lane->next.first + lane->next.count; next++) {
        double gap_m = xyz_length(xyz_sub(end_of_lane(town, lane, true), end_of_lane(town, next, false)));
        assert_that(gap_m < JOINT_M, "lane %u ends %.2f m from the next", index, gap_m);
        assert_that(lane_is_movement(lane) || next->from == index, "lane %u leads to another's movement", index);
        stays_in_core |= next->flags & LANE_CORE;
    }
    assert_that(stays_in_core || !(lane->flags & LANE_CORE), "lane %u leaves the core", index);
}

static void assert_can_be_climbed(const city *town, const city_road *road)
{
    const double rounding_m = 0.02;
    city_line line = city_line_of(town, road->line);
    for (const city_point *point = line.points + 1; point < line.points + line.count; point++) {
        double run_m = point->along_m - point[-1].along_m;
        assert_that(run_m > 0 && fabs(point->at.z - point[-1].at.z) <= STEEPEST_GRADE * run_m + rounding_m,
                    "way %lld rises %.2f m in %.2f m", (long long)road->osm_way, point->at.z - point[-1].at.z, run_m);
    }
}

static const city_conflict *conflict_between(const city *town, uint32_t own, uint32_t other)
{
    city_span conflicts = town->lanes[own].conflicts;
    for (uint32_t i = conflicts.first; i < conflicts.first + conflicts.count; i++)
        if (town->conflicts[i].other == other)
            return &town->conflicts[i];
    return NULL;
}

/* Judged from the lines alone, so that a conflict which the importer missed is found too. */
static bool paths_meet(const city *town, const city_lane *a, const city_lane *b)
{
    if (a->from == b->from)
        return false;
    for (const city_point *own = town->points + a->line.first + 1; own < town->points + a->line.first + a->line.count;
         own++)
        for (const city_point *other = town->points + b->line.first + 1;
             other < town->points + b->line.first + b->line.count; other++)
            if (segment_gap_between(xy_of(own[-1].at), xy_of(own->at), xy_of(other[-1].at), xy_of(other->at))
                    .distance_m < 1)
                return true;
    return false;
}

static bool may_go(const city *town, uint32_t group, double world_s)
{
    signal_aspect aspect = city_signal_at(town, group, world_s).aspect;
    return aspect == SIGNAL_GREEN || aspect == SIGNAL_AMBER;
}

static bool ever_go_together(const city *town, uint32_t group, uint32_t other_group)
{
    assert_true(town->signal_groups[group].cycle_s == town->signal_groups[other_group].cycle_s);
    for (int step = 0; step * SIGNAL_STEP_S < town->signal_groups[group].cycle_s; step++)
        if (may_go(town, group, step * SIGNAL_STEP_S) && may_go(town, other_group, step * SIGNAL_STEP_S))
            return true;
    return false;
}

static void assert_pair_is_ruled(const city *town, const city_junction *junction, uint32_t a, uint32_t b)
{
    long long node = junction->osm_node;
    const city_conflict *own = conflict_between(town, a, b);
    const city_conflict *other = conflict_between(town, b, a);
    if (!own && !other) {
        assert_that(!paths_meet(town, &town->lanes[a], &town->lanes[b]), "node %lld lacks a conflict", node);
        return;
    }
    assert_that(own && other && own->gives_way + other->gives_way == 1, "at node %lld, not exactly one gives way",
                node);
    if (junction->kind == JUNCTION_SIGNALS && town->lanes[own->gives_way ? a : b].control != CONTROL_SIGNAL_GIVE_WAY)
        assert_that(!ever_go_together(town, town->lanes[a].signal_group, town->lanes[b].signal_group),
                    "at node %lld, two conflicting movements have priority green together", node);
}

static void assert_crossing_is_protected(const city *town, const city_crossing *crossing)
{
    assert_true((crossing->kind == CROSSING_SIGNALLED) == (crossing->signal_group != CITY_NONE));
    if (crossing->kind != CROSSING_SIGNALLED)
        return;
    const city_junction *junction = &town->junctions[town->signal_groups[crossing->signal_group].junction];
    const city_road *road = &town->roads[crossing->road];
    for (uint32_t i = 0; i < junction->movements.count && road->from_junction != road->to_junction; i++) {
        const city_lane *move = &town->lanes[junction->movements.first + i];
        if (town->lanes[move->from].road == crossing->road || town->lanes[move->next.first].road == crossing->road)
            assert_that(!ever_go_together(town, move->signal_group, crossing->signal_group),
                        "at node %lld, traffic has green over people crossing", (long long)junction->osm_node);
    }
}

void assert_lanes_are_sound(const city *town)
{
    const char *unsound_part = city_find_unsound_part(town);
    assert_that(!unsound_part, "its %s are not sound", unsound_part ? unsound_part : "");
    for (uint32_t i = 0; i < town->lane_count; i++)
        assert_leads_on(town, i);
    for (uint32_t i = 0; i < town->road_count; i++)
        assert_can_be_climbed(town, &town->roads[i]);
    for (const city_junction *junction = town->junctions; junction < town->junctions + town->junction_count; junction++)
        for (uint32_t a = 0; a < junction->movements.count; a++)
            for (uint32_t b = 0; b < a; b++)
                assert_pair_is_ruled(town, junction, junction->movements.first + a, junction->movements.first + b);
    for (uint32_t i = 0; i < town->crossing_count; i++)
        assert_crossing_is_protected(town, &town->crossings[i]);
}
