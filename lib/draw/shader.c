#include "draw/shader.h"

#include "base/paths.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_SOURCE_FILES = 32, /* in one stage; more means that files include each other */
    LOG_SIZE = 600,
};

/* One stage's text. The compiler knows each file by its index in `files`. */
typedef struct source {
    GString *text;
    GPtrArray *files;
} source;

static bool append_file(source *self, const char *name, error *err);

static bool append_lines(source *self, char *const *lines, error *err)
{
    unsigned file = self->files->len - 1;
    g_string_append_printf(self->text, "#line 1 %u\n", file);
    for (size_t i = 0; lines[i] != NULL; i++) {
        char included[64];
        if (sscanf(lines[i], "#include \"%63[^\"]\"", included) != 1) {
            g_string_append_printf(self->text, "%s\n", lines[i]);
            continue;
        }
        if (!append_file(self, included, err))
            return false;
        g_string_append_printf(self->text, "#line %zu %u\n", i + 2, file);
    }
    return true;
}

static bool append_file(source *self, const char *name, error *err)
{
    g_autofree char *asset = g_strconcat("shaders/", name, NULL);
    g_autofree char *path = path_of_asset(asset);
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    if (self->files->len == MAX_SOURCE_FILES)
        return error_set(err, "%s: shaders include each other without end", path);
    if (!g_file_get_contents(path, &text, NULL, &cause))
        return error_set(err, "%s; install Causeway again", cause->message);
    g_ptr_array_add(self->files, g_strdup(name));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return append_lines(self, lines, err);
}

static bool compile(GLuint shader, const source *text, error *err)
{
    const char *characters = text->text->str;
    GLint is_compiled = GL_FALSE;
    glShaderSource(shader, 1, &characters, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled)
        return true;

    char log[LOG_SIZE] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    g_ptr_array_add(text->files, NULL);
    g_autofree char *files = g_strjoinv(", ", (char **)text->files->pdata);
    return error_set(err, "the graphics driver refuses a shader (files, from 0: %s): %s", files, log);
}

/* Adds the stage's text to `all_text`. */
static bool attach_stage(GLuint program, GLenum stage, const char *name, const char *defines, GString *all_text,
                         error *err)
{
    bool is_vertex = stage == GL_VERTEX_SHADER;
    g_autofree char *file = g_strconcat(name, is_vertex ? ".vert" : ".frag", NULL);
    g_autoptr(GString) text = g_string_new("#version 330 core\n");
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_string_append_printf(text, "#define %s\n%s", is_vertex ? "VERTEX" : "FRAGMENT", defines != NULL ? defines : "");

    source whole = {text, files};
    GLuint shader = glCreateShader(stage);
    bool is_compiled = append_file(&whole, file, err) && compile(shader, &whole, err);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    g_string_append(all_text, text->str);
    return is_compiled;
}

static bool link_program(GLuint program, const char *name, error *err)
{
    GLint is_linked = GL_FALSE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return true;
    char log[LOG_SIZE] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return error_set(err, "the graphics driver cannot link the shader %s: %s", name, log);
}

/* GLSL 3.30 has no layout(binding), so a comment on the declaration stands in for it. */
static void tie_bindings(GLuint program, const char *text)
{
    g_autoptr(GRegex) pattern = g_regex_new("\\b(\\w++) *[;{] *// (unit|binding) (\\d+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    glUseProgram(program);
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        GLuint number = (GLuint)g_ascii_strtoull(parts[3], NULL, 10);
        GLuint block = glGetUniformBlockIndex(program, parts[1]);
        if (strcmp(parts[2], "unit") == 0)
            glUniform1i(glGetUniformLocation(program, parts[1]), (GLint)number);
        else if (block != GL_INVALID_INDEX)
            glUniformBlockBinding(program, block, number);
    }
}

GLuint shader_load(const char *name, const char *defines, error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    GLuint program = glCreateProgram();
    if (!attach_stage(program, GL_VERTEX_SHADER, name, defines, text, err) ||
        !attach_stage(program, GL_FRAGMENT_SHADER, name, defines, text, err) || !link_program(program, name, err)) {
        glDeleteProgram(program);
        return 0;
    }
    tie_bindings(program, text->str);
    return program;
}
