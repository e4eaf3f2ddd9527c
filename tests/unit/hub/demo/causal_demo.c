/* The demonstration, from the hub's world to what a driver's station shows. */
#include "demo/causal_demo.h"

#include "cockpit/neighbours.h"
#include "cockpit/world_view.h"
#include "support/class/classroom.h"
#include "support/testing.h"
#include "sync/reckoner.h"

#define PARTNER_AHEAD_M 70.0

/* A driver who is parked at the origin, and notes what is shown. */
typedef struct onlooker {
    world_view world;
    neighbours *others;
    reckoner owner;
    double nearest_ball_m, furthest_ball_m, longest_ball_step_m;
    double deepest_bend_m;
    size_t two_coloured_frames;
    xy last_ball;
    uint32_t ball_id;
} onlooker;

static void take(void *context, const news *item)
{
    onlooker *self = context;
    world_view_take(&self->world, item);
    neighbours_take(self->others, item, item->received_t);
}

static void note_beam(onlooker *self, const shown_thing *beam)
{
    const shown_slice *tail = &beam->slices[0], *nose = &beam->slices[beam->slice_count - 1];
    xy along = xy_unit(xy_of(xyz_sub(nose->centre, tail->centre)));
    for (const shown_slice *slice = tail; slice < nose; slice++)
        self->deepest_bend_m =
            fmax(self->deepest_bend_m, fabs(xy_cross(along, xy_of(xyz_sub(slice->centre, tail->centre)))));
    self->two_coloured_frames += tail->colour != nose->colour;
}

static void note_ball(onlooker *self, const shown_thing *ball)
{
    xy place = xy_of(ball->state.position);
    self->nearest_ball_m = fmin(self->nearest_ball_m, place.x);
    self->furthest_ball_m = fmax(self->furthest_ball_m, place.x);
    if (self->ball_id == ball->id)
        self->longest_ball_step_m = fmax(self->longest_ball_step_m, xy_distance(place, self->last_ball));
    if (self->ball_id == ball->id || self->ball_id == 0) {
        self->ball_id = ball->id;
        self->last_ball = place;
    }
}

static const entity_record *look(void *context, double monotonic_s)
{
    onlooker *self = context;
    motion_state own = {.t = world_view_advance(&self->world, monotonic_s)};
    shown_things shown = neighbours_show(self->others, &own);
    for (const shown_thing *thing = shown.items; thing < shown.items + shown.count; thing++) {
        if (thing->model == BODY_BEAM)
            note_beam(self, thing);
        if (thing->model == BODY_BALL)
            note_ball(self, thing);
    }
    return reckoner_step(&self->owner, &own, INTEREST_SENSITIVE) ? &self->owner.sent : NULL;
}

static onlooker watch_demonstration(time_mode mode)
{
    onlooker first = {.others = neighbours_create(&(neighbours_options){.mode = mode, .capacity = 8})};
    channel_quality slow = {.delay_s = 0.1};
    classroom *room = classroom_create(&(classroom_options){.step_s = 0.005});
    world_add_source(classroom_world(room), causal_demo_create());
    classroom_add(room, &(pupil_options){.quality = slow, .pilot = {.context = &first, .take = take, .step = look}});
    classroom_run(room, 2);
    classroom_add(room, &(pupil_options){.quality = slow, .lap.centre = {PARTNER_AHEAD_M, 0}});
    classroom_run(room, 20);
    first.nearest_ball_m = INFINITY;
    first.furthest_ball_m = 0;
    classroom_run(room, 20);
    classroom_free(room);
    neighbours_free(first.others);
    return first;
}

TEST(balls_roll_smoothly_between_the_drivers_and_the_beam_bends_and_is_of_two_colours)
{
    onlooker seen = watch_demonstration(TIME_CAUSAL);
    assert_between(seen.nearest_ball_m, 3, 8);
    assert_near(seen.furthest_ball_m, PARTNER_AHEAD_M - 6, 0.5);
    assert_between(seen.longest_ball_step_m, 9 * 0.005, 2 * 9 * 0.005);
    assert_between(seen.deepest_bend_m, 0.1, 3);
    assert_true(seen.two_coloured_frames > 1000);
}

TEST(with_no_surface_the_beam_is_straight_and_the_balls_jump_when_they_turn)
{
    onlooker seen = watch_demonstration(TIME_SYNCHRONISED);
    assert_between(seen.longest_ball_step_m, 1, 5);
    assert_near(seen.deepest_bend_m, 0, 1e-9);
    assert_int_equal(seen.two_coloured_frames, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(balls_roll_smoothly_between_the_drivers_and_the_beam_bends_and_is_of_two_colours),
        cmocka_unit_test(with_no_surface_the_beam_is_straight_and_the_balls_jump_when_they_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
