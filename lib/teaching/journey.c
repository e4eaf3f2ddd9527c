#include "teaching/journey.h"

#include <glib.h>

#define LANE_CHANGE_M 70.0
#define LOOK_BACK_M 25.0
#define LOOK_AHEAD_M 50.0
#define ASTRAY_M 12.0
#define TURNED_ROUND_COSINE (-0.7)

enum {
    MOST_LANES_ABREAST = 32
};

journey *journey_create(const city *town, const uint32_t *lanes, size_t count)
{
    journey *self = g_new0(journey, 1);
    self->town = town;
    for (size_t index = 0; index < count; index++) {
        journey_leg leg = {lanes[index], lanes[index], self->length_m};
        while (index + 1 < count &&
               (town->lanes[leg.lane].left == lanes[index + 1] || town->lanes[leg.lane].right == lanes[index + 1]))
            leg.lane = lanes[++index];
        ARRAY_PUSH(&self->legs, leg);
        self->length_m += town->lanes[leg.lane].length_m;
    }
    return self;
}

void journey_free(journey *self)
{
    if (self != NULL)
        ARRAY_FREE(&self->legs);
    g_free(self);
}

const journey_leg *journey_leg_at(const journey *self, double along_m)
{
    size_t low = 0, high = self->legs.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(self->legs.items[middle].start_m <= along_m ? &low : &high) = middle;
    }
    return &self->legs.items[low];
}

int journey_change_of(const journey *self, const journey_leg *leg)
{
    uint32_t lane = leg->from_lane;
    for (int step = 0; step < MOST_LANES_ABREAST && lane != CITY_NONE && lane != leg->lane; step++)
        lane = self->town->lanes[lane].left;
    return leg->from_lane == leg->lane ? 0 : lane == leg->lane ? 1 : -1;
}

void journey_list_lanes(const journey *self, double from_m, double to_m, city_route *lanes)
{
    const journey_leg *first = journey_leg_at(self, from_m), *last = journey_leg_at(self, fmax(from_m, to_m));
    for (const journey_leg *leg = first; leg <= last; leg++) {
        bool goes_left = journey_change_of(self, leg) > 0;
        uint32_t lane = leg->from_lane;
        for (int step = 0; step < MOST_LANES_ABREAST && lane != CITY_NONE && lane != leg->lane; step++) {
            ARRAY_PUSH(lanes, lane);
            lane = goes_left ? self->town->lanes[lane].left : self->town->lanes[lane].right;
        }
        ARRAY_PUSH(lanes, leg->lane);
    }
}

static city_line line_of(const journey *self, uint32_t lane)
{
    return city_line_of(self->town, self->town->lanes[lane].line);
}

line_pose journey_pose_at(const journey *self, double along_m)
{
    const journey_leg *leg = journey_leg_at(self, along_m);
    city_line line = line_of(self, leg->lane);
    double length_m = line_length_m(line), within_m = along_m - leg->start_m;
    line_pose pose = line_pose_at(line, within_m);
    if (leg->from_lane != leg->lane) {
        city_line before = line_of(self, leg->from_lane);
        pose.at = xyz_mix(line_point_at(before, within_m / length_m * line_length_m(before)), pose.at,
                          smoothstep(within_m / fmin(length_m, LANE_CHANGE_M)));
    }
    pose.at = xyz_at(xy_add_scaled(xy_of(pose.at), pose.forward, within_m - clamp(within_m, 0, length_m)), pose.at.z);
    return pose;
}

line_foot journey_nearest(const journey *self, xy point, double from_m, double to_m)
{
    line_foot best = {.distance_m = INFINITY};
    for (const journey_leg *leg = journey_leg_at(self, from_m), *last = journey_leg_at(self, to_m); leg <= last;
         leg++) {
        line_foot foot = line_nearest(line_of(self, leg->lane), point);
        foot.along_m += leg->start_m;
        if (foot.distance_m < best.distance_m)
            best = foot;
    }
    return best;
}

bool journey_follow(const journey *self, xy position, double heading_rad, double *along_m)
{
    /* Looking further only when it must keeps a car from skipping a loop, such as a turn in the road. */
    line_foot foot = journey_nearest(self, position, *along_m - 1, *along_m + 2);
    if (foot.distance_m > ASTRAY_M / 3)
        foot = journey_nearest(self, position, *along_m - LOOK_BACK_M, *along_m + LOOK_AHEAD_M);
    if (!(foot.distance_m < ASTRAY_M) || xy_dot(foot.pose.forward, xy_from_heading(heading_rad)) < TURNED_ROUND_COSINE)
        return false;
    *along_m = foot.along_m;
    return true;
}
