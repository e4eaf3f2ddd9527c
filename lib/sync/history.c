#include "sync/history.h"

#include "sync/ghost.h"

enum {
    SPARE_POSES_EACH = 3,
    SPARE_STEPS_EACH = 2,
    SPARE_FOR_FEW = 512,
};

/* A correction is as quick as it can be without being seen as a jump: its peak speed is 1.5 / this, in m/s. */
#define BLEND_S_PER_M 1.0
#define SHORTEST_BLEND_S 0.1
#define LONGEST_BLEND_S 1.0
#define TURN_BLEND_S 0.3

/* Sliding further than this would look worse than a jump. */
#define FURTHEST_BLEND_M 15.0

/* A ghost, and how far from it the thing was being shown at the start. That difference dies away. */
typedef struct pose_function {
    trajectory link;
    entity_record record;
    double blend_s; /* 0 with no difference */
    xyz offset, offset_velocity;
    double heading_offset_rad, pitch_offset_rad, roll_offset_rad;
} pose_function;

typedef struct step_function {
    trajectory link;
    uint32_t value;
} step_function;

history_store history_store_create(size_t entity_count)
{
    return (history_store){
        trajectory_pool_create(sizeof(pose_function), entity_count, SPARE_POSES_EACH * entity_count + SPARE_FOR_FEW),
        trajectory_pool_create(sizeof(step_function), 2 * entity_count,
                               SPARE_STEPS_EACH * entity_count + SPARE_FOR_FEW),
    };
}

void history_store_free(history_store *self)
{
    trajectory_pool_free(self->poses);
    trajectory_pool_free(self->steps);
}

static uint32_t step_value_at(const trajectory_list *list, double t)
{
    return ((const step_function *)trajectory_list_at(list, t))->value;
}

static void add_step(trajectory_list *list, trajectory_pool *pool, double start_t, uint32_t value)
{
    if (list->count > 0 && step_value_at(list, INFINITY) == value)
        return;
    step_function *function = trajectory_list_add(list, pool, start_t);
    function->value = value;
}

static void add_functions(history *self, history_store *store, pose_function pose, uint32_t colour)
{
    const entity_record *record = &pose.record;
    pose_function *added = trajectory_list_add(&self->pose, store->poses, pose.link.start_t);
    pose.link = added->link;
    *added = pose;
    add_step(&self->lamps, store->steps, record->state.t, record->state.lamps);
    add_step(&self->colour, store->steps, record->state.t, record->has_colour ? record->colour : colour);
}

void history_add(history *self, history_store *store, const entity_record *record, uint32_t colour)
{
    add_functions(self, store, (pose_function){.link.start_t = record->state.t, .record = *record}, colour);
}

/* The function that carries on from what is shown at `start_t`. */
static pose_function blend_from(const history *self, const entity_record *record, double start_t)
{
    motion_state shown = history_state_at(self, start_t);
    motion_state ghost = ghost_at(record, start_t);
    pose_function pose = {.link.start_t = start_t, .record = *record};
    pose.offset = xyz_sub(shown.position, ghost.position);
    double offset_m = xyz_length(pose.offset);
    if (record->onset == ONSET_PLACED || offset_m > FURTHEST_BLEND_M)
        return pose;
    pose.blend_s = fmin(SHORTEST_BLEND_S + BLEND_S_PER_M * offset_m, LONGEST_BLEND_S);
    if (record->onset == ONSET_SMOOTH)
        pose.offset_velocity = xyz_sub(shown.velocity, ghost.velocity);
    pose.heading_offset_rad = angle_wrap(shown.heading_rad - ghost.heading_rad);
    pose.pitch_offset_rad = angle_wrap(shown.pitch_rad - ghost.pitch_rad);
    pose.roll_offset_rad = angle_wrap(shown.roll_rad - ghost.roll_rad);
    return pose;
}

void history_add_blended(history *self, history_store *store, const entity_record *record, uint32_t colour,
                         double shown_t)
{
    if (history_is_empty(self)) {
        history_add(self, store, record, colour);
        return;
    }
    pose_function pose = blend_from(self, record, fmax(shown_t, record->state.t));
    /* A thing that is shown in the past has its record early, and can turn towards it before it strays that far. */
    if (record->onset == ONSET_SMOOTH && shown_t < record->state.t) {
        double early_t = fmax(record->state.t - pose.blend_s / 2, history_newest_record(self)->state.t);
        pose = blend_from(self, record, fmax(shown_t, early_t));
    }
    add_functions(self, store, pose, colour);
}

/* A cubic Hermite curve from the offset and its velocity down to nothing. */
static void add_offset(motion_state *state, const pose_function *pose, double elapsed_s)
{
    double done = elapsed_s / pose->blend_s;
    double left = 1 - done;
    xyz position =
        xyz_add(xyz_scale(pose->offset, smoothstep(left)), xyz_scale(pose->offset_velocity, elapsed_s * square(left)));
    xyz velocity = xyz_add(xyz_scale(pose->offset, -6 * done * left / pose->blend_s),
                           xyz_scale(pose->offset_velocity, left * (1 - 3 * done)));
    state->position = xyz_add(state->position, position);
    state->velocity = xyz_add(state->velocity, velocity);
}

static void add_turn(motion_state *state, const pose_function *pose, double elapsed_s)
{
    double share = 1 - smoothstep(elapsed_s / fmax(pose->blend_s, TURN_BLEND_S));
    state->heading_rad = angle_wrap(state->heading_rad + share * pose->heading_offset_rad);
    state->pitch_rad += share * pose->pitch_offset_rad;
    state->roll_rad += share * pose->roll_offset_rad;
}

motion_state history_state_at(const history *self, double t)
{
    const pose_function *pose = trajectory_list_at(&self->pose, t);
    motion_state state = ghost_at(&pose->record, t);
    double elapsed_s = fmax(t - pose->link.start_t, 0);
    if (elapsed_s < pose->blend_s)
        add_offset(&state, pose, elapsed_s);
    if (elapsed_s < LONGEST_BLEND_S)
        add_turn(&state, pose, elapsed_s);
    state.lamps = (uint8_t)step_value_at(&self->lamps, t);
    return state;
}

uint32_t history_colour_at(const history *self, double t)
{
    return step_value_at(&self->colour, t);
}

const entity_record *history_newest_record(const history *self)
{
    return &((const pose_function *)self->pose.newest)->record;
}

void history_prune(history *self, history_store *store, double earliest_t)
{
    trajectory_list_prune(&self->pose, store->poses, earliest_t);
    trajectory_list_prune(&self->lamps, store->steps, earliest_t);
    trajectory_list_prune(&self->colour, store->steps, earliest_t);
}

void history_clear(history *self, history_store *store)
{
    trajectory_list_clear(&self->pose, store->poses);
    trajectory_list_clear(&self->lamps, store->steps);
    trajectory_list_clear(&self->colour, store->steps);
}
