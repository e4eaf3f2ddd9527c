#include "teaching/directions.h"

#include "base/translate.h"
#include "teaching/journey.h"

#include <glib.h>

#define LANE_CHANGE_SAID_M 35.0
#define FORK_LOOK_M 60.0
#define M_PER_YARD 0.9144
#define M_PER_FOOT 0.3048
#define M_PER_MILE 1609.344

static const city_road *road_before(const city *town, const city_lane *movement)
{
    return &town->roads[town->lanes[movement->from].road];
}

static const city_road *road_after(const city *town, const city_lane *movement)
{
    return &town->roads[town->lanes[movement->next.first].road];
}

static bool has_exit(const city *town, const city_lane *movement)
{
    city_span all = town->junctions[movement->junction].movements;
    for (const city_lane *other = town->lanes + all.first; other < town->lanes + all.first + all.count; other++)
        if (!(road_after(town, other)->flags & (ROAD_ROUNDABOUT | ROAD_PRIVATE)))
            return true;
    return false;
}

/* Returns the leg by which the journey leaves the ring, or its last. */
static const journey_leg *go_round(const journey *way, const journey_leg *leg, int *exit)
{
    while (leg < &ARRAY_LAST(&way->legs)) {
        const city_lane *lane = journey_lane_of(way, ++leg);
        if (!lane_is_movement(lane))
            continue;
        *exit += has_exit(way->town, lane);
        if (!(road_after(way->town, lane)->flags & ROAD_ROUNDABOUT))
            break;
    }
    return leg;
}

static bool forks_left(const journey *way, const journey_leg *leg)
{
    line_pose before = journey_pose_at(way, leg->start_m);
    return xy_cross(before.forward, xy_of(xyz_sub(journey_pose_at(way, leg->start_m + FORK_LOOK_M).at, before.at))) > 0;
}

/* DIRECTION_KIND_COUNT where there is nothing to say. */
static direction_kind kind_of_movement(const journey *way, const journey_leg *leg)
{
    static const direction_kind turns[TURN_COUNT] = {[TURN_STRAIGHT] = DIRECTION_KIND_COUNT,
                                                     [TURN_LEFT] = DIRECTION_LEFT,
                                                     [TURN_RIGHT] = DIRECTION_RIGHT,
                                                     [TURN_BACK] = DIRECTION_BACK};
    const city_lane *lane = journey_lane_of(way, leg);
    uint32_t gained = road_after(way->town, lane)->flags & ~road_before(way->town, lane)->flags;
    if (gained & ROAD_ROUNDABOUT)
        return DIRECTION_ROUNDABOUT;
    if (lane->turn != TURN_BACK && way->town->junctions[lane->junction].arms.count <= 2)
        return DIRECTION_KIND_COUNT;
    if (lane->turn == TURN_STRAIGHT && (gained & ROAD_SLIP))
        return forks_left(way, leg) ? DIRECTION_FORK_LEFT : DIRECTION_FORK_RIGHT;
    return turns[lane->turn];
}

static direction change_of_lane(const journey *way, const journey_leg *leg)
{
    return (direction){.kind = journey_change_of(way, leg) > 0 ? DIRECTION_LANE_LEFT : DIRECTION_LANE_RIGHT,
                       .at_m = leg->start_m,
                       .until_m = leg->start_m + fmin(LANE_CHANGE_SAID_M, journey_lane_of(way, leg)->length_m / 2),
                       .street = ""};
}

direction_list directions_for(const journey *way, double end_m, bool ends_parked)
{
    direction_list all = {0};
    for (const journey_leg *leg = way->legs.items; leg <= &ARRAY_LAST(&way->legs); leg++) {
        if (leg->from_lane != leg->lane)
            ARRAY_PUSH(&all, change_of_lane(way, leg));
        if (!lane_is_movement(journey_lane_of(way, leg)))
            continue;
        direction next = {.kind = kind_of_movement(way, leg), .at_m = leg->start_m};
        if (next.kind == DIRECTION_ROUNDABOUT)
            leg = go_round(way, leg, &next.exit);
        const city_lane *last = journey_lane_of(way, leg);
        const city_road *onto = lane_is_movement(last) ? road_after(way->town, last) : &way->town->roads[last->road];
        next.until_m = leg->start_m + last->length_m;
        next.turn_rad = xy_heading(
            xy_to_local(journey_pose_at(way, next.until_m + 1).forward, journey_pose_at(way, next.at_m - 1).forward));
        next.street = city_text(way->town, *city_text(way->town, onto->name) != '\0' ? onto->name : onto->reference);
        if (next.kind != DIRECTION_KIND_COUNT)
            ARRAY_PUSH(&all, next);
    }
    ARRAY_PUSH(&all, (direction){ends_parked ? DIRECTION_PARK : DIRECTION_STOP, end_m, INFINITY, 0, 0, ""});
    return all;
}

char *direction_words(const direction *self)
{
    static const char *const plain[DIRECTION_KIND_COUNT] = {
        [DIRECTION_LEFT] = TR_LATER("Turn left"),
        [DIRECTION_RIGHT] = TR_LATER("Turn right"),
        [DIRECTION_BACK] = TR_LATER("Turn round"),
        [DIRECTION_FORK_LEFT] = TR_LATER("Take the slip road on the left"),
        [DIRECTION_FORK_RIGHT] = TR_LATER("Take the slip road on the right"),
        [DIRECTION_LANE_LEFT] = TR_LATER("Move to the lane on your left"),
        [DIRECTION_LANE_RIGHT] = TR_LATER("Move to the lane on your right"),
        [DIRECTION_STOP] = TR_LATER("Stop where it is safe"),
        [DIRECTION_PARK] = TR_LATER("Park in the space at the kerb"),
    };
    if (self->kind == DIRECTION_ROUNDABOUT)
        return g_strdup_printf(TR("At the roundabout, take exit %d"), self->exit);
    if (self->kind == DIRECTION_LEFT && *self->street != '\0')
        return g_strdup_printf(TR("Turn left into %s"), self->street);
    if (self->kind == DIRECTION_RIGHT && *self->street != '\0')
        return g_strdup_printf(TR("Turn right into %s"), self->street);
    return g_strdup(TR(plain[self->kind]));
}

static double rounded(double amount)
{
    double step = amount < 150 ? 10 : 50;
    return step * round(fmax(amount, 0) / step);
}

char *distance_words(const city *town, double distance_m, bool is_abbreviated)
{
    const double far_m = 1000;
    if (!town->uses_mph && distance_m < far_m)
        return g_strdup_printf(is_abbreviated ? TR("%.0f m") : TR("%.0f metres"), rounded(distance_m));
    if (!town->uses_mph)
        return g_strdup_printf(is_abbreviated ? TR("%.1f km") : TR("%.1f kilometres"), distance_m / far_m);
    if (distance_m > M_PER_MILE / 3)
        return g_strdup_printf(TR("%.1f miles"), distance_m / M_PER_MILE);
    if (town->style == STYLE_AMERICAN)
        return g_strdup_printf(TR("%.0f feet"), rounded(distance_m / M_PER_FOOT));
    return g_strdup_printf(TR("%.0f yards"), rounded(distance_m / M_PER_YARD));
}
