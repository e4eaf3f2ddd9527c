// A mirror's glass: a quad whose corners are given in clip space.

uniform vec4 corners[4]; // bottom left, bottom right, top left, top right
out vec2 share;

void main()
{
    share = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = corners[gl_VertexID];
}
