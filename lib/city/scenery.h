/* What is seen of a city: a sparse grid of square sectors, each with a mesh at several levels of detail and a list of
 * things to instance. Every load may be called from a worker thread. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/geometry.h"

#include <stdint.h>

typedef struct city city;

#define SECTOR_SIZE_M 192.0
#define FACADE_BAY_M 3.0    /* of u: one window or door. Walls are stretched to hold a whole number */
#define FACADE_STOREY_M 3.0 /* of v, likewise */
#define KERB_HEIGHT_M 0.12

enum {
    SCENERY_LEVELS = 3,           /* 0 is the finest */
    SCENERY_MOST_ITEMS = 1 << 24, /* vertices or triangles, in one mesh */
};

/* Stored in cities: add at the end only. */
typedef enum scenery_material {
    /* Level surfaces. uv is x and y in the sector, so a pattern whose period divides SECTOR_SIZE_M is seamless. */
    MATERIAL_ASPHALT,
    MATERIAL_PAVEMENT,
    MATERIAL_SETTS,
    MATERIAL_GRAVEL,
    MATERIAL_GRASS,
    MATERIAL_SOIL,
    MATERIAL_WATER,
    MATERIAL_PAINT,
    MATERIAL_FLAT_ROOF,
    /* On the rest, u runs along the face and v up it. */
    MATERIAL_KERB,
    MATERIAL_CONCRETE,
    MATERIAL_TUNNEL, /* walls and ceilings that lamps light, and the sun does not */
    MATERIAL_TILED_ROOF,
    MATERIAL_WALL, /* of a building, with no openings */
    MATERIAL_HEDGE,
    /* Walls with openings. v is 0 at the ground floor's level, and a little below that the wall is blank. */
    MATERIAL_FACADE_HOUSE,
    MATERIAL_FACADE_FLATS,
    MATERIAL_FACADE_OFFICE,
    MATERIAL_FACADE_SHOPS, /* shop fronts on the ground floor, and flats above */
    MATERIAL_FACADE_WORKS, /* sheds and factories */
    MATERIAL_COUNT
} scenery_material;

/* Bits of a vertex's `variant`. */
enum {
    VARIANT_SEED = 0x3f,     /* of a wall: the same all over one building, to vary windows and lit rooms */
    VARIANT_BRICK = 0x40,    /* of a wall: brick rather than render */
    VARIANT_HAS_DOOR = 0x80, /* of a façade: it faces the street */
    VARIANT_INDOORS = 0x80,  /* of a level surface or paint: it lies in a tunnel */
};

typedef struct scenery_vertex {
    float position[3]; /* x and y from the sector's origin; z as it is */
    float uv_m[2];
    int8_t normal[3]; /* 127 is 1 */
    uint8_t material; /* the same at the three corners of a triangle, as are tint and variant */
    uint8_t tint[3];  /* the surface's mean colour, in sRGB; a material's pattern varies about it */
    uint8_t variant;
} scenery_vertex;

/* Triangles, anticlockwise from outside, in three runs: what stands (buildings, kerbs, parapets), the ground, and
 * paint. The ground has no gaps and no overlaps. Paint lies 1 cm above it, so that from afar it needs a depth bias. */
typedef struct scenery_mesh {
    ARRAY(scenery_vertex) vertices;
    ARRAY(uint32_t) indices;
    uint32_t first_ground_index, first_paint_index;
} scenery_mesh;

/* Stored in cities: add at the end only. */
typedef enum fixture_kind {
    FIXTURE_TREE,
    FIXTURE_CONIFER,
    FIXTURE_LAMP,        /* its arm points along the heading, over the road */
    FIXTURE_SIGN,        /* on a pole of its own */
    FIXTURE_STREET_NAME, /* likewise; both faces are read */
    FIXTURE_SIGNAL,      /* a head on a pole */
    FIXTURE_TUNNEL_LAMP, /* hangs from its position, and lies along the heading */
    FIXTURE_KIND_COUNT
} fixture_kind;

/* Stored in cities: add at the end only. */
typedef enum sign_type {
    SIGN_SPEED_LIMIT, /* `value` is in the city's units */
    SIGN_STOP,
    SIGN_GIVE_WAY,
    SIGN_NO_ENTRY,
    SIGN_ONE_WAY,
    SIGN_ROUNDABOUT,
    SIGN_CROSSING,
    SIGN_SCHOOL,
    SIGN_DEAD_END,
    SIGN_TYPE_COUNT
} sign_type;

typedef struct scenery_fixture {
    float position[3]; /* of its foot: x and y from the sector's origin */
    float heading_rad; /* where its face looks: a sign's points at the traffic that reads it */
    float height_m;    /* of a tree or lamp; 0 for the others */
    uint32_t text;     /* of a street name: an offset into the contents' `text` */
    uint32_t movement; /* of a signal: it shows this movement's light */
    uint16_t value;
    uint8_t kind; /* a fixture_kind */
    uint8_t sign; /* a sign_type */
} scenery_fixture;

/* An upright box that lies wholly inside a building. */
typedef struct scenery_occluder {
    float corners[4][2]; /* anticlockwise, from the sector's origin */
    float bottom_m, top_m;
} scenery_occluder;

/* An upright face that stops a car. Its open side is to the right of the way from `from` to `to`. */
typedef struct scenery_wall {
    float from[2], to[2]; /* from the sector's origin */
    float bottom_m, top_m;
} scenery_wall;

typedef struct scenery_contents {
    ARRAY(scenery_fixture) fixtures;
    ARRAY(scenery_occluder) occluders; /* the largest first */
    ARRAY(scenery_wall) walls;
    ARRAY(char) text; /* UTF-8 strings, each ending in a zero */
} scenery_contents;

typedef struct scenery_level {
    float error_m; /* how far it may stray from level 0 */
    uint32_t vertex_count, triangle_count;
} scenery_level;

typedef struct scenery_sector {
    int32_t column, row;   /* its origin, the south-west corner, is these times SECTOR_SIZE_M */
    float low[3], high[3]; /* bounds of its meshes and fixtures, from its origin; a building may overhang the square */
    scenery_level levels[SCENERY_LEVELS];
} scenery_sector;

/* A square of the grid that has no sector is level grass, of `plain_tint`, at `plain_z_m`. */
typedef struct scenery_index {
    ARRAY(scenery_sector) sectors; /* by row, then by column */
    float plain_z_m;
    uint8_t plain_tint[3];
} scenery_index;

/* Each load fills a value that it first zeroes, and leaves nothing to free on failure. */
bool scenery_load_index(const city *town, scenery_index *index, error *err);
bool scenery_load_mesh(const city *town, uint32_t sector, int level, scenery_mesh *mesh, error *err);
bool scenery_load_contents(const city *town, uint32_t sector, scenery_contents *contents, error *err);

void scenery_index_free(scenery_index *index);
void scenery_mesh_free(scenery_mesh *mesh);
void scenery_contents_free(scenery_contents *contents);

/* The number of the sector at that square, or -1. */
int32_t scenery_find_sector(const scenery_index *index, int32_t column, int32_t row);

static inline xy scenery_sector_origin(const scenery_sector *sector)
{
    return (xy){sector->column * SECTOR_SIZE_M, sector->row * SECTOR_SIZE_M};
}

/* The column of an x, or the row of a y. */
static inline int32_t scenery_square_of(double coordinate_m)
{
    return (int32_t)floor(coordinate_m / SECTOR_SIZE_M);
}
