#include "motion/footing.h"

#define LEAST_STEP_M 0.015
#define KERB_LEAST_M 0.06
#define FALL_M 0.4           /* a wheel drops freely off anything higher */
#define RAMP_M 0.3           /* about where a tyre first meets a kerb, ahead of its hub */
#define MEAN_RAMP_SLOPE 0.45 /* a higher step has a longer ramp */
#define STEEPEST_NORMAL_Z 0.7
#define EDGE_PROBE_M 0.12
#define EDGE_BISECTIONS 6
#define LENGTHWISE_SHARE 0.03 /* a wheel that runs along an edge works its way off the ramp too */
#define WET_LOSS_DOUBLES_M_S 60.0

const surface_traits *surface_traits_of(ground_surface surface)
{
    static const surface_traits traits[SURFACE_COUNT] = {
        [SURFACE_ASPHALT] = {1, 0.28, 0, 0.05, 0.9},     [SURFACE_SETTS] = {0.8, 0.4, 0.01, 0.6, 0.3},
        [SURFACE_GRAVEL] = {0.58, 0.1, 0.02, 0.5, 0.4},  [SURFACE_PAVEMENT] = {0.9, 0.3, 0.002, 0.2, 0.6},
        [SURFACE_GRASS] = {0.45, 0.35, 0.06, 0.45, 1.1}, [SURFACE_WATER] = {0.3, 0, 0.25, 0.3, 2},
    };
    return &traits[surface];
}

double surface_friction(ground_surface surface, double wetness, double speed_m_s)
{
    const surface_traits *traits = surface_traits_of(surface);
    return traits->friction * (1 - wetness * traits->wet_loss * (1 + fmin(1, speed_m_s / WET_LOSS_DOUBLES_M_S)));
}

ground_point footing_probe(const ground *land, xyz near)
{
    return land ? ground_at(land, near) : (ground_point){.normal = {0, 0, 1}, .is_known = true};
}

static xy slope_of(const ground_point *point)
{
    return xy_scale(xy_of(point->normal), -1 / fmax(point->normal.z, STEEPEST_NORMAL_Z));
}

void footing_reset(footing *self, const ground *land, xyz near)
{
    ground_point point = footing_probe(land, near);
    *self = (footing){.place = xy_of(near), .ground = point, .height_m = point.height_m, .slope = slope_of(&point)};
}

/* How far round from `heading_rad`, to one side, a small circle about the hub stays on the hub's side of the step. */
static double angle_to_edge(const ground *land, xyz hub, const ground_point *here, double jump_m, double heading_rad,
                            double side)
{
    double low = 0;
    double high = M_PI;
    for (int i = 0; i < EDGE_BISECTIONS; i++) {
        double middle = (low + high) / 2;
        xy offset = xy_scale(xy_from_heading(heading_rad + side * middle), EDGE_PROBE_M);
        double level_m = here->height_m + xy_dot(slope_of(here), offset);
        double found_m = footing_probe(land, xyz_at(xy_add(xy_of(hub), offset), hub.z)).height_m;
        *(fabs(found_m - level_m) < fabs(jump_m) / 2 ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static xy way_across_edge(const ground *land, xyz hub, const ground_point *here, double jump_m, xy travel)
{
    double heading_rad = xy_heading(travel);
    double left_rad = angle_to_edge(land, hub, here, jump_m, heading_rad, 1);
    double right_rad = angle_to_edge(land, hub, here, jump_m, heading_rad, -1);
    return xy_from_heading(heading_rad + (left_rad - right_rad) / 2);
}

static void begin_ramp(footing *self, const ground *land, xyz hub, const ground_point *here, double jump_m, xy travel)
{
    self->step_m = self->height_m + xy_dot(self->slope, travel) - here->height_m;
    self->across_m = 0;
    self->has_met_kerb = self->step_m < -KERB_LEAST_M;
    if (fabs(self->step_m) < LEAST_STEP_M / 2 || self->step_m > FALL_M)
        self->step_m = 0;
    else
        self->step_way = way_across_edge(land, hub, here, jump_m, travel);
}

static void ride_ramp(footing *self)
{
    double length_m = fmax(RAMP_M, fabs(self->step_m) / MEAN_RAMP_SLOPE);
    double share = self->across_m / length_m;
    if (share >= 1) {
        self->step_m = 0;
        return;
    }
    self->height_m += self->step_m * (1 - smoothstep(share));
    double steepness = 6 * share * (1 - share) / length_m;
    self->slope = xy_add_scaled(self->slope, self->step_way, -self->step_m * steepness);
}

void footing_move(footing *self, const ground *land, xyz hub, double radius_m)
{
    ground_point here = footing_probe(land, hub);
    if (!here.is_known)
        here.height_m = self->ground.height_m;
    xy travel = xy_sub(xy_of(hub), self->place);
    double jump_m = here.height_m - self->ground.height_m - xy_dot(slope_of(&self->ground), travel);
    self->has_met_kerb = false;
    /* A wheel that was over a drop, such as a gap between two decks, comes back from where it is, not from the foot. */
    if (self->height_m < hub.z - radius_m - FALL_M)
        self->height_m = fmin(hub.z - radius_m, here.height_m);
    if (fabs(jump_m) > LEAST_STEP_M)
        begin_ramp(self, land, hub, &here, jump_m, travel);
    else if (self->step_m != 0)
        self->across_m = fmax(0, self->across_m + xy_dot(travel, self->step_way) +
                                     LENGTHWISE_SHARE * fabs(xy_cross(travel, self->step_way)));

    self->place = xy_of(hub);
    self->ground = here;
    self->height_m = here.height_m;
    self->slope = slope_of(&here);
    if (self->step_m != 0)
        ride_ramp(self);
}
