/* What the rules see, and what each remembers. Private to this folder. A zeroed memory is that of a fresh start. */
#pragma once

#include "examiner/examiner.h"

#define STANDING_M_S (1 / KMH_PER_M_S)
#define BRISK_M_S (18 / KMH_PER_M_S)
#define SIGNALLED_WITHIN_S 3.0
#define LOOKED_WITHIN_S 8.0

enum {
    MOST_MOVEMENTS = 12 /* from one lane; any more go unjudged */
};

/* One moment of the drive. They come ten times a second. */
typedef struct observation {
    const examiner_options *options;
    const city *town;
    const body_shape *shape;
    examiner_brief brief;
    double wetness, emergency_until_t;

    const drive_sample *sample, *previous;
    double step_s, odometer_m;
    stance car;
    road_users others;
    leader ahead;
    double signalled_t[2], looked_t[2]; /* the last world_t, left and then right */
    bool has_used_looks;
} observation;

typedef struct moment {
    double t, world_t;
    xyz place;
} moment;

typedef struct speed_text {
    char text[32];
} speed_text;

moment moment_now(const observation *now);
speed_text speed_in_words(const observation *now, double speed_m_s);

/* A side is 1 for left and -1 for right. */
bool has_signalled(const observation *now, int side);
bool lacks_look(const observation *now, int side);

/* Metres ahead of the car's centre and to its left, or far away for something on another level. */
xy place_of_other(const observation *now, const road_user *other);

/* `guess` is NULL, or a sentence that says what the map left open. */
typedef struct verdict {
    fault_kind kind;
    fault_severity severity;
    moment when;
    const char *guess;
} verdict;

void mark_fault(const observation *now, verdict found, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Something that is a fault only if it goes on. */
typedef struct spell {
    moment began;
    double lasted_s, worst;
    bool is_marked;
} spell;

/* Adds this moment to the spell, and keeps the greatest `badness`. */
void spell_extend(spell *self, const observation *now, double badness);

typedef struct pace_memory {
    spell speeding, tailgating, braking, both_pedals;
    fault_severity speeding_marked;
    double limit_m_s; /* that was last broken */
    bool is_limit_guessed;
    double off_throttle_t, floored_t;
} pace_memory;

typedef struct position_memory {
    const city_lane *home; /* the lane that last held the whole car, on this road */
    spell outside;         /* of it */
    int side;
    bool was_signalled, lacked_look, is_excused;
    spell against; /* the traffic */
    double against_m, obstructed_until_m;
} position_memory;

/* The nearest that anyone with priority came while the car was entering their path. */
typedef struct near_miss {
    bool has_happened, had_to_brake;
    double spare_s;
    moment when;
} near_miss;

/* Which movement a car takes is certain only when it comes out, so what each would mean is kept until then. */
typedef struct junction_memory {
    const city_lane *approach;
    double slowest_m_s, clear_s, longest_clear_s;
    moment waited, at_line, at_mouth;
    double line_odometer_m, committed_world_t;
    bool has_crossed, is_committed, is_red_marked, had_traffic;
    bool signalled[2];
    near_miss misses[MOST_MOVEMENTS];
} junction_memory;

typedef struct handling_memory {
    double calm_from_t; /* what follows closely on a kerb is the same mistake */
    double zebra_odometer_m, standing_s, reversed_m;
    double recent_m_s, recent_t; /* the greatest speed of late, and when */
    bool has_moved_off;
} handling_memory;

void judge_pace(pace_memory *self, const observation *now);
void judge_position(position_memory *self, const observation *now);
void judge_junction(junction_memory *self, const observation *now);
void judge_handling(handling_memory *self, const observation *now);

/* True once the car has parked there, well or not. */
bool judge_parking(const handling_memory *self, const observation *now, const parking_bay *bay);
