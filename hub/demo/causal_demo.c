#include "demo/causal_demo.h"

#include "base/array.h"

#include <glib.h>

enum {
    BALL_COUNT = 3
};

#define BALL_SPEED_M_S 9.0
#define BALL_LANE_M 2.5 /* each ball keeps to a line of its own */
#define BALL_TURNS_AT_M 6.0

/* With no partner at least this far away, the balls roll to a spot ahead of the start. */
#define SHORTEST_COURT_M 25.0
#define SPOT_AHEAD_M 90.0

/* The beam lies aslant, so that the driver sees its length and it reaches from the flat of the surface far up its
 * slope. It hangs above the cars and the balls. */
#define BEAM_AHEAD_M 30.0
#define BEAM_SLANT_RAD 0.3
#define BEAM_HEIGHT_M 4.0
#define BEAM_SWAY_M 12.0
#define BEAM_SWAY_RAD_S 1.0
#define BEAM_COLOUR_S 0.5

static const uint32_t colours[] = {0xE63946, 0xFFD23F, 0x1D7FE0, 0x2DC653};

typedef struct ball {
    uint32_t id;
    xyz position, velocity;
    size_t bound_for; /* which end of the court */
    xy goal;
} ball;

typedef struct causal_demo {
    bool has_begun;
    double began_world_t, world_t;
    xyz start; /* on the ground under the first driver */
    double start_heading_rad;
    ball balls[BALL_COUNT];
    uint32_t beam_id;
} causal_demo;

typedef struct court {
    xyz ends[2];
} court;

static xyz ground_under(const source_driver *driver)
{
    return xyz_sub(driver->state.position, (xyz){0, 0, body_shape_of(driver->model)->centre_height_m});
}

static xyz ahead_of_start(const causal_demo *self, double distance_m)
{
    return xyz_add(self->start, xyz_at(xy_scale(xy_from_heading(self->start_heading_rad), distance_m), 0));
}

static bool is_long_enough(const court *ground)
{
    return xy_distance(xy_of(ground->ends[0]), xy_of(ground->ends[1])) >= SHORTEST_COURT_M;
}

static court court_of(const causal_demo *self, const source_step *step)
{
    court ground = {{self->start, ahead_of_start(self, SPOT_AHEAD_M)}};
    court wanted = ground;
    for (size_t end = 0; end < 2 && end < step->driver_count; end++) {
        wanted.ends[end] = ground_under(&step->drivers[end]);
        if (is_long_enough(&wanted))
            ground = wanted;
    }
    return ground;
}

/* Where the ball with this number turns round, at one end. */
static xyz turning_place(const court *ground, size_t end, size_t number)
{
    xy along = xy_unit(xy_sub(xy_of(ground->ends[1]), xy_of(ground->ends[0])));
    xy local = {end == 0 ? BALL_TURNS_AT_M : -BALL_TURNS_AT_M, BALL_LANE_M * ((double)number - (BALL_COUNT - 1) / 2.0)};
    return xyz_add(ground->ends[end], xyz_at(xy_to_world(local, along), body_shape_of(BODY_BALL)->centre_height_m));
}

static void kick(ball *self, const court *ground, size_t number)
{
    self->bound_for = 1 - self->bound_for;
    xyz goal = turning_place(ground, self->bound_for, number);
    self->goal = xy_of(goal);
    self->velocity = xyz_scale(xyz_unit(xyz_sub(goal, self->position)), BALL_SPEED_M_S);
}

static void begin(causal_demo *self, world *host, const source_step *step)
{
    self->has_begun = true;
    self->began_world_t = self->world_t = step->world_t;
    self->start = ground_under(&step->drivers[0]);
    self->start_heading_rad = step->drivers[0].state.heading_rad;
    self->beam_id = world_add_entity(host, BODY_BEAM, colours[0]);
    court ground = court_of(self, step);
    for (size_t number = 0; number < BALL_COUNT; number++) {
        xyz position =
            xyz_mix(turning_place(&ground, 0, number), turning_place(&ground, 1, number), (double)number / BALL_COUNT);
        self->balls[number] = (ball){.id = world_add_entity(host, BODY_BALL, colours[number]), .position = position};
        kick(&self->balls[number], &ground, number);
    }
}

static motion_state roll(ball *self, const court *ground, size_t number, double step_s)
{
    self->position = xyz_add(self->position, xyz_scale(self->velocity, step_s));
    if (xy_dot(xy_sub(self->goal, xy_of(self->position)), xy_of(self->velocity)) <= 0)
        kick(self, ground, number);
    return (motion_state){.position = self->position, .velocity = self->velocity};
}

static motion_state sway(const causal_demo *self, double age_s)
{
    double heading_rad = self->start_heading_rad + BEAM_SLANT_RAD;
    xy reach = xy_scale(xy_left(xy_from_heading(heading_rad)), BEAM_SWAY_M);
    xy aside = xy_scale(reach, sin(BEAM_SWAY_RAD_S * age_s));
    return (motion_state){
        .position = xyz_add(ahead_of_start(self, BEAM_AHEAD_M), xyz_at(aside, BEAM_HEIGHT_M)),
        .velocity = xyz_at(xy_scale(reach, BEAM_SWAY_RAD_S * cos(BEAM_SWAY_RAD_S * age_s)), 0),
        .acceleration = xy_scale(aside, -square(BEAM_SWAY_RAD_S)),
        .heading_rad = heading_rad,
    };
}

static void move(world *host, uint32_t id, motion_state state, double t, bool is_paused)
{
    if (id == 0)
        return;
    state.t = t;
    if (is_paused)
        state = (motion_state){.t = t, .position = state.position, .heading_rad = state.heading_rad};
    world_move_entity(host, id, &state);
}

static void step_demo(void *context, world *host, const source_step *step)
{
    causal_demo *self = context;
    if (!self->has_begun && step->driver_count == 0)
        return;
    if (!self->has_begun)
        begin(self, host, step);
    double step_s = fmax(step->world_t - self->world_t, 0);
    double age_s = fmax(step->world_t - self->began_world_t, 0);
    self->world_t = step->world_t;

    court ground = court_of(self, step);
    for (size_t number = 0; number < BALL_COUNT; number++)
        move(host, self->balls[number].id, roll(&self->balls[number], &ground, number, step_s), step->t, step_s == 0);
    if (self->beam_id != 0)
        world_paint_entity(host, self->beam_id, colours[(size_t)(age_s / BEAM_COLOUR_S) % COUNT_OF(colours)]);
    move(host, self->beam_id, sway(self, age_s), step->t, step_s == 0);
}

entity_source causal_demo_create(void)
{
    return (entity_source){.context = g_new0(causal_demo, 1), .step = step_demo, .free = g_free};
}
