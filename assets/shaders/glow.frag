in vec2 corner;
flat in vec4 tone;
flat in vec3 form;

out vec4 colour;

const float HALO = 0.0, SHADOW = 1.0;

void main()
{
    float inside = max(1.0 - dot(corner, corner), 0.0);
    if (form.x == HALO) {
        float core = 1.0 / (1.0 + 26.0 * (1.0 - inside));
        colour = vec4(tone.rgb * (1.5 * core * inside) + 0.25 * core * core * core, 0.4 * core * inside) * tone.a;
    } else if (form.x == SHADOW) {
        vec2 beyond = max(1.0 - (1.0 - abs(corner)) * form.yz, 0.0);
        colour = vec4(0.0, 0.0, 0.0, tone.a * (1.0 - smoothstep(0.1, 1.0, length(beyond))));
    } else { // a drop is a lens, with the sky upside down in it
        float cover = min(inside * 2.5, 1.0) * 0.6 * tone.a;
        colour = vec4(tone.rgb * (0.62 - 0.55 * corner.y), 1.0) * cover;
    }
}
