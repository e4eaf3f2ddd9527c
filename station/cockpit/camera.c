#include "cockpit/camera.h"

#define LONGEST_GUESS_S 0.1
#define SHOULDER_RAD 1.9
#define HEAD_TURN_S 0.09 /* the time constant */
#define BEHIND_M 14.0
#define ABOVE_M 7.0
#define FLIGHT_M_S 25.0
#define STEEPEST_RAD 1.55

scene_car camera_own_car(const cockpit_sample *sample, const entity_identity *identity, double t)
{
    motion_state state = sample->motion;
    double ahead_s = clamp(t - state.t, 0, LONGEST_GUESS_S);
    state.position = xyz_add(state.position, xyz_scale(state.velocity, ahead_s));
    state.heading_rad += state.yaw_rate_rad_s * ahead_s;
    state.t = t;

    const vehicle_readings *readings = &sample->readings;
    return (scene_car){.thing = {.id = identity->id,
                                 .name = identity->name,
                                 .is_driver = true,
                                 .model = identity->model,
                                 .colour = identity->colour,
                                 .state = state},
                       .speed_m_s = readings->speed_m_s,
                       .engine_rpm = readings->engine_rpm,
                       .steer_deg = sample->applied.steer_deg,
                       .road_wheel_rad = readings->road_wheel_rad,
                       .gear = readings->gear,
                       .is_automatic = readings->is_automatic,
                       .is_stalled = !readings->is_engine_running,
                       .has_handbrake_on = readings->is_handbrake_on,
                       .has_wipers_on = readings->are_wipers_on};
}

scene_camera camera_overlooking(city_place place)
{
    xy behind = xy_add_scaled(xy_of(place.at), xy_from_heading(place.heading_rad), -BEHIND_M);
    return (scene_camera){.kind = CAMERA_FREE,
                          .position = xyz_at(behind, place.at.z + ABOVE_M),
                          .heading_rad = place.heading_rad,
                          .pitch_rad = -atan2(ABOVE_M, 2 * BEHIND_M)};
}

void camera_turn_head(scene_camera *self, const controls *input, double elapsed_s)
{
    double wanted_rad =
        SHOULDER_RAD * (controls_hold(input, BUTTON_LOOK_LEFT) - controls_hold(input, BUTTON_LOOK_RIGHT));
    self->look_rad = mix(wanted_rad, self->look_rad, exp(-elapsed_s / HEAD_TURN_S));
}

void camera_fly(scene_camera *self, camera_push push, double elapsed_s)
{
    xyz direction = xyz_at(xy_to_world(xy_of(push), xy_from_heading(self->heading_rad)), push.z);
    self->position = xyz_add(self->position, xyz_scale(direction, FLIGHT_M_S * elapsed_s));
}

void camera_swivel(scene_camera *self, double left_rad, double up_rad)
{
    self->heading_rad = angle_wrap(self->heading_rad + left_rad);
    self->pitch_rad = clamp(self->pitch_rad + up_rad, -STEEPEST_RAD, STEEPEST_RAD);
}

const shown_thing *camera_driver_after(shown_things things, uint32_t id)
{
    const shown_thing *next = NULL;
    for (size_t index = 0; index < things.count; index++) {
        const shown_thing *thing = &things.items[index];
        if (thing->is_driver && thing->id > id && (next == NULL || thing->id < next->id))
            next = thing;
    }
    return next;
}
