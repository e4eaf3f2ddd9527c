/* On the wire a record is the low 16 bits of its time in milliseconds, then each field as a whole number of steps in
 * an exponential-Golomb code, so that usual values are short and rare ones still fit. Velocity and acceleration are in
 * the body's frame, where most of their parts are near zero. */
#include "protocol/entity_record.h"

typedef enum field {
    FIELD_ID,
    FIELD_PATH,
    FIELD_ONSET,
    FIELD_LEVEL,
    FIELD_LAMPS,
    FIELD_COLOUR, /* one more than the colour, or 0 for none */
    FIELD_HEADING,
    FIELD_X,
    FIELD_Y,
    FIELD_Z,
    FIELD_SPEED_FORWARD,
    FIELD_SPEED_LEFT,
    FIELD_SPEED_UP,
    FIELD_ACCELERATION_FORWARD,
    FIELD_ACCELERATION_LEFT,
    FIELD_YAW_RATE,
    FIELD_PITCH,
    FIELD_ROLL,
    FIELD_COUNT,
} field;

typedef struct field_format {
    double step;
    int64_t least, most; /* in steps */
    unsigned usual_bits; /* a code below two to this power takes one bit more than this */
} field_format;

enum {
    TIME_BITS = 16,
    TICKS_PER_SECOND = 1000,
    HEADING_STEPS = 1 << 13,
    LONGEST_CODE_BITS = 34,
};

#define LATEST_T 1e12
#define EITHER_WAY(bits) 1 - (1 << (bits)), (1 << (bits)) - 1

static const field_format formats[FIELD_COUNT] = {
    [FIELD_ID] = {1, 0, UINT32_MAX, 6},
    [FIELD_PATH] = {1, 0, PATH_PARABOLA, 0},
    [FIELD_ONSET] = {1, 0, ONSET_PLACED, 0},
    [FIELD_LEVEL] = {1, 0, INTEREST_NONE, 1},
    [FIELD_LAMPS] = {1, 0, UINT8_MAX, 0},
    [FIELD_COLOUR] = {1, 0, 1 << 24, 0},
    [FIELD_HEADING] = {2 * M_PI / HEADING_STEPS, -HEADING_STEPS / 2, HEADING_STEPS / 2 - 1, 13},
    [FIELD_X] = {1.0 / 256, EITHER_WAY(26), 20}, /* 262 km */
    [FIELD_Y] = {1.0 / 256, EITHER_WAY(26), 20},
    [FIELD_Z] = {1.0 / 128, EITHER_WAY(20), 11},             /* 8 km */
    [FIELD_SPEED_FORWARD] = {1.0 / 256, EITHER_WAY(15), 12}, /* 128 m/s */
    [FIELD_SPEED_LEFT] = {1.0 / 256, EITHER_WAY(15), 5},
    [FIELD_SPEED_UP] = {1.0 / 128, EITHER_WAY(13), 4},
    [FIELD_ACCELERATION_FORWARD] = {1.0 / 128, EITHER_WAY(12), 7}, /* 32 m/s^2 */
    [FIELD_ACCELERATION_LEFT] = {1.0 / 128, EITHER_WAY(12), 6},
    [FIELD_YAW_RATE] = {1.0 / 512, EITHER_WAY(13), 4}, /* 16 rad/s */
    [FIELD_PITCH] = {M_PI / 1024, -1024, 1024, 3},
    [FIELD_ROLL] = {M_PI / 1024, -1024, 1024, 3},
};

typedef struct record_steps {
    int64_t ticks;
    int64_t of[FIELD_COUNT];
} record_steps;

static int64_t ticks_of(double t)
{
    return isnan(t) ? 0 : llrint(clamp(t, -LATEST_T, LATEST_T) * TICKS_PER_SECOND);
}

static int64_t steps_of(field which, double value)
{
    const field_format *format = &formats[which];
    return isnan(value) ? 0 : llrint(clamp(value / format->step, (double)format->least, (double)format->most));
}

static int64_t heading_steps_of(double heading_rad)
{
    double half_step = formats[FIELD_HEADING].step / 2;
    return steps_of(FIELD_HEADING, angle_wrap(heading_rad + half_step) - half_step);
}

static record_steps record_to_steps(const entity_record *record)
{
    const motion_state *state = &record->state;
    double heading_rad = (double)heading_steps_of(state->heading_rad) * formats[FIELD_HEADING].step;
    xy forward = xy_from_heading(heading_rad);
    xy velocity = xy_to_local(xy_of(state->velocity), forward);
    xy acceleration = xy_to_local(state->acceleration, forward);
    const double values[FIELD_COUNT] = {
        [FIELD_ID] = record->id,
        [FIELD_PATH] = record->path,
        [FIELD_ONSET] = record->onset,
        [FIELD_LEVEL] = record->level,
        [FIELD_LAMPS] = state->lamps,
        [FIELD_COLOUR] = record->has_colour ? record->colour + 1.0 : 0,
        [FIELD_HEADING] = heading_rad,
        [FIELD_X] = state->position.x,
        [FIELD_Y] = state->position.y,
        [FIELD_Z] = state->position.z,
        [FIELD_SPEED_FORWARD] = velocity.x,
        [FIELD_SPEED_LEFT] = velocity.y,
        [FIELD_SPEED_UP] = state->velocity.z,
        [FIELD_ACCELERATION_FORWARD] = acceleration.x,
        [FIELD_ACCELERATION_LEFT] = acceleration.y,
        [FIELD_YAW_RATE] = state->yaw_rate_rad_s,
        [FIELD_PITCH] = angle_wrap(state->pitch_rad),
        [FIELD_ROLL] = angle_wrap(state->roll_rad),
    };
    record_steps steps = {.ticks = ticks_of(state->t)};
    for (field which = 0; which < FIELD_COUNT; which++)
        steps.of[which] = steps_of(which, values[which]);
    return steps;
}

static entity_record record_from_steps(const record_steps *steps)
{
    double values[FIELD_COUNT];
    for (field which = 0; which < FIELD_COUNT; which++)
        values[which] = (double)steps->of[which] * formats[which].step;
    xy forward = xy_from_heading(values[FIELD_HEADING]);
    xy velocity = {values[FIELD_SPEED_FORWARD], values[FIELD_SPEED_LEFT]};
    xy acceleration = {values[FIELD_ACCELERATION_FORWARD], values[FIELD_ACCELERATION_LEFT]};
    bool has_colour = steps->of[FIELD_COLOUR] > 0;
    return (entity_record){
        .id = (uint32_t)steps->of[FIELD_ID],
        .path = (record_path)steps->of[FIELD_PATH],
        .onset = (record_onset)steps->of[FIELD_ONSET],
        .level = (interest_level)steps->of[FIELD_LEVEL],
        .has_colour = has_colour,
        .colour = has_colour ? (uint32_t)steps->of[FIELD_COLOUR] - 1 : 0,
        .state.t = (double)steps->ticks / TICKS_PER_SECOND,
        .state.position = {values[FIELD_X], values[FIELD_Y], values[FIELD_Z]},
        .state.velocity = xyz_at(xy_to_world(velocity, forward), values[FIELD_SPEED_UP]),
        .state.acceleration = xy_to_world(acceleration, forward),
        .state.heading_rad = values[FIELD_HEADING],
        .state.yaw_rate_rad_s = values[FIELD_YAW_RATE],
        .state.pitch_rad = values[FIELD_PITCH],
        .state.roll_rad = values[FIELD_ROLL],
        .state.lamps = (uint8_t)steps->of[FIELD_LAMPS],
    };
}

static bool fits(field which, double value)
{
    return fabs(value) <= (double)formats[which].most * formats[which].step;
}

bool entity_record_can_hold(const motion_state *state)
{
    return fabs(state->t) <= LATEST_T && fits(FIELD_X, state->position.x) && fits(FIELD_Y, state->position.y) &&
           fits(FIELD_Z, state->position.z) && fits(FIELD_SPEED_FORWARD, xy_length(xy_of(state->velocity)));
}

entity_record entity_record_quantise(const entity_record *record)
{
    record_steps steps = record_to_steps(record);
    return record_from_steps(&steps);
}

/* Signed fields interleave, so that small values of either sign have small codes: 0, -1, 1, -2. */
static uint64_t code_of(const field_format *format, int64_t steps)
{
    if (format->least == 0)
        return (uint64_t)steps;
    return (uint64_t)(steps < 0 ? -2 * steps - 1 : 2 * steps);
}

static int64_t steps_of_code(const field_format *format, uint64_t code)
{
    if (format->least == 0)
        return (int64_t)code;
    return code % 2 == 1 ? -(int64_t)(code / 2) - 1 : (int64_t)(code / 2);
}

static unsigned bit_length(uint64_t number)
{
    return number == 0 ? 0 : 64 - (unsigned)__builtin_clzll(number);
}

typedef struct bit_writer {
    uint8_t *next;
    uint64_t pending;
    unsigned pending_count;
} bit_writer;

static void write_bits(bit_writer *self, uint64_t bits, unsigned count)
{
    self->pending = self->pending << count | bits;
    for (self->pending_count += count; self->pending_count >= 8; self->pending_count -= 8)
        *self->next++ = (uint8_t)(self->pending >> (self->pending_count - 8));
}

static void write_code(bit_writer *self, uint64_t code, unsigned usual_bits)
{
    uint64_t marked = code + (UINT64_C(1) << usual_bits);
    unsigned length = bit_length(marked);
    write_bits(self, 0, length - usual_bits - 1);
    write_bits(self, marked, length);
}

size_t entity_record_encode(const entity_record *record, uint8_t bytes[ENTITY_RECORD_MOST_BYTES])
{
    record_steps steps = record_to_steps(record);
    bit_writer writer = {.next = bytes};
    write_bits(&writer, (uint16_t)steps.ticks, TIME_BITS);
    for (field which = 0; which < FIELD_COUNT; which++)
        write_code(&writer, code_of(&formats[which], steps.of[which]), formats[which].usual_bits);
    write_bits(&writer, 0, (8 - writer.pending_count) % 8);
    return (size_t)(writer.next - bytes);
}

/* Past the end it reads zeros; how many bytes it has used then shows that they were cut off. */
typedef struct bit_reader {
    const uint8_t *bytes;
    size_t size, loaded;
    uint64_t window; /* the next bits, from the top */
    unsigned window_count;
} bit_reader;

static void fill_window(bit_reader *self)
{
    for (; self->window_count <= 56; self->window_count += 8, self->loaded++)
        if (self->loaded < self->size)
            self->window |= (uint64_t)self->bytes[self->loaded] << (56 - self->window_count);
}

static uint64_t read_bits(bit_reader *self, unsigned count)
{
    fill_window(self);
    uint64_t bits = self->window >> 1 >> (63 - count);
    self->window <<= count;
    self->window_count -= count;
    return bits;
}

static bool read_field(bit_reader *self, const field_format *format, int64_t *steps)
{
    fill_window(self);
    unsigned zeros = 64 - bit_length(self->window);
    unsigned length = zeros + format->usual_bits + 1;
    if (length > LONGEST_CODE_BITS)
        return false;
    read_bits(self, zeros);
    *steps = steps_of_code(format, read_bits(self, length) - (UINT64_C(1) << format->usual_bits));
    return *steps >= format->least && *steps <= format->most;
}

size_t entity_record_decode(const uint8_t *bytes, size_t size, double near_t, entity_record *record)
{
    bit_reader reader = {.bytes = bytes, .size = size};
    int64_t earliest_ticks = ticks_of(near_t) - (1 << (TIME_BITS - 1));
    record_steps steps = {.ticks =
                              earliest_ticks + (uint16_t)((int64_t)read_bits(&reader, TIME_BITS) - earliest_ticks)};
    for (field which = 0; which < FIELD_COUNT; which++)
        if (!read_field(&reader, &formats[which], &steps.of[which]))
            return 0;
    size_t taken = reader.loaded - reader.window_count / 8;
    if (taken > size)
        return 0;
    *record = record_from_steps(&steps);
    return taken;
}
