// What the vertex shaders of all models share. The records and numbers are those of shapes/mesh.h and models/model.h.

layout(location = 0) in vec4 vertex_position; // w: side
layout(location = 1) in vec4 vertex_normal;   // w: gloss
layout(location = 2) in vec4 vertex_cosine;   // w: role
layout(location = 3) in vec4 vertex_sine;     // w: dye
layout(location = 4) in vec4 vertex_surface;  // a colour; or uv, and the axis that it steers about
layout(location = 5) in vec4 row_x;
layout(location = 6) in vec4 row_y;
layout(location = 7) in vec4 row_z;
layout(location = 8) in vec4 tint;        // w: fade
layout(location = 9) in vec4 motion;      // cosine, sine, steer, blur
layout(location = 10) in vec4 lamps;      // red, left amber, right amber, white
layout(location = 11) in vec4 more_lamps; // green, reversing, brake; w: variety
layout(location = 12) in float indoors;   // 1 in a tunnel

const float ROLE_RED_LAMP = 1.0, ROLE_AMBER_LAMP = 2.0, ROLE_GREEN_LAMP = 3.0, ROLE_WHITE_LAMP = 4.0,
            ROLE_REVERSING_LAMP = 5.0, ROLE_BRAKE_LAMP = 6.0, ROLE_WHEEL = 7.0, ROLE_CABIN = 8.0;
const float DYE_PAINT = 1.0, DYE_TROUSERS = 2.0, DYE_SKIN = 3.0, DYE_HAIR = 4.0;

vec3 to_world(vec4 local)
{
    return vec3(dot(row_x, local), dot(row_y, local), dot(row_z, local));
}

vec3 moved_position()
{
    return vertex_position.xyz + vertex_cosine.xyz * motion.x + vertex_sine.xyz * motion.y;
}

vec3 world_normal()
{
    return normalize(to_world(vec4(vertex_normal.xyz, 0.0)));
}

// A tunnel's lamps are overhead, and its walls send some of their light back.
vec3 surrounding_light(vec3 normal, float sunlit)
{
    return mix(daylight(normal, sunlit), TUNNEL_LIGHT * (0.8 + 0.2 * normal.z), indoors);
}

// A bright red lamp is paler to the eye, which is how a brake lamp differs from a tail lamp.
vec3 red_glow(float level)
{
    return vec3(1.0, 0.15 * level, 0.13 * level) * level;
}

vec3 amber_glow()
{
    return vec3(1.0, 0.5, -0.15) * (vertex_position.w < 0.0 ? lamps.z : lamps.y);
}

vec3 glow_of(float role)
{
    return role == ROLE_RED_LAMP         ? red_glow(lamps.x)
           : role == ROLE_AMBER_LAMP     ? amber_glow()
           : role == ROLE_GREEN_LAMP     ? vec3(0.05, 0.95, 0.55) * more_lamps.x
           : role == ROLE_WHITE_LAMP     ? vec3(1.0, 0.96, 0.85) * lamps.w
           : role == ROLE_REVERSING_LAMP ? vec3(more_lamps.y)
           : role == ROLE_BRAKE_LAMP     ? red_glow(more_lamps.z)
                                         : vec3(0.0);
}
