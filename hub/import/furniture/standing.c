#include "furniture/standing.h"

#define TALLEST_POLE_M 9.0
#define SIGHT_LENGTH_M 8.0 /* in front of a control */
#define SIGHT_HALF_WIDTH_M 1.0

bool has_standing_room(site *self, xyz foot, double room_m)
{
    site_gather(self, box_around(xy_of(foot), room_m));
    for (size_t i = 0; i < self->nearby.count; i++) {
        const piece *road = self->nearby.items[i].piece;
        piece_foot nearest = piece_nearest(road, xy_of(foot));
        double above_m = nearest.at.z - foot.z;
        bool is_overhead = above_m > LEAST_HEADROOM_M && nearest.beyond_m < room_m;
        if (above_m > -LEAST_HEADROOM_M && above_m < TALLEST_POLE_M && (nearest.gap_m < room_m || is_overhead))
            return false;
    }
    return !site_is_built_on(self, xy_of(foot));
}

bool is_crowded(const site *self, xy foot, double room_m)
{
    xy place = xy_sub(foot, self->box.low);
    for (size_t i = 0; i < self->contents.fixtures.count; i++) {
        const float *other = self->contents.fixtures.items[i].position;
        if (square(other[0] - place.x) + square(other[1] - place.y) < square(room_m))
            return true;
    }
    return false;
}

bool is_control(const scenery_fixture *fixture)
{
    return fixture->kind == FIXTURE_SIGNAL ||
           (fixture->kind == FIXTURE_SIGN && (fixture->sign == SIGN_STOP || fixture->sign == SIGN_GIVE_WAY));
}

bool hides_a_control(const site *self, xy foot)
{
    xy place = xy_sub(foot, self->box.low);
    for (size_t i = 0; i < self->contents.fixtures.count; i++) {
        const scenery_fixture *other = &self->contents.fixtures.items[i];
        xy offset = xy_sub(place, (xy){other->position[0], other->position[1]});
        if (!is_control(other) || xy_dot(offset, offset) > square(SIGHT_LENGTH_M))
            continue;
        xy facing = xy_from_heading(other->heading_rad);
        if (xy_dot(facing, offset) > 0 && fabs(xy_cross(facing, offset)) < SIGHT_HALF_WIDTH_M)
            return true;
    }
    return false;
}

void add_fixture(site *self, scenery_fixture fixture, xyz foot)
{
    site_set_place(self, fixture.position, xy_of(foot));
    fixture.position[2] = (float)foot.z;
    ARRAY_PUSH(&self->contents.fixtures, fixture);
}
