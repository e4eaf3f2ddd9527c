#include "furniture/standing.h"

#define TALLEST_POLE_M 9.0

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

void add_fixture(site *self, scenery_fixture fixture, xyz foot)
{
    site_set_place(self, fixture.position, xy_of(foot));
    fixture.position[2] = (float)foot.z;
    ARRAY_PUSH(&self->contents.fixtures, fixture);
}
