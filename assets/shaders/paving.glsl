// The ground's patterns at low quality, by arithmetic: a software renderer takes longer over one filtered look-up than
// over all of this. The sizes are those of bake_surfaces.frag.

#ifdef VERTEX
// xy: blocks in a metre; z: how much each differs in shade; w: how much the surface is mottled.
vec4 paving_of(int material)
{
    return material == PAVEMENT || material == CONCRETE ? vec4(1.0 / 0.75, 1.0 / 0.6, 0.08, 0.02)
           : material == SETTS                          ? vec4(4.0, 16.0 / 3.0, 0.26, 0.05)
           : material == WATER                          ? vec4(1.0, 1.0, 0.0, 0.16)
           : material == GRASS                          ? vec4(12.0, 12.0, 0.2, 0.16)
           : material == GRAVEL || material == SOIL     ? vec4(20.0, 20.0, 0.22, 0.1)
                                                        : vec4(32.0, 32.0, 0.12, 0.07);
}

// How dark a joint is, times its width in blocks.
float joint_of(int material)
{
    return material == PAVEMENT || material == CONCRETE ? 0.011 : material == SETTS ? 0.06 : 0.0;
}
#else
// From -0.25 to 0.25, with a period of 1.
vec2 zigzag(vec2 at)
{
    return abs(fract(at) - 0.5) - 0.25;
}

// About 1. Each part fades out as it becomes too fine for the pixels, so that nothing shimmers.
float paving_shade(vec2 at_m, vec4 paving, float joint)
{
    vec2 pixel_m = fwidth(at_m);
    float blur_m = max(pixel_m.x, pixel_m.y);
    vec2 block = at_m * paving.xy;
    float course = floor(block.y);
    block.x += 0.5 * course;
    vec2 blur = max(pixel_m * paving.xy, 3.0 * joint + 1e-3);
    vec2 joints = max(1.0 - (0.25 - zigzag(block)) / blur, 0.0) / blur;
    float sharpness = clamp(1.3 - 1.5 * max(blur.x, blur.y), 0.0, 1.0);
    vec2 chance = fract(vec2(floor(block.x), course) * vec2(0.618034, 0.754878));
    float own = fract((chance.x + 1.3) * (chance.y + 2.7) * 43.7) - 0.5;

    vec2 swirl = zigzag(at_m.yx / 3.0);
    vec2 waves = zigzag(at_m * (2.0 / 3.0) + 1.7 * swirl);
    float mottle = (waves.x * waves.y * 6.0 + swirl.x * swirl.y * 4.0) * clamp(1.0 - blur_m, 0.0, 1.0);
    return 1.0 + mottle * paving.w + (own * paving.z - (joints.x + joints.y) * joint) * sharpness;
}
#endif
