#include "protocol/feeling.h"

#include "protocol/message.h"

#define PLACE_M 3e5
#define SPEED_M_S 128.0
#define ACCELERATION_M_S2 100.0
#define TURN_RAD 7.0
#define YAW_RAD_S 20.0
#define IMPULSE_N_S 3e5
#define TWIST_N_M_S 3e6
#define WAVE_N 2e6
#define TOTAL 1e15
#define TENSION_N 1e5
#define STEER_DEG 1440.0
#define SPAN_M 50.0

/* Each value lies within plus and minus its limit. A limit of 0 ends the list. */
typedef struct feeling_layout {
    unsigned code_count;
    double limits[FEELING_MOST_VALUES];
} feeling_layout;

#define POSE_LIMITS                                                                                                    \
    {                                                                                                                  \
        LATEST_TIME_S, PLACE_M, PLACE_M, SPEED_M_S, SPEED_M_S, ACCELERATION_M_S2, ACCELERATION_M_S2, TURN_RAD,         \
            YAW_RAD_S, 2 * SPEED_M_S                                                                                   \
    }
#define BLOW_LIMITS                                                                                                    \
    {                                                                                                                  \
        LATEST_TIME_S, IMPULSE_N_S, IMPULSE_N_S, TWIST_N_M_S, 2 * SPEED_M_S                                            \
    }

static const feeling_layout layouts[FEELING_KIND_COUNT] = {
    [FEELING_WAVE] = {1, {LATEST_TIME_S, WAVE_N, TOTAL, TOTAL, SPEED_M_S, TENSION_N}},
    [FEELING_WHEEL] = {1, {STEER_DEG, 1}},
    [FEELING_PROP] = {1, POSE_LIMITS},
    [FEELING_ROPE] = {ROLE_COUNT, {TENSION_N, TENSION_N, SPAN_M}},
    [FEELING_CLAIM] = {1, POSE_LIMITS},
    [FEELING_VERDICT] = {VERDICT_FINDING_COUNT, BLOW_LIMITS},
    [FEELING_SHOVE] = {1, BLOW_LIMITS},
    [FEELING_HITCH_WISH] = {1, {0}},
    [FEELING_COUPLING] = {ROLE_COUNT, {LATEST_TIME_S, 2 * LONGEST_DELAY_S, SPAN_M, SPAN_M, 1}},
    [FEELING_PARTING] = {CAUSE_COUNT, {0}},
    [FEELING_TAKEOVER] = {2, {0}},
    [FEELING_LOOSE] = {1, {0}},
};

small_note feeling_pack(const feeling *self, uint8_t note_kind)
{
    small_note packed = {.kind = note_kind};
    wire_writer writer = {packed.bytes, sizeof packed.bytes, 0};
    const double *limits = layouts[self->kind].limits;
    wire_put_fixed(&writer, self->kind, 1);
    wire_put_fixed(&writer, self->code, 1);
    wire_put_varying(&writer, self->id);
    wire_put_varying(&writer, self->number);
    for (int index = 0; index < FEELING_MOST_VALUES && limits[index] > 0; index++)
        wire_put_real(&writer,
                      isnan(self->values[index]) ? 0 : clamp(self->values[index], -limits[index], limits[index]));
    packed.size = (uint8_t)writer.size;
    return packed;
}

bool feeling_unpack(feeling *self, const uint8_t *bytes, size_t size)
{
    wire_reader reader = {bytes, size, false};
    *self = (feeling){.kind = (feeling_kind)wire_get_choice(&reader, FEELING_KIND_COUNT)};
    const feeling_layout *layout = &layouts[self->kind];
    self->code = wire_get_choice(&reader, layout->code_count);
    self->id = wire_get_varying(&reader);
    self->number = wire_get_varying(&reader);
    for (int index = 0; index < FEELING_MOST_VALUES && layout->limits[index] > 0; index++)
        self->values[index] = wire_get_real(&reader, -layout->limits[index], layout->limits[index]);
    return !reader.is_broken && reader.left == 0;
}

bool feeling_of_news(feeling *self, const news *item)
{
    return item->kind == NEWS_ORDER && item->order.kind == ORDER_FEELING &&
           feeling_unpack(self, item->order.bytes, item->order.size);
}

feeling_pose feeling_pose_of(const motion_state *state)
{
    return (feeling_pose){state->t,
                          xy_of(state->position),
                          xy_of(state->velocity),
                          state->acceleration,
                          angle_wrap(state->heading_rad),
                          state->yaw_rate_rad_s,
                          0};
}

motion_state feeling_pose_state(const feeling_pose *pose, double z_m)
{
    return (motion_state){.t = pose->t,
                          .position = xyz_at(pose->position, z_m),
                          .velocity = xyz_at(pose->velocity, 0),
                          .acceleration = pose->acceleration,
                          .heading_rad = pose->heading_rad,
                          .yaw_rate_rad_s = pose->yaw_rate_rad_s};
}
