/* Where a vehicle is in the world, and what its lamps show. */

#include "traffic/state.h"

#include "city/route.h"

#define INDICATE_WITHIN_M 30.0
#define INDICATE_WITHIN_S 3.0
#define BRAKE_LAMP_M_S2 (-0.7)

double swerve_left_m(const swerve *self, double odometer_m)
{
    if (odometer_m >= self->from_m + self->length_m)
        return self->to_left_m;
    return mix(self->from_left_m, self->to_left_m, smoothstep((odometer_m - self->from_m) / self->length_m));
}

static xyz place_at(const traffic *all, const traffic_vehicle *self, double odometer_m)
{
    uint32_t count = self->front_leg;
    while (count > self->tail_leg && leg_at(self, count)->start_m > odometer_m)
        count--;
    const leg *under = leg_at(self, count);
    city_line line = city_line_of(all->roads.town, lane_of(all, under)->line);
    double left_m = swerve_left_m(&self->swerve, odometer_m);
    if (left_m == 0)
        return line_point_at(line, odometer_m - under->start_m);
    line_pose pose = line_pose_at(line, odometer_m - under->start_m);
    return xyz_at(xy_add_scaled(xy_of(pose.at), xy_left(pose.forward), left_m), pose.at.z);
}

static uint8_t indicator_for_route(const traffic *all, const traffic_vehicle *self)
{
    const city *town = all->roads.town;
    double horizon_m = self->odometer_m + INDICATE_WITHIN_M + INDICATE_WITHIN_S * self->speed_m_s;
    for (uint32_t count = self->front_leg; count < self->planned_end && leg_at(self, count)->start_m < horizon_m;
         count++) {
        const city_lane *lane = lane_of(all, leg_at(self, count));
        if (lane_is_movement(lane) && town->junctions[lane->junction].kind != JUNCTION_JOIN)
            return indicator_lamp(lane_signal_side(town, lane));
    }
    return 0;
}

static uint8_t lamps_of(const traffic *all, const traffic_vehicle *self)
{
    uint8_t brake = self->acceleration_m_s2 < BRAKE_LAMP_M_S2 || self->speed_m_s < STANDING_M_S ? LAMP_BRAKE : 0;
    if (self->odometer_m < self->swerve.from_m + self->swerve.length_m)
        return brake | indicator_lamp(self->swerve.to_left_m - self->swerve.from_left_m);
    return brake | indicator_for_route(all, self);
}

traffic_user vehicle_as_user(const traffic *all, const traffic_vehicle *self)
{
    const body_shape *shape = body_shape_of(self->model);
    double middle_m = self->odometer_m - self->length_m / 2, half_base_m = AXLE_SHARE * self->length_m;
    xyz front = place_at(all, self, middle_m + half_base_m), rear = place_at(all, self, middle_m - half_base_m);
    xyz forward = xyz_unit(xyz_sub(front, rear));
    xyz centre = xyz_add(xyz_mix(front, rear, 0.5), xyz_scale(forward, self->length_m / 2 - shape->nose_m));
    centre.z += shape->centre_height_m;

    const leg *under = leg_at(self, self->front_leg);
    traffic_user user = {.serial = self->serial,
                         .model = self->model,
                         .colour = self->colour,
                         .lane = under->lane,
                         .along_m = self->odometer_m - under->start_m,
                         .state = {.t = all->world_t,
                                   .position = centre,
                                   .velocity = xyz_scale(forward, self->speed_m_s),
                                   .acceleration = xy_scale(xy_of(forward), self->acceleration_m_s2),
                                   .heading_rad = xy_heading(xy_of(forward)),
                                   .pitch_rad = forward.z,
                                   .lamps = lamps_of(all, self)}};
    if (self->knock.until_t != 0)
        knock_show(all, &self->knock, &user.state);
    return user;
}
