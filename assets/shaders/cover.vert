// One triangle that covers the viewport. It needs no vertex arrays.

out vec2 across; // from -1 to 1

void main()
{
    across = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(across, 1.0, 1.0);
}
