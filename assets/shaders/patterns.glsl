// The layers of the two pattern textures. Each repeats every TILE_M, which is two bays and two storeys of a façade.
//
//     patterns  rgb: colour that takes no tint     a: the share of the vertex's tint, where TINT_PLAIN is all of it
//     details   r: glass     g: light from indoors at night     ba: the slope of the relief along u and v
//
// All of these add up linearly, so mip-maps of them are right.

const float TILE_M = 6.0;
const float TINT_PLAIN = 0.8;

// A scenery_material up to the hedge is its own layer.
const int ASPHALT = 0, PAVEMENT = 1, SETTS = 2, GRAVEL = 3, GRASS = 4, SOIL = 5, WATER = 6, PAINT = 7, FLAT_ROOF = 8,
          KERB = 9, CONCRETE = 10, TUNNEL = 11, TILED_ROOF = 12, WALL = 13, HEDGE = 14;
const int FACADE_HOUSE = 15, FACADE_FLATS = 16, FACADE_OFFICE = 17, FACADE_SHOPS = 18, FACADE_WORKS = 19;

const int BRICK_LAYER = 15;
const int CLOUD_LAYER = 16; // r: clouds; g: broad stains; b: puddles
const int FIRST_STOREY_LAYER = 17, FIRST_DOOR_LAYER = 25, FIRST_SHOP_LAYER = 33, SHOP_LAYERS = 4;

// The designs of façade, each with a layer of storeys and a layer of doors.
const int BRICK_HOUSE = 0, RENDERED_HOUSE = 1, BRICK_FLATS = 2, CLASSICAL_FLATS = 3, MODERN_FLATS = 4,
          RIBBON_OFFICE = 5, GLASS_OFFICE = 6, SHED = 7;

float hash(vec2 cell)
{
    vec3 mixed = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
}
