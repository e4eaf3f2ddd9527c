#include "gateway/pdu.h"

#include <glib.h>
#include <string.h>

#define HOUR_S 3600.0

enum {
    VERSION = 6,
    OLDEST_VERSION = 4,
    NEWEST_VERSION = 7,
    ENTITY_STATE = 1,
    COLLISION = 4,
    ENTITY_FAMILY = 1,
    ASCII = 1,
    HEADER_BYTES = 12
};

enum header_offset {
    AT_VERSION,
    AT_EXERCISE,
    AT_KIND,
    AT_FAMILY,
    AT_TIMESTAMP,
    AT_LENGTH = 8,
    AT_ID = 12
};
enum entity_state_offset {
    AT_FORCE = 18,
    AT_RECORDS = 19,
    AT_TYPE = 20,
    AT_OTHER_TYPE = 28,
    AT_VELOCITY = 36,
    AT_LOCATION = 48,
    AT_ORIENTATION = 72,
    AT_APPEARANCE = 84,
    AT_ALGORITHM = 88,
    AT_ACCELERATION = 104,
    AT_ANGULAR_VELOCITY = 116,
    AT_CHARACTER_SET = 128,
    AT_MARKING = 129
};
enum collision_offset {
    AT_OTHER_ID = 18,
    AT_EVENT_ID = 24,
    AT_HIT_VELOCITY = 32,
    AT_MASS = 44,
    AT_HIT_LOCATION = 48
};

static void put(uint8_t *at, uint64_t value, size_t width)
{
    uint64_t big = GUINT64_TO_BE(value);
    memcpy(at, (uint8_t *)&big + sizeof big - width, width);
}

static uint64_t get(const uint8_t *at, size_t width)
{
    uint64_t big = 0;
    memcpy((uint8_t *)&big + sizeof big - width, at, width);
    return GUINT64_FROM_BE(big);
}

typedef union single {
    float real;
    uint32_t bits;
} single;
typedef union precise {
    double real;
    uint64_t bits;
} precise;

static void put_real(uint8_t *at, double value, size_t width)
{
    put(at, width == sizeof(float) ? (single){(float)value}.bits : (precise){value}.bits, width);
}

static double get_real(const uint8_t *at, size_t width)
{
    return width == sizeof(float) ? (single){.bits = (uint32_t)get(at, width)}.real
                                  : (precise){.bits = get(at, width)}.real;
}

static void put_vector(uint8_t *at, xyz vector, size_t width)
{
    put_real(at, vector.x, width);
    put_real(at + width, vector.y, width);
    put_real(at + 2 * width, vector.z, width);
}

static xyz get_vector(const uint8_t *at, size_t width)
{
    return (xyz){get_real(at, width), get_real(at + width, width), get_real(at + 2 * width, width)};
}

static void put_id(uint8_t *at, dis_id id)
{
    put(at, id.site, 2);
    put(at + 2, id.application, 2);
    put(at + 4, id.entity, 2);
}

static void put_type(uint8_t *at, dis_type type)
{
    const uint8_t bytes[] = {type.kind,
                             type.domain,
                             (uint8_t)(type.country >> 8),
                             (uint8_t)type.country,
                             type.category,
                             type.subcategory,
                             type.specific,
                             type.extra};
    memcpy(at, bytes, sizeof bytes);
}

static void put_header(uint8_t *bytes, size_t size, uint8_t kind, uint8_t exercise, uint32_t timestamp)
{
    memset(bytes, 0, size);
    bytes[AT_VERSION] = VERSION;
    bytes[AT_EXERCISE] = exercise;
    bytes[AT_KIND] = kind;
    bytes[AT_FAMILY] = ENTITY_FAMILY;
    put(bytes + AT_TIMESTAMP, timestamp, 4);
    put(bytes + AT_LENGTH, size, 2);
}

/* The top 31 bits count through an hour, and the lowest is clear for a clock of the sender's own. */
uint32_t dis_timestamp(double t)
{
    return (uint32_t)(fmod(t, HOUR_S) / HOUR_S * 0x1p31) << 1;
}

void entity_state_write(const entity_state_pdu *self, uint8_t bytes[ENTITY_STATE_BYTES])
{
    put_header(bytes, ENTITY_STATE_BYTES, ENTITY_STATE, self->exercise, self->timestamp);
    put_id(bytes + AT_ID, self->id);
    bytes[AT_FORCE] = self->force;
    put_type(bytes + AT_TYPE, self->type);
    put_type(bytes + AT_OTHER_TYPE, self->type);
    put_vector(bytes + AT_VELOCITY, self->velocity, sizeof(float));
    put_vector(bytes + AT_LOCATION, self->location, sizeof(double));
    put_vector(bytes + AT_ORIENTATION, self->orientation, sizeof(float));
    put(bytes + AT_APPEARANCE, self->appearance, 4);
    bytes[AT_ALGORITHM] = self->algorithm;
    put_vector(bytes + AT_ACCELERATION, self->acceleration, sizeof(float));
    put_vector(bytes + AT_ANGULAR_VELOCITY, self->angular_velocity, sizeof(float));
    bytes[AT_CHARACTER_SET] = ASCII;
    memcpy(bytes + AT_MARKING, self->marking, strnlen(self->marking, MARKING_LETTERS));
}

void collision_write(const collision_pdu *self, uint8_t bytes[COLLISION_BYTES])
{
    put_header(bytes, COLLISION_BYTES, COLLISION, self->exercise, self->timestamp);
    put_id(bytes + AT_ID, self->issuer);
    put_id(bytes + AT_OTHER_ID, self->other);
    put_id(bytes + AT_EVENT_ID, self->event);
    put_vector(bytes + AT_HIT_VELOCITY, self->velocity, sizeof(float));
    put_real(bytes + AT_MASS, self->mass_kg, sizeof(float));
    put_vector(bytes + AT_HIT_LOCATION, self->location, sizeof(float));
}

size_t pdu_length(const uint8_t *bytes, size_t size)
{
    if (size < HEADER_BYTES || bytes[AT_VERSION] < OLDEST_VERSION || bytes[AT_VERSION] > NEWEST_VERSION)
        return 0;
    size_t length = get(bytes + AT_LENGTH, 2);
    return length >= HEADER_BYTES && length <= size ? length : 0;
}

bool entity_state_read(entity_state_pdu *self, const uint8_t *bytes, size_t size)
{
    if (pdu_length(bytes, size) < ENTITY_STATE_BYTES || bytes[AT_KIND] != ENTITY_STATE)
        return false;
    const uint8_t *id = bytes + AT_ID, *type = bytes + AT_TYPE;
    *self = (entity_state_pdu){
        .version = bytes[AT_VERSION],
        .exercise = bytes[AT_EXERCISE],
        .timestamp = (uint32_t)get(bytes + AT_TIMESTAMP, 4),
        .id = {(uint16_t)get(id, 2), (uint16_t)get(id + 2, 2), (uint16_t)get(id + 4, 2)},
        .force = bytes[AT_FORCE],
        .variable_records = bytes[AT_RECORDS],
        .type = {type[0], type[1], (uint16_t)get(type + 2, 2), type[4], type[5], type[6], type[7]},
        .location = get_vector(bytes + AT_LOCATION, sizeof(double)),
        .velocity = get_vector(bytes + AT_VELOCITY, sizeof(float)),
        .acceleration = get_vector(bytes + AT_ACCELERATION, sizeof(float)),
        .orientation = get_vector(bytes + AT_ORIENTATION, sizeof(float)),
        .angular_velocity = get_vector(bytes + AT_ANGULAR_VELOCITY, sizeof(float)),
        .appearance = (uint32_t)get(bytes + AT_APPEARANCE, 4),
        .algorithm = bytes[AT_ALGORITHM],
    };
    for (size_t index = 0; index < MARKING_LETTERS && bytes[AT_MARKING + index] != 0; index++)
        self->marking[index] = (char)(g_ascii_isprint(bytes[AT_MARKING + index]) ? bytes[AT_MARKING + index] : '?');
    return isfinite(xyz_length(self->location) + xyz_length(self->velocity) + xyz_length(self->acceleration) +
                    xyz_length(self->orientation) + xyz_length(self->angular_velocity));
}
