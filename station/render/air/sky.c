#include "air/sky.h"

#include "view/view_block.h"

enum {
    GRID_COLUMNS = 4,
    GRID_ROWS = 16
};

bool sky_open(sky *self, error *err)
{
    glGenVertexArrays(1, &self->no_arrays);
    return view_shader_open(&self->dome, "sky", err) && view_shader_open(&self->rain, "rain", err);
}

void sky_close(sky *self)
{
    view_shader_close(&self->dome);
    view_shader_close(&self->rain);
    glDeleteVertexArrays(1, &self->no_arrays);
}

/* Counted from the top. Even a pixel that fails the depth test costs a software renderer a quarter of a shaded one. */
static int rows_with_sky(const lens *through, double lowest_slope)
{
    int rows = 0;
    for (int row = 0; row <= GRID_ROWS; row++)
        for (int column = 0; column <= GRID_COLUMNS; column++) {
            xyz ray = lens_ray(through, 2.0 * column / GRID_COLUMNS - 1, 1 - 2.0 * row / GRID_ROWS);
            if (ray.z > lowest_slope * xy_length(xy_of(ray)))
                rows = row < GRID_ROWS ? row + 1 : row;
        }
    return rows;
}

void sky_draw(sky *self, const view *seen_by, const lens *through, double lowest_slope)
{
    int rows = rows_with_sky(through, lowest_slope);
    xyz middle = lens_ray(through, 0, 0);
    xyz right = xyz_sub(lens_ray(through, 1, 0), middle);
    xyz up = xyz_sub(lens_ray(through, 0, 1), middle);
    const float rays[] = {(float)right.x, (float)right.y,  (float)right.z,  (float)up.x,    (float)up.y,
                          (float)up.z,    (float)middle.x, (float)middle.y, (float)middle.z};
    GLuint program = view_shader_use(&self->dome, seen_by->looks);
    glUniformMatrix3fv(glGetUniformLocation(program, "rays"), 1, GL_FALSE, rays);
    glUniform2i(glGetUniformLocation(program, "grid"), GRID_COLUMNS, GRID_ROWS);
    glUniform1f(glGetUniformLocation(program, "lowest_sky"), seen_by->is_underground ? 0 : -2);
    glBindVertexArray(self->no_arrays);
    glDepthMask(GL_FALSE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (GRID_COLUMNS + 1), rows);
    glDepthMask(GL_TRUE);
    view_count_draw(seen_by, (size_t)2 * GRID_COLUMNS * (size_t)rows);
}

void sky_draw_rain(sky *self, const view *seen_by, size_t drops, xyz eye_velocity)
{
    if (drops == 0)
        return;
    GLuint program = view_shader_use(&self->rain, seen_by->looks);
    glUniform3f(glGetUniformLocation(program, "eye_velocity"), (float)eye_velocity.x, (float)eye_velocity.y,
                (float)eye_velocity.z);
    glBindVertexArray(self->no_arrays);
    view_blend_quads(seen_by, drops, GL_ONE_MINUS_SRC_ALPHA);
}
