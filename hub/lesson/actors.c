/* The things that a lesson moves: their coming and going, walking and swinging. driving.c has the rest. */

#include "lesson/state.h"
#include "motion/outline.h"
#include "sync/ghost.h"
#include "traffic/paint.h"

#define OUT_OF_SIGHT_M 330.0
#define ACTOR_ROOM_M 12.0
#define USUAL_RATE_M_S2 2.0
#define STEP_AHEAD_M 0.5
#define KERB_STEP_M_S 0.6
#define AT_GOAL_M 0.03

size_t actor_add(lesson *self, body_model model, city_place place)
{
    size_t index = 0;
    while (index < self->now.actors.count && (actor_at(self, index)->is_used || actor_at(self, index)->id != 0))
        index++;
    if (index == self->now.actors.count)
        ARRAY_PUSH(&self->now.actors, (actor){0});
    place.at.z += body_shape_of(model)->centre_height_m;
    *actor_at(self, index) =
        (actor){.is_used = true,
                .model = model,
                .colour = paint_for(body_is_on_foot(model) ? BODY_PEDESTRIAN : model, &self->now.random),
                .state = {.position = place.at, .heading_rad = place.heading_rad},
                .home = xy_of(place.at),
                .rate_m_s2 = USUAL_RATE_M_S2,
                .goal = place.at};
    return index;
}

size_t actor_add_driving(lesson *self, body_model model, const journey *way, double along_m, double left_m)
{
    size_t index = actor_add(self, model, roadside_place(way, along_m, left_m));
    actor *added = actor_at(self, index);
    added->gait = GAIT_DRIVING;
    added->way = way;
    added->along_m = along_m;
    added->stop_m = way->length_m - nose_of_m(model);
    added->sidestep = (sidestep){along_m, 1, left_m, left_m};
    actor_pose(added);
    return index;
}

static body_model model_named(const char *name)
{
    body_model model = 0;
    while (model + 1 < BODY_COUNT && strcmp(body_shape_of(model)->name, name) != 0)
        model++;
    return model;
}

static void add_scripted(lesson *self, const json_t *entry, const itinerary *planned)
{
    body_model model = model_named(json_text_or(entry, "body", ""));
    double left_m = json_number_or(entry, "left_m", 0);
    city_place place = planned->start;
    place.at = xyz_add(place.at, xyz_at(xy_scale(xy_left(xy_from_heading(place.heading_rad)), left_m), 0));
    size_t index = planned->way != NULL ? actor_add_driving(self, model, planned->way, planned->start_m, left_m)
                                        : actor_add(self, model, place);
    actor *added = actor_at(self, index);
    added->stop_m = planned->end_m - nose_of_m(model);
    added->wanted_m_s = json_number_or(entry, "speed_kmh", 0) / KMH_PER_M_S;
    added->keeps_limits = json_flag_or(entry, "keeps_limits", false);
    added->is_hidden = json_flag_or(entry, "hidden", false);
    added->clearing_m = ACTOR_ROOM_M / 2;
    if (body_is_on_foot(model)) {
        added->gait = GAIT_WALKING;
        added->walk = planned;
    }
    if (json_object_get(entry, "colour") != NULL)
        added->colour = (uint32_t)g_ascii_strtoull(json_text_or(entry, "colour", "#") + 1, NULL, 16);
    if (!added->is_hidden)
        lesson_make_room(self, place.at, ACTOR_ROOM_M);
}

void actors_add_scripted(lesson *self)
{
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(self->script->file.root, "actors"), index, entry)
        add_scripted(self, entry, plan_actor(self->plan, index));
}

static void note_neighbour(void *context, const entity_identity *identity, const entity_record *record)
{
    lesson *self = context;
    ARRAY_PUSH(&self->neighbours, (neighbour){identity->id, identity->model, ghost_at(record, self->t)});
}

void actors_look_round(lesson *self)
{
    if (self->neighbours_t == self->t)
        return;
    self->neighbours_t = self->t;
    self->neighbours.count = 0;
    world_visit_entities(self->stage->world, note_neighbour, self);
}

/* Nobody walks into the side of a car. */
static bool is_step_barred(lesson *self, const actor *walker, xy forward)
{
    xy next = xy_add_scaled(xy_of(walker->state.position), forward, STEP_AHEAD_M);
    actors_look_round(self);
    for (size_t index = 0; index < self->neighbours.count; index++) {
        const neighbour *other = &self->neighbours.items[index];
        xy place = xy_of(other->state.position);
        if (other->model > BODY_BUS || xy_distance(place, next) > body_shape_of(other->model)->length_m)
            continue;
        outline body = outline_of_body(other->model, place, xy_from_heading(other->state.heading_rad));
        if (outline_distance(&body, next) < nose_of_m(walker->model))
            return true;
    }
    return false;
}

static void walk(lesson *self, actor *walker)
{
    motion_state *state = &walker->state;
    xy apart = xy_of(xyz_sub(walker->goal, state->position));
    if (xy_length(apart) < AT_GOAL_M && walker->walk != NULL && walker->footstep < walker->walk->footsteps.count) {
        walker->goal = walker->walk->footsteps.items[walker->footstep++];
        walker->goal.z += body_shape_of(walker->model)->centre_height_m;
        return;
    }
    xy forward = xy_unit(apart);
    double wanted_m_s = fmin(walker->wanted_m_s, sqrt(2 * walker->rate_m_s2 * xy_length(apart)));
    double before_m_s = walker->speed_m_s;
    bool may_go = wanted_m_s > 0 && xy_length(apart) >= AT_GOAL_M && !is_step_barred(self, walker, forward);
    walker->speed_m_s = may_go ? fmin(wanted_m_s, before_m_s + walker->rate_m_s2 * WORLD_STEP_S) : 0;
    double stride_m = may_go ? fmin((before_m_s + walker->speed_m_s) / 2 * WORLD_STEP_S, xy_length(apart)) : 0;
    state->position = xyz_at(xy_add_scaled(xy_of(state->position), forward, stride_m),
                             approach(state->position.z, walker->goal.z, may_go ? KERB_STEP_M_S * WORLD_STEP_S : 0));
    state->velocity = xyz_at(xy_scale(forward, walker->speed_m_s), 0);
    state->acceleration = xy_scale(forward, may_go ? (walker->speed_m_s - before_m_s) / WORLD_STEP_S : 0);
    state->heading_rad = may_go ? xy_heading(forward) : state->heading_rad;
}

/* `wanted_m_s` is the speed of its centre. */
static void swing(actor *door)
{
    motion_state *state = &door->state;
    double arm_m = nose_of_m(door->model);
    xy hinge = xy_add_scaled(xy_of(state->position), xy_from_heading(state->heading_rad), arm_m);
    double turn_rad =
        approach(0, angle_wrap(door->goal_rad - state->heading_rad), door->wanted_m_s / arm_m * WORLD_STEP_S);
    state->heading_rad = angle_wrap(state->heading_rad + turn_rad);
    state->yaw_rate_rad_s = turn_rad / WORLD_STEP_S;
    xy forward = xy_from_heading(state->heading_rad);
    state->position = xyz_at(xy_add_scaled(hinge, forward, -arm_m), state->position.z);
    state->velocity = xyz_at(xy_scale(xy_left(forward), -arm_m * state->yaw_rate_rad_s), 0);
}

static bool is_in_sight(const lesson *self, const actor *seen)
{
    for (unsigned position = 0; position < self->now.learners.count; position++) {
        const learner *who = learner_at(self, position);
        if (who != NULL && xy_distance(xy_of(who->state.position), xy_of(seen->state.position)) < OUT_OF_SIGHT_M)
            return true;
    }
    return false;
}

/* The scenario's own actors stand until somebody is there to see them. */
static bool has_any_begun(const lesson *self)
{
    for (size_t position = 0; position < self->now.learners.count; position++)
        if (self->now.learners.items[position].has_begun)
            return true;
    return false;
}

void actors_step(lesson *self)
{
    for (size_t index = 0, count = has_any_begun(self) ? self->now.actors.count : 0; index < count; index++) {
        actor *one = actor_at(self, index);
        if (one->is_spent && !is_in_sight(self, one))
            one->is_used = false;
        if (!one->is_used || one->is_hidden)
            continue;
        one->state.lamps = one->lamps;
        if (one->gait == GAIT_DRIVING)
            actor_drive(self, one);
        else if (one->gait == GAIT_WALKING)
            walk(self, one);
        else if (one->gait == GAIT_SWINGING)
            swing(one);
    }
}

void actors_show(lesson *self, const source_step *step)
{
    world *host = self->stage->world;
    for (size_t index = 0; index < self->now.actors.count; index++) {
        actor *one = actor_at(self, index);
        bool is_wanted = one->is_used && !one->is_hidden;
        if (one->id != 0 && !is_wanted)
            world_remove_entity(host, one->id);
        one->id = !is_wanted ? 0 : one->id != 0 ? one->id : world_add_entity(host, one->model, one->colour);
        motion_state shown = one->state;
        shown.t = step->t;
        if (one->gait == GAIT_DRIVING && (one->wanted_m_s > 0 || one->speed_m_s > 0) &&
            conditions_call_for_lamps(&step->conditions))
            shown.lamps |= LAMP_HEAD;
        if (one->id != 0)
            world_move_entity(host, one->id, &shown);
    }
}

void actors_withdraw(lesson *self)
{
    for (size_t index = 0; index < self->now.actors.count; index++)
        if (actor_at(self, index)->id != 0)
            world_remove_entity(self->stage->world, actor_at(self, index)->id);
}
