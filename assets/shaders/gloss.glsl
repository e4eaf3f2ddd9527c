// What lacquer and glass reflect: the sky above a dim band of street, and the sun; or a tunnel's lining. Follows view.glsl.

// rgb: the light that a fully glossy surface adds; a: the share of its own colour that it loses.
vec4 reflection(vec3 place, vec3 normal, float sunlit, float in_tunnel)
{
    vec3 ray = normalize(place - eye.xyz);
    vec3 bounced = reflect(ray, normal);
    float grazing = 1.0 - abs(dot(ray, normal));
    float share = 0.13 + 0.5 * grazing * grazing * grazing;
    vec3 surroundings = mix(ground_light.rgb * 0.45, sky_tone(bounced), smoothstep(0.02, 0.2, bounced.z));
    surroundings = mix(surroundings, TUNNEL_LIGHT * 0.6, in_tunnel);

    float glint = max(dot(bounced, towards_sun.xyz) * 8.0 - 7.0, 0.0);
    glint *= glint;
    glint *= glint;
    return vec4(surroundings * share + sun_light.rgb * (glint * sunlit * (1.0 - in_tunnel) * 1.1), share);
}
