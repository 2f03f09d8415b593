/* A scene graph draws each mesh twice: its opaque pixels, and then the rest, blended, counting on GL_LESS to reject those
 * that the first pass drew. It does so in the shadow pass too, where colour writes are off. Shadows of icons are
 * translucent black, in a buffer with room to spare. */
#include "example.h"

static void draw_twice(void) {
    glDisable(GL_BLEND), glDepthMask(GL_TRUE), glDrawArrays(GL_TRIANGLES, 0, 6);
    glEnable(GL_BLEND), glDepthMask(GL_FALSE), glDrawArrays(GL_TRIANGLES, 0, 6);
    glDepthMask(GL_TRUE);
}

int main(void) {
    start(CORE_33);
    GLuint shadows = render_target(SIZE, SIZE), depths;
    glGenRenderbuffers(1, &depths), glBindRenderbuffer(GL_RENDERBUFFER, depths);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, SIZE, SIZE);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depths);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    triangle();
    /* The second triangle is the back of the first. */
    const float corners[] = {-0.8f, -0.8f, 0.8f, -0.8f, 0, 0.8f, -0.8f, -0.8f, 0, 0.8f, 0.8f, -0.8f};
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    use_colour("", "vec4(gl_FrontFacing, 0.5, 0.0, 1.0)");
    glEnable(GL_DEPTH_TEST), glEnable(GL_CULL_FACE), glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    EACH_FRAME {
        glBindFramebuffer(GL_FRAMEBUFFER, shadows);
        glColorMask(0, 0, 0, 0), glClear(GL_DEPTH_BUFFER_BIT), draw_twice(), glColorMask(1, 1, 1, 1);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_DEPTH_BUFFER_BIT), draw_twice();
    }
    finish();

    start(CORE_33);
    triangle();
    use("#version 330 core\n layout(location = 0) in vec2 position; layout(location = 1) in vec4 tint; out vec4 shade;\n"
        "void main() { shade = tint; gl_Position = vec4(position, 0.0, 1.0); }",
        "#version 330 core\n in vec4 shade; out vec4 colour; void main() { colour = shade + 0.25; }");
    const float black[24] = {[3] = 0.5f, [7] = 0.5f, [11] = 0.5f};
    buffer(GL_ARRAY_BUFFER, sizeof black, black);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, NULL), glEnableVertexAttribArray(1);
    EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    return finish();
}
