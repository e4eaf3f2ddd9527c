#include "view/view_block.h"

void view_blend_quads(const view *self, size_t count, GLenum keep)
{
    glEnable(GL_BLEND);
    glBlendFunc(keep == GL_ONE ? GL_ONE : GL_SRC_ALPHA, keep);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    glDepthMask(GL_TRUE);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    view_count_draw(self, 2 * count);
}
