/* Uses the C library, which is built later than this and so is loaded by hand. Arguments: the DLLs to load, it last. */
#include "../../../glwhy-c/generated/glwhy.h"
#include "wgl.h"

static HMODULE library;

#define FUNCTION(result, name, ...) result (*name##_)(__VA_ARGS__) = (void *)GetProcAddress(library, #name)

static void use_toolkit(glwhy_loader loader) {
    FUNCTION(glwhy_status, glwhy_context_load, glwhy_loader, glwhy_context **);
    FUNCTION(glwhy_status, glwhy_compile, glwhy_context *, uint32_t, int32_t, const char *const *, const int32_t *, void *);
    FUNCTION(const char *, glwhy_last_error, void);
    const char *broken = "#version 330 core\nvoid main() { gl_Position = missing; }";
    glwhy_context *context;
    REQUIRE(glwhy_context_load_(loader, &context) == GLWHY_OK);
    glwhy_compile_(context, glCreateShader(GL_VERTEX_SHADER), 1, &broken, NULL, NULL); // compiled
    printf("%s\n", glwhy_last_error_());
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) REQUIRE(library = LoadLibraryA(argv[i]));
    FUNCTION(glwhy_loader, glwhy_wrap_loader, glwhy_loader);
    FUNCTION(glwhy_status, glwhy_finish, void *);
    start_core(open_window());
    use_toolkit((glwhy_loader)wglGetProcAddress);

    const glwhy_loader load = glwhy_wrap_loader_((glwhy_loader)wglGetProcAddress);
    void (*enable)(GLenum) = (void *)load("glEnable");
    GLenum (*get_error)(void) = (void *)load("glGetError");
    REQUIRE(glwhy_finish_(NULL) == GLWHY_OK && FreeLibrary(library));
    enable(GL_TRIANGLES); // wrapped
    REQUIRE(get_error() == GL_INVALID_ENUM);
    return 0;
}
