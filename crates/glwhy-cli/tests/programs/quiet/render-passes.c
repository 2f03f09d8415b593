/* Passes that look wrong and are not: formats are probed, a large depth buffer is shared and sampled while it is only
 * tested, the depth test stays on for a quad, and a small target is shown in a corner. */
#include "example.h"

static int can_render_to(GLenum format) {
    GLuint framebuffer, texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, 4, 4);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    const GLenum status = glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
    return status == GL_FRAMEBUFFER_COMPLETE;
}

int main(void) {
    start(CORE_45);
    if (!can_render_to(GL_RGBA16F) || can_render_to(GL_RGB9_E5)) return 1;

    const GLuint plain = use_plain(), textured = use_textured(), picture = texture_2d(32, 32);
    GLuint depth;
    glCreateTextures(GL_TEXTURE_2D, 1, &depth);
    glTextureStorage2D(depth, 1, GL_DEPTH_COMPONENT24, SIZE, SIZE);
    const GLuint scene = render_target(32, 32), blurred = render_target(32, 32);
    glNamedFramebufferTexture(scene, GL_COLOR_ATTACHMENT0, picture, 0);
    glNamedFramebufferTexture(scene, GL_DEPTH_ATTACHMENT, depth, 0);
    triangle();
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);

    EACH_FRAME {
        glViewport(0, 0, 32, 32);
        glBindFramebuffer(GL_FRAMEBUFFER, scene);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUseProgram(plain);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDepthMask(GL_FALSE);
        glUseProgram(textured);
        glBindTextureUnit(0, depth);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDepthMask(GL_TRUE);

        glBindFramebuffer(GL_FRAMEBUFFER, blurred);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glBindTextureUnit(0, picture);
        glDrawArrays(GL_TRIANGLES, 0, 3);

        glBlitNamedFramebuffer(blurred, 0, 0, 0, 32, 32, 0, SIZE, SIZE, 0, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
        glViewport(0, 0, 32, 32);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    return finish();
}
