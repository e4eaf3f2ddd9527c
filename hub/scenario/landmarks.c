#include "scenario/landmarks.h"

#include "scenario/roadside.h"

#include <string.h>

#define LEAST_ROAD_M 40.0
#define LEAST_PARKING_ROAD_M 70.0
#define LONG_ROAD_M 300.0
#define LEAST_GRADIENT 0.04
#define HILL_M 16.0

static const city_road *road_of(const city *town, const city_lane *lane)
{
    return &town->roads[lane_is_movement(lane) ? town->lanes[lane->from].road : lane->road];
}

static bool is_outer(const city *town, const city_lane *lane)
{
    return (kerb_side_of(town) > 0 ? lane->left : lane->right) != CITY_NONE;
}

static bool is_kerb_lane(const city *town, const city_lane *lane)
{
    return !lane_is_movement(lane) && lane->length_m >= LEAST_ROAD_M && !is_outer(town, lane) &&
           !(road_of(town, lane)->flags & (ROAD_ROUNDABOUT | ROAD_SLIP));
}

static bool is_road(const city *town, const city_lane *lane)
{
    const city_road *road = road_of(town, lane);
    return is_kerb_lane(town, lane) && road->class > ROAD_MOTORWAY && road->class <= ROAD_RESIDENTIAL &&
           !(road->flags & (ROAD_BRIDGE | ROAD_TUNNEL));
}

static bool is_quiet_road(const city *town, const city_lane *lane)
{
    return is_road(town, lane) && road_of(town, lane)->class >= ROAD_UNCLASSIFIED &&
           !(road_of(town, lane)->flags & ROAD_ONE_WAY);
}

static bool is_main_road(const city *town, const city_lane *lane)
{
    return is_road(town, lane) && road_of(town, lane)->class <= ROAD_TERTIARY;
}

static bool is_long_road(const city *town, const city_lane *lane)
{
    return is_road(town, lane) && lane->length_m >= LONG_ROAD_M;
}

static bool has_several_lanes(const city *town, const city_lane *lane)
{
    return is_kerb_lane(town, lane) && lane->left != lane->right;
}

static bool is_outer_lane(const city *town, const city_lane *lane)
{
    return !lane_is_movement(lane) && lane->length_m >= LEAST_ROAD_M && is_outer(town, lane);
}

static bool is_motorway(const city *town, const city_lane *lane)
{
    return is_kerb_lane(town, lane) && road_of(town, lane)->class == ROAD_MOTORWAY;
}

/* The foot of the steepest stretch, and its gradient. */
static double steepest_along_m(const city *town, const city_lane *lane, double *gradient)
{
    city_line line = city_line_of(town, lane->line);
    double best_m = 0;
    *gradient = 0;
    for (int step = 0; (step + 2) * HILL_M / 2 < lane->length_m; step++) {
        double foot_m = step * HILL_M / 2;
        double rise = (line_point_at(line, foot_m + HILL_M).z - line_point_at(line, foot_m).z) / HILL_M;
        best_m = rise > *gradient ? foot_m : best_m;
        *gradient = fmax(*gradient, rise);
    }
    return best_m;
}

static bool is_hill(const city *town, const city_lane *lane)
{
    double gradient = 0;
    if (is_kerb_lane(town, lane) && road_of(town, lane)->class > ROAD_MOTORWAY)
        steepest_along_m(town, lane, &gradient);
    return gradient >= LEAST_GRADIENT;
}

static bool is_stopping_place(const city *town, const city_lane *lane)
{
    return is_road(town, lane) && lane->length_m >= LEAST_PARKING_ROAD_M;
}

static bool is_parking(const city *town, const city_lane *lane)
{
    if (!is_stopping_place(town, lane))
        return false;
    journey_leg leg = {(uint32_t)(lane - town->lanes), (uint32_t)(lane - town->lanes), 0};
    journey alone = {town, {&leg, 1, 1}, lane->length_m};
    return roadside_at(&alone, lane->length_m / 2, kerb_side_of(town)).has_parking;
}

static bool is_in_junction(const city *town, const city_lane *lane)
{
    return lane_is_movement(lane) && lane->turn != TURN_BACK && town->junctions[lane->junction].arms.count > 2 &&
           town->junctions[lane->junction].kind != JUNCTION_ROUNDABOUT && !(road_of(town, lane)->flags & ROAD_SLIP) &&
           road_of(town, lane)->class <= ROAD_RESIDENTIAL;
}

static bool is_signalled(const city_lane *lane)
{
    return lane->control == CONTROL_SIGNAL || lane->control == CONTROL_SIGNAL_GIVE_WAY;
}

/* Two-way on every arm, so that it can be come at from each. */
static bool is_crossroads(const city *town, const city_lane *lane)
{
    if (!is_in_junction(town, lane) || lane->turn != TURN_STRAIGHT || is_signalled(lane))
        return false;
    city_span arms = town->junctions[lane->junction].arms;
    for (uint32_t arm = arms.first; arm < arms.first + arms.count; arm++) {
        const city_road *road = &town->roads[town->arms[arm].road];
        if (road->flags & (ROAD_ONE_WAY | ROAD_PRIVATE) || road->class > ROAD_RESIDENTIAL)
            return false;
    }
    return arms.count == 4;
}

static bool has_signals(const city *town, const city_lane *lane)
{
    return is_in_junction(town, lane) && is_signalled(lane) && lane->turn == TURN_STRAIGHT;
}

static bool gives_way(const city *town, const city_lane *lane)
{
    return is_in_junction(town, lane) && lane->control == CONTROL_GIVE_WAY;
}

static bool has_stop_sign(const city *town, const city_lane *lane)
{
    return is_in_junction(town, lane) && lane->control == CONTROL_STOP;
}

static bool turns_kerbside(const city *town, const city_lane *lane)
{
    return is_in_junction(town, lane) && lane->turn == (kerb_side_of(town) > 0 ? TURN_LEFT : TURN_RIGHT);
}

/* Off a two-way road, over the path of oncoming traffic. */
static bool turns_across(const city *town, const city_lane *lane)
{
    return is_in_junction(town, lane) && lane->turn != TURN_STRAIGHT && !turns_kerbside(town, lane) &&
           !(road_of(town, lane)->flags & ROAD_ONE_WAY) && road_of(town, lane)->class <= ROAD_TERTIARY &&
           lane->control != CONTROL_STOP;
}

static bool enters_roundabout(const city *town, const city_lane *lane)
{
    return lane_is_movement(lane) && !(road_of(town, lane)->flags & ROAD_ROUNDABOUT) &&
           road_of(town, &town->lanes[lane->next.first])->flags & ROAD_ROUNDABOUT;
}

const landmark *landmark_named(const char *name)
{
    static const landmark all[] = {
        {"road", is_road, NULL},
        {"quiet_road", is_quiet_road, "road"},
        {"main_road", is_main_road, "road"},
        {"long_road", is_long_road, "main_road"},
        {"several_lanes", has_several_lanes, NULL},
        {"outer_lane", is_outer_lane, NULL},
        {"motorway", is_motorway, NULL},
        {"hill", is_hill, NULL},
        {"parking", is_parking, "stopping_place"},
        {"stopping_place", is_stopping_place, NULL},
        {"junction", is_in_junction, NULL},
        {"crossroads", is_crossroads, NULL},
        {"signals", has_signals, "junction"},
        {"give_way", gives_way, "junction"},
        {"stop_sign", has_stop_sign, "give_way"},
        {"turn_across", turns_across, "junction"},
        {"turn_kerbside", turns_kerbside, "junction"},
        {"roundabout", enters_roundabout, NULL},
    };
    for (size_t index = 0; name != NULL && index < COUNT_OF(all); index++)
        if (strcmp(all[index].name, name) == 0)
            return &all[index];
    return NULL;
}

static bool is_core(const city *town, uint32_t lane)
{
    return lane != CITY_NONE && town->lanes[lane].flags & LANE_CORE;
}

bool landmark_is_on(const landmark *self, const city *town, uint32_t lane)
{
    const city_lane *asked = &town->lanes[lane];
    bool leads_on =
        is_core(town, lane) || (lane_is_movement(asked) ? is_core(town, asked->next.first)
                                                        : is_core(town, asked->left) || is_core(town, asked->right));
    return leads_on && !(asked->flags & (LANE_TIGHT | LANE_PRIVATE | LANE_BUS_ONLY)) && self->is_at(town, asked);
}

double landmark_along_m(const landmark *self, const city *town, uint32_t lane)
{
    const city_lane *asked = &town->lanes[lane];
    double gradient = 0;
    if (lane_is_movement(asked))
        return 0;
    return self->is_at == is_hill ? steepest_along_m(town, asked, &gradient) + HILL_M / 2
                                  : fmin(asked->length_m / 2, LONG_ROAD_M / 2);
}
