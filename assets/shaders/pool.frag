in vec2 spread;
in vec2 on_map;
flat in vec4 power;
flat in float is_beam;
out vec4 pixel;

void main()
{
    float off = dot(spread, spread);
    float rim = max(1.0 - off, 0.0);
    float all_round = 1.15 * rim * rim / (1.0 + 9.0 * off);
    float aside = spread.y / (0.03 + 0.27 * spread.x);
    float fan = max(1.0 - aside * aside, 0.0) * (1.0 - spread.x);
    float ahead = 1.3 * fan * fan * min(spread.x * 12.0, 1.0) * (1.0 - spread.x);
    float edge = 1.0 - smoothstep(0.6, 0.98, length(on_map));
    pixel = power * (mix(all_round, ahead, is_beam) * edge);
}
