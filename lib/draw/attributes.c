#include "draw/attributes.h"

#include <epoxy/gl.h>

void attributes_take_vectors(unsigned first, size_t record_size, bool is_per_instance)
{
    for (size_t offset = 0; offset < record_size; offset += sizeof(float[4]), first++) {
        glEnableVertexAttribArray(first);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer
        glVertexAttribPointer(first, 4, GL_FLOAT, GL_FALSE, (GLsizei)record_size, (const void *)offset);
        glVertexAttribDivisor(first, is_per_instance);
    }
}
