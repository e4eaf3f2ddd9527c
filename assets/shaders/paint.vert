// Road markings. A stripe is drawn a pixel wider on each side, so that the fragments can give it smooth edges however
// thin it gets: a broken, crawling line would mislead the driver.

#include "city.glsl"

#ifdef QUICK
out vec4 haze;
#else
out vec3 place;
#endif
out vec2 stripe_m; // its half width, and the distance across from its middle
flat out vec4 tint; // a: 1 in a tunnel

const float PULL = 0.996;          // towards the eye, which changes only the depth
const float MOST_WIDENING = 0.04; // of the distance

void main()
{
#ifdef QUICK
    vec3 place;
#endif
    place = vertex_place();
    stripe_m = uv_m;
    if (uv_m.x > 0.0) {
        vec2 sideways = normalize(normal_and_material.xy);
        vec3 ray = place - eye.xyz;
        vec3 edge_on = normalize(cross(ray, vec3(-sideways.y, sideways.x, 0.0)));
        float pixel_m = length(ray) * min(1.0 / (eye.w * abs(dot(edge_on.xy, sideways))), MOST_WIDENING);
        place.xy += sideways * (sign(uv_m.y) * pixel_m);
        stripe_m.y += sign(uv_m.y) * pixel_m;
    }
    tint = vec4(tint_and_variant.rgb / 255.0, vertex_is_flagged());
#ifdef QUICK
    tint.rgb *= vertex_is_flagged() ? TUNNEL_LIGHT : daylight(vec3(0.0, 0.0, 1.0), 1.0);
    haze = haze_at(place);
#endif
    gl_Position = project(mix(eye.xyz, place, PULL));
}
