in float across;
flat in vec4 ink;
out vec4 pixel;

void main()
{
    pixel = vec4(ink.rgb, ink.a * min(1.5 - 1.5 * abs(across * gl_FragCoord.w), 1.0));
}
