#include "feeds/packets.h"

#include "protocol/wire.h"
#include "scene/rhythms.h"

#include <string.h>

#define UNITS_PER_M 65536.0
#define LONGEST_RATE_S 0.05
#define HARDEST_HEAVE_M_S2 20.0
#define FASTEST_TILT_RAD_S 3.0

enum {
    SHOWS_KILOMETRES = 1 << 14,
    SHOWS_BAR = 1 << 15,
    UNSIMULATED_GAUGES = 5
};
enum {
    LIGHT_HANDBRAKE = 1 << 2,
    LIGHT_LEFT = 1 << 5,
    LIGHT_RIGHT = 1 << 6,
    LIGHT_OIL = 1 << 8,
    LIGHT_BATTERY = 1 << 9,
    LIGHT_ABS = 1 << 10
};

static void put_float(wire_writer *writer, double value)
{
    union {
        float real;
        uint32_t bits;
    } single = {(float)value};
    wire_put_fixed(writer, single.bits, sizeof single);
}

static void put_floats(wire_writer *writer, xyz values)
{
    put_float(writer, values.x);
    put_float(writer, values.y);
    put_float(writer, values.z);
}

/* A tick is a millisecond. */
static wire_writer begin_packet(uint8_t *bytes, size_t size, const cockpit_sample *sample)
{
    memset(bytes, 0, size);
    wire_writer writer = {bytes, size, 0};
    wire_put_fixed(&writer, (uint32_t)sample->tick, sizeof(uint32_t));
    return writer;
}

static uint32_t lights_of(const cockpit_sample *sample)
{
    uint8_t lamps = indicator_is_lit(sample->motion.t) ? sample->motion.lamps : 0;
    return (uint32_t)((sample->readings.is_handbrake_on ? LIGHT_HANDBRAKE : 0) |
                      ((lamps & LAMP_LEFT) != 0 ? LIGHT_LEFT : 0) | ((lamps & LAMP_RIGHT) != 0 ? LIGHT_RIGHT : 0) |
                      (sample->readings.is_engine_running ? 0 : LIGHT_OIL | LIGHT_BATTERY) |
                      (sample->readings.is_abs_working ? LIGHT_ABS : 0));
}

void outgauge_write(const cockpit_sample *sample, bool uses_mph, uint8_t bytes[OUTGAUGE_BYTES])
{
    /* Turbo, water temperature, fuel, oil pressure and oil temperature: those of a healthy car. */
    static const double steady_gauges[UNSIMULATED_GAUGES] = {0, 90, 1, 3, 95};
    wire_writer writer = begin_packet(bytes, OUTGAUGE_BYTES, sample);
    wire_put_bytes(&writer, "CWY", sizeof "CWY");
    wire_put_fixed(&writer, uses_mph ? 0 : SHOWS_KILOMETRES | SHOWS_BAR, sizeof(uint16_t));
    wire_put_fixed(&writer, (uint8_t)(sample->readings.gear - GEAR_REVERSE), 1);
    wire_put_fixed(&writer, 1, 1); /* the player */
    put_float(&writer, fabs(sample->readings.speed_m_s));
    put_float(&writer, sample->readings.engine_rpm);
    for (int gauge = 0; gauge < UNSIMULATED_GAUGES; gauge++)
        put_float(&writer, steady_gauges[gauge]);
    wire_put_fixed(&writer, LIGHT_HANDBRAKE | LIGHT_LEFT | LIGHT_RIGHT | LIGHT_OIL | LIGHT_BATTERY | LIGHT_ABS,
                   sizeof(uint32_t));
    wire_put_fixed(&writer, lights_of(sample), sizeof(uint32_t));
    put_floats(&writer, (xyz){sample->applied.throttle, sample->applied.brake, sample->applied.clutch});
}

/* Capped, since a car that is put back on the road must not throw its platform. */
static double rate_of(double change, double elapsed_s, double most)
{
    return elapsed_s > 0 && elapsed_s < LONGEST_RATE_S ? clamp(change / elapsed_s, -most, most) : 0;
}

void outsim_write(const cockpit_sample *sample, const cockpit_sample *before, uint8_t bytes[OUTSIM_BYTES])
{
    const motion_state *now = &sample->motion, *then = &before->motion;
    double elapsed_s = sample->world_t - before->world_t;
    xy tilting = {rate_of(now->roll_rad - then->roll_rad, elapsed_s, FASTEST_TILT_RAD_S),
                  -rate_of(now->pitch_rad - then->pitch_rad, elapsed_s, FASTEST_TILT_RAD_S)};

    wire_writer writer = begin_packet(bytes, OUTSIM_BYTES, sample);
    put_floats(&writer, xyz_at(xy_to_world(tilting, xy_from_heading(now->heading_rad)), now->yaw_rate_rad_s));
    /* Its car faces along y at a heading of 0. */
    put_floats(&writer, (xyz){angle_wrap(now->heading_rad - M_PI_2), now->pitch_rad, now->roll_rad});
    put_floats(&writer,
               xyz_at(now->acceleration, rate_of(now->velocity.z - then->velocity.z, elapsed_s, HARDEST_HEAVE_M_S2)));
    put_floats(&writer, now->velocity);
    const double place_m[] = {now->position.x, now->position.y, now->position.z};
    for (size_t axis = 0; axis < COUNT_OF(place_m); axis++)
        wire_put_fixed(&writer, (uint32_t)llround(place_m[axis] * UNITS_PER_M), sizeof(int32_t));
}
