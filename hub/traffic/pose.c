/* Where a vehicle is in the world, and what its lamps show. */

#include "traffic/state.h"

#define INDICATE_WITHIN_M 30.0
#define INDICATE_WITHIN_S 3.0
#define BRAKE_LAMP_M_S2 (-0.7)

static inline double swerve_left_m(const swerve *self, double odometer_m)
{
    if (odometer_m >= self->from_m + self->length_m)
        return self->to_left_m;
    return mix(self->from_left_m, self->to_left_m, smoothstep((odometer_m - self->from_m) / self->length_m));
}

/* On the odometer. */
static double axle_m(const traffic_vehicle *self, int axle)
{
    return self->odometer_m - self->length_m * (axle == 0 ? 0.5 - AXLE_SHARE : 0.5 + AXLE_SHARE);
}

static straight straight_at(const traffic *all, const traffic_vehicle *self, double odometer_m)
{
    uint32_t count = self->front_leg;
    while (count > self->tail_leg && leg_at(self, count)->start_m > odometer_m)
        count--;
    const leg *under = leg_at(self, count);
    city_line line = city_line_of(all->roads.town, lane_of(all, under)->line);
    const city_point *from = &line.points[line_segment_at(line, odometer_m - under->start_m)], *to = from + 1;
    return (straight){under->start_m + from->along_m, under->start_m + to->along_m, from->at,
                      xyz_scale(xyz_sub(to->at, from->at), 1 / (to->along_m - from->along_m))};
}

static next_bend bend_ahead(const traffic *all, const traffic_vehicle *self)
{
    const leg *front = leg_at(self, self->front_leg);
    const city_lane *lane = lane_of(all, front);
    uint32_t next = lane->line.first + 1 +
                    line_segment_at(city_line_of(all->roads.town, lane->line), self->odometer_m - front->start_m);
    return (next_bend){front->start_m + all->roads.town->points[next].along_m, all->roads.point_speeds_m_s[next],
                       lane->limit_m_s};
}

void pose_advance(const traffic *all, traffic_vehicle *self)
{
    if (self->odometer_m >= self->bend.at_m)
        self->bend = bend_ahead(all, self);
    for (int axle = 0; axle < 2; axle++)
        if (axle_m(self, axle) >= self->under_axles[axle].to_m)
            self->under_axles[axle] = straight_at(all, self, axle_m(self, axle));
}

void pose_reset(const traffic *all, traffic_vehicle *self)
{
    self->bend.at_m = self->under_axles[0].to_m = self->under_axles[1].to_m = -INFINITY;
    pose_advance(all, self);
}

static inline xyz place_of_axle(const traffic_vehicle *self, int axle)
{
    const straight *under = &self->under_axles[axle];
    xyz on_line = xyz_add(under->from, xyz_scale(under->per_m, axle_m(self, axle) - under->from_m));
    double left_m = swerve_left_m(&self->swerve, axle_m(self, axle));
    return xyz_at(xy_add_scaled(xy_of(on_line), xy_left(xy_of(under->per_m)), left_m), on_line.z);
}

static uint8_t indicator_for_route(const traffic_vehicle *self)
{
    double horizon_m = self->odometer_m + INDICATE_WITHIN_M + INDICATE_WITHIN_S * self->speed_m_s;
    for (uint32_t count = self->front_leg; count < self->planned_end && leg_at(self, count)->start_m < horizon_m;
         count++)
        if (leg_at(self, count)->signal_side != NO_JUNCTION)
            return indicator_lamp(leg_at(self, count)->signal_side);
    return 0;
}

static uint8_t lamps_of(const traffic_vehicle *self)
{
    uint8_t brake = self->acceleration_m_s2 < BRAKE_LAMP_M_S2 || self->speed_m_s < STANDING_M_S ? LAMP_BRAKE : 0;
    if (self->odometer_m < self->swerve.from_m + self->swerve.length_m)
        return brake | indicator_lamp(self->swerve.to_left_m - self->swerve.from_left_m);
    return brake | indicator_for_route(self);
}

traffic_user vehicle_as_user(const traffic *all, const traffic_vehicle *self)
{
    const body_shape *shape = body_shape_of(self->model);
    xyz front = place_of_axle(self, 0), rear = place_of_axle(self, 1);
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
                                   .lamps = lamps_of(self)}};
    if (self->knock.until_t != 0)
        knock_show(all, &self->knock, &user.state);
    return user;
}
