/* Stations' real cockpits and the hub's referee in one classroom, at 1 kHz on level asphalt. */
#pragma once

#include "cockpit/cockpit.h"
#include "support/class/classroom.h"
#include "support/class/tape.h"

enum {
    DUET_MOST_PLAYERS = 3
};

#define NEUTRAL ((controls){.has_lever = true})

/* A local network, a slow link and a very slow one. */
static const double DUET_DELAYS_S[] = {0.004, 0.1, 0.4};
#define EACH_DELAY(index) for (size_t index = 0; (index) < COUNT_OF(DUET_DELAYS_S); (index)++)

typedef struct player {
    pupil *pupil;
    vehicle_spec spec;
    cockpit *logic;
    uint32_t id;
    controls hands; /* a test sets these */
    double torque_nm;
    double monotonic_s;
    feeling last_verdict; /* that found a collision */
} player;

typedef struct duet {
    classroom *room;
    player players[DUET_MOST_PLAYERS];
    size_t player_count;
    tape *kept;         /* or NULL */
    json_t *happenings; /* each has its kind and its details' members */
} duet;

/* `delay_s` is one way between any two stations. The first car is a hatchback, the second a saloon and the third a van.
 * They stand far apart, braked, with their clocks settled. */
duet *duet_open(size_t player_count, double delay_s, double jitter_s, uint64_t seed);
duet *duet_open_in(const char *city_name, size_t player_count, double delay_s, double jitter_s, uint64_t seed);
void duet_close(duet *self);

/* At once, as the hub's order would on arrival. */
void duet_place(duet *self, size_t index, xy place, double heading_rad, double speed_m_s);

motion_state duet_motion(const duet *self, size_t index);

/* How many happenings of that kind there have been, and the last of them or NULL. */
size_t duet_count(const duet *self, const char *kind);
const json_t *duet_last(const duet *self, const char *kind);

/* The hatchback stands ahead of the saloon, both facing east, with this gap between their bumpers. */
duet *duet_open_in_line(size_t players, double delay_s, double gap_m);
double duet_gap_m(const duet *self);

double duet_speed_m_s(const duet *self, size_t index);
coupling_role duet_role(const duet *self, size_t index);

/* The first car to the second, by the instructor's command. */
void duet_hitch(duet *self, bool is_bar);
void duet_press_hitch(duet *self, size_t index);

/* Why a coupling last ended, or "". */
const char *duet_last_parting(const duet *self);

uint32_t duet_add_prop(duet *self, const char *kind, xy place, double heading_rad);

/* Seeded near misses and crashes from every side, with last-moment braking and swerving, against the same two cars
 * with no network between them. */
typedef struct crash_tally {
    int crashes, near_misses;
    int phantoms, missed; /* by the hub's verdict */
    int false_jolts;      /* near misses that a station felt as a blow before the verdict undid it */
    int disagreements;    /* between the two stations and the recording's file */
    double error_p95_m_s; /* in either car's change of velocity, over the crashes */
} crash_tally;

crash_tally measure_crashes(double delay_s, int count, uint64_t seed);
