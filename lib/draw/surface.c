#include "draw/surface.h"

static bool is_same_format(surface_format a, surface_format b)
{
    return a.width == b.width && a.height == b.height && a.samples == b.samples && a.colour == b.colour &&
           a.has_depth == b.has_depth;
}

static GLuint make_framebuffer(void)
{
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint attach_buffer(surface_format format, GLenum kind, GLenum attachment)
{
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, format.samples, kind, format.width, format.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static GLuint attach_texture(surface_format format)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format.colour, format.width, format.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return texture;
}

void surface_resize(surface *self, surface_format format)
{
    format.samples = format.samples > 1 ? format.samples : 0;
    format.colour = format.colour != 0 ? format.colour : GL_RGBA8;
    if (is_same_format(self->format, format))
        return;

    surface_free(self);
    self->format = format;
    self->framebuffer = self->resolved = make_framebuffer();
    self->texture = attach_texture(format);
    if (format.samples > 0) {
        self->framebuffer = make_framebuffer();
        self->samples_buffer = attach_buffer(format, format.colour, GL_COLOR_ATTACHMENT0);
    }
    if (format.has_depth)
        self->depth_buffer = attach_buffer(format, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
}

void surface_free(surface *self)
{
    if (self->framebuffer == 0)
        return;
    glDeleteFramebuffers(2, (GLuint[]){self->framebuffer, self->resolved});
    glDeleteRenderbuffers(2, (GLuint[]){self->samples_buffer, self->depth_buffer});
    glDeleteTextures(1, &self->texture);
    *self = (surface){0};
}

void surface_bind(const surface *self)
{
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glViewport(0, 0, self->format.width, self->format.height);
}

void surface_resolve(const surface *self)
{
    if (self->format.samples > 0) {
        int width = self->format.width;
        int height = self->format.height;
        glBindFramebuffer(GL_READ_FRAMEBUFFER, self->framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->resolved);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, self->resolved);
}
