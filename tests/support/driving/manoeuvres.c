#include "support/driving/manoeuvres.h"

#include "base/random.h"
#include "support/chance.h"
#include "support/driving/made_ground.h"
#include "support/testing.h"

#define STEPS_A_SECOND 1000
#define CRUISE_GAIN 0.5
#define CRUISE_LEARNING 0.4
#define FIELD_M 400.0
#define SENDS_EVERY_MS 4

vehicle proving_car(body_model model, gearbox_kind kind, double speed_m_s)
{
    error err;
    vehicle_spec spec;
    assert_that(vehicle_spec_load(&spec, body_shape_of(model)->name, &err), "%s", err.message);
    vehicle car;
    vehicle_init(&car, &spec, &(vehicle_options){kind});
    vehicle_place(&car, NULL, (xyz){0, 0, 0}, 0, speed_m_s);
    return car;
}

void proving_run(vehicle *car, const controls *input, const ground *land, double wetness, double duration_s)
{
    for (long step = 0; step < lround(duration_s * STEPS_A_SECOND); step++)
        vehicle_step(car, input, land, wetness);
}

void cruise_step(cruise *self, vehicle *car, double steer_deg)
{
    double missing_m_s = self->speed_m_s - vehicle_read(car).speed_m_s;
    self->throttle = clamp(self->throttle + CRUISE_LEARNING * missing_m_s * VEHICLE_STEP_S, 0, 1);
    controls input = {.steer_deg = steer_deg,
                      .throttle = self->throttle + CRUISE_GAIN * missing_m_s,
                      .brake = self->speed_m_s > 0 ? 0 : 1};
    vehicle_step(car, &input, NULL, 0);
}

static ground *rectangle_of(xyz low, xyz high, ground_surface surface)
{
    xyz south_east = {high.x, low.y, high.z};
    xyz north_west = {low.x, high.y, low.z};
    const ground_triangle halves[] = {{{low, south_east, high}, surface}, {{low, high, north_west}, surface}};
    return ground_make(halves, 2, NULL, 0);
}

ground *proving_slope(double gradient, ground_surface surface)
{
    return rectangle_of((xyz){-FIELD_M, -FIELD_M, -FIELD_M * gradient}, (xyz){FIELD_M, FIELD_M, FIELD_M * gradient},
                        surface);
}

ground *proving_kerb(double height_m)
{
    return rectangle_of((xyz){-FIELD_M, 0, height_m}, (xyz){FIELD_M, FIELD_M, height_m}, SURFACE_PAVEMENT);
}

const step_steer *step_steer_reference(int point)
{
    static const step_steer points[STEP_STEER_POINTS] = {
        {BODY_HATCHBACK, 10, 0.01, 0.04097, 0.113}, {BODY_HATCHBACK, 10, 0.02, 0.08202, 0.116},
        {BODY_HATCHBACK, 10, 0.04, 0.16420, 0.122}, {BODY_HATCHBACK, 20, 0.01, 0.07758, 0.188},
        {BODY_HATCHBACK, 20, 0.02, 0.15452, 0.193}, {BODY_HATCHBACK, 20, 0.04, 0.30043, 0.198},
        {BODY_SALOON, 10, 0.01, 0.03893, 0.115},    {BODY_SALOON, 10, 0.02, 0.07790, 0.118},
        {BODY_SALOON, 10, 0.04, 0.15597, 0.125},    {BODY_SALOON, 20, 0.01, 0.07889, 0.232},
        {BODY_SALOON, 20, 0.02, 0.15751, 0.239},    {BODY_SALOON, 20, 0.04, 0.31068, 0.255},
        {BODY_VAN, 10, 0.01, 0.04033, 0.126},       {BODY_VAN, 10, 0.02, 0.08070, 0.128},
        {BODY_VAN, 10, 0.04, 0.16162, 0.134},       {BODY_VAN, 20, 0.01, 0.07995, 0.244},
        {BODY_VAN, 20, 0.02, 0.15943, 0.249},       {BODY_VAN, 20, 0.04, 0.31093, 0.256},
    };
    return &points[point];
}

static vehicle settled_car(body_model model, cruise *pace)
{
    vehicle car = proving_car(model, GEARBOX_AUTO_CLUTCH, pace->speed_m_s);
    for (int step = 0; step < 2 * STEPS_A_SECOND; step++)
        cruise_step(pace, &car, 0);
    return car;
}

static double wheel_deg(const vehicle *car, double road_wheel_rad)
{
    return degrees(road_wheel_rad * car->spec.steering.ratio);
}

step_steer measure_step_steer(const step_steer *asked)
{
    enum {
        STEPS = 10 * STEPS_A_SECOND
    };
    cruise pace = {asked->speed_m_s, 0};
    vehicle car = settled_car(asked->model, &pace);
    step_steer result = {asked->model, asked->speed_m_s, asked->road_wheel_rad, 0, 0};
    double yaw_rates[STEPS];
    for (int step = 0; step < STEPS; step++) {
        cruise_step(&pace, &car, wheel_deg(&car, asked->road_wheel_rad));
        yaw_rates[step] = vehicle_motion(&car, 0).yaw_rate_rad_s;
        if (step >= STEPS - STEPS_A_SECOND)
            result.yaw_rate_rad_s += yaw_rates[step] / STEPS_A_SECOND;
    }
    int rise = 0;
    while (rise < STEPS - 1 && yaw_rates[rise] < 0.9 * result.yaw_rate_rad_s)
        rise++;
    result.rise_s = (rise + 1) * VEHICLE_STEP_S;
    return result;
}

double measure_cornering_limit(body_model model)
{
    const double winding_rad_s = 0.008;
    cruise pace = {20, 0};
    vehicle car = settled_car(model, &pace);
    double most_g = 0;
    for (int second = 0; second < 20; second++) {
        double mean_g = 0;
        for (int step = 0; step < STEPS_A_SECOND; step++) {
            cruise_step(&pace, &car, wheel_deg(&car, winding_rad_s * (second + step * VEHICLE_STEP_S)));
            motion_state now = vehicle_motion(&car, 0);
            mean_g += xy_cross(xy_unit(xy_of(now.velocity)), now.acceleration) / GRAVITY_M_S2 / STEPS_A_SECOND;
        }
        most_g = fmax(most_g, mean_g);
    }
    return most_g;
}

double measure_braking_m(vehicle car, const ground *land, double wetness)
{
    xy start = xy_of(car.body.position);
    for (int step = 0; step < 30 * STEPS_A_SECOND && vehicle_read(&car).speed_m_s > 0; step++)
        vehicle_step(&car, &(controls){.brake = 1}, land, wetness);
    return xy_distance(start, xy_of(car.body.position));
}

enum {
    LINE_KNOTS = 12
};
#define KNOT_M 6.0
#define COURSE_M 61.0

/* The offset that the driver aims at, at each knot along the course. */
typedef struct racing_line {
    double offsets_m[LINE_KNOTS];
} racing_line;

static double cone_clearance_m(xy corner, double width_m)
{
    double entry_m = 1.1 * width_m + 0.25;
    double right_m = -entry_m / 2;
    const struct {
        double from_m, to_m, right_m, width_m;
    } gates[] = {
        {0, 12, right_m, entry_m}, {25.5, 36.5, right_m + entry_m + 1, width_m + 1}, {49, COURSE_M, right_m, 3}};
    for (size_t i = 0; i < sizeof gates / sizeof *gates; i++)
        if (corner.x >= gates[i].from_m && corner.x <= gates[i].to_m)
            return fmin(corner.y - gates[i].right_m, gates[i].right_m + gates[i].width_m - corner.y);
    return INFINITY;
}

/* Points along both flanks, since the last cone of a gate can meet a door as well as a corner. */
static double body_clearance_m(const vehicle *car)
{
    const body_shape *shape = body_shape_of(car->spec.body);
    double least_m = INFINITY;
    for (int place = 0; place <= 4; place++)
        for (int side = -1; side <= 1; side += 2) {
            xy local = {shape->nose_m - shape->length_m * place / 4, side * shape->width_m / 2};
            xy point = xy_add(xy_of(car->body.position), xy_to_world(local, car->body.level_forward));
            least_m = fmin(least_m, cone_clearance_m(point, shape->width_m));
        }
    return least_m;
}

static double run_line(vehicle car, const racing_line *line, double to_beat_m)
{
    const double preview_m = 7;
    const double hand_deg_s = 900;
    const double gain_rad_m = 0.1;
    double steer_deg = 0;
    double least_m = INFINITY;
    for (int step = 0; step < 10 * STEPS_A_SECOND && least_m > to_beat_m; step++) {
        xy aim = xy_add_scaled(xy_of(car.body.position), car.body.level_forward, preview_m);
        double knots = clamp(aim.x / KNOT_M, 0, LINE_KNOTS - 1.001);
        double wanted_m = mix(line->offsets_m[(int)knots], line->offsets_m[(int)knots + 1], fmod(knots, 1));
        steer_deg = approach(steer_deg, wheel_deg(&car, gain_rad_m * (wanted_m - aim.y)), hand_deg_s * VEHICLE_STEP_S);
        vehicle_step(&car, &(controls){.steer_deg = steer_deg}, NULL, 0);
        least_m = fmin(least_m, body_clearance_m(&car));
        if (car.body.position.x > COURSE_M + body_shape_of(car.spec.body)->length_m)
            return least_m;
    }
    return fmin(least_m, to_beat_m);
}

double measure_lane_change_m(body_model model, double speed_m_s, double enough_m)
{
    vehicle car = proving_car(model, GEARBOX_AUTOMATIC, speed_m_s);
    vehicle_place(&car, NULL, (xyz){2, 0, 0}, 0, speed_m_s);
    racing_line best = {{0, 0, 0, 1.3, 3.2, 3.6, 3.4, 1.7, 0.3, 0.4, 0.4, 0.4}};
    double best_m = run_line(car, &best, -COURSE_M);
    random_source random = {1};
    for (int run = 0; run < 600 && best_m < enough_m; run++) {
        racing_line line = best;
        for (int change = 0; change < 2; change++)
            line.offsets_m[1 + random_below(&random, LINE_KNOTS - 2)] += 0.15 * random_normal(&random);
        double clearance_m = run_line(car, &line, best_m);
        if (clearance_m > best_m) {
            best_m = clearance_m;
            best = line;
        }
    }
    return best_m;
}

double measure_free_swing_deg(body_model model, double speed_m_s, const free_wheel *rim, double *rest_deg)
{
    enum {
        MEMORY_MS = 32
    };
    cruise pace = {speed_m_s, 0};
    vehicle car = settled_car(model, &pace);
    for (int step = 0; step < 2 * STEPS_A_SECOND; step++)
        cruise_step(&pace, &car, rim->released_deg * smoothstep(step * VEHICLE_STEP_S));

    double sent_nm[MEMORY_MS] = {0};
    double angle_deg = rim->released_deg;
    double rate_rad_s = 0;
    xy swing_deg = {INFINITY, -INFINITY};
    for (int step = 0; step < 8 * STEPS_A_SECOND; step++) {
        cruise_step(&pace, &car, round(angle_deg / rim->step_deg) * rim->step_deg);
        sent_nm[(step + rim->delay_ms) % MEMORY_MS] = vehicle_steering_torque(&car);
        double torque_nm = sent_nm[(step - step % SENDS_EVERY_MS) % MEMORY_MS];
        rate_rad_s = approach(rate_rad_s + torque_nm / rim->inertia_kg_m2 * VEHICLE_STEP_S, 0,
                              rim->friction_nm / rim->inertia_kg_m2 * VEHICLE_STEP_S);
        angle_deg += degrees(rate_rad_s * VEHICLE_STEP_S);
        if (step >= 6 * STEPS_A_SECOND)
            swing_deg = (xy){fmin(swing_deg.x, angle_deg), fmax(swing_deg.y, angle_deg)};
    }
    *rest_deg = angle_deg;
    return swing_deg.y - swing_deg.x;
}
