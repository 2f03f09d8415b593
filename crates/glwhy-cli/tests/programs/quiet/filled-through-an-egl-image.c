/* Another context, which shares nothing, draws into a texture through an EGL image. */
#include "example.h"

int main(void) {
    start(CORE_45);
    GLuint video = storage_2d(GL_RGBA8), sibling, framebuffer;
    EGLImage image = eglCreateImage(display, context, EGL_GL_TEXTURE_2D, (EGLClientBuffer)(uintptr_t)video, NULL);
    if (!image) give_up("eglCreateImage");

    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, new_context(CORE_45, EGL_NO_CONTEXT));
    glGenTextures(1, &sibling);
    glBindTexture(GL_TEXTURE_2D, sibling);
    ((void (*)(GLenum, EGLImage))eglGetProcAddress("glEGLImageTargetTexture2DOES"))(GL_TEXTURE_2D, image);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, sibling, 0);
    glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, (float[]){0, 1, 0, 1});
    glFinish();

    eglMakeCurrent(display, surface, surface, context);
    use_textured();
    triangle();
    EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    print_centre();
    return finish();
}
