#include "render/cameras.h"

static const double NECK_M = 0.1; /* the eyes are this far in front of the axis that the head turns about */
static const double CHASE_BEHIND_M = 5.2, CHASE_ABOVE_M = 1.15, CHASE_PITCH_RAD = -0.1, CHASE_LAG_S = 0.35;

static const double DOOR_MIRROR_RADIUS_M = 1.4;
static const double FLANK_SHARE = 0.12; /* of a door mirror's width, which looks inwards of straight back */
static const double DOOR_MIRROR_PITCH_RAD = -0.02;

pose camera_car_pose(const scene_car *car)
{
    const motion_state *state = &car->thing.state;
    return pose_make(state->position, state->heading_rad, state->pitch_rad, state->roll_rad);
}

bool camera_is_seated(const scene *shown)
{
    return shown->car != NULL && shown->camera.kind == CAMERA_SEAT;
}

static pose seated_head(const scene *shown, const seat_layout *seat)
{
    pose car = camera_car_pose(shown->car);
    pose turned = pose_make((xyz){seat->eye.x - NECK_M, seat->eye.y, seat->eye.z}, shown->camera.look_rad, 0, 0);
    return (pose){pose_point(&car, pose_point(&turned, (xyz){NECK_M, 0, 0})), pose_direction(&car, turned.forward),
                  pose_direction(&car, turned.left), car.up};
}

static pose chasing_head(const scene *shown, double heading_rad)
{
    const body_shape *shape = body_shape_of(shown->car->thing.model);
    const motion_state *state = &shown->car->thing.state;
    double slope_rad = state->pitch_rad * cos(shown->camera.look_rad);
    pose along = pose_make(state->position, heading_rad + shown->camera.look_rad, slope_rad, 0);
    xyz offset = {-CHASE_BEHIND_M - shape->length_m / 2, 0, CHASE_ABOVE_M + shape->height_m - shape->centre_height_m};
    return pose_make(pose_point(&along, offset), heading_rad + shown->camera.look_rad, slope_rad + CHASE_PITCH_RAD, 0);
}

pose camera_head(const scene *shown, const seat_layout *seat, double chase_heading_rad)
{
    if (camera_is_seated(shown))
        return seated_head(shown, seat);
    if (shown->car != NULL && shown->camera.kind == CAMERA_CHASE)
        return chasing_head(shown, chase_heading_rad);
    return pose_make(shown->camera.position, shown->camera.heading_rad, shown->camera.pitch_rad, 0);
}

double camera_chase_heading(double heading_rad, const scene_car *car, double step_s)
{
    double target_rad = car->thing.state.heading_rad;
    return target_rad + angle_wrap(heading_rad - target_rad) * exp(-step_s / CHASE_LAG_S);
}

static void find_glass(const pose *car, const seat_layout *seat, mirror_place place, xyz corners[4])
{
    xyz sight = xyz_sub(seat->mirrors[place].centre, seat->eye);
    pose glass = pose_make(seat->mirrors[place].centre, xy_heading(xy_of(sight)), 0, 0);
    for (int i = 0; i < 4; i++) {
        xyz corner = {0, seat->mirrors[place].width_m * (i & 1 ? -0.5 : 0.5),
                      seat->mirrors[place].height_m * (i & 2 ? 0.5 : -0.5)};
        corners[i] = pose_point(car, pose_point(&glass, corner));
    }
}

mirror_optics camera_mirror(const pose *car, const seat_layout *seat, mirror_place place)
{
    mirror_optics optics;
    find_glass(car, seat, place, optics.corners);

    /* The mirror equation gives how far behind the glass the eye's image lies. */
    double eye_m = xyz_length(xyz_sub(seat->mirrors[place].centre, seat->eye));
    optics.glass_m = place == MIRROR_REAR ? eye_m : 1 / (1 / eye_m + 2 / DOOR_MIRROR_RADIUS_M);
    double half_width = seat->mirrors[place].width_m / 2 / optics.glass_m;
    double half_height = seat->mirrors[place].height_m / 2 / optics.glass_m;

    double outwards_rad = place == MIRROR_REAR ? 0 : atan(half_width) * (1 - 2 * FLANK_SHARE);
    double heading_rad = place == MIRROR_LEFT ? M_PI - outwards_rad : M_PI + outwards_rad;
    pose aim = pose_make(seat->mirrors[place].centre, heading_rad, place == MIRROR_REAR ? 0 : DOOR_MIRROR_PITCH_RAD, 0);
    pose image = {pose_point(car, pose_point(&aim, (xyz){-optics.glass_m, 0, 0})), pose_direction(car, aim.forward),
                  pose_direction(car, aim.left), pose_direction(car, aim.up)};
    optics.through = (lens){image, -half_width, half_width, -half_height, half_height};
    return optics;
}

double mirror_covering(const mirror_optics *self, xyz eye, xyz middle, xy size_m)
{
    static const double WELL_CLEAR_M = 0.02; /* at the glass */
    xyz across = xyz_sub(self->corners[1], self->corners[0]), up = xyz_sub(self->corners[2], self->corners[0]);
    xyz centre = xyz_sub(xyz_mix(self->corners[0], self->corners[3], 0.5), eye), ray = xyz_sub(middle, eye);
    xyz normal = xyz_cross(up, across);
    if (xyz_dot(ray, normal) <= xyz_dot(centre, normal))
        return 0;
    double scale = xyz_dot(centre, normal) / xyz_dot(ray, normal);
    xyz off = xyz_sub(xyz_scale(ray, scale), centre);
    double clear_m = fmax(fabs(xyz_dot(off, xyz_unit(across))) - (xyz_length(across) + size_m.x * scale) / 2,
                          fabs(xyz_dot(off, xyz_unit(up))) - (xyz_length(up) + size_m.y * scale) / 2);
    return 1 - smoothstep(clear_m / WELL_CLEAR_M);
}
