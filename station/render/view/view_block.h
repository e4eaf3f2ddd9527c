/* The uniform block and the texture units of assets/shaders/view.glsl, which explains the fields. */
#pragma once

#include "view/view.h"

enum {
    UNIT_LAMP_MAP = 4,
    UNIT_SHADOW_MAPS,
    UNIT_PATTERNS,
    UNIT_DETAILS,
};

enum {
    SHADOW_CASCADES = 2
};

typedef struct block_vector {
    float x, y, z, w;
} block_vector;

typedef struct view_block {
    float view_projection[4][4];
    block_vector anchor, eye, towards_sun, sun_light, sky_light, ground_light, horizon_tone, zenith_tone, glow_tone;
    block_vector lamp_map_area, beam_source, beam_forward, shadow_reach;
    float shadows[SHADOW_CASCADES][4][4];
} view_block;

static inline block_vector block_vector_of(xyz vector, double w)
{
    return (block_vector){(float)vector.x, (float)vector.y, (float)vector.z, (float)w};
}

/* Fills `buffer` with the block, and binds it for the draws that follow. */
static inline void view_block_bind(const view_block *self, GLuint buffer)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *self, self, GL_STREAM_DRAW);
}

/* OpenGL takes an offset into a buffer as a pointer. */
static inline const void *buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): OpenGL's convention; never dereferenced */
}

/* Describes one attribute in the bound array buffer, which advances once for each instance. */
static inline void instance_attribute(GLuint location, GLint size, GLenum type, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, type, type != GL_FLOAT, (GLsizei)stride, buffer_offset(offset));
    glVertexAttribDivisor(location, 1);
}

/* Draws a quad for each instance, with the bound program and arrays, blended over the view and on both its faces.
 * `keep` is the factor for what is there already: GL_ONE adds light, and GL_ONE_MINUS_SRC_ALPHA covers. */
void view_blend_quads(const view *self, size_t count, GLenum keep);
