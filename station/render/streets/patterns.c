#include "streets/patterns.h"

#include "city/scenery.h"
#include "draw/shader.h"
#include "view/view_block.h"

enum {
    FIRST_FACADE_LAYER = 17,
    FIRST_SHOP_LAYER = 33,
    LAYER_COUNT = 37,
};

_Static_assert(MATERIAL_FACADE_HOUSE == 15 && MATERIAL_COUNT == 20, "patterns.glsl lists the materials");

static const double TILE_M = 2 * FACADE_BAY_M;

static const struct {
    const char *shader;
    int first_layer, end_layer;
} BAKES[] = {
    {"bake_surfaces", 0, FIRST_FACADE_LAYER},
    {"bake_facades", FIRST_FACADE_LAYER, FIRST_SHOP_LAYER},
    {"bake_shops", FIRST_SHOP_LAYER, LAYER_COUNT},
};

static void make_texture(GLuint texture, pattern_options options)
{
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, options.size_px, options.size_px, LAYER_COUNT, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                    options.anisotropy > 0 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    if (options.anisotropy > 1 && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glTexParameterf(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, options.anisotropy);
}

static bool paint_layers(const patterns *self, int size_px, error *err)
{
    for (size_t i = 0; i < COUNT_OF(BAKES); i++) {
        GLuint program = shader_load(BAKES[i].shader, NULL, err);
        if (program == 0)
            return false;
        glUniform1f(glGetUniformLocation(program, "texel_m"), (float)(TILE_M / size_px));
        for (int layer = BAKES[i].first_layer; layer < BAKES[i].end_layer; layer++) {
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, self->textures[0], 0, layer);
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, self->textures[1], 0, layer);
            glUniform1i(glGetUniformLocation(program, "layer"), layer);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        glDeleteProgram(program);
    }
    return true;
}

bool patterns_bake(patterns *self, pattern_options options, error *err)
{
    patterns_free(self);
    glGenTextures(COUNT_OF(self->textures), self->textures);
    for (GLenum i = 0; i < COUNT_OF(self->textures); i++) {
        glActiveTexture(GL_TEXTURE0 + UNIT_PATTERNS + i);
        make_texture(self->textures[i], options);
    }

    GLuint framebuffer = 0;
    GLuint no_arrays = 0;
    glGenFramebuffers(1, &framebuffer);
    glGenVertexArrays(1, &no_arrays);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindVertexArray(no_arrays);
    glDrawBuffers(2, (const GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glViewport(0, 0, options.size_px, options.size_px);
    glDisable(GL_BLEND);
    bool is_painted = paint_layers(self, options.size_px, err);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteVertexArrays(1, &no_arrays);

    for (GLenum i = 0; i < COUNT_OF(self->textures); i++) {
        glActiveTexture(GL_TEXTURE0 + UNIT_PATTERNS + i);
        glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    }
    glActiveTexture(GL_TEXTURE0);
    return is_painted;
}

void patterns_free(patterns *self)
{
    glDeleteTextures(COUNT_OF(self->textures), self->textures);
    *self = (patterns){0};
}
