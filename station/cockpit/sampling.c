#include "cockpit/sampling.h"

#include "base/array.h"
#include "city/lookup.h"

static lane_match find_lane(const city *town, const motion_state *motion)
{
    /* A wide search is slow, and is needed only far from any road. */
    static const double reaches_m[] = {20, 200, 2000};
    lane_query query = {.at = motion->position, .forward = xy_from_heading(motion->heading_rad)};
    lane_match match = {.lane = CITY_NONE};
    for (size_t index = 0; index < COUNT_OF(reaches_m) && match.lane == CITY_NONE; index++) {
        query.reach_m = reaches_m[index];
        match = city_nearest_lane(town, &query);
    }
    return match.lane != CITY_NONE ? match : (lane_match){.lane = CITY_NONE};
}

drive_sample sample_of_car(const cockpit_sample *car, double force, const city *town)
{
    const controls *applied = &car->applied;
    const vehicle_readings *readings = &car->readings;
    lane_match match = find_lane(town, &car->motion);
    return (drive_sample){.stage = car->stage,
                          .attempt = car->attempt,
                          .world_t = car->world_t,
                          .monotonic_s = car->monotonic_s,
                          .motion = car->motion,
                          .steer_deg = applied->steer_deg,
                          .throttle = applied->throttle,
                          .brake = applied->brake,
                          .clutch = applied->clutch,
                          .handbrake = readings->is_handbrake_on ? 1 : applied->handbrake,
                          .buttons = applied->buttons,
                          .gear = readings->gear,
                          .road_wheel_rad = readings->road_wheel_rad,
                          .engine_rpm = readings->engine_rpm,
                          .force = force,
                          .lane = match.lane,
                          .lane_along_m = match.foot.along_m,
                          .lane_offset_m = match.foot.offset_m,
                          .kerb_hits = readings->kerb_hits,
                          .stalls = readings->stalls,
                          .collisions = car->collisions,
                          .wheels_off_road = (uint8_t)readings->wheels_off_road,
                          .is_engine_running = readings->is_engine_running,
                          .is_automatic = readings->is_automatic,
                          .is_hands_off = car->is_hands_off,
                          .is_paused = car->is_paused,
                          .time_mode = (uint8_t)car->time_mode};
}
