// One quad for each shape of the canvas.

layout(location = 0) in vec4 box;  // centre and half size
layout(location = 1) in vec4 form; // xy: its x axis; z: its kind; w: thickness
layout(location = 2) in vec4 detail;
layout(location = 3) in vec4 colour;

uniform vec2 size_px;

out vec2 local_px;
flat out vec4 shape_form; // half size, kind and thickness
flat out vec4 shape_detail, shape_colour;

void main()
{
    const float TEXT = 2.0;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    local_px = corner * (box.zw + (form.z == TEXT ? 0.0 : 1.0));
    vec2 pixel = box.xy + form.xy * local_px.x + vec2(-form.y, form.x) * local_px.y;
    gl_Position = vec4((pixel / size_px - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    shape_form = vec4(box.zw, form.zw);
    shape_detail = detail;
    shape_colour = vec4(colour.rgb * colour.a, colour.a);
}
