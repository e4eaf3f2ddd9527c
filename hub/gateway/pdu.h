/* The bytes of DIS (IEEE 1278.1): the Entity State and Collision PDUs. Vectors are earth-centred unless noted. */
#pragma once

#include "base/geometry.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ENTITY_STATE_BYTES = 144,
    COLLISION_BYTES = 60,
    MARKING_LETTERS = 11
};

typedef struct dis_id {
    uint16_t site, application, entity;
} dis_id;

typedef struct dis_type {
    uint8_t kind, domain;
    uint16_t country;
    uint8_t category, subcategory, specific, extra;
} dis_type;

/* F or R: fixed or rotating. P or V: a steady velocity, or a steady acceleration. W or B: the world's axes or the
 * body's. */
typedef enum dis_algorithm {
    DIS_OTHER,
    DIS_STATIC,
    DIS_FPW,
    DIS_RPW,
    DIS_RVW,
    DIS_FVW,
    DIS_FPB,
    DIS_RPB,
    DIS_RVB,
    DIS_FVB
} dis_algorithm;

enum dis_appearance {
    DIS_HEAD_LIGHTS = 1 << 12,
    DIS_TAIL_LIGHTS = 1 << 13,
    DIS_BRAKE_LIGHTS = 1 << 14,
    DIS_POWER_ON = 1 << 22,
    DIS_DEACTIVATED = 1 << 23,
};

typedef struct entity_state_pdu {
    uint8_t version, exercise;
    uint32_t timestamp;
    dis_id id;
    uint8_t force, variable_records;
    dis_type type;
    xyz location, velocity, acceleration;
    xyz orientation;      /* psi, theta, phi */
    xyz angular_velocity; /* about the body's axes: forward, right, down */
    uint32_t appearance;
    uint8_t algorithm;
    char marking[MARKING_LETTERS + 1]; /* printable ASCII */
} entity_state_pdu;

typedef struct collision_pdu {
    uint8_t exercise;
    uint32_t timestamp;
    dis_id issuer, other, event;
    xyz velocity;
    double mass_kg;
    xyz location; /* in the body's axes */
} collision_pdu;

/* A relative time stamp. */
uint32_t dis_timestamp(double t);

void entity_state_write(const entity_state_pdu *self, uint8_t bytes[ENTITY_STATE_BYTES]);
void collision_write(const collision_pdu *self, uint8_t bytes[COLLISION_BYTES]);

/* The length of the PDU at the front of a packet, which may hold several. 0 when there is none, or it is cut off. */
size_t pdu_length(const uint8_t *bytes, size_t size);

/* False for another kind of PDU, and for one with a number that is not finite. */
bool entity_state_read(entity_state_pdu *self, const uint8_t *bytes, size_t size);
