/* Draws with a program from SPIR-V that has transform feedback. Mesa crashes if it is asked for that program's binary. */
#include "example.h"

/* A vertex shader that writes 0.0 to one captured output, which has no name. */
static const uint32_t WORDS[] = {
    0x7230203, 0x10000, 0x70000, 9, 0, 0x20011, 1, 0x20011, 0x35, 0x3000e, 0, 1, 0x6000f, 0, 1, 0x6e69616d, 0, 2,
    0x30010, 1, 0xb, 0x40047, 2, 0x1e, 0, 0x40047, 2, 0x24, 0, 0x40047, 2, 0x25, 4, 0x40047, 2, 0x23, 0, 0x20013, 3,
    0x30021, 4, 3, 0x30016, 5, 0x20, 0x40020, 6, 3, 5, 0x4003b, 6, 2, 3, 0x4002b, 5, 7, 0, 0x50036, 3, 1, 0, 4,
    0x200f8, 8, 0x3003e, 2, 7, 0x100fd, 0x10038};

int main(void) {
    start(CORE_45), triangle();
    const GLuint made = glCreateProgram(), vertex = glCreateShader(GL_VERTEX_SHADER);
    glShaderBinary(1, &vertex, GL_SHADER_BINARY_FORMAT_SPIR_V, WORDS, sizeof WORDS);
    ((PFNGLSPECIALIZESHADERARBPROC)eglGetProcAddress("glSpecializeShaderARB"))(vertex, "main", 0, NULL, NULL);
    glAttachShader(made, vertex), link_and_use(made);
    EACH_FRAME { glDrawArrays(GL_POINTS, 0, 3); }
    return glGetError();
}
