/* GLSL programs from assets/shaders.
 *
 * NAME.vert and NAME.frag have no #version line, and may hold lines of the form #include "FILE.glsl". Each may be
 * compiled in several variants, which differ in what is #defined. A sampler is tied to its texture unit, and a uniform
 * block to its binding point, in the source, as in later versions of GLSL:
 *
 *     uniform sampler2D glyphs; // unit 0
 *     layout(std140) uniform View { // binding 0
 */
#pragma once

#include "base/error.h"

#include <epoxy/gl.h>

/* `defines` is such as "#define NIGHT\n", or NULL. Returns 0 on failure, with the file and line in the message. */
GLuint shader_load(const char *name, const char *defines, error *err);
