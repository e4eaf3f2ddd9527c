// Each shape covers a pixel by its distance from the shape's edge.

uniform sampler2D atlas; // unit 0

in vec2 local_px;
flat in vec4 shape_form;
flat in vec4 shape_detail, shape_colour;

out vec4 colour;

const float BOX = 0.0, ARC = 1.0;

float outside_box(vec2 half_size, float radius, float thickness)
{
    vec2 beyond = abs(local_px) - half_size + radius;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
    return thickness > 0.0 ? max(outside, -outside - thickness) : outside;
}

float outside_arc(float radius, float half_sweep, float thickness)
{
    float angle = min(atan(abs(local_px.x), -local_px.y), half_sweep);
    return distance(vec2(abs(local_px.x), -local_px.y), radius * vec2(sin(angle), cos(angle))) - 0.5 * thickness;
}

void main()
{
    float cover;
    if (shape_form.z == BOX)
        cover = 0.5 - outside_box(shape_form.xy, shape_detail.x, shape_form.w);
    else if (shape_form.z == ARC)
        cover = 0.5 - outside_arc(shape_detail.x, shape_detail.y, shape_form.w);
    else
        cover = texelFetch(atlas, ivec2(shape_detail.xy + local_px), 0).r;
    colour = shape_colour * clamp(cover, 0.0, 1.0);
}
