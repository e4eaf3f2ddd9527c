/* A compiled city: its road network as flat arrays that refer to each other by index. An open city never changes,
 * so any thread may read it.
 *
 * Every road runs from one junction's mouth to another's, with one cross-section all the way. Wherever the
 * cross-section changes, and wherever a road ends, there is a junction. Roads and junction outlines together are the
 * carriageway. */
#pragma once

#include "base/error.h"
#include "base/geometry.h"
#include "city/projection.h"

#include <stddef.h>
#include <stdint.h>

#define CITY_NONE UINT32_MAX

enum {
    CITY_HASH_TEXT_SIZE = 65 /* 64 hex digits */
};

/* A run of items in one of the city's arrays. */
typedef struct city_span {
    uint32_t first, count;
} city_span;

typedef struct city_point {
    xyz at;
    double along_m; /* in plan, from the first point of its line */
} city_point;

typedef enum driving_side {
    DRIVE_ON_RIGHT,
    DRIVE_ON_LEFT
} driving_side;

/* The family of signs and markings. */
typedef enum city_style {
    STYLE_EUROPEAN, /* Vienna Convention: red-rimmed triangles, white centre lines */
    STYLE_BRITISH,
    STYLE_AMERICAN, /* MUTCD: yellow diamonds, rectangular limits, yellow centre lines */
    STYLE_PACIFIC,  /* yellow diamonds, round limits: Australia, Ireland, Japan, Thailand, Latin America */
    STYLE_COUNT
} city_style;

/* In falling order of importance. */
typedef enum road_class {
    ROAD_MOTORWAY,
    ROAD_TRUNK,
    ROAD_PRIMARY,
    ROAD_SECONDARY,
    ROAD_TERTIARY,
    ROAD_UNCLASSIFIED,
    ROAD_RESIDENTIAL,
    ROAD_LIVING_STREET,
    ROAD_SERVICE,
    ROAD_CLASS_COUNT
} road_class;

typedef enum road_surface {
    ROAD_ASPHALT,
    ROAD_CONCRETE,
    ROAD_COBBLES,
    ROAD_GRAVEL,
    ROAD_SURFACE_COUNT
} road_surface;

enum road_flag {
    ROAD_ONE_WAY = 1 << 0, /* always in the direction of its line */
    ROAD_ROUNDABOUT = 1 << 1,
    ROAD_SLIP = 1 << 2,
    ROAD_BRIDGE = 1 << 3,
    ROAD_TUNNEL = 1 << 4,   /* under the ground */
    ROAD_COVERED = 1 << 5,  /* at ground level, through or under a building */
    ROAD_UNMARKED = 1 << 6, /* no painted lines */
    ROAD_PRIVATE = 1 << 7,  /* closed to ordinary cars */
    ROAD_LIT = 1 << 8,
    ROAD_LIMIT_GUESSED = 1 << 9,
    ROAD_SCHOOL_ZONE = 1 << 10,
};

typedef enum strip_kind {
    STRIP_DRIVING,
    STRIP_BUS,
    STRIP_CYCLE,
    STRIP_PARKING,
    STRIP_SHOULDER,
    STRIP_KIND_COUNT
} strip_kind;

/* One band of a road's carriageway. */
typedef struct city_strip {
    strip_kind kind;
    int32_t direction;     /* 1 along the road's line, -1 against it */
    float left_m, right_m; /* its edges, to the left of the road's line: left_m > right_m */
    uint32_t lane;         /* for a driving or bus strip; otherwise CITY_NONE */
} city_strip;

typedef struct city_road {
    int64_t osm_way;
    city_span line;   /* points: the middle of the carriageway, which is level from side to side */
    city_span strips; /* from left to right, filling the carriageway */
    uint32_t from_junction, to_junction;
    uint32_t name, reference; /* for city_text: "High Street", "A 555" */
    road_class class;
    road_surface surface;
    uint32_t flags;
    int32_t layer;
    float length_m, half_width_m;
    float left_pavement_m, right_pavement_m; /* widths outside the carriageway; 0 for none */
    float limit_m_s;                         /* the highest of its lanes' */
    uint32_t reserved;
} city_road;

typedef enum junction_kind {
    JUNCTION_JOIN,     /* one road carries on as another */
    JUNCTION_PRIORITY, /* some arms give way or stop */
    JUNCTION_EQUAL,    /* the local rule for equal roads */
    JUNCTION_ALL_WAY_STOP,
    JUNCTION_SIGNALS,         /* also a signalled crossing between junctions */
    JUNCTION_ROUNDABOUT,      /* an entry to or an exit from a ring of ROAD_ROUNDABOUT roads */
    JUNCTION_MINI_ROUNDABOUT, /* a painted disc at the centre */
    JUNCTION_TURNING_PLACE,   /* a dead end */
    JUNCTION_BORDER,          /* the map ends here */
    JUNCTION_KIND_COUNT
} junction_kind;

/* What a driver must do before entering a junction. */
typedef enum lane_control {
    CONTROL_PRIORITY,
    CONTROL_GIVE_WAY,
    CONTROL_STOP,
    CONTROL_SIGNAL,          /* green is a priority green */
    CONTROL_SIGNAL_GIVE_WAY, /* green, but give way to the conflicts that say so */
    CONTROL_COUNT
} lane_control;

/* Where a road meets a junction. */
typedef struct city_arm {
    uint32_t road;
    uint32_t is_road_end;  /* 1 when the road's line ends here, 0 when it starts here */
    uint32_t corner;       /* the mouth is the outline's edge from this point, counted from 0, to the next; or
                              CITY_NONE where the outline overlaps the mouth */
    lane_control control;  /* the sign and line for arriving traffic; never CONTROL_SIGNAL_GIVE_WAY */
    uint32_t signal_group; /* of its main signal head, or CITY_NONE */
    float stop_back_m;     /* the stop line lies this far up the road from the mouth */
} city_arm;

typedef struct city_junction {
    int64_t osm_node;
    xyz centre;
    city_span outline;   /* points: a simple anticlockwise ring, with rounded kerbs and no repeated point, that holds
                            all of its movements. Empty where a road just stops. */
    city_span arms;      /* anticlockwise */
    city_span movements; /* lanes */
    junction_kind kind;
    uint32_t is_guessed; /* 1 when the map does not state who has priority */
} city_junction;

typedef enum lane_turn {
    TURN_STRAIGHT,
    TURN_LEFT,
    TURN_RIGHT,
    TURN_BACK,
    TURN_COUNT
} lane_turn;

enum lane_flag {
    LANE_LIMIT_GUESSED = 1 << 0,
    LANE_PRIORITY_GUESSED = 1 << 1,
    LANE_BUS_ONLY = 1 << 2,
    LANE_PRIVATE = 1 << 3,
    LANE_TIGHT = 1 << 4, /* a car may have to reverse: it bends too sharply, or is a single track */
    LANE_CORE = 1 << 5,  /* among the most lanes that can all reach each other with no lane change, and over no
                            tight, private or bus lane: a car can roam them for ever */
};

/* A line for one vehicle to follow, in its direction of travel. A lane on a road leads to movements; a movement is a
 * lane across a junction, and leads to one lane on a road. Each starts where the one before it ends. */
typedef struct city_lane {
    city_span line;          /* points */
    city_span next;          /* lanes */
    city_span conflicts;     /* of a movement */
    uint32_t road, junction; /* one of them is CITY_NONE */
    uint32_t from;           /* a movement's lane of approach; CITY_NONE on a road */
    uint32_t left, right;    /* the lanes beside it that run the same way, or CITY_NONE */
    uint32_t signal_group;   /* of a movement, or of the head over a road's lane; else CITY_NONE */
    lane_control control;    /* of a movement */
    lane_turn turn;          /* of a movement */
    uint32_t arrows;         /* painted at the end of a road's lane: a set of 1 << lane_turn */
    uint32_t flags;
    float length_m, width_m, limit_m_s;
    float stop_m; /* on a road: how far along it the stop line is, where a movement calls for waiting */
} city_lane;

/* Where a movement crosses or joins another. Each of the two lists the other, and exactly one gives way. */
typedef struct city_conflict {
    uint32_t other;
    float from_m, to_m;             /* along this movement, where the two paths are too close for both */
    float other_from_m, other_to_m; /* the same along the other */
    uint32_t gives_way;             /* 1 when this one does */
} city_conflict;

typedef enum crossing_kind {
    CROSSING_UNMARKED,
    CROSSING_ZEBRA,
    CROSSING_SIGNALLED,
    CROSSING_KIND_COUNT
} crossing_kind;

/* For pedestrians, square across a road from kerb to kerb. Sorted by road. */
typedef struct city_crossing {
    uint32_t road;
    crossing_kind kind;
    uint32_t signal_group;  /* the pedestrians' own, or CITY_NONE */
    float along_m, width_m; /* its middle along the road's line, and its size that way */
} city_crossing;

/* Lights that change together. See signals.h. */
typedef struct city_signal_group {
    uint32_t junction;
    uint32_t is_for_pedestrians;
    float cycle_s, green_from_s, green_s, amber_s;
} city_signal_group;

typedef struct city_place {
    xyz at; /* on the road's surface */
    double heading_rad;
} city_place;

typedef struct city_store city_store;
typedef struct lane_index lane_index;

typedef struct city {
    char hash[CITY_HASH_TEXT_SIZE]; /* of all that the file holds */
    char country[4];                /* ISO 3166 letters, or empty */
    projection origin;
    driving_side side;
    city_style style;
    bool uses_mph;
    xy low, high; /* the box around the roads */

    city_point *points;
    city_road *roads;
    city_strip *strips;
    city_junction *junctions;
    city_arm *arms;
    city_lane *lanes; /* those on roads first, then the movements */
    city_conflict *conflicts;
    city_crossing *crossings;
    city_signal_group *signal_groups;
    city_place *starts;
    char *text;
    uint32_t point_count, road_count, strip_count, junction_count, arm_count, lane_count, conflict_count,
        crossing_count, signal_group_count, start_count, text_size;

    lane_index *index;
    city_store *store; /* see store.h; NULL while the city is being compiled */
} city;

/* Checks every index and number, so a damaged or hostile file is refused here. NULL on failure. */
city *city_open(const char *path, error *err);
void city_close(city *self);

/* Reads the whole file, and fails unless it matches `hash`. */
bool city_verify(const city *self, error *err);

/* A road's name or reference, in UTF-8. Empty when it has none. */
static inline const char *city_text(const city *self, uint32_t offset)
{
    return self->text + offset;
}

static inline bool lane_is_movement(const city_lane *lane)
{
    return lane->junction != CITY_NONE;
}

/* Of a roundabout, between its junctions. */
static inline bool lane_is_on_ring(const city *self, uint32_t lane)
{
    return !lane_is_movement(&self->lanes[lane]) && (self->roads[self->lanes[lane].road].flags & ROAD_ROUNDABOUT);
}

/* Where the nth driver appears, from 0: near the others, and overlapping none of them. */
city_place city_start_place(const city *self, uint32_t driver);
