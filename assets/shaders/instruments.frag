uniform sampler2D dials; // unit 0

in vec2 uv;
flat in vec4 tone;

out vec4 colour;

const float SHARPER_LEVELS = -0.5;

void main()
{
    colour = texture(dials, uv, SHARPER_LEVELS) * tone;
}
