in vec2 spread;
flat in vec4 colour;
out vec4 pixel;

void main()
{
    vec2 falloff = 1.0 - spread * spread;
    pixel = vec4(colour.rgb, colour.a * falloff.x * falloff.y);
}
