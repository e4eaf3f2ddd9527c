/* Finds the frame in which a hazard first shows on this station, from which its driver's response is timed. */

#include "motion/outline.h"
#include "tutor/parts.h"

#define EYE_ASIDE_M 0.35
#define EYE_ABOVE_CENTRE_M 0.65
#define SEEN_HEIGHT_SHARE 0.8 /* of a body: with only what is above this in view, it cannot be made out */
#define SIGHT_STRIDE_M 4.0
#define HIDING_HEIGHT_M 0.15 /* by which one body must be taller than another, to hide it */
#define SLOWEST_M_S 0.5

enum {
    MOST_WALLS = 64 /* by one stride of a line of sight */
};

static outline outline_of_thing(const shown_thing *thing)
{
    return outline_of_body(thing->model, xy_of(thing->state.position), xy_from_heading(thing->state.heading_rad));
}

static bool is_behind_vehicle(const tutor_frame *frame, const shown_thing *target, xy eye, xy point)
{
    outline sight = {xy_mix(eye, point, 0.5), xy_unit(xy_sub(point, eye)), {xy_distance(eye, point) / 2, 0}, 0};
    for (const shown_thing *other = frame->things; other < frame->things + frame->thing_count; other++) {
        if (other->model > BODY_BUS ||
            body_shape_of(other->model)->height_m < body_shape_of(target->model)->height_m + HIDING_HEIGHT_M)
            continue;
        outline body = outline_of_thing(other);
        if (outlines_overlap(&sight, &body, &(overlap){0}))
            return true;
    }
    return false;
}

/* Whether the line through `from` and `to` has the two points on different sides. */
static bool separates(xy from, xy to, xy first, xy second)
{
    return xy_cross(xy_sub(to, from), xy_sub(first, from)) * xy_cross(xy_sub(to, from), xy_sub(second, from)) < 0;
}

/* A building, a wall, a hedge or the brow of a hill. */
static bool is_behind_scenery(const ground *land, xyz eye, xyz point)
{
    int strides = (int)ceil(xy_distance(xy_of(eye), xy_of(point)) / SIGHT_STRIDE_M);
    for (int stride = 0; stride < strides; stride++) {
        xyz middle = xyz_mix(eye, point, (stride + 0.5) / strides);
        ground_wall walls[MOST_WALLS];
        size_t count = ground_walls_near(land, middle, SIGHT_STRIDE_M / 2, walls, MOST_WALLS);
        for (const ground_wall *wall = walls; wall < walls + count; wall++)
            if (separates(xy_of(eye), xy_of(point), wall->from, wall->to) &&
                separates(wall->from, wall->to, xy_of(eye), xy_of(point)))
                return true;
        if (ground_at(land, middle).height_m > middle.z)
            return true;
    }
    return false;
}

/* Either of its ends will do. */
static bool is_in_view(const tutor *self, const tutor_frame *frame, const shown_thing *target)
{
    xy aside = xy_scale(xy_left(xy_from_heading(frame->own.heading_rad)),
                        self->town->side == DRIVE_ON_LEFT ? -EYE_ASIDE_M : EYE_ASIDE_M);
    xyz eye = xyz_add(frame->own.position, xyz_at(aside, EYE_ABOVE_CENTRE_M));
    const body_shape *shape = body_shape_of(target->model);
    outline body = outline_of_thing(target);
    double z = target->state.position.z - shape->centre_height_m + SEEN_HEIGHT_SHARE * shape->height_m;
    for (int end = -1; end <= 1; end += 2) {
        xy point = xy_add_scaled(body.centre, body.forward, end * shape->length_m / 2);
        if (!is_behind_vehicle(frame, target, xy_of(eye), point) &&
            !is_behind_scenery(self->land, eye, xyz_at(point, z)))
            return true;
    }
    return false;
}

static bool is_cued(const hazard_cue *cue, const shown_thing *target)
{
    const motion_state *state = &target->state;
    if (cue->kind == CUE_LAMPS)
        return (state->lamps & cue->lamps) != 0;
    if (cue->kind == CUE_TURNING)
        return fabs(angle_wrap(state->heading_rad - cue->heading_rad)) >= CUE_TURNED_RAD;
    xy nose = xy_add_scaled(xy_of(state->position), xy_from_heading(state->heading_rad),
                            body_shape_of(target->model)->nose_m);
    return xy_dot(xy_sub(nose, cue->mark), xy_from_heading(cue->heading_rad)) >= 0;
}

static void report(tutor *self, const tutor_frame *frame, const outline *target)
{
    xy forward = xy_from_heading(frame->own.heading_rad);
    double speed_m_s = xy_dot(xy_of(frame->own.velocity), forward);
    double distance_m = xy_dot(xy_sub(target->centre, xy_of(frame->own.position)), forward) -
                        outline_reach(target, forward) - body_shape_of(frame->model)->nose_m;
    self->cue_reported = self->briefing.duties.cue.number;
    g_queue_push_tail(&self->reports,
                      json_pack("{ss sI sf so}", "report", "hazard", "number", (json_int_t)self->cue_reported, "t",
                                frame->own.t, "arrival_s",
                                speed_m_s > SLOWEST_M_S ? json_real(distance_m / speed_m_s) : json_null()));
}

void cue_watch(tutor *self, const tutor_frame *frame)
{
    const duties *asked = &self->briefing.duties;
    if (asked->cue.kind == CUE_NONE || asked->cue.number == self->cue_reported)
        return;
    if (asked->cue.kind == CUE_BURST && asked->has_burst && frame->world_t >= asked->burst_world_t)
        report(self, frame, &(outline){.centre = asked->cue.mark, .forward = {1, 0}});
    for (const shown_thing *thing = frame->things; thing < frame->things + frame->thing_count; thing++)
        if (thing->id == asked->cue.actor_id && is_cued(&asked->cue, thing) && is_in_view(self, frame, thing)) {
            outline body = outline_of_thing(thing);
            report(self, frame, &body);
        }
}
