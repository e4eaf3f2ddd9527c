/* Finds the pairs of movements that come too close for two vehicles at once. */
#include "city/box.h"
#include "lanes/plan.h"

#define CLEARANCE_M 2.35 /* between centre lines: less than the narrowest lane, so that neighbours never conflict */
#define LEAST_STEP_M 0.8

/* This is asked millions of times, so it does less than line_nearest. */
static double distance_from_m(city_line line, xy point)
{
    double least_squared = INFINITY;
    for (const city_point *to = line.points + 1; to < line.points + line.count; to++)
        least_squared = lesser(least_squared, segment_squared_gap(xy_of(to[-1].at), xy_of(to->at), point));
    return sqrt(least_squared);
}

/* Strides by the room that it has, which cannot jump over a close place. Negative when there is none. */
static double first_close_place_m(city_line line, city_line other, bool from_end)
{
    double length_m = line_length_m(line);
    const city_point *from = line.points + (from_end ? line.count - 2 : 0);
    for (double walked_m = 0;;) {
        double along_m = from_end ? length_m - walked_m : walked_m;
        while (along_m < from->along_m || along_m > from[1].along_m)
            from += from_end ? -1 : 1;
        xy at =
            xy_mix(xy_of(from->at), xy_of(from[1].at), (along_m - from->along_m) / (from[1].along_m - from->along_m));
        double room_m = distance_from_m(other, at) - CLEARANCE_M;
        if (room_m <= 0)
            return clamp(along_m + (from_end ? LEAST_STEP_M : -LEAST_STEP_M), 0, length_m);
        if (walked_m + room_m > length_m || walked_m >= length_m)
            return -1;
        walked_m = lesser(walked_m + greater(room_m, LEAST_STEP_M), length_m);
    }
}

static bool find_conflict(const junction_plan *self, plan_conflict *conflict)
{
    for (int side = 0; side < 2; side++) {
        city_line own = movement_line(self, &self->movements.items[conflict->movements[side]]);
        city_line other = movement_line(self, &self->movements.items[conflict->movements[!side]]);
        double from_m = first_close_place_m(own, other, false);
        if (from_m < 0)
            return false;
        conflict->from_m[side] = (float)from_m;
        conflict->to_m[side] = (float)fmax(first_close_place_m(own, other, true), from_m);
    }
    return true;
}

void plan_conflicts(junction_plan *self)
{
    const movement *moves = self->movements.items;
    for (uint32_t a = 0; a < self->movements.count; a++)
        for (uint32_t b = a + 1; b < self->movements.count; b++) {
            plan_conflict conflict = {.movements = {a, b}};
            bool share_a_queue = moves[a].from_arm == moves[b].from_arm && moves[a].from_lane == moves[b].from_lane;
            if (!share_a_queue && find_conflict(self, &conflict))
                ARRAY_PUSH(&self->conflicts, conflict);
        }
}
