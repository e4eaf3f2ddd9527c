// Tools for painting one layer of the pattern textures. Places are in metres within the tile.

#include "patterns.glsl"

uniform int layer;
uniform float texel_m;
in vec2 across;
layout(location = 0) out vec4 pattern;
layout(location = 1) out vec4 detail;

struct Coat {
    vec4 colour; // a: the share of the tint, where 1 is plain
    vec3 traits; // glass, light from indoors, and height in metres
};

Coat tinted(float share, float height_m)
{
    return Coat(vec4(0.0, 0.0, 0.0, share), vec3(0.0, 0.0, height_m));
}

Coat painted(vec3 colour, float height_m)
{
    return Coat(vec4(colour, 0.0), vec3(0.0, 0.0, height_m));
}

void lay(inout Coat under, float cover, Coat over)
{
    under.colour = mix(under.colour, over.colour, cover);
    under.traits = mix(under.traits, over.traits, cover);
}

void shade(inout Coat under, float darkening)
{
    under.colour *= 1.0 - darkening;
}

// How much of the texel at `at` lies between the two edges.
float band(float at, float low, float high)
{
    return clamp((min(at + 0.5 * texel_m, high) - max(at - 0.5 * texel_m, low)) / texel_m, 0.0, 1.0);
}

float box(vec2 at, vec2 low, vec2 high)
{
    return band(at.x, low.x, high.x) * band(at.y, low.y, high.y);
}

// Lines of this width at each multiple of the spacing.
float rules(float at, float spacing_m, float width_m)
{
    return band(at - round(at / spacing_m) * spacing_m, -0.5 * width_m, 0.5 * width_m);
}

// From -0.5 to 0.5, with this many cells across the tile.
float noise(vec2 at, vec2 cells)
{
    vec2 scaled = at / TILE_M * cells;
    vec2 low = mod(floor(scaled), cells), high = mod(low + 1.0, cells);
    vec2 share = smoothstep(0.0, 1.0, fract(scaled));
    low += cells * 1.7;
    high += cells * 1.7;
    return mix(mix(hash(low), hash(vec2(high.x, low.y)), share.x), mix(hash(vec2(low.x, high.y)), hash(high), share.x),
               share.y) - 0.5;
}

// Blocks in courses, each shifted by half a block. x: the joints; y: the block's own shade, from -0.5 to 0.5.
vec2 bond(vec2 at, vec2 block_m, float joint_m)
{
    float course = floor(at.y / block_m.y);
    float along = mod(at.x + 0.5 * block_m.x * mod(course, 2.0), TILE_M);
    float joints = max(rules(at.y, block_m.y, joint_m), rules(along, block_m.x, joint_m));
    return vec2(joints, hash(vec2(floor(along / block_m.x), course) * 7.3) - 0.5);
}

Coat masonry(vec2 at, bool is_brick)
{
    float weathering = 0.05 * noise(at, vec2(4.0, 3.0)) + 0.035 * noise(at, vec2(30.0, 4.0));
    vec2 bricks = bond(at + 0.5 * texel_m, vec2(0.25, 0.09375), 0.014);
    Coat wall = tinted(1.0 + weathering + (is_brick ? 0.2 * bricks.y : 0.04 * (hash(gl_FragCoord.xy) - 0.5)), 0.0);
    lay(wall, is_brick ? bricks.x : 0.0, Coat(vec4(0.36, 0.35, 0.32, 0.45), vec3(0.0, 0.0, -0.004)));
    return wall;
}

vec2 place_in_tile()
{
    return (0.5 + 0.5 * across) * TILE_M;
}

void finish(Coat coat)
{
    vec2 slope = vec2(dFdx(coat.traits.z), dFdy(coat.traits.z)) / texel_m;
    pattern = coat.colour * vec4(1.0, 1.0, 1.0, TINT_PLAIN);
    detail = vec4(coat.traits.xy, 0.5 + 0.5 * clamp(slope, -1.0, 1.0));
}
